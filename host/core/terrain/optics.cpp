#include "kernels/common/scalar_target.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "core/terrain/optics.h"
#include "kernels/terrain/camera/lens-inl.h"

namespace tussock {
namespace {

namespace lens = scalar::terrain_camera;

/// Steps away from the optical axis for as long as the image moves outwards too. An angle is represented by the tangent
/// of its half, so that the result does not depend on a library's trigonometric functions.
float compute_min_cosine(const Optics& optics) {
  constexpr int kStepCount = 256;
  const float max_tangent = optics.lens == Lens::kFisheye ? 1.19F : 0.916F;  // These are 100 and 85 degrees.
  const auto to_cosine = [](float tangent) { return (1 - tangent * tangent) / (1 + tangent * tangent); };
  if (!optics.has_distortion) return to_cosine(max_tangent);

  int valid_step_count = kStepCount;
  for (const auto& [x, y] : {std::pair(1.0F, 0.0F), {-1.0F, 0.0F}, {0.0F, 1.0F}, {0.0F, -1.0F}}) {
    float previous_radius = 0;
    for (int step = 1; step <= valid_step_count; ++step) {
      const float tangent = max_tangent * static_cast<float>(step) / kStepCount;
      const auto normalized =
          lens::apply_lens_model<float>(optics, {2 * tangent * x, 2 * tangent * y, 1 - tangent * tangent});
      const float radius = normalized.x * x + normalized.y * y;
      // The maximum of the radius may lie before the previous step.
      if (!(radius > previous_radius)) valid_step_count = std::max(step - 2, 0);
      previous_radius = radius;
    }
  }
  return to_cosine(max_tangent * static_cast<float>(valid_step_count) / kStepCount);
}

/// Computes exactly what the kernels compute.
std::optional<ImagePoint> project_point(const Optics& optics, const Position& point) {
  const auto ray = lens::to_camera_frame<float>(optics, {point[0], point[1], point[2]});
  if (!lens::is_within_lens_model(optics, ray, scalar::sqrt(scalar::dot(ray, ray)))) return std::nullopt;
  const auto pixel = lens::project_to_pixel(optics, ray);
  return ImagePoint{pixel.x, pixel.y};
}

}  // namespace

Optics make_optics(const Camera& camera) {
  const auto& coefficients = camera.distortion;
  const bool has_distortion = std::ranges::any_of(coefficients, [](float value) { return value != 0; });
  Optics optics{{}, camera.lens, has_distortion, {}, {}, camera.fx, camera.fy, camera.cx, camera.cy, 0};
  std::memcpy(optics.T_camera_points, camera.T_camera_lidar.rows, sizeof optics.T_camera_points);
  if (camera.lens == Lens::kFisheye) {
    std::copy_n(coefficients.begin(), 4, optics.k);
  } else {
    std::copy_n(coefficients.begin(), 2, optics.k);
    std::copy_n(coefficients.begin() + 2, 2, optics.p);
    std::copy_n(coefficients.begin() + 4, camera.lens == Lens::kRational ? 4 : 1, optics.k + 2);
  }
  optics.min_cosine = compute_min_cosine(optics);
  return optics;
}

Optics transform_to_level_frame(Optics optics, const Levelling& levelling) {
  const auto& R = levelling.R_level_lidar;
  for (auto& row : optics.T_camera_points) {
    const float lidar_row[] = {row[0], row[1], row[2]};
    for (int i = 0; i < 3; ++i) row[i] = lidar_row[0] * R[i][0] + lidar_row[1] * R[i][1] + lidar_row[2] * R[i][2];
  }
  return optics;
}

std::optional<ImagePoint> project(const Camera& camera, const Position& point) {
  return project_point(make_optics(camera), point);
}

std::vector<std::optional<ImagePoint>> project_all(const Camera& camera, const std::vector<Position>& points) {
  const Optics optics = make_optics(camera);
  std::vector<std::optional<ImagePoint>> pixels;
  pixels.reserve(points.size());
  for (const Position& point : points) pixels.push_back(project_point(optics, point));
  return pixels;
}

}  // namespace tussock
