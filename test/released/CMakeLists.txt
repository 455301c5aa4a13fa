# Unmodified examples and documentation snippets of release 0.1.0, which check source compatibility. Do not edit them.
# scripts/test-robot also builds this directory as a project, against the installed package, as that release documents.
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.22)
  project(tussock_released_examples LANGUAGES CXX)
  find_package(tussock 0.1 REQUIRED)
  add_executable(released_01_first_scan 01_first_scan.cpp)
  target_link_libraries(released_01_first_scan PRIVATE tussock::tussock)
  return()
endif()

# The other programs use the simulator, which is not installed.
if(NOT TUSSOCK_TOOLS)
  return()
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)  # Frozen sources are exempt from clang-tidy.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>)  # Compiles faster.

add_library(released_snippets OBJECT snippets.cpp)
target_link_libraries(released_snippets PRIVATE tussock::tussock tussock_sim)

set(sources 01_first_scan.cpp 02_camera_and_terrain.cpp 03_poses_and_map.cpp)
if(TUSSOCK_CUDA)
  list(APPEND sources 04_cuda_stream.cu)
endif()
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(released_${name} ${source})
  target_link_libraries(released_${name} PRIVATE tussock::tussock tussock_sim)
endforeach()

add_test(NAME Released.RemoveSequence COMMAND ${CMAKE_COMMAND} -E rm -rf sequence)
set_tests_properties(Released.RemoveSequence PROPERTIES FIXTURES_SETUP no_released_sequence)
add_test(NAME Released.SimulateSequence COMMAND tussock_cli simulate --out sequence --lidar vlp32c --image-width 0)
set_tests_properties(Released.SimulateSequence PROPERTIES
  FIXTURES_SETUP released_sequence FIXTURES_REQUIRED no_released_sequence)
add_test(NAME Released.FirstScan COMMAND released_01_first_scan sequence/velodyne/000000.bin)
set_tests_properties(Released.FirstScan PROPERTIES
  FIXTURES_REQUIRED released_sequence PASS_REGULAR_EXPRESSION "^32 beams: [1-9][0-9][0-9]+ of")

add_test(NAME Released.CameraAndTerrain COMMAND released_02_camera_and_terrain)
set_tests_properties(Released.CameraAndTerrain PROPERTIES PASS_REGULAR_EXPRESSION "camera: ok\n.*grass: [1-9]")
if(NOT TUSSOCK_REAL_DATA_MODELS)  # There is no terrain model.
  set_tests_properties(Released.CameraAndTerrain PROPERTIES DISABLED ON)
endif()

add_test(NAME Released.PosesAndMap COMMAND released_03_poses_and_map)
set_tests_properties(Released.PosesAndMap PROPERTIES
  PASS_REGULAR_EXPRESSION "0.4 s: the track is free, the tree is blocked" FAIL_REGULAR_EXPRESSION "tree is free")

if(TUSSOCK_CUDA)
  add_test(NAME Released.CudaStream COMMAND released_04_cuda_stream)
  set_tests_properties(Released.CudaStream PROPERTIES SKIP_RETURN_CODE 77)
endif()
