#include <cmath>
#include <string>

#include "visualization/scan_panels.h"

namespace tussock::visualization {
namespace {

constexpr float kBrightestHeightM = 2.0F;
constexpr int kDotPixels = 2;

/// Returns 1, 2 or 5 times a power of ten, so that two to five rings are drawn.
int choose_ring_spacing_m(float max_range_m) {
  for (int power = 1;; power *= 10) {
    for (const int step : {1, 2, 5}) {
      if (static_cast<float>(5 * step * power) > max_range_m) return step * power;
    }
  }
}

void draw_ring(int x, int y, int radius, Canvas& canvas) {
  for (int minor_offset = 0, major_offset = radius; minor_offset <= major_offset; ++minor_offset) {
    major_offset = static_cast<int>(std::lround(std::sqrt(radius * radius - minor_offset * minor_offset)));
    for (const int a : {-minor_offset, minor_offset}) {
      for (const int b : {-major_offset, major_offset}) {
        canvas.fill({x + a, y + b, 1, 1}, kGuideColor);
        canvas.fill({x + b, y + a, 1, 1}, kGuideColor);
      }
    }
  }
}

void draw_lidar(int x, int y, Canvas& canvas) {
  for (int row = 0; row < 12; ++row) canvas.fill({x - row / 3, y - 7 + row, 1 + 2 * (row / 3), 1}, kTextColor);
}

}  // namespace

void draw_range_rings(const Box& box, int lidar_x, int lidar_y, float max_range_m, float pixels_per_m, Canvas& canvas) {
  canvas.fill(box, kPanelColor);
  const int spacing_m = choose_ring_spacing_m(max_range_m);
  for (int radius_m = spacing_m; static_cast<float>(radius_m) <= max_range_m; radius_m += spacing_m) {
    draw_ring(lidar_x, lidar_y, static_cast<int>(static_cast<float>(radius_m) * pixels_per_m), canvas);
  }
  draw_lidar(lidar_x, lidar_y, canvas);
  canvas.draw_text(box.x, box.y - Canvas::kTextHeight - 6,
                   "From above, rings " + std::to_string(spacing_m) + " m apart", kFaintTextColor);
}

void draw_top_view(const Details& details, const PixelColorFunction& get_color, float half_extent_m, const Box& box,
                   Canvas& canvas) {
  const int center_x = box.x + box.width / 2;
  const int center_y = box.y + box.height / 2;
  const int half_extent_pixels = box.width / 2 - kDotPixels;
  const float pixels_per_m = static_cast<float>(half_extent_pixels) / half_extent_m;
  const auto to_pixels = [&](float length_m) { return static_cast<int>(std::floor(length_m * pixels_per_m)); };

  draw_range_rings(box, center_x, center_y, half_extent_m, pixels_per_m, canvas);
  for (const Details::Pixel& pixel : details.pixels) {
    const Eigen::Vector3f& position_m = pixel.position_m;
    if (pixel.point < 0 || !(std::abs(position_m.x()) < half_extent_m && std::abs(position_m.y()) < half_extent_m)) {
      continue;
    }
    canvas.fill({center_x + to_pixels(-position_m.y()), center_y + to_pixels(-position_m.x()), kDotPixels, kDotPixels},
                get_color(pixel));
  }
}

void draw_top_view(const Details& details, Span<Label> labels, float half_extent_m, const Box& box, Canvas& canvas) {
  const auto get_color = [labels](const Details::Pixel& pixel) {
    const Label label = labels[pixel.point];
    return get_label_color(label, label == Label::kGround ? 0.25F : 0.4F + 0.6F * pixel.height_m / kBrightestHeightM);
  };
  draw_top_view(details, get_color, half_extent_m, box, canvas);
}

}  // namespace tussock::visualization
