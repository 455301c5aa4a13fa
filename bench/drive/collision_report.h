// Explains a collision: what the robot hit, how the map represented it, and what the last scans measured on it.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "sim/courses.h"
#include "sim/scan.h"
#include "tussock/result.h"

namespace drive {

/// A return from a solid object, with the pipeline's classification.
struct SolidReturn {
  tussock::sim::ObjectId object_id = 0;
  tussock::Label label = tussock::Label::kUnknown;
  float score = 0;
};

struct ScanRecord {
  int scan_index = 0;
  tussock::sim::Vec3 lidar_position_m;
  std::vector<SolidReturn> returns;
  tussock::Map map;                 ///< Only its geometry is valid; the layers belong to a later frame.
  std::vector<std::uint8_t> solid;  ///< A copy of `Map::solid`.
};

/// The records of the last 15 scans, oldest first.
struct ScanHistory {
  std::deque<ScanRecord> records;

  void add_scan(int scan_index, const tussock::sim::Pose& lidar_pose, const tussock::sim::Scan& scan,
                const tussock::Result& result);
};

/// Returns indented lines that describe `contact`. `map` is the map on which the colliding move was planned.
std::string format_collision_report(const tussock::sim::ObstacleCourse& course, const tussock::sim::Contact& contact,
                                    const tussock::Map& map, const ScanHistory& history);

}  // namespace drive
