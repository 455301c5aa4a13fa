#pragma once

#include <array>
#include <vector>

namespace tussock {

/// The information that assigns each point to a row of the range image.
enum class RowSource {
  kRingField,   ///< The cloud's ring field.
  kElevation,   ///< The point's elevation: it goes to the row of the nearest beam.
  kSweepOrder,  ///< The point's index, in a cloud that is stored ring by ring.
  kGrid,        ///< The point's elevation, on a uniform grid. For a cloud without usable rings.
};

/// The rows and columns of a lidar's range image.
struct BeamLayout {
  RowSource row_source = RowSource::kElevation;
  std::vector<float> elevations_deg;  ///< Elevation of each row, top row first. Empty before the first usable scan.
  int columns = 0;                    ///< Column count over 360 degrees, even if the lidar covers only a sector.
};

/// The pose of a lidar in the frame of its cloud, with the conventions of `LidarConfig`. Yaw cannot be estimated from
/// the beams.
struct Mounting {
  std::array<float, 3> position_m{};
  float roll_deg = 0;
  float pitch_deg = 0;
};

}  // namespace tussock
