#pragma once

#include <optional>
#include <vector>

#include "core/beam_layout/image_axes.h"
#include "kernels/range_image/sweep_order.h"
#include "tussock/cloud.h"
#include "tussock/config.h"
#include "tussock/result.h"

namespace tussock {

/// The beam layout of a lidar, estimated from one scan.
struct BeamLayoutEstimate {
  Status status = Status::kEmpty;  ///< The other members are valid only with `Status::kOk`.
  BeamLayout layout;
  /// For `RowSource::kRingField`: `kRingIdCount` entries, negative for unobserved rings.
  std::vector<int> ring_to_row;
  bool has_sharp_rings = false;      ///< For `RowSource::kRingField`: points lie exactly at their ring's elevation.
  SweepOrder sweep_order{};          ///< For `RowSource::kSweepOrder`.
  std::vector<float> column_shifts;  ///< Azimuth offset of each row, in columns. Empty if the azimuths are irregular.
  /// Set if the beams do not start at the expected origin, also with `Status::kOffCentre`.
  std::optional<Mounting> mounting;
  std::optional<ImageAxes> image_axes;  ///< Set if `layout` does not refer to the lidar's own axes.
};

/// Estimates the parts of the layout that `lidar` does not specify, from a cloud in host memory.
///
/// If the cloud is detected to be in a vehicle's frame, the layout is estimated from the detected mounting. A
/// configured mounting or a camera calibration could then refer to either frame, so with those the status is
/// `Status::kOffCentre`.
BeamLayoutEstimate estimate_beam_layout(const CloudView& cloud, const LidarConfig& lidar, bool has_cameras = false);

/// Returns `lidar` configured for clouds in a frame in which the lidar has the pose `mounting`.
LidarConfig apply_mounting(const Mounting& mounting, LidarConfig lidar);

}  // namespace tussock
