// The closed loop of one simulated drive: scan, update the map, plan, move.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/courses.h"
#include "tussock/pipeline.h"

namespace drive {

enum class Outcome { kFinished, kStuck, kHitSolid, kFellInDitch };

/// Each disturbance has a separate random stream, so enabling one does not change the draws of another.
struct Disturbances {
  bool has_pose_noise = false;
  bool has_dropout = false;
  bool has_person = false;
};

struct DriveResult {
  Outcome outcome = Outcome::kStuck;
  int scan_count = 0;
  int reset_count = 0;  ///< The number of scans that reset the map.
  std::vector<tussock::sim::Vec2> trajectory;
  std::vector<tussock::sim::Vec2> person_trajectory;  ///< One position per scan. Empty without a person.
  tussock::sim::ObstacleCourse course;                ///< The course as in the last scan, including the person.
  std::optional<double> min_person_distance_m;        ///< Between the centers of the person and the robot, at any scan.
  std::string collision_report;                       ///< Empty without a collision.
  tussock::Map map;                                   ///< The final map. It borrows the pipeline's memory.
};

/// Returns the configuration of the simulated robot, for which the grass is traversable.
tussock::Config make_robot_config();

/// Drives until the robot reaches the goal, collides or stalls. `pipeline` must not have processed any frame.
/// `seed` seeds the disturbances.
DriveResult drive_course(const tussock::sim::ObstacleCourse& course, const Disturbances& disturbances,
                         std::uint64_t seed, tussock::Pipeline& pipeline);

}  // namespace drive
