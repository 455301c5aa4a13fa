// SplitMix64 (Steele, Lea and Flood, 2014), for random numbers that are identical on every platform.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace tussock {

/// The increment of the generator's state.
inline constexpr std::uint64_t kSplitMixIncrement = 0x9E3779B97F4A7C15;

/// The generator's output function: a bijection in which every input bit affects every output bit.
constexpr std::uint64_t mix_bits(std::uint64_t state) {
  state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9;
  state = (state ^ (state >> 27)) * 0x94D049BB133111EB;
  return state ^ (state >> 31);
}

/// Hashes a sequence of keys. Sorting items by this hash shuffles them reproducibly.
constexpr std::uint64_t hash_keys(std::initializer_list<std::uint64_t> keys) {
  std::uint64_t hash = 0;
  for (const std::uint64_t key : keys) hash = mix_bits(hash + key + kSplitMixIncrement);
  return hash;
}

}  // namespace tussock
