# XGBoost's CMake package fails unless its command-line program is installed too, so pkg-config locates the library.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND NOT CMAKE_CROSSCOMPILING)
  pkg_check_modules(XGBOOST QUIET IMPORTED_TARGET xgboost>=1.5)
endif()
option(TUSSOCK_TRAINING "Let the command line train forests, with XGBoost" ${XGBOOST_FOUND})

add_library(tussock_train STATIC
  augment_frame.cpp
  augment_scan.cpp
  cell_graph.cpp
  collect_samples.cpp
  cross_validation.cpp
  fit_classifier.cpp
  fit_obstacle_model.cpp
  float_network.cpp
  folds.cpp
  foliage_fit.cpp
  pixel_examples.cpp
  platt_scaling.cpp
  sample_pool.cpp
  train_network.cpp
  train_obstacles.cpp
  train_terrain.cpp
  training_scan.cpp
)
target_link_libraries(tussock_train PUBLIC tussock_eval tussock_sim tussock_kernels)

if(TUSSOCK_TRAINING)
  find_package(nlohmann_json REQUIRED)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(XGBOOST REQUIRED IMPORTED_TARGET xgboost>=1.5)
  target_sources(tussock_train PRIVATE train_forest.cpp tree_dump.cpp)
  target_link_libraries(tussock_train PRIVATE PkgConfig::XGBOOST nlohmann_json::nlohmann_json)
else()
  target_sources(tussock_train PRIVATE train_forest_stub.cpp)
endif()
