find_package(PNG REQUIRED)
find_package(yaml-cpp REQUIRED)
find_library(LZF_LIBRARY lzf REQUIRED)
find_library(TURBOJPEG_LIBRARY turbojpeg REQUIRED)

# A build of only the robot libraries adds this directory without its parent.
if(NOT TARGET tussock_config)
  add_subdirectory(config)
endif()

add_library(tussock_io STATIC
  bin_parser.cpp
  class_file.cpp
  config_writer.cpp
  directory.cpp
  file.cpp
  image.cpp
  kitti_calibration.cpp
  map_frame.cpp
  map_server.cpp
  output_guard.cpp
  pcd_parser.cpp
  pcd_writer.cpp
  pipeline_options.cpp
  ply_parser.cpp
  point_labels.cpp
  point_table.cpp
  poses.cpp
  scan.cpp
  scan_list.cpp
  sequence.cpp
  text_lines.cpp
  token_reader.cpp
  viewpoint.cpp
)
target_link_libraries(tussock_io PUBLIC tussock_config PRIVATE ${LZF_LIBRARY} PNG::PNG ${TURBOJPEG_LIBRARY} yaml-cpp)
