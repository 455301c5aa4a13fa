// Estimates the lidar's pose in a cloud that was transformed into a vehicle's frame. Each beam sweeps a cone, and the
// lidar is at their common apex. Each method returns its best estimate, which the caller must verify.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/beam_layout/rows.h"
#include "tussock/beam_layout.h"
#include "tussock/cloud.h"

namespace tussock::beam_layout {

struct CloudSample {
  std::array<float, 3> position_m;  ///< In the cloud's frame.
  int cloud_index;                  ///< Index of the point in the cloud.
  int ring;                         ///< Negative if unknown.
};
using CloudSamples = std::vector<CloudSample>;

/// Returns up to 4096 returns from outside the vehicle's body, with their ring ids.
CloudSamples sample_cloud(const CloudView& cloud);
/// Sets each sample's ring to its row in `rows`, which was computed from `points` of the same cloud.
CloudSamples set_rings_from_rows(CloudSamples samples, const SphericalPoints& points, const RowAssignment& rows);
/// Treats each run of consecutive points as a ring, which suits a cloud that is stored ring by ring.
CloudSamples set_rings_from_indices(CloudSamples samples);

/// Fits one cone to each ring, starting from `start`. Returns nothing if there are too few rings, or the fit diverges.
std::optional<Mounting> fit_mounting_to_rings(const CloudSamples& samples, const Mounting& start);
/// Searches for the pose at which the elevation histogram has the sharpest peaks. The lidar must be nearly upright.
Mounting search_mounting_by_sharpness(const CloudSamples& samples);

/// Whether `mounting` differs significantly from the identity, and is still plausible for a vehicle.
bool is_off_centre(const Mounting& mounting);

}  // namespace tussock::beam_layout
