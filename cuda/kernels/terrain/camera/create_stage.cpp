#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/common/forest_buffers.h"
#include "kernels/terrain/camera/candidate_cells.h"
#include "kernels/terrain/camera/features.h"
#include "kernels/terrain/camera/stage.h"

namespace tussock {
namespace {

CameraStage make_stage_without_cameras(const PatchConfig& patches, const TerrainFeatures& features,
                                       const GridShape& shape) {
  CameraStage stage{};
  stage.params.shape = shape;
  stage.params.features = features;
  stage.params.patches = patches;
  return stage;
}

/// Allocates the codes or the texture blocks of one image, and appends its tiles to those of `params`.
CameraLayout create_camera_layout(int width, int height, CameraParams& params, MemoryResource& memory) {
  CameraLayout layout{};
  layout.width = width;
  layout.height = height;
  layout.tiles_per_row = divide_round_up(width, kImageTileColumnCount);
  layout.first_tile = params.tile_count;
  layout.code_stride = layout.tiles_per_row * kImageTileColumnCount;
  const int tile_count = layout.tiles_per_row * divide_round_up(height, kImageTileRowCount);
  const int pixel_count = tile_count * kImageTileRowCount * kImageTileColumnCount;
  if (params.features.set == TerrainFeatures::Set::kRich) {
    layout.texture_blocks = memory.allocate<int>(pixel_count / (kTextureBlockSide * kTextureBlockSide) *
                                                 kTextureChannelCount / sizeof(int));
  } else {
    layout.brighter_codes = memory.allocate<std::uint8_t>(pixel_count);
    layout.darker_codes = memory.allocate<std::uint8_t>(pixel_count);
  }
  params.tile_count += tile_count;
  return layout;
}

/// Chooses the bin size of one camera's depth buffer, and appends its bins to those of `params`.
void append_depth_buffer(CameraLayout& layout, const Optics& optics, CameraParams& params) {
  constexpr float kMinBinAngleRad = 0.006F;
  constexpr int kMaxBinBits = 10;
  const float min_bin_side_px = kMinBinAngleRad * std::min(optics.fx, optics.fy);
  layout.bin_bits = 1;
  while (static_cast<float>(1 << layout.bin_bits) < min_bin_side_px && layout.bin_bits < kMaxBinBits) ++layout.bin_bits;
  layout.bins_per_row = divide_round_up(layout.width, 1 << layout.bin_bits);
  layout.first_bin = params.bin_count;
  params.bin_count += layout.bins_per_row * divide_round_up(layout.height, 1 << layout.bin_bits);
}

void allocate_buffers(const std::vector<CameraLayout>& layouts, int max_sample_count, std::size_t class_count,
                      CameraStage& stage, MemoryResource& memory) {
  auto& [params, buffers] = stage;
  params.camera_count = static_cast<int>(layouts.size());
  params.layouts = memory.allocate_copy(layouts);
  buffers.cell_colors = memory.allocate<int>(params.shape.cell_count);
  buffers.sample_patches = memory.allocate<ImagePatch>(max_sample_count);
  buffers.depth_keys = memory.allocate<int>(params.bin_count);
  buffers.tile_requests = memory.allocate<int>(params.tile_count);
  buffers.sample_to_cell = memory.allocate<int>(max_sample_count);
  buffers.ground_in_view = memory.allocate<int>(layouts.size());
  buffers.samples = allocate_samples(max_sample_count, image_feature_count(params.features), 0, memory);
  buffers.has_class_probabilities = memory.allocate<int>(buffers.samples.capacity);
  buffers.class_probabilities = memory.allocate<float>(class_count * buffers.samples.capacity);
  buffers.cell_to_sample = memory.allocate<int>(params.shape.cell_count + kMaxLaneCount);
  if (params.features.set == TerrainFeatures::Set::kRich) {
    buffers.patch_channels = memory.allocate<int>(static_cast<std::size_t>(max_sample_count) * kTextureChannelCount);
  }
}

}  // namespace

int image_feature_count(const TerrainFeatures& features) {
  return features.set == TerrainFeatures::Set::kRich ? kExtendedImageFeatureCount : kLtpBinCount;
}

CameraStage create_camera_stage(std::span<const CameraSetup> cameras, const PatchConfig& patches,
                                const TerrainModel& model, const GridShape& shape, MemoryResource& memory) {
  CameraStage stage = make_stage_without_cameras(patches, model.features, shape);
  CameraParams& params = stage.params;
  std::vector<CameraLayout> layouts;
  for (const CameraSetup& camera : cameras) {
    append_depth_buffer(layouts.emplace_back(create_camera_layout(camera.width, camera.height, params, memory)),
                        camera.optics, params);
  }
  const std::vector<int> candidate_cells = find_candidate_cells(cameras, shape);
  params.candidate_count = static_cast<int>(candidate_cells.size());
  params.candidate_cells = memory.allocate_copy(candidate_cells);
  allocate_buffers(layouts, params.candidate_count, model.classes.size(), stage, memory);
  return stage;
}

CameraStage create_image_only_camera_stage(int width, int height, const PatchConfig& patches, const TerrainModel& model,
                                           const GridShape& shape, MemoryResource& memory) {
  CameraStage stage = make_stage_without_cameras(patches, model.features, shape);
  stage.params.is_image_only = true;
  const CameraLayout layout = create_camera_layout(width, height, stage.params, memory);
  allocate_buffers({layout}, shape.cell_count, model.classes.size(), stage, memory);
  return stage;
}

CameraFeaturesView make_view(const CameraStage& stage, const CameraInputs* inputs, const CameraCounters* counters) {
  const auto& [params, buffers] = stage;
  return {.samples = {.capacity = buffers.samples.capacity,
                      .feature_count = buffers.samples.feature_count,
                      .sample_count = &counters->sample_count,
                      .values = buffers.samples.values,
                      .cell_to_sample = buffers.cell_to_sample},
          .cell_colors = params.camera_count > 0 ? buffers.cell_colors : nullptr,
          .network = {&inputs->has_class_probabilities, buffers.has_class_probabilities, buffers.class_probabilities}};
}

}  // namespace tussock
