// The layer sizes and the number format of `CellNetwork`. Model files depend on them, so none may change.
//
//   features -> encoder -> embedding -> graph layer -> graph layer -> head -> log odds
//
// A graph layer reads a cell's channels, followed by the message channels of each `NeighborGroup`, summed and divided
// by one more than the group's size. Every layer but the head is followed by a ReLU that saturates at `kMaxActivation`.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/obstacles/features.h"
#include "kernels/obstacles/shape/view.h"

namespace tussock {

inline constexpr int kNetworkInputCount = int{CellFeature::kCount} + ShapeFeature::kCount;
inline constexpr int kEncoderChannelCount = 48;
inline constexpr int kChannelCount = 32;
inline constexpr int kMessageChannelCount = 16;  ///< The first channels of a cell, which its neighbours read.
inline constexpr int kGraphInputCount = kChannelCount + NeighborGroup::kCount * kMessageChannelCount;
inline constexpr int kGraphLayerCount = 2;
inline constexpr int kNetworkOutputCount = 2;

// The indices of the layers.
inline constexpr int kEncoderLayer = 0;
inline constexpr int kEmbeddingLayer = 1;
inline constexpr int kFirstGraphLayer = 2;
inline constexpr int kHeadLayer = kFirstGraphLayer + kGraphLayerCount;
inline constexpr int kNetworkLayerCount = kHeadLayer + 1;

struct LayerShape {
  int input_count;
  int output_count;
};

inline constexpr std::array<LayerShape, kNetworkLayerCount> kLayerShapes = [] {
  std::array<LayerShape, kNetworkLayerCount> shapes{};
  shapes.fill({kGraphInputCount, kChannelCount});
  shapes[kEncoderLayer] = {kNetworkInputCount, kEncoderChannelCount};
  shapes[kEmbeddingLayer] = {kEncoderChannelCount, kChannelCount};
  shapes[kHeadLayer] = {kChannelCount, kNetworkOutputCount};
  return shapes;
}();

// The numbers of fractional bits. A bias has those of a product.
inline constexpr int kActivationBits = 7;
inline constexpr int kWeightBits = 10;
inline constexpr int kFeatureBits = 4;

inline constexpr int kMaxActivation = 2047;
inline constexpr int kMaxWeight = 4095;
inline constexpr int kMaxBias = 1 << 26;
static_assert(std::int64_t{kGraphInputCount} * kMaxActivation * kMaxWeight + kMaxBias <= INT32_MAX);
static_assert(kMaxNeighborGroupSize * kMaxActivation <= INT16_MAX);
static_assert(UINT8_MAX << (kActivationBits - kFeatureBits) <= kMaxActivation);

}  // namespace tussock
