// The output of the camera stage, as later stages read it.
#pragma once

#include "kernels/terrain/cell_samples.h"
#include "tussock/camera.h"
#include "tussock/result.h"

namespace tussock {

/// All are zero when a frame starts.
struct CameraCounters {
  int sample_count;
  CameraStatus statuses[kMaxCameras];
};

/// What the caller's network predicts for each sample.
struct SampledProbabilityView {
  const bool* is_present;        ///< Whether any camera has probabilities in this frame. If not, the arrays are stale.
  const int* has_probabilities;  ///< Per sample: 1 if its camera has, and otherwise 0.
  const float* probabilities;    ///< Class by class, `CellSamplesView::capacity` each.
};

struct CameraFeaturesView {
  CellSamplesView samples;
  /// Per cell: its mean colour as 0x01BBGGRR, or 0 if no camera observed it. Null without cameras.
  const int* cell_colors;
  SampledProbabilityView network;
};

}  // namespace tussock
