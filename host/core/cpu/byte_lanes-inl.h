// The CPU's byte lanes, for images: four per 32-bit lane.
#if defined(TUSSOCK_CPU_BYTE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_CPU_BYTE_LANES_INL_H
#undef TUSSOCK_CPU_BYTE_LANES_INL_H
#else
#define TUSSOCK_CPU_BYTE_LANES_INL_H
#endif

#include <cstdint>

#include "core/cpu/lanes-inl.h"

#if HWY_TARGET == HWY_SCALAR
#include "kernels/common/scalar_byte_lanes-inl.h"
#endif

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

#if HWY_TARGET != HWY_SCALAR

using BytesTag = hn::Repartition<std::uint8_t, IntTag>;
using Bytes = Lanes<BytesTag>;
constexpr int kByteLaneCount = 4 * kLaneCount;

TUSSOCK_DEVICE_INLINE Bytes load_bytes(const std::uint8_t* source) { return hn::LoadU(BytesTag{}, source); }
TUSSOCK_DEVICE_INLINE void store_bytes(std::uint8_t* destination, Bytes value) {
  hn::StoreU(value.raw, BytesTag{}, destination);
}

/// The first three channels of adjacent pixels, which have three or four each.
TUSSOCK_DEVICE_INLINE void load_channels(const std::uint8_t* source, int channels, Bytes& first, Bytes& second,
                                         Bytes& third) {
  if (channels == 3) return hn::LoadInterleaved3(BytesTag{}, source, first.raw, second.raw, third.raw);
  Bytes unused;
  hn::LoadInterleaved4(BytesTag{}, source, first.raw, second.raw, third.raw, unused.raw);
}

TUSSOCK_DEVICE_INLINE Bytes broadcast_byte(int byte) { return static_cast<std::uint8_t>(byte); }

TUSSOCK_DEVICE_INLINE Bytes operator|(Bytes a, Bytes b) { return hn::Or(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Bytes add_saturated(Bytes bytes, int value) {
  return hn::SaturatedAdd(bytes.raw, broadcast_byte(value).raw);
}
TUSSOCK_DEVICE_INLINE Bytes subtract_saturated(Bytes bytes, int value) {
  return hn::SaturatedSub(bytes.raw, broadcast_byte(value).raw);
}
TUSSOCK_DEVICE_INLINE Bytes bit_if_above(Bytes a, Bytes b, int bit) {
  return hn::IfThenZeroElse(hn::Eq(hn::Max(a.raw, b.raw), b.raw), broadcast_byte(bit).raw);
}

/// The rounded mean, by weights that add up to 256. It is summed in 16 bits, the even and the odd lanes apart.
template <int kWeightA, int kWeightB, int kWeightC>
TUSSOCK_DEVICE_INLINE Bytes compute_weighted_mean(Bytes a, Bytes b, Bytes c) {
  const hn::Repartition<std::uint16_t, BytesTag> pairs;
  auto even = hn::Set(pairs, 128);
  auto odd = even;
  const auto add = [&](Bytes bytes, std::uint16_t weight) {
    const auto both = hn::BitCast(pairs, bytes.raw);
    even = hn::Add(even, hn::Mul(hn::And(both, hn::Set(pairs, 0xFF)), hn::Set(pairs, weight)));
    odd = hn::Add(odd, hn::Mul(hn::ShiftRight<8>(both), hn::Set(pairs, weight)));
  };
  add(a, kWeightA);
  add(b, kWeightB);
  add(c, kWeightC);
  return hn::BitCast(BytesTag{}, hn::Or(hn::ShiftRight<8>(even), hn::And(odd, hn::Set(pairs, 0xFF00))));
}

#endif

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
