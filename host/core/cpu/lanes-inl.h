// The CPU's lanes: Highway vectors with the operators of single numbers, so that one kernel source serves both.
#if defined(TUSSOCK_CPU_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_CPU_LANES_INL_H
#undef TUSSOCK_CPU_LANES_INL_H
#else
#define TUSSOCK_CPU_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <bit>
#include <concepts>
#include <cstdint>

#include "kernels/common/scalar_ops-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kMaxLaneCount>;
using IntTag = hn::RebindToSigned<FloatTag>;
using ByteTag = hn::Rebind<std::uint8_t, IntTag>;
constexpr int kLaneCount = static_cast<int>(hn::MaxLanes(FloatTag{}));

/// A struct of these must have no default member initialisers: GCC compiles those without the target's instructions.
template <class Tag>
struct Lanes {
  using Scalar = hn::TFromD<Tag>;

  Lanes() = default;  // Uninitialised, like a `float`.
  TUSSOCK_DEVICE_INLINE Lanes(hn::Vec<Tag> vector) : raw(vector) {}
  template <std::same_as<Scalar> T>
  TUSSOCK_DEVICE_INLINE Lanes(T value) : raw(hn::Set(Tag{}, value)) {}

  hn::Vec<Tag> raw;
};
using Floats = Lanes<FloatTag>;
using Ints = Lanes<IntTag>;

struct Mask {
  TUSSOCK_DEVICE_INLINE Mask(hn::Mask<IntTag> mask) : raw(mask) {}
  TUSSOCK_DEVICE_INLINE explicit Mask(bool value) : raw(hn::MaskFromVec(hn::Set(IntTag{}, value ? -1 : 0))) {}

  hn::Mask<IntTag> raw;
};

