// The unit of work of the terrain classifier.
#if defined(TUSSOCK_TERRAIN_CLASSIFIER_SAMPLE_TILE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CLASSIFIER_SAMPLE_TILE_INL_H
#undef TUSSOCK_TERRAIN_CLASSIFIER_SAMPLE_TILE_INL_H
#else
#define TUSSOCK_TERRAIN_CLASSIFIER_SAMPLE_TILE_INL_H
#endif

#include <cstddef>
#include <cstdint>

#include "kernels/common/lanes-inl.h"
#include "kernels/terrain/classifier/stage.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_classifier {

/// `kTileSampleCount` consecutive samples of one sensor. The accessors take a sample's index within the tile.
struct SampleTile {
  const CellSamplesView& samples;
  const SensorModel& model;
  const SensorPredictionBuffers& buffers;
  int first_sample;

  /// Feature f is at `[f * kTileSampleCount]`.
  TUSSOCK_DEVICE_INLINE const std::uint8_t* get_features(int i) const {
    return samples.values + static_cast<std::size_t>(first_sample) * samples.feature_count + i;
  }
  TUSSOCK_DEVICE_INLINE float* get_margins(int output, int i) const {
    return buffers.margins + (output * samples.capacity + first_sample + i);
  }
  TUSSOCK_DEVICE_INLINE float* get_probabilities(int output, int i) const {
    return buffers.probabilities + (output * samples.capacity + first_sample + i);
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_classifier
TUSSOCK_END_TARGET

#endif
