// The evidence stage: classifies voxels and pixels by the evidence that the Hough or scatter stage found in the cells.
#pragma once

#include "kernels/common/executors.h"
#include "kernels/common/memory_resource.h"
#include "kernels/ground/view.h"
#include "kernels/obstacles/cell_evidence.h"
#include "kernels/obstacles/cells/view.h"
#include "kernels/obstacles/predictions.h"
#include "kernels/range_image/view.h"

namespace tussock {

/// `PredictionView` documents the members.
struct EvidenceBuffers {
  VoxelPrediction* voxel_predictions;
  int* pixel_labels;
  float* pixel_scores;
};

/// It has no parameters, since evidence is measured from the method's decision threshold.
struct EvidenceStage {
  EvidenceBuffers buffers;
};

struct EvidenceArgs {
  RangeImageView image;
  GroundView ground;
  CellView cells;
  const CellEvidence* evidence;  ///< Per seed.

  EvidenceBuffers buffers;
};

EvidenceStage create_evidence_stage(const ImageShape& shape, int max_seed_count, MemoryResource& memory);

PredictionView make_view(const EvidenceStage& stage);

void classify_by_evidence(CpuExecutor& executor, const EvidenceArgs& args);
void classify_by_evidence(CudaExecutor& executor, const EvidenceArgs& args);

}  // namespace tussock
