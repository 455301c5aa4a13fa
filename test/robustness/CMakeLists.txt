tussock_add_test(sensor_faults_test
  SOURCES point_patterns_test.cpp sensor_faults_test.cpp
  LIBRARIES tussock::tussock tussock_sim)
if(NOT TUSSOCK_SANITIZE)  # Slow under sanitizers, and other tests cover the same code there.
  tussock_add_test(metamorphic_test SOURCES metamorphic_test.cpp LIBRARIES tussock::tussock tussock_sim)
endif()
