# Tests of internal classes link tussock_core and tussock_cuda, since a shared library exports only the public API.
tussock_add_test(pipeline_test
  SOURCES arena_test.cpp config_test.cpp limits_test.cpp pipeline_test.cpp point_times_test.cpp properties_test.cpp
  LIBRARIES tussock_core tussock_cuda tussock_sim)

tussock_add_test(model_file_test SOURCES model_file_test.cpp LIBRARIES tussock_core tussock_cuda)
target_compile_definitions(model_file_test PRIVATE TUSSOCK_REAL_DATA_MODELS=$<BOOL:${TUSSOCK_REAL_DATA_MODELS}>)

if(NOT TUSSOCK_SANITIZE)  # The sanitizers replace malloc themselves.
  tussock_add_test(allocation_test SOURCES allocation_test.cpp LIBRARIES tussock::tussock tussock_sim)
endif()

tussock_add_test(beam_layout_test
  SOURCES beam_layout/clouds.cpp beam_layout/estimate_test.cpp beam_layout/real_scans_test.cpp beam_layout/rig.cpp
          ../kernels/range_image/projection_test.cpp
  LIBRARIES tussock_core tussock_cuda tussock_reference tussock_sim)

tussock_add_test(mounting_test SOURCES beam_layout/mounting_test.cpp LIBRARIES tussock_core tussock_cuda tussock_sim)

add_subdirectory(map)
