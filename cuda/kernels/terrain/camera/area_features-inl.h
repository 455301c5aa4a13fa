// The cameras' extended features: ratios of the texture channels of a patch, and of two wider areas around it.
#if defined(TUSSOCK_TERRAIN_CAMERA_AREA_FEATURES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CAMERA_AREA_FEATURES_INL_H
#undef TUSSOCK_TERRAIN_CAMERA_AREA_FEATURES_INL_H
#else
#define TUSSOCK_TERRAIN_CAMERA_AREA_FEATURES_INL_H
#endif

#include <cstdint>

#include "kernels/common/forest-inl.h"
#include "kernels/common/math-inl.h"
#include "kernels/terrain/camera/common-inl.h"
#include "kernels/terrain/camera/features.h"
#include "kernels/terrain/camera/texture_blocks-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::terrain_camera {

/// Returns the distance between the cells of an area, in cells. On the ground it rises with the range, as patches grow.
TUSSOCK_DEVICE_INLINE int compute_area_spacing(const CameraParams& params, int row, int column) {
  constexpr float kRangePerSpacingM = 12;
  const GridShape& shape = params.shape;
  if (params.is_image_only) return 1;
  const float range_cells = sqrt(to_float(square(row - shape.row_count / 2) + square(column - shape.column_count / 2)));
  return 1 + to_int(range_cells * shape.cell_size * (1 / kRangePerSpacingM));
}

/// Returns 128 where `a` equals `b`.
TUSSOCK_DEVICE_INLINE Floats compute_normalized_difference(Floats a, Floats b, float gain) {
  return 128.0F + gain * (a - b) / (a + b + 1.0F);
}

/// Writes the features of one area for `kLaneCount` samples, whose channels start at `channels[sample_offsets]`.
TUSSOCK_DEVICE_INLINE void write_area_features(const float* channels, Ints sample_offsets, std::uint8_t* features) {
  constexpr float kGain = 400;
  const auto set_feature = [&](int feature, Floats value) {
    store(features + feature * kTileSampleCount, round_to_byte(value));
  };
  Floats finer_texture = 0.0F;
  for (int scale = 0; scale < kTextureScaleCount; ++scale) {
    const auto gather_channel = [&](int channel) {
      return gather(channels + scale * kScaleChannelCount + channel, sample_offsets);
    };
    const Floats texture_x = gather_channel(kCurvatureX);
    const Floats texture_y = gather_channel(kCurvatureY);
    const Floats bright_spots = gather_channel(kBrightSpots);
    const Floats dark_spots = gather_channel(kDarkSpots);
    const int first = scale * kScaleFeatureCount;
    set_feature(first + kTextureX, texture_x);
    set_feature(first + kTextureY, texture_y);
    set_feature(first + kTextureAnisotropy, compute_normalized_difference(texture_x, texture_y, kGain));
    set_feature(first + kSharpnessX, compute_normalized_difference(texture_x, gather_channel(kGradientX), kGain));
    set_feature(first + kSharpnessY, compute_normalized_difference(texture_y, gather_channel(kGradientY), kGain));
    set_feature(first + kSpotPolarity, compute_normalized_difference(bright_spots, dark_spots, kGain));
    set_feature(first + kSpotStrength,
                compute_normalized_difference(bright_spots + dark_spots, texture_x + texture_y, kGain));
    if (scale > 0)
      set_feature(kFirstScaleRatio + scale - 1,
                  compute_normalized_difference(texture_x + texture_y, finer_texture, kGain));
    finer_texture = texture_x + texture_y;
  }
  const Floats red = gather(channels + kRedMinusGreenChannel, sample_offsets);
  const Floats yellow = gather(channels + kGreenMinusBlueChannel, sample_offsets);
  set_feature(kRedness, red);
  set_feature(kYellowness, yellow);
  set_feature(kGreenness, 128.0F + yellow - red);
  set_feature(kWarmth, red + yellow - 128.0F);
}

/// An item is a tile of samples.
struct ExtractAreaFeaturesKernel {
  static constexpr int kThreadCount = Policy::kSampleTileThreadCount;
  static constexpr int kChannelsPerTask = Policy::kChannelsPerPoolingTask;
  static constexpr int kVectorsPerTask = kChannelsPerTask / kLaneCount;
  static_assert(kTextureChannelCount % kChannelsPerTask == 0 && kChannelsPerTask % kLaneCount == 0);

  struct Shared {
    float channel_means[kImageAreaCount][kTileSampleCount * kTextureChannelCount];  ///< Per area, sample by sample.
  };

