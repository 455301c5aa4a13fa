find_package(GIF REQUIRED)
find_package(PNG REQUIRED)

tussock_add_test(visualization_test
  SOURCES animation_test.cpp views_test.cpp
  LIBRARIES tussock_visualization tussock_sim GIF::GIF PNG::PNG)
