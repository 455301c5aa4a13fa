tussock_add_test(ground_test SOURCES segmentation_test.cpp surface_test.cpp
  LIBRARIES tussock_core tussock_cuda tussock_reference tussock_sim)
