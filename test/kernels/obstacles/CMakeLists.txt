tussock_add_test(obstacles_test
  SOURCES cell_network_test.cpp hough_reference_test.cpp hough_shapes_test.cpp learned_features_test.cpp
          learned_scenes_test.cpp noise_estimate_test.cpp point_history_test.cpp
  LIBRARIES tussock_reference tussock_sim tussock_kernels)
