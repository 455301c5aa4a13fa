# The examples use only the installed headers, and are C++17, the oldest standard that those support.
set(CMAKE_CXX_STANDARD 17)
find_package(PNG REQUIRED)

set(sources 01_first_scan.cpp 02_camera_and_terrain.cpp 03_poses_and_map.cpp)
if(TUSSOCK_CUDA)
  list(APPEND sources 04_cuda_stream.cu)
endif()
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE tussock::tussock)
endforeach()
target_link_libraries(02_camera_and_terrain PRIVATE PNG::PNG)

if(NOT TUSSOCK_TESTS)
  return()
endif()

# `tussock simulate` requires a new or empty output directory.
add_test(NAME Example.RemoveSequence COMMAND ${CMAKE_COMMAND} -E rm -rf sequence)
set_tests_properties(Example.RemoveSequence PROPERTIES FIXTURES_SETUP no_example_sequence)
add_test(NAME Example.SimulateSequence COMMAND tussock_cli simulate --out sequence --lidar vlp32c)
set_tests_properties(Example.SimulateSequence PROPERTIES
  FIXTURES_SETUP example_sequence FIXTURES_REQUIRED no_example_sequence)
set(scan_file sequence/velodyne/000000.bin)

add_test(NAME Example.FirstScan COMMAND 01_first_scan ${scan_file})
set_tests_properties(Example.FirstScan PROPERTIES FIXTURES_REQUIRED example_sequence
  PASS_REGULAR_EXPRESSION "^32 beams: [1-9][0-9][0-9]+ of")

add_test(NAME Example.CameraAndTerrain COMMAND 02_camera_and_terrain ${scan_file} sequence/image_2/000000.png)
set_tests_properties(Example.CameraAndTerrain PROPERTIES FIXTURES_REQUIRED example_sequence
  PASS_REGULAR_EXPRESSION "camera: ok\n.*grass: [1-9]")
if(NOT TUSSOCK_REAL_DATA_MODELS)  # Such a build has no terrain model.
  set_tests_properties(Example.CameraAndTerrain PROPERTIES DISABLED ON)
endif()

add_test(NAME Example.PosesAndMap COMMAND 03_poses_and_map)
set_tests_properties(Example.PosesAndMap PROPERTIES
  PASS_REGULAR_EXPRESSION "0.4 s: the ground is free, the wall is blocked" FAIL_REGULAR_EXPRESSION "wall is free")

if(TUSSOCK_CUDA)
  add_test(NAME Example.CudaStream COMMAND 04_cuda_stream ${scan_file})
  set_tests_properties(Example.CudaStream PROPERTIES FIXTURES_REQUIRED example_sequence SKIP_RETURN_CODE 77)
endif()
