find_package(GIF REQUIRED)
find_package(nlohmann_json REQUIRED)

tussock_add_test(report_test
  SOURCES drive_outputs_test.cpp map_difference_test.cpp pose_outputs_test.cpp
  LIBRARIES tussock_report tussock_sim nlohmann_json::nlohmann_json GIF::GIF)
tussock_test_starts_program(report_test)
