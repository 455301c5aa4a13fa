find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

add_executable(tussock_cli
  bench.cpp
  config.cpp
  doctor.cpp
  drives.cpp
  eval.cpp
  label_maps.cpp
  labelled_data.cpp
  main.cpp
  map_report.cpp
  obstacle_plots.cpp
  obstacle_report.cpp
  propose_body.cpp
  robot_body_estimator.cpp
  run.cpp
  signals.cpp
  simulate.cpp
  tables.cpp
  terrain_report.cpp
  train_foliage.cpp
  train_obstacles.cpp
  train_terrain.cpp
  worst_frames.cpp
)
set_target_properties(tussock_cli PROPERTIES OUTPUT_NAME tussock)
target_link_libraries(tussock_cli PRIVATE
  tussock_eval tussock_report tussock_sim tussock_train CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
