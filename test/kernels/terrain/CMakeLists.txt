tussock_add_test(terrain_grid_test
  SOURCES extended_features_test.cpp grid_features_test.cpp grid_real_data_test.cpp grid_scenes_test.cpp
  LIBRARIES tussock_reference tussock_sim tussock_kernels)

include(${PROJECT_SOURCE_DIR}/cmake/OpenCV.cmake)
tussock_add_test(camera_test SOURCES camera_cells_test.cpp lens_test.cpp local_ternary_patterns_test.cpp
  LIBRARIES tussock::tussock tussock_sim)
tussock_link_opencv(camera_test calib3d)

find_package(Boost CONFIG REQUIRED)
tussock_add_test(crf_test SOURCES class_probabilities_test.cpp crf_test.cpp fusion_test.cpp graph_cut.cpp
  LIBRARIES tussock_reference tussock_sim Boost::headers)
# GCC wrongly reports Boost's optional edge iterators as uninitialized.
target_compile_options(crf_test PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
if(TUSSOCK_TOOLS)
  target_sources(crf_test PRIVATE crf_real_data_test.cpp)
  target_link_libraries(crf_test PRIVATE tussock_io)
endif()
