tussock_add_test(map_scenes_test
  SOURCES ground_cells_test.cpp hidden_solids_test.cpp missing_returns_test.cpp moving_objects_test.cpp obstacle_cells_test.cpp
          pose_refinement_test.cpp thin_obstacles_test.cpp world_levelling_test.cpp
  LIBRARIES tussock::tussock tussock_sim)
