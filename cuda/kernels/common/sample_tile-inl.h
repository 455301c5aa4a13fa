// Writes the features of a tile of samples.
#if defined(TUSSOCK_COMMON_SAMPLE_TILE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_COMMON_SAMPLE_TILE_INL_H
#undef TUSSOCK_COMMON_SAMPLE_TILE_INL_H
#else
#define TUSSOCK_COMMON_SAMPLE_TILE_INL_H
#endif

#include <cstdint>

#include "kernels/common/forest.h"
#include "kernels/common/math-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

/// Writes one feature of `kLaneCount` samples, saturated to a byte. `samples` points to their first feature in a tile.
TUSSOCK_DEVICE_INLINE void write_feature(std::uint8_t* samples, int feature, Floats value) {
  store(samples + feature * kTileSampleCount, to_int(clamp(value, 0.0F, 255.0F)));
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
