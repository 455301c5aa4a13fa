#include "visualization/line_plot.h"

#include <array>
#include <cmath>
#include <format>

#include "visualization/canvas.h"

namespace tussock::visualization {
namespace {

// The plot area, in pixels. The legend is below it.
constexpr double kPlotLeft = 70;
constexpr double kPlotTop = 64;
constexpr double kPlotWidth = 540;
constexpr double kPlotHeight = 360;
constexpr double kPlotBottom = kPlotTop + kPlotHeight;
constexpr double kLegendTop = kPlotBottom + 72;
constexpr double kLegendRowHeight = 20;
constexpr int kAxisDivisionCount = 10;

/// Distinguishable with every type of colour vision deficiency.
constexpr std::array kLineColors{"#0072b2", "#d55e00"};

PlotPoint to_pixel(const LinePlot& plot, PlotPoint point) {
  return {kPlotLeft + kPlotWidth * (point.x - plot.x.min) / (plot.x.max - plot.x.min),
          kPlotBottom - kPlotHeight * (point.y - plot.y.min) / (plot.y.max - plot.y.min)};
}

std::string escape_xml(const std::string& text) {
  std::string escaped;
  for (const char character : replace_unprintable(text)) {
    escaped += character == '&' || character == '<' || character == '>' ? std::format("&#{};", +character)
                                                                        : std::string(1, character);
  }
  return escaped;
}

std::string format_svg_text(PlotPoint position, const char* anchor, const std::string& text,
                            const std::string& attributes = "") {
  return std::format("<text x='{:g}' y='{:g}' text-anchor='{}' {}>{}</text>\n", position.x, position.y, anchor,
                     attributes, escape_xml(text));
}

/// Omits points within 1.5 pixels of the previous one, to keep the file small.
std::string format_svg_line(const std::vector<PlotPoint>& pixels, const std::string& attributes) {
  std::string coordinates;
  const PlotPoint* previous = nullptr;
  for (const PlotPoint& position : pixels) {
    if (previous != nullptr && &position != &pixels.back() &&
        std::hypot(position.x - previous->x, position.y - previous->y) < 1.5)
      continue;
    coordinates += std::format("{:.1f},{:.1f} ", position.x, position.y);
    previous = &position;
  }
  return std::format("<polyline fill='none' {} points='{}'/>\n", attributes, coordinates);
}

std::string format_svg_marker(PlotPoint position, const char* color) {
  return std::format("<circle cx='{:.1f}' cy='{:.1f}' r='4.5' fill='white' stroke='{}' stroke-width='2'/>\n",
                     position.x, position.y, color);
}

std::string format_stroke_attributes(const PlotLine& line) {
  return std::format("stroke='{}' stroke-width='2' stroke-linejoin='round'{}", kLineColors.at(line.color_index),
                     line.is_dashed ? " stroke-dasharray='6 4'" : "");
}

std::string format_svg_axes(const LinePlot& plot) {
  std::string svg;
  for (int i = 0; i <= kAxisDivisionCount; ++i) {
    const auto get_tick_value = [&](const PlotAxis& axis) {
      return axis.min + (axis.max - axis.min) * i / kAxisDivisionCount;
    };
    const PlotPoint position = to_pixel(plot, {get_tick_value(plot.x), get_tick_value(plot.y)});
    const char* stroke = i == 0 ? "stroke='#444'" : "stroke='#e2e2e2'";
    svg += format_svg_line({{position.x, kPlotTop}, {position.x, kPlotBottom}}, stroke);
    svg += format_svg_line({{kPlotLeft, position.y}, {kPlotLeft + kPlotWidth, position.y}}, stroke);
    svg += format_svg_text({position.x, kPlotBottom + 18}, "middle", std::format("{:.3g}", get_tick_value(plot.x)));
    svg += format_svg_text({kPlotLeft - 8, position.y + 4}, "end", std::format("{:.3g}", get_tick_value(plot.y)));
  }
  svg += format_svg_text({kPlotLeft + kPlotWidth / 2, kPlotBottom + 42}, "middle", plot.x.title);
  return svg + format_svg_text({-kPlotTop - kPlotHeight / 2, 22}, "middle", plot.y.title, "transform='rotate(-90)'");
}

std::string format_svg_curves(const LinePlot& plot) {
  std::string curves;
  std::string markers;
  for (const PlotLine& line : plot.lines) {
    std::vector<PlotPoint> pixels = line.points;
    for (PlotPoint& point : pixels) point = to_pixel(plot, point);
    curves += format_svg_line(pixels, format_stroke_attributes(line) + " clip-path='url(#area)'");
    if (line.marker) markers += format_svg_marker(to_pixel(plot, *line.marker), kLineColors.at(line.color_index));
  }
  return std::format("<clipPath id='area'><rect x='{}' y='{}' width='{}' height='{}'/></clipPath>\n{}{}", kPlotLeft - 1,
                     kPlotTop - 1, kPlotWidth + 2, kPlotHeight + 2, curves, markers);
}

std::string format_svg_legend(const LinePlot& plot) {
  std::string svg;
  double y = kLegendTop;
  const auto add_row = [&](const std::string& symbol, const std::string& name) {
    svg += symbol + format_svg_text({kPlotLeft + 36, y + 4}, "start", name);
    y += kLegendRowHeight;
  };
  for (const PlotLine& line : plot.lines) {
    add_row(format_svg_line({{kPlotLeft, y}, {kPlotLeft + 26, y}}, format_stroke_attributes(line)), line.name);
  }
  if (!plot.marker_name.empty()) add_row(format_svg_marker({kPlotLeft + 13, y}, "#444"), plot.marker_name);
  return svg;
}

}  // namespace

std::string to_svg(const LinePlot& plot) {
  const std::size_t legend_row_count = plot.lines.size() + (plot.marker_name.empty() ? 0 : 1);
  return std::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0:g}' height='{1:g}' viewBox='0 0 {0:g} {1:g}' "
      "font-family='sans-serif' font-size='13' fill='#222'>\n<rect width='100%' height='100%' fill='white'/>\n"
      "{2}{3}{4}{5}{6}</svg>\n",
      kPlotLeft + kPlotWidth + 30, kLegendTop + kLegendRowHeight * static_cast<double>(legend_row_count),
      format_svg_text({kPlotLeft, 28}, "start", plot.title, "font-size='16' font-weight='bold'"),
      format_svg_text({kPlotLeft, 48}, "start", plot.subtitle, "fill='#555'"), format_svg_axes(plot),
      format_svg_curves(plot), format_svg_legend(plot));
}

}  // namespace tussock::visualization
