// Mathematics on lanes or single numbers, built only from operations that round identically on every processor.
#if defined(TUSSOCK_COMMON_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_COMMON_MATH_INL_H
#undef TUSSOCK_COMMON_MATH_INL_H
#else
#define TUSSOCK_COMMON_MATH_INL_H
#endif

#include "kernels/common/lanes-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

template <class Number, class Bound>
TUSSOCK_DEVICE_INLINE Number clamp(Number value, Bound min_value, Bound max_value) {
  return min(max(value, Number(min_value)), Number(max_value));  // NaN becomes `min_value`.
}

template <class Number>
TUSSOCK_DEVICE_INLINE Number square(Number value) {
  return value * value;
}

TUSSOCK_DEVICE_INLINE Mask has_bits(Ints flags, int bits) { return (flags & bits) == bits; }
TUSSOCK_DEVICE_INLINE Ints bit_if(Mask condition, int bit) { return zero_unless(condition, Ints(bit)); }

TUSSOCK_DEVICE_INLINE Ints round_to_byte(Floats value) { return to_int(clamp(value + 0.5F, 0.0F, 255.0F)); }

inline constexpr float kRadiansPerTurn = 6.2831853F;

/// Gathers one member of `array[index]`. `first_member` is that member of `array[0]`.
template <class Structure, class Member>
TUSSOCK_DEVICE_INLINE auto gather_member(const Structure* array, const Member& first_member, Ints index) {
  return gather(&first_member, index * static_cast<int>(sizeof *array / sizeof(Member)));
}

/// Gathers four adjacent members of `array[index]`. Members that are not floats are returned as their bits.
template <class Structure>
TUSSOCK_DEVICE_INLINE void gather_members(const Structure* /*array*/, const float& first_member, Ints index,
                                          Floats (&members)[4]) {
  int indices[kLaneCount];
  store(indices, index * static_cast<int>(sizeof(Structure) / sizeof(float)));
  gather_adjacent(&first_member, indices, members);
}

/// Integer division, for dividends from 0 to 2^21.
TUSSOCK_DEVICE_INLINE Ints divide_floor(Ints dividend, int divisor) {
  return to_int((to_float(dividend) + 0.5F) / to_float(divisor));
}

/// atan2 in turns, from 0 to 1, within 2e-6 of a turn.
template <class Number>
TUSSOCK_DEVICE_INLINE Number atan2_turns(Number y, Number x) {
  const Number abs_y = abs(y);
  const Number abs_x = abs(x);
  const Number t = min(abs_y, abs_x) / max(max(abs_y, abs_x), Number(1e-30F));
  const Number u = t * t;
  const Number octant =
      t * (0.15913366F + u * (-0.05256963F + u * (0.02867299F + u * (-0.01355331F + u * 0.00331792F))));
  const Number quadrant = select(abs_y > abs_x, 0.25F - octant, octant);
  const Number half = select(x < 0.0F, 0.5F - quadrant, quadrant);
  return select(y < 0.0F, 1.0F - half, half);
}

inline constexpr float kLog2OfE = 1.44269504F;

/// 2 to the power of `exponent`, with a relative error below 3e-7. `exponent` is clamped to -100..100.
template <class Number>
TUSSOCK_DEVICE_INLINE Number exp2_approx(Number exponent) {
  const Number x = clamp(exponent, -100.0F, 100.0F);
  const Number integer_part = floor(x + 0.5F);
  const Number f = x - integer_part;
  const Number power =
      1.0F + f * (0.69314697F + f * (0.24022242F + f * (0.05550734F + f * (0.00967151F + f * 0.00132647F))));
  return power * bits_to_float((to_int(integer_part) + 127) << 23);
}

/// For a positive, normal `value`. The absolute error is below 2e-7, plus the rounding of the result.
template <class Number>
TUSSOCK_DEVICE_INLINE Number log2_approx(Number value) {
  constexpr int kBitsOfRootHalf = 0x3F3504F3;
  const auto offset_bits = float_to_bits(value) - kBitsOfRootHalf;
  const Number mantissa = bits_to_float((offset_bits & 0x7FFFFF) + kBitsOfRootHalf);
  const Number t = (mantissa - 1.0F) / (mantissa + 1.0F);
  const Number u = t * t;
  return to_float(offset_bits >> 23) + t * (2.88539008F + u * (0.96179669F + u * (0.57658454F + u * 0.43425594F)));
}

template <class Number>
struct Vector3 {
  Number x, y, z;
};
using Points = Vector3<Floats>;

template <class Number>
TUSSOCK_DEVICE_INLINE Vector3<Number> operator-(const Vector3<Number>& a, const Vector3<Number>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class Number>
TUSSOCK_DEVICE_INLINE Number dot(const Vector3<Number>& a, const Vector3<Number>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class Number>
TUSSOCK_DEVICE_INLINE Vector3<Number> cross(const Vector3<Number>& a, const Vector3<Number>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

TUSSOCK_DEVICE_INLINE Points select(Mask mask, const Points& if_true, const Points& if_false) {
  return {select(mask, if_true.x, if_false.x), select(mask, if_true.y, if_false.y),
          select(mask, if_true.z, if_false.z)};
}

TUSSOCK_DEVICE_INLINE Points zero_unless(Mask mask, const Points& points) {
  return {zero_unless(mask, points.x), zero_unless(mask, points.y), zero_unless(mask, points.z)};
}

TUSSOCK_DEVICE_INLINE Points rotate(const float (&R)[3][3], const Points& points) {
  return {dot({R[0][0], R[0][1], R[0][2]}, points), dot({R[1][0], R[1][1], R[1][2]}, points),
          dot({R[2][0], R[2][1], R[2][2]}, points)};
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
