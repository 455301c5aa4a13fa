// Most cells of a map are unknown. So all are first written as unknown, one layer at a time, and only the others again.
#if defined(TUSSOCK_MAP_CLEAR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_CLEAR_INL_H
#undef TUSSOCK_MAP_CLEAR_INL_H
#else
#define TUSSOCK_MAP_CLEAR_INL_H
#endif

#include <cstdint>

#include "kernels/common/kernel-inl.h"
#include "kernels/map/cell_ground-inl.h"
#include "tussock/map.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

struct ClearMapKernel : TiledKernelBase<Policy::kClearTileSize, Policy::kThreadCount> {
  struct Shared {};

  static TUSSOCK_HOST_DEVICE int get_capacity(const MapArgs& args) {
    return get_block_count(args.map.side * args.map.side);
  }

  static TUSSOCK_DEVICE_INLINE void run(const MapArgs& args, const Block& block, Shared& /*shared*/, int tile) {
    const int begin = tile * kTileElementCount;
    const int end = min(begin + kTileElementCount, args.map.side * args.map.side);
    const auto fill = [&](auto* layer, auto values) {
      for (int i = begin + block.first_lane(); i < end; i += block.kLaneStride) store(layer + i, values);
    };
    // The side is a multiple of `kMaxLaneCount`, so the cell count is a multiple of `kByteLaneCount`.
    const auto fill_bytes = [&](std::uint8_t* layer, int value) {
      for (int i = begin + block.thread_index() * kByteLaneCount; i < end; i += block.kThreadCount * kByteLaneCount) {
        store_bytes(layer + i, static_cast<std::uint8_t>(value));
      }
    };
    const MapBuffer current = get_current_buffer(args);
    fill(args.buffers.ground_marks, Ints(0));
    if (args.buffers.opacity_marks != nullptr) fill(args.buffers.opacity_marks, Ints(0));
    fill(current.solid, Ints(0));
    fill(current.foliage, Ints(0));
    fill(current.votes, Ints(0));
    fill(current.history, Ints(0));

    const MapOutputs& outputs = args.outputs;
    fill(outputs.ground_z_m, get_unknown_ground_z());
    fill_bytes(outputs.cost, kUnknownCost);
    fill_bytes(outputs.slope_deg, 0);
    fill_bytes(outputs.step_cm, 0);
    fill_bytes(outputs.solid, 0);
    fill_bytes(outputs.foliage_height_cm, 0);
    fill_bytes(outputs.terrain, 0);
    fill_bytes(outputs.confidence, 0);
    fill_bytes(outputs.moving, kNoMovingObject);
  }
};

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
