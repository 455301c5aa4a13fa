// The label stage: transfers a classifier's predictions from pixels to points. It has no parameters or buffers.
#pragma once

#include <cstdint>

#include "kernels/common/executors.h"
#include "kernels/ground/view.h"
#include "kernels/obstacles/cells/view.h"
#include "kernels/obstacles/connectivity/view.h"
#include "kernels/obstacles/labels/view.h"
#include "kernels/obstacles/predictions.h"
#include "kernels/range_image/view.h"

namespace tussock {

struct LabelArgs {
  RangeImageView image;
  GroundView ground;
  ConnectivityView connectivity;
  CellView cells;
  PredictionView predictions;

  LabelCounters* counters;
  // The result arrays, as in `LabelView`.
  std::uint8_t* point_labels;
  float* point_scores;
};

inline LabelView make_view(const LabelArgs& args) {
  return {.pixel_labels = args.predictions.pixel_labels,
          .point_labels = args.point_labels,
          .point_scores = args.point_scores,
          .scene_prior = args.predictions.scene_prior};
}

void label_points(CpuExecutor& executor, const LabelArgs& args);
void label_points(CudaExecutor& executor, const LabelArgs& args);

}  // namespace tussock
