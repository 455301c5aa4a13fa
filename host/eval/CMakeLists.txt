find_package(Threads REQUIRED)

add_library(tussock_eval STATIC
  beam_decimation.cpp
  cell_truth.cpp
  confusion_matrix.cpp
  driven_path.cpp
  evaluate_obstacles.cpp
  evaluate_terrain.cpp
  frame_batch.cpp
  label_map.cpp
  labelled_points.cpp
  labelled_sequence.cpp
  map_evaluator.cpp
  map_truth.cpp
  obstacle_score.cpp
  range_noise.cpp
  ranking_histogram.cpp
  reachability.cpp
  task_runner.cpp
  trail_length.cpp
)
target_include_directories(tussock_eval PUBLIC ${PROJECT_SOURCE_DIR}/host)
target_link_libraries(tussock_eval PUBLIC tussock::tussock tussock_io PRIVATE tussock_kernels Threads::Threads)
