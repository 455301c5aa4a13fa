find_package(benchmark REQUIRED)

# Without the tools this program needs only the core and the simulator, so that it fits in the GPU check bundle.
add_executable(tussock_benchmarks frame_cases.cpp main.cpp server.cpp workloads.cpp)
target_link_libraries(tussock_benchmarks PRIVATE tussock::tussock tussock_sim benchmark::benchmark)

if(TUSSOCK_CUDA)
  target_sources(tussock_benchmarks PRIVATE device_cases.cpp)
  target_compile_definitions(tussock_benchmarks PRIVATE TUSSOCK_BENCH_CUDA)
  target_link_libraries(tussock_benchmarks PRIVATE CUDA::cudart_static)
endif()

if(TUSSOCK_TOOLS)
  include(OpenCV)
  target_sources(tussock_benchmarks PRIVATE
    hough_baseline.cpp opencv_terrain.cpp sequence_workloads.cpp terrain_baseline.cpp)
  target_compile_definitions(tussock_benchmarks PRIVATE TUSSOCK_BENCH_TOOLS)
  target_link_libraries(tussock_benchmarks PRIVATE tussock_io tussock_reference)
  tussock_link_opencv(tussock_benchmarks imgproc ml)

  add_executable(tussock_adapter_benchmarks adapter_benchmarks.cpp)
  target_include_directories(tussock_adapter_benchmarks PRIVATE ${PROJECT_SOURCE_DIR}/test)
  target_link_libraries(tussock_adapter_benchmarks PRIVATE tussock::tussock tussock_sim benchmark::benchmark)
  tussock_link_opencv(tussock_adapter_benchmarks imgproc)
endif()

foreach(program IN ITEMS map_ranges soak stress)
  add_executable(tussock_${program} ${program}.cpp)
  target_include_directories(tussock_${program} PRIVATE ${PROJECT_SOURCE_DIR}/test)
  target_link_libraries(tussock_${program} PRIVATE tussock::tussock tussock_sim)
endforeach()
