# The libraries that robots link are C++20, because JetPack's GCC and nvcc compile them. All other code is C++23.
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
set(CMAKE_CUDA_EXTENSIONS OFF)

# tussock_set_robot_standard(TARGET) compiles the C++ and CUDA sources of TARGET as C++20.
function(tussock_set_robot_standard target)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 20 CUDA_STANDARD 20)
endfunction()

block(PROPAGATE CMAKE_CXX_STANDARD)
  set(compiler "${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  if(TUSSOCK_ROBOT_ONLY)
    set(CMAKE_CXX_STANDARD 20)
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 11)
      message(FATAL_ERROR "The Tussock library requires GCC 11 or later, but ${compiler}.")
    endif()
  else()
    set(CMAKE_CXX_STANDARD 23)
    set(min_version_GNU 16)
    set(min_version_Clang 22)
    set(min_version ${min_version_${CMAKE_CXX_COMPILER_ID}})
    if(NOT min_version OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS min_version)
      message(FATAL_ERROR
        "The command line, Python module, tests and benchmarks require GCC 16 or Clang 22, but ${compiler}.\n"
        "To install GCC 16 and put it on PATH, run `scripts/setup && source scripts/toolchain.sh` in a clone of Tussock. "
        "Then configure again with --fresh.\n"
        "To build only the library, for which GCC 11 is sufficient, pass -DTUSSOCK_TOOLS=OFF.")
    endif()
  endif()
endblock()
