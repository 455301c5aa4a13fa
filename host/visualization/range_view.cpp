#include <algorithm>
#include <cmath>
#include <format>

#include "common/angles.h"
#include "visualization/scan_panels.h"

namespace tussock::visualization {
namespace {

/// Returns the column that points along the negative x axis, computed from the azimuth of the first valid pixel.
int find_rear_column(const Details& details) {
  const auto& pixels = details.pixels;
  const auto found = std::ranges::find_if(pixels, [](const auto& pixel) { return pixel.point >= 0; });
  if (found == pixels.end()) return 0;
  const double azimuth_turns = std::atan2(found->position_m.y(), found->position_m.x()) / (2 * kPi);
  return static_cast<int>((found - pixels.begin()) % details.columns +
                          std::lround((0.5 - azimuth_turns) * details.columns));
}

/// Returns the number of columns to omit on each side of `rear_column`, because they have no points.
int count_cropped_columns(const Details& details, int rear_column) {
  const auto is_empty = [&](int column) {
    for (int row = 0; row < details.rows; ++row) {
      if (details.at(row, column).point >= 0) return false;
    }
    return true;
  };
  const int max_count = details.columns * 7 / 16;
  int count = 0;
  while (count < max_count && is_empty(rear_column - count) && is_empty(rear_column + count + 1)) ++count;
  return 8 * count >= details.columns ? count : 0;
}

/// Returns the first pixel of interval `index`, when `length` pixels are divided into `interval_count` intervals.
int get_interval_start(int index, int interval_count, int length) { return index * length / interval_count; }

/// Returns at least one pixel, so that downscaling does not drop a thin pole.
int get_interval_size(int index, int interval_count, int length) {
  return std::max(
      get_interval_start(index + 1, interval_count, length) - get_interval_start(index, interval_count, length), 1);
}

}  // namespace

void draw_range_view(const Details& details, const PixelColorFunction& get_color, const Box& box, Canvas& canvas) {
  canvas.fill(box, kPanelColor);
  const int rear_column = find_rear_column(details);
  const int cropped_count = count_cropped_columns(details, rear_column);
  const int column_count = details.columns - 2 * cropped_count;
  const std::string extent =
      cropped_count == 0 ? "a full turn" : std::format("{} degrees", 360 * column_count / details.columns);
  canvas.draw_text(box.x, box.y - Canvas::kTextHeight - 6,
                   std::format("Range image, {} with ahead in the middle", extent), kFaintTextColor);
  // A sector's pixels are at most twice as wide as they are high.
  const int width = cropped_count == 0 ? box.width : std::min(box.width, 2 * box.height * column_count / details.rows);
  const int left = box.x + (box.width - width) / 2;
  for (int row = 0; row < details.rows; ++row) {
    const int y = box.y + get_interval_start(row, details.rows, box.height);
    const int height = get_interval_size(row, details.rows, box.height);
    for (int step = 0; step < column_count; ++step) {
      // Column indices increase to the left.
      const Details::Pixel& pixel = details.at(row, rear_column - cropped_count - step);
      if (pixel.point < 0) continue;
      canvas.fill({left + get_interval_start(step, column_count, width), y,
                   get_interval_size(step, column_count, width), height},
                  get_color(pixel));
    }
  }
}

void draw_range_view(const Details& details, Span<Label> labels, float max_range_m, const Box& box, Canvas& canvas) {
  const auto get_color = [=](const Details::Pixel& pixel) {
    return get_label_color(labels[pixel.point], 1.1F - pixel.range_m / max_range_m);
  };
  draw_range_view(details, get_color, box, canvas);
}

}  // namespace tussock::visualization
