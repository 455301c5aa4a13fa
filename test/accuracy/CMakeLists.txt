tussock_add_test(real_data_test
  SOURCES baseline_test.cpp cloud_variants_test.cpp ground_test.cpp map_test.cpp mounting_status_test.cpp obstacles_test.cpp
  LIBRARIES tussock_eval tussock_sim)
