add_library(tussock_sim STATIC
  courses.cpp
  disturbances.cpp
  geometry.cpp
  ground.cpp
  lidar.cpp
  objects.cpp
  pedestrian.cpp
  photo.cpp
  random_scenes.cpp
  ray_caster.cpp
  scan.cpp
  scan_pattern.cpp
  scenes.cpp
  shapes.cpp
  structures.cpp
  surface.cpp
)
target_include_directories(tussock_sim PUBLIC ${PROJECT_SOURCE_DIR}/host ${PROJECT_SOURCE_DIR}/include)
