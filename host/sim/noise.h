// Value noise, for ground heights and textures.
#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "sim/geometry.h"
#include "sim/random.h"

namespace tussock::sim {

/// Interpolates between `from` and `to` for `fraction` from 0 to 1, with zero slope at both ends.
constexpr double interpolate_smoothstep(double from, double to, double fraction) {
  return from + (to - from) * fraction * fraction * (3 - 2 * fraction);
}

/// Smooth noise from -1 to 1 that interpolates one random value per point of the integer lattice. It caches the corners
/// of the last lattice cell, so successive samples at nearby positions are cheap.
class ValueNoise {
 public:
  explicit ValueNoise(std::uint64_t seed) : seed_(seed) {}

  double sample(Vec2 position) {
    const bool is_cached = position.x >= min_corner_.x && position.x < min_corner_.x + 1 &&
                           position.y >= min_corner_.y && position.y < min_corner_.y + 1;
    if (!is_cached) load_cell(floor_to_int64(position.x), floor_to_int64(position.y));
    const Vec2 fraction = position - min_corner_;
    return interpolate_smoothstep(interpolate_smoothstep(corners_[0], corners_[1], fraction.x),
                                  interpolate_smoothstep(corners_[2], corners_[3], fraction.x), fraction.y);
  }

 private:
  void load_cell(std::int64_t i, std::int64_t j) {
    const auto draw_value = [this](std::int64_t column, std::int64_t row) {
      return RandomGenerator(seed_, column, row).uniform(-1, 1);
    };
    min_corner_ = {static_cast<double>(i), static_cast<double>(j)};
    corners_ = {draw_value(i, j), draw_value(i + 1, j), draw_value(i, j + 1), draw_value(i + 1, j + 1)};
  }

  std::uint64_t seed_;
  Vec2 min_corner_{std::numeric_limits<double>::infinity(), 0};  ///< No position is in the initial cell.
  std::array<double, 4> corners_{};
};

inline double sample_value_noise(std::uint64_t seed, Vec2 position) { return ValueNoise(seed).sample(position); }

/// Returns three-dimensional noise from -1 to 1, which interpolates one layer of two-dimensional noise per integer z.
inline double sample_value_noise_3d(std::uint64_t seed, Vec3 position) {
  const std::int64_t layer = floor_to_int64(position.z);
  return interpolate_smoothstep(sample_value_noise(seed + layer, xy(position)),
                                sample_value_noise(seed + layer + 1, xy(position)),
                                position.z - static_cast<double>(layer));
}

}  // namespace tussock::sim
