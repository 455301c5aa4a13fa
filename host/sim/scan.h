// The simulated lidar scan.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/class_id.h"
#include "sim/geometry.h"
#include "sim/ground.h"
#include "sim/lidar.h"
#include "sim/scene.h"
#include "tussock/cloud.h"
#include "tussock/frame.h"

namespace tussock::sim {

/// One return with its ground-truth label, in the lidar frame at `time_s`. A no-return has only `ring` and `time_s`.
struct Point {
  float x = 0;
  float y = 0;
  float z = 0;
  float intensity = 0;  ///< From 0 to 1.
  std::uint16_t ring = 0;
  ClassId class_id = ClassId::kNoReturn;
  ObjectId object_id = 0;
  float time_s = 0;  ///< Relative to the middle of the sweep; 0 for a spinning lidar without a velocity.
};

enum class RingField { kAbsent, kPresent };

struct Scan {
  std::vector<Point> points;
  bool has_rings = true;  ///< False for a `ScanPattern`. Then no view has a ring field.

  /// Returns a view that borrows `points`, as input for the pipeline.
  CloudView view(RingField ring = RingField::kPresent) const;
};

enum class PointOrder {
  kRowMajor,  ///< Sorted by ring, then by column.
  kFiring,    ///< Sorted by column, then by ring.
};

struct ScanOptions {
  PointOrder order = PointOrder::kRowMajor;  ///< A `ScanPattern` is always in firing order.
  bool keep_no_returns = false;              ///< Stores no-returns as zeros, which makes the scan organised.
  std::uint64_t seed = 0;                    ///< Seeds range noise, dropouts and the phase of a `ScanPattern`.
  /// The lidar's velocity in the lidar frame. The given pose holds at mid-sweep. If empty, the scan is instantaneous.
  std::optional<Twist> velocity{};
  double revolution_period_s = 0.1;
};

/// Simulates one sweep. Throws `Error` if `lidar` is invalid or `pose` is not above the ground.
Scan scan(const Scene& scene, const Lidar& lidar, const Pose& pose = {}, const ScanOptions& options = {});

/// Returns a pose without rotation, `height_m` above the ground at `position`.
Pose pose_above(const Ground& ground, Vec2 position = {}, double height_m = 1.5);

}  // namespace tussock::sim
