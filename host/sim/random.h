// Random numbers that are identical on every platform, unlike the standard library's distributions.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "common/hash.h"

namespace tussock::sim {

/// A SplitMix64 generator. Draw at most once per statement, or inside a braced list: the evaluation order of function
/// arguments differs between compilers.
class RandomGenerator {
 public:
  explicit constexpr RandomGenerator(std::uint64_t seed) : state_(seed) {}

  /// Creates an independent stream for the lattice cell (`i`, `j`, `k`).
  constexpr RandomGenerator(std::uint64_t seed, std::int64_t i, std::int64_t j, std::int64_t k = 0)
      : state_(seed * 0xD6E8FEB86659FD93 + static_cast<std::uint64_t>(i) * 0xD1B54A32D192ED03 +
               static_cast<std::uint64_t>(j) * 0xAEF17502108EF2D9 +
               static_cast<std::uint64_t>(k) * 0xDB4F0B9175AE2165) {}

  constexpr std::uint64_t next_bits() {
    state_ += kSplitMixIncrement;
    return mix_bits(state_);
  }

  constexpr double uniform(double low = 0, double high = 1) {
    return low + (high - low) * 0x1p-53 * static_cast<double>(static_cast<std::int64_t>(next_bits() >> 11));
  }

  /// Draws from `low` to `high` with a bias towards `low`, by squaring a uniform value.
  constexpr double squared_uniform(double low, double high) {
    const double fraction = uniform();
    return low + (high - low) * fraction * fraction;
  }

  /// Draws an integer from `low` to `high`, both inclusive.
  constexpr int uniform_int(int low, int high) { return low + static_cast<int>(next_bits() % (high - low + 1)); }

  template <class T, std::size_t kSize>
  constexpr T choose(const std::array<T, kSize>& values) {
    return values[next_bits() % kSize];
  }

  constexpr bool bernoulli(double probability) { return uniform() < probability; }

  /// Approximates the standard normal distribution by a sum of four uniform values. The magnitude is below 3.5.
  constexpr double normal() {
    const std::uint64_t bits = next_bits();
    const std::uint64_t sum = (bits & 0xFFFF) + (bits >> 16 & 0xFFFF) + (bits >> 32 & 0xFFFF) + (bits >> 48);
    return (static_cast<double>(sum) / 0xFFFF - 2) * 1.7320508075688772;
  }

 private:
  std::uint64_t state_;
};

/// Rounds `x` down. Unlike std::floor, this needs no library call on x86-64 without SSE4.1.
constexpr std::int64_t floor_to_int64(double x) {
  const auto truncated = static_cast<std::int64_t>(x);
  return truncated - static_cast<std::int64_t>(x < static_cast<double>(truncated));
}

}  // namespace tussock::sim
