#include "sim/surface.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include "sim/noise.h"
#include "sim/random.h"

namespace tussock::sim {
namespace {

/// A position on the ground, with the size of the pixel footprint there.
struct TextureSample {
  std::uint64_t seed;
  Vec2 position;
  double blur_m;

  /// Returns the fraction of its contrast that a pattern of `size_m` keeps after blurring.
  double compute_contrast(double size_m) const { return std::min(size_m / blur_m, 1.0); }

  /// Returns noise from -1 to 1. Noise finer than `blur_m` is replaced by a coarser octave of lower amplitude.
  double sample_noise(int layer, double size_m, double stretch_x = 1) const {
    double resolved_size_m = size_m;
    while (resolved_size_m < blur_m) resolved_size_m *= 2;
    return size_m / resolved_size_m *
           sample_value_noise(seed + layer, (1 / resolved_size_m) * Vec2{position.x / stretch_x, position.y});
  }
};

Vec3 shade_asphalt(const TextureSample& sample) {
  const double brightness = 0.05 * sample.sample_noise(1, 1.1, 6) + 0.02 * sample.sample_noise(2, 0.2, 2) +
                            0.08 * sample.sample_noise(3, 0.005);
  return (1 + brightness) * Vec3{112, 114, 119};
}

/// Draws convex stones with dark joints, in staggered rows parallel to the y axis.
Vec3 shade_cobblestones(const TextureSample& sample) {
  constexpr Vec2 kStoneSizeM{0.15, 0.19};
  const double row_coordinate = sample.position.x / kStoneSizeM.x + 0.15 * sample.sample_noise(4, 0.4);
  const std::int64_t row = floor_to_int64(row_coordinate);
  const double column_coordinate = sample.position.y / kStoneSizeM.y +
                                   RandomGenerator(sample.seed, row, 0, 1).uniform() +
                                   0.1 * sample.sample_noise(5, 0.12);
  const std::int64_t column = floor_to_int64(column_coordinate);
  const auto compute_joint_distance = [](double fraction) { return 1 - std::abs(2 * fraction - 1); };
  const double joint_distance = std::min(compute_joint_distance(row_coordinate - static_cast<double>(row)),
                                         compute_joint_distance(column_coordinate - static_cast<double>(column)));
  RandomGenerator rng(sample.seed, row, column, 2);
  const double stone_brightness = 1.1 + rng.uniform(-0.08, 0.08) + 0.1 * sample.sample_noise(6, 0.008);
  const double red_shift = rng.uniform(-3, 7);
  const double brightness = interpolate_smoothstep(0.7, stone_brightness, std::min(joint_distance / 0.2, 1.0));
  return (1 + (brightness - 1) * sample.compute_contrast(0.06) + 0.06 * sample.sample_noise(7, 0.9)) *
         Vec3{132 + red_shift, 128, 126 - red_shift};
}

/// The noise is stretched along x, because vertical blades are less foreshortened than the ground in that direction.
Vec3 shade_grass(const TextureSample& sample) {
  const double dryness = 0.4 + 0.3 * sample.sample_noise(8, 1.3) + 0.25 * sample.sample_noise(9, 0.12, 3);
  const double brightness = 0.2 * sample.sample_noise(10, 0.2, 2) + 0.3 * sample.sample_noise(11, 0.04, 5) +
                            0.7 * sample.sample_noise(12, 0.03, 4);
  return (1 + brightness) * (Vec3{72, 104, 44} + dryness * Vec3{62, 32, 26});
}

Vec3 shade_gravel(const TextureSample& sample) {
  const double brightness = 0.07 * sample.sample_noise(13, 0.5, 5) + 0.03 * sample.sample_noise(14, 0.1, 2) +
                            0.07 * sample.sample_noise(15, 0.03, 2) + 0.08 * sample.sample_noise(16, 0.012, 2);
  return (1 + brightness) * Vec3{170, 152, 130};
}

}  // namespace

Vec3 compute_surface_color(Surface surface, std::uint64_t seed, Vec2 position, double blur_m) {
  constexpr std::array kShaders{shade_asphalt, shade_cobblestones, shade_grass, shade_gravel};
  return surface == Surface::kNone ? Vec3{} : kShaders[std::to_underlying(surface) - 1]({seed << 8, position, blur_m});
}

}  // namespace tussock::sim
