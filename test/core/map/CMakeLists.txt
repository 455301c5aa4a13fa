tussock_add_test(placement_test
  SOURCES detections_test.cpp lidars_test.cpp map_window_test.cpp object_tracker_test.cpp
  LIBRARIES tussock_core tussock_cuda tussock_sim)
