find_package(nlohmann_json REQUIRED)

tussock_add_test(cli_test
  SOURCES command_line_test.cpp map_evaluation_test.cpp obstacle_commands_test.cpp
  LIBRARIES tussock_io tussock_sim tussock_train nlohmann_json::nlohmann_json)
target_compile_definitions(cli_test PRIVATE TUSSOCK_TRAINING=$<BOOL:${TUSSOCK_TRAINING}>)
tussock_test_starts_program(cli_test)
