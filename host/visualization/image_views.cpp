// Per-pixel and per-point overlays on a camera image.
#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include "io/point_values.h"
#include "visualization/overlay.h"

namespace tussock::visualization {

io::Image make_terrain_id_image(const TerrainGrid& grid, int width, int height) {
  const auto get_cell_index = [&](int pixel, float origin, int cell_count) {
    return std::clamp(static_cast<int>((static_cast<float>(pixel) + 0.5F - origin) / grid.cell_size), 0,
                      cell_count - 1);
  };
  io::Image terrain_ids{width, height, PixelFormat::kGrey, {}};
  terrain_ids.pixels.reserve(static_cast<std::size_t>(width) * height);
  for (int y = 0; y < height; ++y) {
    const std::size_t row_start = static_cast<std::size_t>(get_cell_index(y, grid.origin_y, grid.rows)) * grid.columns;
    for (int x = 0; x < width; ++x) {
      terrain_ids.pixels.push_back(grid.terrain[row_start + get_cell_index(x, grid.origin_x, grid.columns)]);
    }
  }
  return terrain_ids;
}

io::Image draw_terrain_overlay(const io::Image& image, const io::Image& terrain_ids, const ClassNames& classes) {
  Canvas overlay(image.width, image.height);
  const std::uint8_t* id = terrain_ids.pixels.data();
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) overlay.fill({x, y, 1, 1}, get_terrain_color(*id++));
  }
  return blend_overlay(image, overlay, kTerrainOpacity, make_terrain_legend(image.width, classes, false));
}

io::Image draw_point_overlay(const io::Image& image, const Camera& camera, const CloudView& cloud,
                             const Transform& T_lidar_cloud) {
  constexpr std::array<float, kRangeBandCount - 1> kBandLimitsM{4, 6, 9, 13, 20, 30};
  Legend legend(image.width);
  for (int band = 0; band + 1 < kRangeBandCount; ++band) {
    legend.add_entry(get_range_band_color(band), std::format("to {:.0f} m", kBandLimitsM[band]));
  }
  legend.add_entry(get_range_band_color(kRangeBandCount - 1), "beyond");

  std::vector<Position> points(cloud.size);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto xyzi = io::read_xyzi(cloud, i);
    if (xyzi[0] == 0 && xyzi[1] == 0 && xyzi[2] == 0) continue;
    for (int axis = 0; axis < 3; ++axis) {
      const auto& row = T_lidar_cloud.rows[axis];
      points[i][axis] = row[0] * xyzi[0] + row[1] * xyzi[1] + row[2] * xyzi[2] + row[3];
    }
  }
  const std::vector<std::optional<ImagePoint>> projected = project_all(camera, points);

  const int dot_size = 2 + image.width / 1600;
  Canvas overlay(image.width, image.height);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::optional<ImagePoint>& pixel = projected[i];
    const float range_m = std::hypot(points[i][0], points[i][1], points[i][2]);
    if (!pixel || !(range_m > 0 && std::abs(pixel->x) < kMaxImageSide && std::abs(pixel->y) < kMaxImageSide)) continue;
    const auto get_dot_origin = [&](float center) {
      return static_cast<int>(std::lround(center - static_cast<float>(dot_size - 1) / 2));
    };
    const auto band = std::ranges::lower_bound(kBandLimitsM, range_m) - kBandLimitsM.begin();
    overlay.fill({get_dot_origin(pixel->x), get_dot_origin(pixel->y), dot_size, dot_size},
                 get_range_band_color(static_cast<int>(band)));
  }
  return blend_overlay(image, overlay, 0.85F, legend);
}

}  // namespace tussock::visualization
