tussock_add_test(sim_test
  SOURCES beam_model_test.cpp courses_test.cpp disturbances_test.cpp geometry_test.cpp objects_test.cpp
          pedestrian_test.cpp photo_test.cpp
          scan_pattern_test.cpp scan_test.cpp scenes_test.cpp training_sweep_test.cpp
  LIBRARIES tussock_sim
)
