// What the map stage reports to the host, which keeps the pose correction and the tracks between frames.
#pragma once

#include "kernels/map/placement.h"

namespace tussock {

enum class AlignmentOutcome {
  kTooLittleOverlap,  ///< The correction is the prior.
  kAligned,
  kMismatch,  ///< The pose contradicts the map, so the frame starts an empty one, without a correction.
  /// The map was empty, and the scan's ground is a plane around the lidar. `GroundAlignment::fit` would level it.
  kPlanarGround,
};

struct GroundAlignment {
  AlignmentOutcome outcome;
  HeightCorrection fit;
  float residual_m;  ///< The mean absolute height difference after the fit.
  HeightCorrection applied;
};

/// The bit fields of a word that describes a cell of a possibly moving object. Sorted words are in row-major order.
struct AppearedCell {
  static constexpr int kHeightMask = 31;
  static constexpr float kHeightStepsPerM = 10;
  static constexpr int kTouchesStaticBit = 1 << 5;  ///< An adjacent cell has a static obstacle.
  static constexpr int kTouchesHiddenBit = 1 << 6;  ///< A nearby cell may have a hidden object.
  static constexpr int kCertainBit =
      1 << 7;  ///< It has a return from the inside of a clearly solid surface, outside foliage.
  static constexpr int kIndexShift = 8;
};

inline constexpr int kMaxAppearedCellCount = 1024;

/// All are zero when a frame starts.
struct MapCounters {
  GroundAlignment alignment;
  int hidden_cell_counts[kMaxTrackCount];  ///< Per `HiddenTrack`: the cells in which it may be.
  /// If it exceeds the capacity, the list depends on the order of the threads and must be ignored.
  int appeared_cell_count;
  int appeared_cells[kMaxAppearedCellCount];  ///< `AppearedCell` words, in any order.
};

}  // namespace tussock