TUSSOCK_DEVICE_INLINE Mask operator&&(Mask a, Mask b) { return hn::And(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Mask operator||(Mask a, Mask b) { return hn::Or(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Mask operator!(Mask a) { return hn::Not(a.raw); }

/// Only for skipping work: no result may depend on which elements share a vector.
TUSSOCK_DEVICE_INLINE bool any(Mask mask) { return !hn::AllFalse(IntTag{}, mask.raw); }
TUSSOCK_DEVICE_INLINE bool all(Mask mask) { return hn::AllTrue(IntTag{}, mask.raw); }

TUSSOCK_DEVICE_INLINE Floats operator+(Floats a, Floats b) { return hn::Add(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Floats operator-(Floats a, Floats b) { return hn::Sub(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Floats operator*(Floats a, Floats b) { return hn::Mul(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Floats operator/(Floats a, Floats b) { return hn::Div(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Floats operator-(Floats a) { return hn::Neg(a.raw); }
TUSSOCK_DEVICE_INLINE Mask operator<(Floats a, Floats b) { return hn::RebindMask(IntTag{}, hn::Lt(a.raw, b.raw)); }
TUSSOCK_DEVICE_INLINE Mask operator<=(Floats a, Floats b) { return hn::RebindMask(IntTag{}, hn::Le(a.raw, b.raw)); }
TUSSOCK_DEVICE_INLINE Mask operator==(Floats a, Floats b) { return hn::RebindMask(IntTag{}, hn::Eq(a.raw, b.raw)); }
TUSSOCK_DEVICE_INLINE Mask operator>(Floats a, Floats b) { return b < a; }
TUSSOCK_DEVICE_INLINE Mask operator>=(Floats a, Floats b) { return b <= a; }

TUSSOCK_DEVICE_INLINE Ints operator+(Ints a, Ints b) { return hn::Add(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Ints operator-(Ints a, Ints b) { return hn::Sub(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Ints operator*(Ints a, Ints b) { return hn::Mul(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Ints operator-(Ints a) { return hn::Neg(a.raw); }
TUSSOCK_DEVICE_INLINE Ints operator&(Ints a, Ints b) { return hn::And(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Ints operator|(Ints a, Ints b) { return hn::Or(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Ints operator^(Ints a, Ints b) { return hn::Xor(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Ints operator<<(Ints a, int bits) { return hn::ShiftLeftSame(a.raw, bits); }
TUSSOCK_DEVICE_INLINE Ints operator>>(Ints a, int bits) { return hn::ShiftRightSame(a.raw, bits); }
TUSSOCK_DEVICE_INLINE Mask operator<(Ints a, Ints b) { return hn::Lt(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Mask operator==(Ints a, Ints b) { return hn::Eq(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Mask operator>(Ints a, Ints b) { return b < a; }
TUSSOCK_DEVICE_INLINE Mask operator<=(Ints a, Ints b) { return !(b < a); }
TUSSOCK_DEVICE_INLINE Mask operator>=(Ints a, Ints b) { return !(a < b); }
TUSSOCK_DEVICE_INLINE Mask operator!=(Ints a, Ints b) { return !(a == b); }

TUSSOCK_DEVICE_INLINE Floats select(Mask mask, Floats if_true, Floats if_false) {
  return hn::IfThenElse(hn::RebindMask(FloatTag{}, mask.raw), if_true.raw, if_false.raw);
}
TUSSOCK_DEVICE_INLINE Ints select(Mask mask, Ints if_true, Ints if_false) {
  return hn::IfThenElse(mask.raw, if_true.raw, if_false.raw);
}

// Cheaper forms of `select`, which compilers do not find.
TUSSOCK_DEVICE_INLINE Floats zero_unless(Mask mask, Floats value) {
  return hn::IfThenElseZero(hn::RebindMask(FloatTag{}, mask.raw), value.raw);
}
TUSSOCK_DEVICE_INLINE Ints zero_unless(Mask mask, Ints value) { return hn::IfThenElseZero(mask.raw, value.raw); }
TUSSOCK_DEVICE_INLINE void increment_if(Mask mask, Ints& count) { count = count - hn::VecFromMask(IntTag{}, mask.raw); }

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4  // x86's instructions are exactly compare and select.
TUSSOCK_DEVICE_INLINE Floats min(Floats a, Floats b) { return hn::Min(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Floats max(Floats a, Floats b) { return hn::Max(a.raw, b.raw); }
#else
TUSSOCK_DEVICE_INLINE Floats min(Floats a, Floats b) { return select(a < b, a, b); }
TUSSOCK_DEVICE_INLINE Floats max(Floats a, Floats b) { return select(a > b, a, b); }
#endif
TUSSOCK_DEVICE_INLINE Ints min(Ints a, Ints b) { return hn::Min(a.raw, b.raw); }
TUSSOCK_DEVICE_INLINE Ints max(Ints a, Ints b) { return hn::Max(a.raw, b.raw); }

TUSSOCK_DEVICE_INLINE Floats abs(Floats value) { return hn::Abs(value.raw); }
TUSSOCK_DEVICE_INLINE Ints abs(Ints value) { return hn::Abs(value.raw); }
TUSSOCK_DEVICE_INLINE Floats sqrt(Floats value) { return hn::Sqrt(value.raw); }
TUSSOCK_DEVICE_INLINE Floats floor(Floats value) { return hn::Floor(value.raw); }
#if HWY_TARGET == HWY_AVX2  // Highway spends four more instructions on values out of range, which kernels clamp first.
TUSSOCK_DEVICE_INLINE Ints to_int(Floats value) { return hn::Vec<IntTag>{_mm256_cvttps_epi32(value.raw.raw)}; }
#else
TUSSOCK_DEVICE_INLINE Ints to_int(Floats value) { return hn::ConvertTo(IntTag{}, value.raw); }
#endif
TUSSOCK_DEVICE_INLINE Floats to_float(Ints value) { return hn::ConvertTo(FloatTag{}, value.raw); }
TUSSOCK_DEVICE_INLINE Ints float_to_bits(Floats value) { return hn::BitCast(IntTag{}, value.raw); }
TUSSOCK_DEVICE_INLINE Floats bits_to_float(Ints bits) { return hn::BitCast(FloatTag{}, bits.raw); }

/// `first`, `first + 1`, ... across the lanes.
TUSSOCK_DEVICE_INLINE Ints iota(int first) { return Ints(hn::Iota(IntTag{}, 0)) + first; }

TUSSOCK_DEVICE_INLINE Floats load(const float* source) { return hn::LoadU(FloatTag{}, source); }
TUSSOCK_DEVICE_INLINE Ints load(const int* source) { return hn::LoadU(IntTag{}, source); }
TUSSOCK_DEVICE_INLINE Ints load(const std::uint8_t* source) {
  return hn::PromoteTo(IntTag{}, hn::LoadU(ByteTag{}, source));
}
TUSSOCK_DEVICE_INLINE void store(float* destination, Floats value) { hn::StoreU(value.raw, FloatTag{}, destination); }
TUSSOCK_DEVICE_INLINE void store(int* destination, Ints value) { hn::StoreU(value.raw, IntTag{}, destination); }
/// Every value must lie in 0..255.
TUSSOCK_DEVICE_INLINE void store(std::uint8_t* destination, Ints value) {
  hn::StoreU(hn::DemoteTo(ByteTag{}, value.raw), ByteTag{}, destination);
}

/// Loads `source[lane * stride]` into each lane. `stride` is 1, 2 or 4.
TUSSOCK_DEVICE_INLINE Floats load_strided(const float* source, int stride) {
  if (stride == 1) return load(source);
  Floats first;
  Floats unused[3];
  if (stride == 2) {
    hn::LoadInterleaved2(FloatTag{}, source, first.raw, unused[0].raw);
  } else {
    hn::LoadInterleaved4(FloatTag{}, source, first.raw, unused[0].raw, unused[1].raw, unused[2].raw);
  }
  return first;
}

template <class Tag>
struct SpilledLanes {
  TUSSOCK_DEVICE_INLINE explicit SpilledLanes(Lanes<Tag> lanes) { hn::StoreU(lanes.raw, Tag{}, values); }
  hn::TFromD<Tag> values[kLaneCount];
};

/// Every lane's index must be valid, also where its result is not used.
TUSSOCK_DEVICE_INLINE Floats gather(const float* source, Ints index) {
  return hn::GatherIndex(FloatTag{}, source, index.raw);
}
TUSSOCK_DEVICE_INLINE Ints gather(const int* source, Ints index) {
  return hn::GatherIndex(IntTag{}, source, index.raw);
}
template <class Narrow>
  requires(sizeof(Narrow) < sizeof(int))
TUSSOCK_DEVICE_INLINE Ints gather(const Narrow* source, Ints index) {
  SpilledLanes<IntTag> lanes(index);
  for (int& lane : lanes.values) lane = source[lane];
  return load(lanes.values);
}

/// Gathers from any number of arrays by one set of indices. That is several times faster if the active ones lie
/// within two vectors of each other, as the pixels of adjacent points often do. Two vectors must be readable from each
/// active index. Inactive lanes get an arbitrary element.
class NearbyGather {
 public:
  TUSSOCK_DEVICE_INLINE NearbyGather(Ints index, Mask active_mask)
      : index_(index),
        first_(hn::GetLane(hn::MinOfLanes(IntTag{}, select(active_mask, index, Ints(INT32_MAX)).raw))),
        offset_(zero_unless(active_mask, index - first_)),
        is_nearby_(first_ != INT32_MAX && all(offset_ < 2 * kLaneCount)) {}

  template <class Element>
  TUSSOCK_DEVICE_INLINE auto operator()(const Element* source) const {
    if (!is_nearby_) return gather(source, index_);
    using Result = decltype(load(source));
    const auto lanes = hn::IndicesFromVec(hn::DFromV<decltype(Result::raw)>{}, (offset_ & (kLaneCount - 1)).raw);
    return select(offset_ < kLaneCount, Result(hn::TableLookupLanes(load(source + first_).raw, lanes)),
                  Result(hn::TableLookupLanes(load(source + first_ + kLaneCount).raw, lanes)));
  }

 private:
  Ints index_;
  int first_;
  Ints offset_;
  bool is_nearby_;
};

/// A hint that `address` will soon be read. A GPU hides the latency behind other warps instead.
TUSSOCK_DEVICE_INLINE void prefetch(const void* address) { __builtin_prefetch(address); }

/// Returns the lanes `generate(0)`, `generate(1)`, ...
template <class Generator>
TUSSOCK_DEVICE_INLINE Floats make_lanes(const Generator& generate) {
  float values[kLaneCount];
  for (int lane = 0; lane < kLaneCount; ++lane) values[lane] = generate(lane);
  return load(values);
}

/// Reads up to four adjacent words, at any alignment, from the bytes at `get_record(lane)`. All four must be readable.
template <class GetRecord, class Tag, int kWordCount>
TUSSOCK_DEVICE_INLINE void load_adjacent(const GetRecord& get_record, Lanes<Tag> (&words)[kWordCount]) {
#if HWY_TARGET == HWY_SCALAR
  for (int i = 0; i < kWordCount; ++i) words[i] = read_unaligned<hn::TFromD<Tag>>(get_record(0) + i * sizeof(int));
#else
  // One load per record and a transpose of each 4 x 4 block are much faster than gathers.
  const Tag tag;
  const auto load_quad = [&](int lane) {
    const hn::Full128<std::uint8_t> bytes;
#if HWY_TARGET == HWY_AVX2
    return hn::BitCast(tag, hn::Combine(hn::Full256<std::uint8_t>{}, hn::LoadU(bytes, get_record(lane + 4)),
                                        hn::LoadU(bytes, get_record(lane))));
#else
    return hn::BitCast(tag, hn::LoadU(bytes, get_record(lane)));
#endif
  };
  const auto a = load_quad(0);
  const auto b = load_quad(1);
  const auto c = load_quad(2);
  const auto d = load_quad(3);
  const auto front_ac = hn::InterleaveLower(tag, a, c);
  const auto front_bd = hn::InterleaveLower(tag, b, d);
  const auto back_ac = hn::InterleaveUpper(tag, a, c);
  const auto back_bd = hn::InterleaveUpper(tag, b, d);
  words[0] = hn::InterleaveLower(tag, front_ac, front_bd);
  words[1] = hn::InterleaveUpper(tag, front_ac, front_bd);
  if constexpr (kWordCount > 2) words[2] = hn::InterleaveLower(tag, back_ac, back_bd);
  if constexpr (kWordCount > 3) words[3] = hn::InterleaveUpper(tag, back_ac, back_bd);
#endif
}

template <class GetRecord>
TUSSOCK_DEVICE_INLINE void load_triples(const GetRecord& get_record, Floats& first, Floats& second, Floats& third) {
  Floats words[3];
  load_adjacent(get_record, words);
  first = words[0];
  second = words[1];
  third = words[2];
}

/// Gathers two to four adjacent elements from each index on, at the cost of one gather. Four must be readable.
template <class Tag, int kWordCount>
TUSSOCK_DEVICE_INLINE void gather_adjacent(const hn::TFromD<Tag>* source, const int* indices,
                                           Lanes<Tag> (&words)[kWordCount]) {
  const volatile int* volatile_indices = indices;  // Loading them is cheaper than the shuffles that would replace it.
  load_adjacent([&](int lane) { return reinterpret_cast<const std::uint8_t*>(source + volatile_indices[lane]); },
                words);
}

/// Every value must fit the element. Lanes that share an index must share the value.
template <class Integer>
TUSSOCK_DEVICE_INLINE void scatter(Integer* destination, Ints index, Ints value) {
  const SpilledLanes<IntTag> indices(index);
  const SpilledLanes<IntTag> values(value);
  for (int lane = 0; lane < kLaneCount; ++lane)
    destination[indices.values[lane]] = static_cast<Integer>(values.values[lane]);
}

TUSSOCK_DEVICE_INLINE unsigned get_mask_bits(Mask mask) {
  std::uint8_t bits[8] = {};
  hn::StoreMaskBits(IntTag{}, mask.raw, bits);
  return bits[0];
}

template <class Visitor, class... Tags>
TUSSOCK_DEVICE_INLINE void visit_lanes(unsigned active, const Visitor& visit, const SpilledLanes<Tags>&... spilled) {
  for (; active != 0; active &= active - 1) {
    const int lane = std::countr_zero(active);
    visit(spilled.values[lane]...);
  }
}

/// Calls `visit` with the values of each lane that `mask` selects. Kernels use it for a masked scatter.
template <class Visitor, class... Tags>
TUSSOCK_DEVICE_INLINE void for_each_lane(Mask mask, const Visitor& visit, Lanes<Tags>... values) {
  visit_lanes(get_mask_bits(mask), visit, SpilledLanes<Tags>(values)...);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
