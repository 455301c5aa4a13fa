// The output of the range image stage, as later stages read it.
#pragma once

#include "kernels/common/image_shape.h"
#include "kernels/common/platform.h"
#include "kernels/common/scan_input.h"

namespace tussock {

inline constexpr int kElevationBinCount = 4096;
/// Set in a row index that is only the nearest row to a beam that the layout lacks.
inline constexpr int kUnmatchedRowFlag = 256;

/// Maps an elevation to the nearest row.
struct ElevationTable {
  const int* rows;  ///< `kElevationBinCount` entries, evenly spaced in the sine of the elevation.
  float min_sine;
  float bins_per_sine;
};

/// An axis-aligned box of the robot. Its corners are measured from the lidar, along the robot's axes.
struct BodyPart {
  float min_m[3];
  float max_m[3];
};

/// The parts of its own robot that the lidar can observe.
struct RobotBody {
  int box_count;
  const BodyPart* boxes;
  float R_robot_lidar[3][3];
};

/// All are zero when a frame starts.
struct RangeImageCounters {
  int return_count;        ///< Points that are not no-returns.
  int distant_count;       ///< Returns from beyond the robot's close surroundings.
  int body_count;          ///< Returns from the robot's body.
  int unobstructed_count;  ///< Returns from neither the robot's body nor the lidar's window.
  int fitting_count;       ///< Returns that fit the beam layout.
  int unmatched_count;     ///< Returns from beams that the layout lacks.
};

TUSSOCK_HOST_DEVICE inline bool fits_beam_layout(const RangeImageCounters& counters, FitRange range) {
  const float fraction = counters.return_count > 0
                             ? static_cast<float>(counters.fitting_count) / static_cast<float>(counters.return_count)
                             : 0;
  return fraction >= range.min_fraction && fraction <= range.max_fraction;
}

/// Whether more than half of the beams that miss the robot end at the lidar's window.
TUSSOCK_HOST_DEVICE inline bool is_covered(const RangeImageCounters& counters) {
  return 2 * counters.unobstructed_count < counters.return_count - counters.body_count ||
         (counters.unobstructed_count == 0 && counters.return_count > 0);
}

/// Whether the lidar is covered, or has lost three quarters of its returns at once. Such a scan frees no map cell.
TUSSOCK_HOST_DEVICE inline bool is_blocked(const RangeImageCounters& counters, int baseline_unobstructed_count) {
  return is_covered(counters) || 4 * counters.unobstructed_count < baseline_unobstructed_count;
}

/// The scan as an image. The column rises with the azimuth in the lidar's frame, over a full turn.
struct RangeImageView {
  ImageShape shape;
  int max_point_count;  ///< The capacity of per-point arrays; a multiple of `kMaxLaneCount`.
  const ScanInput* scan;
  const RangeImageCounters* counters;
  RobotBody body;

  // Per row, in turns, in the lidar's frame, falling from row 0.
  const float* row_elevations;
  const float* row_upper_elevations;  ///< Halfway to the row above: the max elevation of a row's points.
  const float* row_sines;             ///< The sines of `row_elevations`.
  float offset_tolerance_m;           ///< How far a point may lie off its beam at any range, as beam origins differ.
  const float* column_shifts;  ///< From 0 to 1: centres regular azimuths in their columns. Null if they are irregular.
  ElevationTable elevation_table;

  // Channels with halos. Positions are in the level frame, in metres. An empty pixel is all zeros.
  const float* x;
  const float* y;
  const float* z;
  const float* range;

  /// The index of the nearest point, or `kNoPoint`. Its halos are undefined. An empty pixel has a point exactly if its
  /// beam ended on the robot's body.
  const int* pixel_to_point;

  // Per point; zeros for a no-return. A point that lost its pixel to a nearer one still refers to that pixel.
  const int* point_to_pixel;
  const float* point_ranges;  ///< Negative on the robot's body.
};

}  // namespace tussock
