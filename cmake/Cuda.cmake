# Enables CUDA, by default for every GPU that robots and their developers use. CMAKE_CUDA_ARCHITECTURES overrides that.
if(DEFINED CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})
  set(has_user_architectures ON)
endif()

# The compilers are fixed once a parent project, or an earlier configuration of this build tree, has enabled CUDA.
if(NOT CMAKE_CUDA_COMPILER_LOADED AND NOT EXISTS ${CMAKE_PLATFORM_INFO_DIR}/CMakeCUDACompiler.cmake)
  tussock_check_nvcc_version("${nvcc}")
  tussock_select_host_compiler(${nvcc})
  if("$ENV{CUDACXX}" STREQUAL "")
    set(CMAKE_CUDA_COMPILER ${nvcc} CACHE FILEPATH "CUDA compiler")
  endif()
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
tussock_optimise_by_default(CUDA)

# The host compiler can be older than the C++ compiler. Programs must link the newer libstdc++, so the C++ compiler runs
# every link step, without the host compiler's library directory.
list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX "/lib(64)?/gcc(-cross)?/")
set(CMAKE_CUDA_HOST_LINK_LAUNCHER ${CMAKE_CXX_COMPILER})

if(NOT has_user_architectures)
  # Turing, A100, desktop Ampere and Ada, Orin. The last entry also embeds PTX, which later GPUs compile at load time.
  set(architectures 75-real 80-real 86-real 87-real)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.8)
    list(APPEND architectures 90)  # Hopper.
  elseif(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
    list(APPEND architectures 90-real 100-real 101-real 120)  # Hopper and Blackwell; 101 is Thor.
  else()
    list(APPEND architectures 90-real 100-real 110-real 120)  # CUDA 13 renumbers Thor as 110.
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "CUDA architectures" FORCE)
endif()
