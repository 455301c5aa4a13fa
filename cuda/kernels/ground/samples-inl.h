// A sample is a return that may be ground. It is packed into one negative integer, so that an atomic minimum keeps the
// lowest of a cell. From the most significant bit: the sign, z, the outward slope, and the ring and sector offsets
// within the cell. 0 stands for no sample.
#if defined(TUSSOCK_GROUND_SAMPLES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_GROUND_SAMPLES_INL_H
#undef TUSSOCK_GROUND_SAMPLES_INL_H
#else
#define TUSSOCK_GROUND_SAMPLES_INL_H
#endif

#include "kernels/ground/rings-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::ground {

inline constexpr int kOffsetBits = 4;
inline constexpr int kOffsetStepCount = 1 << kOffsetBits;
inline constexpr int kSlopeCodeBits = 7;
inline constexpr int kSampleZShift = 2 * kOffsetBits + kSlopeCodeBits;
inline constexpr float kCodesPerUnitSlope = 50;
inline constexpr int kLevelSlopeCode = 64;
inline constexpr int kUnknownSlopeCode = 0;
inline constexpr int kVerticalSlopeCode = (1 << kSlopeCodeBits) - 1;

struct SamplePosition {
  Ints node;
  Ints offsets;  ///< The lowest bits of the packed sample.
};

TUSSOCK_DEVICE_INLINE SamplePosition locate_sample(Floats x, Floats y) {
  const PolarCoordinates coordinates = compute_polar_coordinates(x, y);
  const Ints ring = to_int((coordinates.ring + 0.5F) * static_cast<float>(kOffsetStepCount));
  const Ints sector = to_int((coordinates.sector + 0.5F) * static_cast<float>(kOffsetStepCount));
  return {get_ground_node(ring >> kOffsetBits, sector >> kOffsetBits),
          (ring & (kOffsetStepCount - 1)) << kOffsetBits | (sector & (kOffsetStepCount - 1))};
}

TUSSOCK_DEVICE_INLINE Ints pack_sample_z(Floats z) { return (quantize_z(z) - kZStepCount) * (1 << kSampleZShift); }

struct GroundSample {
  Mask exists;
  Floats z;
  Floats range_m;           ///< Horizontal.
  Floats lateral_offset_m;  ///< From the sector's centre line, counter-clockwise.
  /// Towards the returns of higher beams. It is the min value if there are none, and the max value if they are nearer.
  Floats outward_slope;
};

TUSSOCK_DEVICE_INLINE GroundSample unpack_sample(Ints packed, Ints ring) {
  const auto unpack_offset = [](Ints bits) {
    return (to_float(bits & (kOffsetStepCount - 1)) + 0.5F) * (1.0F / kOffsetStepCount) - 0.5F;
  };
  const Floats range_m = ring_to_range(to_float(ring) + unpack_offset(packed >> kOffsetBits));
  return {packed < 0, dequantize_z(to_float((packed >> kSampleZShift) + kZStepCount)), range_m,
          unpack_offset(packed) * kSectorRadians * range_m,
          to_float(((packed >> 2 * kOffsetBits) & kVerticalSlopeCode) - kLevelSlopeCode) * (1 / kCodesPerUnitSlope)};
}

inline constexpr int kWindowRingCount = 8;

/// A circular buffer in shared storage, with the unpacked samples of the rings just beyond the growing surface.
class SampleWindow {
 public:
  /// Overwrites the ring that lies `kWindowRingCount` further in.
  TUSSOCK_DEVICE_INLINE void insert(const int* lowest_samples, int ring, int sector) {
    const GroundSample sample = unpack_sample(load(lowest_samples + ring * kGroundSectorCount + sector), ring);
    Slot& slot = slots_[ring & (kWindowRingCount - 1)];
    slot.z.set(sector, sample.z);
    slot.range_m.set(sector, select(sample.exists, sample.range_m, Floats(float{kNoSampleRangeM})));
    slot.lateral_offset_m.set(sector, sample.lateral_offset_m);
    slot.outward_slope.set(sector, sample.outward_slope);
  }

  /// A cell without a sample has a range beyond that of any return.
  TUSSOCK_DEVICE_INLINE GroundSample get(int ring, int sector) const {
    const Slot& slot = slots_[ring & (kWindowRingCount - 1)];
    const Floats range_m = slot.range_m.get(sector);
    return {range_m < float{kNoSampleRangeM}, slot.z.get(sector), range_m, slot.lateral_offset_m.get(sector),
            slot.outward_slope.get(sector)};
  }

 private:
  static constexpr float kNoSampleRangeM = 1e6F;

  struct Slot {
    SectorArray z, range_m, lateral_offset_m, outward_slope;
  };
  Slot slots_[kWindowRingCount];
};

}  // namespace tussock::TUSSOCK_TARGET::ground
TUSSOCK_END_TARGET

#endif
