#include "visualization/map_views.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <iterator>
#include <limits>

#include "io/map_frame.h"
#include "visualization/overlay.h"

namespace tussock::visualization {
namespace {

constexpr int kGutter = Legend::kMargin;
constexpr int kLineHeight = Canvas::kTextHeight + 6;
constexpr int kPanelSide = 304;  // One pixel per cell of the default map.
constexpr int kPanelPitch = kPanelSide + 2 * kLineHeight + kGutter;
constexpr int kCostSide = 2 * kPanelSide;
constexpr Box kCostBox{kGutter, kGutter + 2 * kLineHeight, kCostSide, kCostSide};
constexpr int kMovingLegendY = kCostBox.y + kCostSide + kGutter / 2;

using CellColorFunction = std::function<PaletteIndex(std::size_t cell)>;

void draw_cells(const Map& map, const Box& box, const CellColorFunction& get_color, Canvas& canvas) {
  canvas.fill(box, kPanelColor);
  const int side_cell_count = std::max(map.rows, map.columns);
  const auto get_cell_start = [&](int index) { return (side_cell_count - 1 - index) * box.width / side_cell_count; };
  const auto get_cell_size = [&](int index) { return std::max(get_cell_start(index - 1) - get_cell_start(index), 1); };
  for (int row = 0; row < map.rows; ++row) {
    for (int column = 0; column < map.columns; ++column) {
      canvas.fill(
          {box.x + get_cell_start(row), box.y + get_cell_start(column), get_cell_size(row), get_cell_size(column)},
          get_color(static_cast<std::size_t>(row) * map.columns + column));
    }
  }
}

/// Draws the robot as an arrowhead of fixed size.
void draw_robot(const Map& map, const WorldPose& T_world_robot, double pixels_per_m, Canvas& canvas) {
  constexpr int kHalfSizePixels = 7;
  const WorldPose T_map_robot = io::to_map_frame(map, T_world_robot);
  const auto& rows = T_map_robot.rows;
  if (!map.index_at(rows[0][3], rows[1][3])) return;
  const int x = kCostBox.x + kCostSide - static_cast<int>((rows[1][3] - map.origin_y_m) * pixels_per_m);
  const int y = kCostBox.y + kCostSide - static_cast<int>((rows[0][3] - map.origin_x_m) * pixels_per_m);
  const double yaw = std::atan2(rows[1][0], rows[0][0]);
  for (int up = -kHalfSizePixels; up <= kHalfSizePixels; ++up) {
    for (int left = -kHalfSizePixels; left <= kHalfSizePixels; ++left) {
      const double forward = up * std::cos(yaw) + left * std::sin(yaw);
      const double lateral = left * std::cos(yaw) - up * std::sin(yaw);
      if (forward > -4.5 && 3 * std::abs(lateral) <= kHalfSizePixels - forward) {
        canvas.fill({x - left, y - up, 1, 1}, kTextColor);
      }
    }
  }
}

/// Draws a colour bar between two labels, and returns the x coordinate of its right end.
int draw_color_bar(int x, int y, const std::string& min_label, PaletteIndex (*get_color)(float),
                   const std::string& max_label, Canvas& canvas) {
  constexpr int kLength = 96;
  canvas.draw_text(x, y, min_label, kFaintTextColor);
  x += Canvas::measure_text_width(min_label) + 6;
  for (int i = 0; i < kLength; ++i) {
    canvas.fill({x + i, y - 1, 1, Canvas::kTextHeight}, get_color(static_cast<float>(i) / kLength));
  }
  canvas.draw_text(x + kLength + 6, y, max_label, kFaintTextColor);
  return x + kLength + 6 + Canvas::measure_text_width(max_label);
}

int draw_swatch(int x, int y, PaletteIndex color, const std::string& name, Canvas& canvas) {
  canvas.fill({x, y - 1, Canvas::kTextHeight, Canvas::kTextHeight}, color);
  canvas.draw_text(x + kLineHeight, y, name, kFaintTextColor);
  return x + kLineHeight + Canvas::measure_text_width(name);
}

PaletteIndex get_cost_color(const Map& map, std::size_t cell) {
  if (!map.moving.empty() && map.moving[cell] != kNoMovingObject) return get_moving_object_color(map.moving[cell]);
  const std::int8_t cost = map.cost[cell];
  if (cost == kUnknownCost) return kPanelColor;
  return is_free(cost) ? get_free_cost_color(static_cast<float>(cost) / kHighestFreeCost) : kObstacleCellColor;
}

void draw_cost_panel(const Map& map, const WorldPose& T_world_robot, const std::string& title, Canvas& canvas) {
  const float side_m = static_cast<float>(std::max({map.rows, map.columns, 1})) * map.cell_size_m;
  canvas.draw_text(kGutter, kGutter, replace_unprintable(title), kTextColor);
  const std::string scale = std::format("{:.3g} m across, x up", side_m);
  canvas.draw_text(kGutter + kCostSide - Canvas::measure_text_width(scale), kGutter, scale, kFaintTextColor);

  const int y = kGutter + kLineHeight;
  int x = draw_color_bar(kGutter, y, "Free at cost 0", get_free_cost_color, std::to_string(kHighestFreeCost), canvas);
  x = draw_swatch(x + 2 * kGutter, y, kObstacleCellColor, "Lethal", canvas);
  draw_swatch(x + 2 * kGutter, y, kPanelColor, "Unknown", canvas);
  x = draw_swatch(kGutter, kMovingLegendY, kObservedMovingObjectColor, "Moving object", canvas);
  draw_swatch(x + 2 * kGutter, kMovingLegendY, kPossibleMovingObjectColor, "Possible moving object", canvas);
  draw_cells(map, kCostBox, [&](std::size_t cell) { return get_cost_color(map, cell); }, canvas);
  draw_robot(map, T_world_robot, kCostSide / side_m, canvas);
}

/// Returns the box of a layer's panel: 0 to 3 form a 2 x 2 block right of the cost panel, and 4 to 7 a row below it.
Box get_panel_box(int index) {
  const int column = index < 4 ? 2 + index % 2 : index - 4;
  const int row = std::min(index / 2, 2);
  return {kGutter + column * (kPanelSide + kGutter), kCostBox.y + row * kPanelPitch, kPanelSide, kPanelSide};
}

struct LayerScale {
  const char* name;
  const char* unit;
  float min;
  float max;
};

/// Draws one layer with its colour bar. A cell whose value is not finite has the panel's background colour.
void draw_layer(const Map& map, int index, const LayerScale& scale, const std::function<float(std::size_t)>& get_value,
                Canvas& canvas) {
  const Box box = get_panel_box(index);
  canvas.draw_text(box.x, box.y - 2 * kLineHeight, scale.name, kTextColor);
  draw_color_bar(box.x, box.y - kLineHeight, std::format("{:g}", scale.min), get_colormap_color,
                 std::format("{:g} {}", scale.max, scale.unit), canvas);
  const auto get_color = [&](std::size_t cell) {
    const float value = get_value(cell);
    return std::isfinite(value) ? get_colormap_color((value - scale.min) / (scale.max - scale.min)) : kPanelColor;
  };
  draw_cells(map, box, get_color, canvas);
}

/// Returns an integer range that covers the 1st to 99th percentile of the layer's finite values.
LayerScale fit_scale(const char* name, const char* unit, Span<float> layer) {
  std::vector<float> values;
  std::ranges::copy_if(layer, std::back_inserter(values), [](float value) { return std::isfinite(value); });
  if (values.empty()) return {name, unit, 0, 1};
  std::ranges::sort(values);
  const std::size_t outlier_count = values.size() / 100;
  const float min = std::floor(values[outlier_count]);
  return {name, unit, min, min + std::max(std::ceil(values[values.size() - 1 - outlier_count] - min), 1.0F)};
}

}  // namespace

Canvas draw_cost_map(const Map& map, const WorldPose& T_world_robot, const std::string& title) {
  Canvas canvas(kCostSide + 2 * kGutter, kMovingLegendY + Canvas::kTextHeight + kGutter / 2);
  draw_cost_panel(map, T_world_robot, title, canvas);
  return canvas;
}

Canvas draw_map_layers(const Map& map, const WorldPose& T_world_robot, const std::string& title,
                       const std::vector<std::string>& terrain_classes) {
  constexpr float kNoValue = std::numeric_limits<float>::quiet_NaN();
  const Box last_panel = get_panel_box(7);
  const Legend legend = make_terrain_legend(last_panel.x + kPanelSide + kGutter, terrain_classes, false);
  Canvas canvas(last_panel.x + kPanelSide + kGutter, last_panel.y + kPanelSide + legend.height());
  draw_cost_panel(map, T_world_robot, title, canvas);

  const auto select_observed_ground = [&](Span<std::uint8_t> layer) {
    return [&map, layer](std::size_t i) {
      return std::isnan(map.ground_z_m[i]) ? kNoValue : static_cast<float>(layer[i]);
    };
  };
  const auto select_nonzero = [](Span<std::uint8_t> layer) {
    return [layer](std::size_t i) { return layer[i] == 0 ? kNoValue : static_cast<float>(layer[i]); };
  };
  const auto select_all = [](Span<float> layer) { return [layer](std::size_t i) { return layer[i]; }; };
  draw_layer(map, 0, fit_scale("Ground height", "m", map.ground_z_m), select_all(map.ground_z_m), canvas);
  draw_layer(map, 1, {"Foliage height", "cm", 0, 200}, select_nonzero(map.foliage_height_cm), canvas);
  draw_layer(map, 2, {"Slope", "degrees", 0, 30}, select_observed_ground(map.slope_deg), canvas);
  draw_layer(map, 3, {"Step", "cm", 0, 30}, select_observed_ground(map.step_cm), canvas);
  draw_layer(map, 5, {"Terrain confidence", "", 0, 255}, select_nonzero(map.confidence), canvas);
  draw_layer(map, 6, {"Solid evidence", "", 0, 255}, select_nonzero(map.solid), canvas);
  draw_layer(map, 7, fit_scale("Age", "s", map.age_s), select_all(map.age_s), canvas);

  const Box terrain = get_panel_box(4);
  canvas.draw_text(terrain.x, terrain.y - 2 * kLineHeight, "Terrain", kTextColor);
  draw_cells(map, terrain, [&](std::size_t cell) { return get_terrain_color(map.terrain[cell]); }, canvas);
  legend.draw(canvas, terrain.y + kPanelSide);
  return canvas;
}

}  // namespace tussock::visualization
