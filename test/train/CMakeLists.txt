find_package(nlohmann_json REQUIRED)

tussock_add_test(training_test
  SOURCES augment_scan_test.cpp float_network_test.cpp folds_test.cpp foliage_fit_test.cpp platt_scaling_test.cpp
          sample_pool_test.cpp
  LIBRARIES tussock_sim tussock_train nlohmann_json::nlohmann_json)
if(TUSSOCK_TRAINING)
  target_sources(training_test PRIVATE train_forest_test.cpp train_terrain_test.cpp)
  tussock_test_starts_program(training_test)
endif()
