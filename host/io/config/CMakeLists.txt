# The configuration reader. Robots link it, so it depends only on yaml-cpp and the public API, and compiles with GCC 11.
find_package(yaml-cpp REQUIRED)

add_library(tussock_config STATIC
  camera_info.cpp
  camera_reader.cpp
  config_reader.cpp
  input_file.cpp
  yaml_loader.cpp
  yaml_values.cpp
)
tussock_set_robot_standard(tussock_config)
target_include_directories(tussock_config PUBLIC ${PROJECT_SOURCE_DIR}/host)
target_link_libraries(tussock_config PUBLIC tussock::tussock PRIVATE yaml-cpp)
