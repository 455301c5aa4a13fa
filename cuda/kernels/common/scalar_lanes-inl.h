// Lanes without SIMD: each thread holds one number. core/cpu/lanes-inl.h documents the operations.
#if defined(TUSSOCK_COMMON_SCALAR_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_COMMON_SCALAR_LANES_INL_H
#undef TUSSOCK_COMMON_SCALAR_LANES_INL_H
#else
#define TUSSOCK_COMMON_SCALAR_LANES_INL_H
#endif

#include <cstdint>

#include "kernels/common/scalar_ops-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

using Floats = float;
using Ints = int;
using Mask = bool;
inline constexpr int kLaneCount = 1;

TUSSOCK_DEVICE_INLINE int iota(int first) { return first; }

TUSSOCK_DEVICE_INLINE float load(const float* source) { return *source; }
TUSSOCK_DEVICE_INLINE int load(const int* source) { return *source; }
TUSSOCK_DEVICE_INLINE int load(const std::uint8_t* source) { return *source; }
TUSSOCK_DEVICE_INLINE void store(float* destination, float value) { *destination = value; }
TUSSOCK_DEVICE_INLINE void store(int* destination, int value) { *destination = value; }
TUSSOCK_DEVICE_INLINE void store(std::uint8_t* destination, int value) {
  *destination = static_cast<std::uint8_t>(value);
}
TUSSOCK_DEVICE_INLINE float load_strided(const float* source, int /*stride*/) { return *source; }
TUSSOCK_DEVICE_INLINE float gather(const float* source, int index) { return source[index]; }
TUSSOCK_DEVICE_INLINE int gather(const int* source, int index) { return source[index]; }
TUSSOCK_DEVICE_INLINE int gather(const std::int16_t* source, int index) { return source[index]; }
TUSSOCK_DEVICE_INLINE int gather(const std::uint8_t* source, int index) { return source[index]; }

class NearbyGather {
 public:
  TUSSOCK_DEVICE_INLINE NearbyGather(int index, bool /*active_mask*/) : index_(index) {}

  template <class Element>
  TUSSOCK_DEVICE_INLINE Element operator()(const Element* source) const {
    return source[index_];
  }

 private:
  int index_;
};

TUSSOCK_DEVICE_INLINE void prefetch(const void* /*address*/) {}

template <class Generator>
TUSSOCK_DEVICE_INLINE float make_lanes(const Generator& generate) {
  return generate(0);
}

template <class GetRecord>
TUSSOCK_DEVICE_INLINE void load_triples(const GetRecord& get_record, float& first, float& second, float& third) {
  first = read_unaligned<float>(get_record(0));
  second = read_unaligned<float>(get_record(0) + sizeof(float));
  third = read_unaligned<float>(get_record(0) + 2 * sizeof(float));
}

template <class Number, int kWordCount>
TUSSOCK_DEVICE_INLINE void gather_adjacent(const Number* source, const int* indices, Number (&words)[kWordCount]) {
  for (int i = 0; i < kWordCount; ++i) words[i] = source[*indices + i];
}

template <class Integer>
TUSSOCK_DEVICE_INLINE void scatter(Integer* destination, int index, int value) {
  destination[index] = static_cast<Integer>(value);
}

template <class Visitor, class... Numbers>
TUSSOCK_DEVICE_INLINE void for_each_lane(bool mask, const Visitor& visit, Numbers... values) {
  if (mask) visit(values...);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
