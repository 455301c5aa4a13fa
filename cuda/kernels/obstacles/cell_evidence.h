// The result for one cell that the Hough and scatter stages have in common.
#pragma once

namespace tussock {

/// Evidence is in fixed point with this many steps per unit, so that sums do not depend on their order.
inline constexpr int kEvidenceStepCount = 1 << 20;
inline constexpr int kNoEvidence = -8 * kEvidenceStepCount;

/// Positive evidence indicates an obstacle, and negative evidence foliage.
struct CellEvidence {
  int member_count = 0;  ///< Zero for a seed that is not sloped, has too few members, or was skipped.
  int curved = kNoEvidence;
  int flat = kNoEvidence;
};

}  // namespace tussock
