// The output of the Hough stage, as later stages read it.
#pragma once

#include "kernels/obstacles/cell_evidence.h"

namespace tussock {

/// Both members are null in a frame that does not run the detectors.
struct HoughView {
  const CellEvidence* evidence;  ///< Per seed.
  /// `kDetectorCount` peaks per seed, from 0 to 1. They are valid where the seed's `member_count` is positive.
  const float* responses;
};

}  // namespace tussock