  static int get_capacity(const CameraArgs& args) { return args.buffers.samples.capacity / kTileSampleCount; }
  static TUSSOCK_DEVICE_INLINE int get_count(const CameraArgs& args) {
    return get_tile_count(args.counters->sample_count);
  }

  static TUSSOCK_DEVICE_INLINE void run(const CameraArgs& args, const Block& block, Shared& shared, int tile) {
    const int first_sample = tile * kTileSampleCount;
    const int last_sample = args.counters->sample_count - 1;
    for (int task = block.thread_index(); task < kTileSampleCount * kTextureChannelCount / kChannelsPerTask;
         task += block.kThreadCount) {
      const int i = task * kChannelsPerTask;
      pool_channels(args, min(first_sample + i / kTextureChannelCount, last_sample), i % kTextureChannelCount, shared,
                    i);
    }
    block.sync();
    std::uint8_t* features = get_sample_features(args.buffers.samples, first_sample);
    for (int i = block.first_lane(); i < kImageAreaCount * kTileSampleCount; i += block.kLaneStride) {
      const int area = i / kTileSampleCount;
      const int sample = i % kTileSampleCount;
      const Ints sample_offsets = iota(sample) * int{kTextureChannelCount};
      write_area_features(shared.channel_means[area], sample_offsets,
                          features + area * kAreaFeatureCount * kTileSampleCount + sample);
      if (area > 0) continue;
      const auto gather_brightness = [&](int area_index) {
        return gather(shared.channel_means[area_index] + kBrightnessChannel, sample_offsets);
      };
      store(features + (kExtendedImageFeatureCount - 1) * kTileSampleCount + sample,
            round_to_byte(
                compute_normalized_difference(gather_brightness(0), gather_brightness(kImageAreaCount - 1), 256)));
    }
  }

  /// Averages `kChannelsPerTask` channels over the observed cells of each area of `sample`, and stores the means from
  /// `output_index` on.
  static TUSSOCK_DEVICE_INLINE void pool_channels(const CameraArgs& args, int sample, int first_channel, Shared& shared,
                                                  int output_index) {
    constexpr int kRadius = kImageAreaCount - 1;
    const CameraBuffers& buffers = args.buffers;
    const GridShape& shape = args.params.shape;
    const auto load_patch_channels = [&](int source_sample, int vector) {
      return load(buffers.patch_channels + source_sample * kTextureChannelCount + first_channel + vector * kLaneCount);
    };
    const int row = buffers.sample_to_cell[sample] / shape.column_count;
    const int column = buffers.sample_to_cell[sample] % shape.column_count;
    const int spacing = compute_area_spacing(args.params, row, column);
    Ints inner_sums[kVectorsPerTask];
    Ints outer_sums[kVectorsPerTask];
    TUSSOCK_UNROLL
    for (int i = 0; i < kVectorsPerTask; ++i) inner_sums[i] = outer_sums[i] = 0;
    int inner_cell_count = 0;
    int outer_cell_count = 0;
    for (int dy = -kRadius; dy <= kRadius; ++dy) {
      const int y = row + dy * spacing;
      if (y < 0 || y >= shape.row_count) continue;
      for (int dx = -kRadius; dx <= kRadius; ++dx) {
        const int x = column + dx * spacing;
        const int sample_number =
            x < 0 || x >= shape.column_count ? 0 : buffers.cell_to_sample[y * shape.column_count + x];
        if (sample_number == 0) continue;
        const bool is_inner = abs(dy) < kRadius && abs(dx) < kRadius;
        ++outer_cell_count;
        increment_if(is_inner, inner_cell_count);
        TUSSOCK_UNROLL
        for (int i = 0; i < kVectorsPerTask; ++i) {
          const Ints channels = load_patch_channels(sample_number - 1, i);
          outer_sums[i] = outer_sums[i] + channels;
          if (is_inner) inner_sums[i] = inner_sums[i] + channels;
        }
      }
    }
    TUSSOCK_UNROLL
    for (int i = 0; i < kVectorsPerTask; ++i, output_index += kLaneCount) {
      store(shared.channel_means[0] + output_index,
            to_float(load_patch_channels(sample, i)) * (1 / kChannelStepsPerLevel));
      store(shared.channel_means[1] + output_index,
            to_float(inner_sums[i]) / (kChannelStepsPerLevel * to_float(inner_cell_count)));
      store(shared.channel_means[2] + output_index,
            to_float(outer_sums[i]) / (kChannelStepsPerLevel * to_float(outer_cell_count)));
    }
  }
};

}  // namespace tussock::TUSSOCK_TARGET::terrain_camera
TUSSOCK_END_TARGET

#endif
