# Options for all of Tussock's targets. None of them propagates to a project that links Tussock.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Without a build type CMake does not optimise, which is too slow for a robot. The Release flags are prepended, so that
# the user's flags override them.
macro(tussock_optimise_by_default language)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    string(PREPEND CMAKE_${language}_FLAGS "${CMAKE_${language}_FLAGS_RELEASE} ")
  endif()
endmacro()
tussock_optimise_by_default(CXX)

# Contraction to fused multiply-adds changes rounding, and all back ends must give bit-identical results.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-Wall;-Wextra;-Wshadow;-Wno-psabi>")

option(TUSSOCK_WERROR "Treat warnings as errors" OFF)
if(TUSSOCK_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Werror>)
endif()

set(TUSSOCK_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")
if(TUSSOCK_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${TUSSOCK_SANITIZE};-fno-sanitize-recover=all;-fno-omit-frame-pointer>")
  add_link_options(-fsanitize=${TUSSOCK_SANITIZE})
  # GCC's shared runtimes reach their thread-local storage through an intercepted call, which doubles the run time.
  add_link_options("$<$<CXX_COMPILER_ID:GNU>:-static-libasan;-static-libubsan>")
  # Instrumented kernels are slow to compile, so only one SIMD target is built: AVX2 on x86.
  add_compile_definitions(HWY_COMPILE_ONLY_STATIC)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-march=haswell;-maes>")
  endif()
endif()
