# The frame loop, output files and console reports of `tussock run`, `tussock-replay` and `tussock-segment`.
find_package(nlohmann_json REQUIRED)

add_library(tussock_report STATIC
  drive_outputs.cpp
  frame_labeller.cpp
  frame_loop.cpp
  frame_outputs.cpp
  input.cpp
  progress.cpp
  reports_json.cpp
  reports_text.cpp
  run_sequence.cpp
  status_warnings.cpp
)
target_link_libraries(tussock_report PUBLIC tussock_visualization nlohmann_json::nlohmann_json)
