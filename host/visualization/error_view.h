#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "tussock/details.h"
#include "visualization/canvas.h"

namespace tussock::visualization {

/// How a point's label compares with its true class.
enum class PointOutcome : std::uint8_t {
  kPersonMissed,  ///< A person that is labelled foliage or ground.
  kSolidCalledFoliage,
  kSolidCalledGround,
  kFalseObstacle,  ///< Foliage or ground that is labelled as an obstacle.
  kSolidFound,
  kFoliagePassable,
  kGroundPassable,
  kNotScored,  ///< It has no true class or no label, or is out of range.
};

/// The colour that marks `outcome`. Errors are bright and have priority over the other outcomes.
PaletteIndex get_outcome_color(PointOutcome outcome);

/// Draws `title`, a legend with the point count of each outcome, two top views, of which the wider extends to
/// `max_range_m`, and the range image. `outcomes` and `level_points_m` have one element per point of the cloud.
/// The top views also show the points that the range image omits.
Canvas draw_errors(const Details& details, std::span<const PointOutcome> outcomes,
                   std::span<const Eigen::Vector3f> level_points_m, const std::string& title, float max_range_m);

}  // namespace tussock::visualization
