// Plots one fraction against another as SVG, as in a precision-recall curve.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tussock::visualization {

struct PlotPoint {
  double x = 0;
  double y = 0;
};

struct PlotLine {
  std::string name;
  int color_index = 0;  ///< 0 or 1.
  bool is_dashed = false;
  std::vector<PlotPoint> points;
  std::optional<PlotPoint> marker;
};

struct PlotAxis {
  std::string title;
  double min = 0;
  double max = 1;
};

struct LinePlot {
  std::string title;
  std::string subtitle;
  PlotAxis x;
  PlotAxis y;
  std::vector<PlotLine> lines;
  std::string marker_name;  ///< Empty if no line has a marker.
};

std::string to_svg(const LinePlot& plot);

}  // namespace tussock::visualization
