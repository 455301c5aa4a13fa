# A CUDA emulator. It runs the CUDA back end's sources on the host and under sanitizers, without a toolkit or a GPU.
find_package(Boost REQUIRED CONFIG COMPONENTS context)

add_library(tussock_emulator STATIC graph.cpp grid.cpp machine.cpp memory.cpp streams.cpp)
target_include_directories(tussock_emulator PUBLIC include ${PROJECT_SOURCE_DIR}/test)
target_link_libraries(tussock_emulator PRIVATE Boost::context)
# Device code accesses shared storage and 64-bit atomics through casts that nvcc allows.
target_compile_options(tussock_emulator PUBLIC -fno-strict-aliasing)
if(TUSSOCK_SANITIZE MATCHES address)
  target_compile_definitions(tussock_emulator PUBLIC TUSSOCK_ADDRESS_SANITIZER)
elseif(TUSSOCK_SANITIZE MATCHES thread)
  target_compile_definitions(tussock_emulator PUBLIC TUSSOCK_THREAD_SANITIZER)
  set_source_files_properties(grid.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()

# Replaces tussock_cuda in a program that links tussock_core. The emulator's headers must therefore compile as C++20.
add_library(tussock_emulated_cuda OBJECT ${TUSSOCK_CUDA_SOURCES})
tussock_set_robot_standard(tussock_emulated_cuda)
set_source_files_properties(${TUSSOCK_CUDA_SOURCES} PROPERTIES LANGUAGE CXX)
target_compile_definitions(tussock_emulated_cuda PRIVATE TUSSOCK_TARGET_GPU TUSSOCK_CUDA_ARCHITECTURES="emulator")
target_link_libraries(tussock_emulated_cuda PUBLIC tussock_emulator tussock_kernels)

tussock_add_test(tussock_emulator_tests
  SOURCES block_test.cpp planted_bugs_test.cpp streams_test.cpp
  LIBRARIES tussock_emulator tussock_kernels)
target_compile_definitions(tussock_emulator_tests PRIVATE TUSSOCK_TARGET_GPU)
