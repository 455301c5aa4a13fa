#include "kernels/common/scalar_target.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>

#include "kernels/terrain/camera/candidate_cells.h"
#include "kernels/terrain/camera/lens-inl.h"

namespace tussock {
namespace {

/// The bearings from a camera on which it can observe anything, at any height, with the robot tilted by up to 20
/// degrees. The set is conservative: it may include bearings that are never in view.
class VisibleBearings {
 public:
  explicit VisibleBearings(const CameraSetup& camera) {
    Optics optics = camera.optics;
    for (auto& row : optics.T_camera_points) {
      camera_x_m_ -= row[0] * row[3];
      camera_y_m_ -= row[1] * row[3];
      row[3] = 0;
    }
    // The rays pass through a lattice on the faces of a cube. The image's margin is wider than the gaps between them.
    constexpr int kHalfSide = 64;
    const float margin_px =
        2.0F / kHalfSide * std::max(optics.fx, optics.fy) + 0.02F * static_cast<float>(camera.width);
    const auto is_within = [&](float coordinate, int size) {
      return coordinate > -margin_px && coordinate < static_cast<float>(size) + margin_px;
    };
    for (int face = 0; face < 6; ++face) {
      for (int a = -kHalfSide; a <= kHalfSide; ++a) {
        for (int b = -kHalfSide; b <= kHalfSide; ++b) {
          Ray ray{static_cast<float>(face < 3 ? kHalfSide : -kHalfSide), static_cast<float>(a), static_cast<float>(b)};
          std::rotate(ray.begin(), ray.begin() + face % 3, ray.end());
          const auto camera_ray = scalar::terrain_camera::to_camera_frame<float>(optics, {ray[0], ray[1], ray[2]});
          if (!scalar::terrain_camera::is_within_lens_model(optics, camera_ray,
                                                            scalar::sqrt(scalar::dot(camera_ray, camera_ray))))
            continue;
          const auto pixel = scalar::terrain_camera::project_to_pixel(optics, camera_ray);
          if (is_within(pixel.x, camera.width) && is_within(pixel.y, camera.height)) add_ray(ray);
        }
      }
    }
  }

  /// Whether the bearing to a position in the level frame is in the set.
  bool contains(float x_m, float y_m) const {
    return is_visible_[compute_sector(x_m - camera_x_m_, y_m - camera_y_m_)];
  }

 private:
  using Ray = std::array<float, 3>;
  static constexpr int kSectorCount = 256;

  static int compute_sector(float x, float y) {
    return static_cast<int>(scalar::atan2_turns(y, x) * kSectorCount) % kSectorCount;
  }

  /// Returns the number of sectors by which a tilt can change the bearing of `ray`. The rate of that change is at most
  /// the tangent of the ray's elevation, which the tilt may itself increase.
  static int compute_tilt_spread(const Ray& ray) {
    constexpr float kTiltSectorCount = kSectorCount * 20.0F / 360;
    constexpr float kTiltTangent = 0.364F;
    const float run = std::sqrt(ray[0] * ray[0] + ray[1] * ray[1]);
    const float rise = std::abs(ray[2]);
    const float tilted_run = run - kTiltTangent * rise;
    if (tilted_run < 1) return kSectorCount;
    return static_cast<int>(kTiltSectorCount * (rise / run + (rise + kTiltTangent * run) / tilted_run) / 2);
  }

  /// The steeper a ray is, the more bearings one step of the lattice spans. A vertical ray spans all of them.
  void add_ray(const Ray& ray) {
    const int horizontal_step_count = static_cast<int>(std::max(std::abs(ray[0]), std::abs(ray[1])));
    const int spread =
        std::min(1 + kSectorCount / (2 + 5 * horizontal_step_count) + compute_tilt_spread(ray), kSectorCount / 2);
    const int center = compute_sector(ray[0], ray[1]) + kSectorCount;
    for (int sector = center - spread; sector <= center + spread; ++sector) is_visible_.set(sector % kSectorCount);
  }

  float camera_x_m_ = 0;
  float camera_y_m_ = 0;
  std::bitset<kSectorCount> is_visible_;
};

}  // namespace

std::vector<int> find_candidate_cells(std::span<const CameraSetup> cameras, const GridShape& shape) {
  const std::vector<VisibleBearings> camera_bearings(cameras.begin(), cameras.end());
  const auto is_visible = [&](int cell) {
    const int row = cell / shape.column_count;
    const float x_m = shape.origin_x + (static_cast<float>(cell % shape.column_count) + 0.5F) * shape.cell_size;
    const float y_m = shape.origin_y + (static_cast<float>(row) + 0.5F) * shape.cell_size;
    return std::ranges::any_of(camera_bearings,
                               [&](const VisibleBearings& bearings) { return bearings.contains(x_m, y_m); });
  };
  std::vector<int> cells;
  for (int row = 0; row < shape.row_count; row += 2) {
    for (int first = row * shape.column_count; first < (row + 1) * shape.column_count; first += 2) {
      const auto quad = {first, first + 1, first + shape.column_count, first + shape.column_count + 1};
      if (std::ranges::any_of(quad, is_visible)) cells.insert(cells.end(), quad);
    }
  }
  return cells;
}

}  // namespace tussock
