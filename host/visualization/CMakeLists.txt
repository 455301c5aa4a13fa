find_package(GIF 5.1 REQUIRED)
find_path(STB_INCLUDE_DIR stb/stb_easy_font.h REQUIRED)

add_library(tussock_visualization STATIC
  animation.cpp
  canvas.cpp
  error_view.cpp
  grid_overlay.cpp
  grid_view.cpp
  image_views.cpp
  legend.cpp
  line_plot.cpp
  map_views.cpp
  overlay.cpp
  palette.cpp
  range_view.cpp
  scan_view.cpp
  top_view.cpp
)
target_include_directories(tussock_visualization PUBLIC ${PROJECT_SOURCE_DIR}/host)
target_include_directories(tussock_visualization SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(tussock_visualization PUBLIC tussock_io PRIVATE GIF::GIF)
