find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)

tussock_add_test(io_test
  SOURCES camera_files_test.cpp class_file_test.cpp cloud_files_test.cpp config_file_test.cpp io_failure_test.cpp
          output_files_test.cpp poses_test.cpp scan_files_test.cpp
  LIBRARIES tussock_io tussock_visualization tussock_sim nlohmann_json::nlohmann_json PNG::PNG ${LZF_LIBRARY}
            ${TURBOJPEG_LIBRARY})
target_compile_definitions(io_test PRIVATE TUSSOCK_TRAINING=$<BOOL:${TUSSOCK_TRAINING}>)
tussock_test_starts_program(io_test)
