// The kernels of the network. An item is a tile of cells.
#if defined(TUSSOCK_OBSTACLES_NETWORK_LAYERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_NETWORK_LAYERS_INL_H
#undef TUSSOCK_OBSTACLES_NETWORK_LAYERS_INL_H
#else
#define TUSSOCK_OBSTACLES_NETWORK_LAYERS_INL_H
#endif

#include <cstddef>

#include "kernels/common/forest-inl.h"
#include "kernels/obstacles/cells/view-inl.h"
#include "kernels/obstacles/network/dense_layer-inl.h"
#include "kernels/obstacles/votes-inl.h"
#include "tussock/obstacle_model.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::network {

TUSSOCK_DEVICE_INLINE int* get_channels(const NetworkArgs& args, int buffer, int seed) {
  return args.buffers.channels[buffer] + std::ptrdiff_t{seed} * kChannelWordCount;
}

struct EncodeCellsKernel : SeedKernelBase<kTileSampleCount> {
  static constexpr int kThreadCount = Policy::kThreadCount;
  struct Shared {
    int features[kNetworkInputCount / 2 * kTileSampleCount];
    int encoded[kTileSampleCount * kEncoderChannelCount / 2];
  };

  static TUSSOCK_DEVICE_INLINE void run(const NetworkArgs& args, const Block& block, Shared& shared, int tile) {
    const int first = tile * kTileSampleCount;
    const int cell_count = min(kTileSampleCount, get_seed_count(args.cells) - first);
    const std::uint8_t* cell_features = get_sample_features(args.cell_samples, first);
    const std::uint8_t* shape_features = get_sample_features(args.shape.samples, first);
    const auto load_feature = [&](int index) {
      constexpr int kCellFeatureSize = CellFeature::kCount * kTileSampleCount;
      return load(index < kCellFeatureSize ? cell_features + index : shape_features + (index - kCellFeatureSize));
    };
    constexpr int kWordCount = kNetworkInputCount / 2 * kTileSampleCount;
    for (int i = block.first_lane(); i < kWordCount; i += block.kLaneStride) {
      const int lower = i + i / kTileSampleCount * kTileSampleCount;
      store(shared.features + i, (load_feature(lower) | load_feature(lower + kTileSampleCount) << 16)
                                     << (kActivationBits - kFeatureBits));
    }
    block.sync();
    apply_layer<kNetworkInputCount, kEncoderChannelCount, TileOrder::kByWord>(
        block, args.params.layers[kEncoderLayer], shared.features, cell_count, shared.encoded);
    apply_layer<kEncoderChannelCount, kChannelCount, TileOrder::kByCell>(
        block, args.params.layers[kEmbeddingLayer], shared.encoded, cell_count, get_channels(args, 0, first));
  }
};

/// The last graph layer also applies the head.
template <int kIndex>
struct GraphLayerKernel : SeedKernelBase<kTileSampleCount> {
  static constexpr int kThreadCount = Policy::kThreadCount;
  static constexpr int kSource = kIndex % 2;
  static constexpr int kInputWordCount = kGraphInputCount / 2;
  struct Shared {
    int inputs[kTileSampleCount * kInputWordCount];
  };

  static TUSSOCK_DEVICE_INLINE void run(const NetworkArgs& args, const Block& block, Shared& shared, int tile) {
    const int first = tile * kTileSampleCount;
    const int cell_count = min(kTileSampleCount, get_seed_count(args.cells) - first);
    pool_neighbors(args, block, first, cell_count, shared.inputs);
    int* outputs = get_channels(args, 1 - kSource, first);
    apply_layer<kGraphInputCount, kChannelCount, TileOrder::kByCell>(
        block, args.params.layers[kFirstGraphLayer + kIndex], shared.inputs, cell_count, outputs);
    if constexpr (kIndex == kGraphLayerCount - 1) {
      for (int i = block.first_lane(); i < cell_count; i += block.kLaneStride)
        apply_head(args, outputs, min(iota(i), Ints(cell_count - 1)), first + i);
    }
  }

  /// Collective. The lanes are words of one cell. The cells that pad the last thread repeat the last one.
  static TUSSOCK_DEVICE_INLINE void pool_neighbors(const NetworkArgs& args, const Block& block, int first,
                                                   int cell_count, int* inputs) {
    constexpr int kMessageWordCount = kMessageChannelCount / 2;
    static_assert(kMessageWordCount % kMaxLaneCount == 0 && kChannelWordCount % kMessageWordCount == 0);
    const int padded_count = divide_round_up(cell_count, Policy::kCellsPerThread) * Policy::kCellsPerThread;
    for (int item = block.first_lane(); item < padded_count * kMessageWordCount; item += block.kLaneStride) {
      const int cell = item / kMessageWordCount;
      const int word = item % kMessageWordCount;
      const int seed = first + min(cell, cell_count - 1);
      const NeighborList& list = args.shape.neighbors[seed];
      int* input = inputs + cell * kInputWordCount + word;
      TUSSOCK_UNROLL
      for (int i = 0; i < kChannelWordCount; i += kMessageWordCount)
        store(input + i, load(get_channels(args, kSource, seed) + word + i));
      int begin = 0;
      TUSSOCK_UNROLL
      for (int group = 0; group < NeighborGroup::kCount; ++group) {
        const int end = list.group_ends[group];
        Ints sum = 0;
        for (int i = begin; i < end; ++i) sum = sum + load(get_channels(args, kSource, list.seeds[i]) + word);
        store(input + kChannelWordCount + group * kMessageWordCount,
              scale_halves(sum, to_int(32767.0F / to_float(end - begin + 1))));
        begin = end;
      }
    }
    block.sync();
  }

  /// Multiplies both halves by `factor / 32768`.
  static TUSSOCK_DEVICE_INLINE Ints scale_halves(Ints pair, int factor) {
    return dot_halves(pair, Ints(factor)) >> 15 | dot_halves(pair, Ints(factor << 16)) >> 15 << 16;
  }

  /// The lanes are cells: `cell` is their index in the tile `channels`.
  static TUSSOCK_DEVICE_INLINE void apply_head(const NetworkArgs& args, const int* channels, Ints cell,
                                               int first_seed) {
    const LayerView& head = args.params.layers[kHeadLayer];
    Ints sums[kNetworkOutputCount];
    for (int output = 0; output < kNetworkOutputCount; ++output) sums[output] = head.biases[output];
    for (int word = 0; word < kChannelWordCount; ++word) {
      const Ints input = gather(channels + word, cell * kChannelWordCount);
      TUSSOCK_UNROLL
      for (int output = 0; output < kNetworkOutputCount; ++output)
        sums[output] = sums[output] + dot_halves(input, Ints(head.weights[word * kNetworkOutputCount + output]));
    }
    for (int output = 0; output < kNetworkOutputCount; ++output) {
      const Floats log_odds = load(args.cell_samples.margins + output * args.cell_samples.capacity + first_seed) +
                              to_float(sums[output]) * (1.0F / (1 << (kActivationBits + kWeightBits)));
      store(args.buffers.log_odds[output] + first_seed, log_odds);
      if (output == ObstacleModel::kSolid)
        store(args.buffers.solid_votes + 1 + first_seed, compute_solid_vote(log_odds));
    }
  }
};

}  // namespace tussock::TUSSOCK_TARGET::network
TUSSOCK_END_TARGET

#endif
