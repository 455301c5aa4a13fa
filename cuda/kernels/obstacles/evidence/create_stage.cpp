#include "kernels/obstacles/evidence/stage.h"

namespace tussock {

EvidenceStage create_evidence_stage(const ImageShape& shape, int max_seed_count, MemoryResource& memory) {
  return {.buffers = {.voxel_predictions = memory.allocate<VoxelPrediction>(max_seed_count),
                      .pixel_labels = memory.allocate<int>(shape.channel_size),
                      .pixel_scores = memory.allocate<float>(shape.channel_size)}};
}

PredictionView make_view(const EvidenceStage& stage) {
  return {.voxels = stage.buffers.voxel_predictions,
          .pixel_labels = stage.buffers.pixel_labels,
          .pixel_scores = stage.buffers.pixel_scores};
}

}  // namespace tussock
