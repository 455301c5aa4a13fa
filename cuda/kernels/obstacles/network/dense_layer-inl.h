// The matrix product of a layer, for a tile of cells.
#if defined(TUSSOCK_OBSTACLES_NETWORK_DENSE_LAYER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_NETWORK_DENSE_LAYER_INL_H
#undef TUSSOCK_OBSTACLES_NETWORK_DENSE_LAYER_INL_H
#else
#define TUSSOCK_OBSTACLES_NETWORK_DENSE_LAYER_INL_H
#endif

#include "kernels/common/math-inl.h"
#include "kernels/obstacles/network/policy.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::network {

using Policy = KernelPolicy<NetworkStage, kProcessor>;

/// The order of a tile of words in memory.
enum class TileOrder { kByCell, kByWord };

/// Collective: applies `layer` and its ReLU to the first `cell_count` cells of the tile `inputs`, rounded up to
/// `Policy::kCellsPerThread`. `outputs` is ordered by cell. The lanes are output words.
template <int kInputCount, int kOutputCount, TileOrder kInputOrder>
TUSSOCK_DEVICE_INLINE void apply_layer(const Block& block, const LayerView& layer, const int* inputs, int cell_count,
                                       int* outputs) {
  constexpr int kCellsPerThread = Policy::kCellsPerThread;
  constexpr int kInputWordCount = kInputCount / 2;
  constexpr int kOutputWordCount = kOutputCount / 2;
  constexpr int kCellStride = kInputOrder == TileOrder::kByCell ? kInputWordCount : 1;
  constexpr int kWordStride = kInputOrder == TileOrder::kByCell ? 1 : kTileSampleCount;
  static_assert(kOutputWordCount % kMaxLaneCount == 0 && kTileSampleCount % kCellsPerThread == 0);

  const int item_count = divide_round_up(cell_count, kCellsPerThread) * kOutputWordCount;
  for (int item = block.first_lane(); item < item_count; item += block.kLaneStride) {
    const int first_cell = item / kOutputWordCount * kCellsPerThread;
    const int output = item % kOutputWordCount;
    Ints lower_sums[kCellsPerThread];
    Ints upper_sums[kCellsPerThread];
    TUSSOCK_UNROLL
    for (int cell = 0; cell < kCellsPerThread; ++cell) {
      lower_sums[cell] = load(layer.biases + output);
      upper_sums[cell] = load(layer.biases + output + kOutputWordCount);
    }
    for (int word = 0; word < kInputWordCount; ++word) {
      const Ints lower_weights = load(layer.weights + word * kOutputCount + output);
      const Ints upper_weights = load(layer.weights + word * kOutputCount + output + kOutputWordCount);
      TUSSOCK_UNROLL
      for (int cell = 0; cell < kCellsPerThread; ++cell) {
        const Ints input = inputs[(first_cell + cell) * kCellStride + word * kWordStride];
        lower_sums[cell] = lower_sums[cell] + dot_halves(input, lower_weights);
        upper_sums[cell] = upper_sums[cell] + dot_halves(input, upper_weights);
      }
    }
    const auto activate = [](Ints sum) { return clamp(sum >> kWeightBits, 0, kMaxActivation); };
    TUSSOCK_UNROLL
    for (int cell = 0; cell < kCellsPerThread; ++cell) {
      store(outputs + (first_cell + cell) * kOutputWordCount + output,
            activate(lower_sums[cell]) | activate(upper_sums[cell]) << 16);
    }
  }
  block.sync();
}

}  // namespace tussock::TUSSOCK_TARGET::network
TUSSOCK_END_TARGET

#endif
