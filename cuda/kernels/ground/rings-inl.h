// The rings of the polar grid, and arrays with one value per sector.
#if defined(TUSSOCK_GROUND_RINGS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_GROUND_RINGS_INL_H
#undef TUSSOCK_GROUND_RINGS_INL_H
#else
#define TUSSOCK_GROUND_RINGS_INL_H
#endif

#include "kernels/ground/policy.h"
#include "kernels/ground/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::ground {

using Policy = KernelPolicy<GroundStage, kProcessor>;

inline constexpr float kSectorRadians = kRadiansPerTurn / kGroundSectorCount;

struct Ring {
  int index;
  float range_m;
  float spacing_m;  ///< From the next inner ring.
  float sector_width_m;
};

TUSSOCK_DEVICE_INLINE Ring make_ring(int index) {
  const float range_m = ring_to_range(to_float(index));
  return {index, range_m, range_m - ring_to_range(to_float(index - 1)), range_m * kSectorRadians};
}

/// Small-angle approximations hold up to this many sectors.
inline constexpr int kMaxSectorOffset = kGroundSectorCount / 16;

/// Returns the number of sectors that span more than `width_m`, from 1 to `kMaxSectorOffset`.
TUSSOCK_DEVICE_INLINE int compute_sector_offset(const Ring& ring, float width_m) {
  return to_int(clamp(width_m / ring.sector_width_m + 1, 1, kMaxSectorOffset));
}

/// One value per sector, with a halo of `kMaxSectorOffset` repeated values at each end.
struct SectorArray {
  float values[kGroundSectorCount + 2 * kMaxSectorOffset];

  TUSSOCK_DEVICE_INLINE Floats get(int sector) const { return load(values + kMaxSectorOffset + sector); }
  TUSSOCK_DEVICE_INLINE void set(int sector, Floats value) {
    float* destination = values + kMaxSectorOffset + sector;
    store(destination, value);
    if (sector < kMaxSectorOffset) store(destination + kGroundSectorCount, value);
    if (sector >= kGroundSectorCount - kMaxSectorOffset) store(destination - kGroundSectorCount, value);
  }
};

}  // namespace tussock::TUSSOCK_TARGET::ground
TUSSOCK_END_TARGET

#endif
