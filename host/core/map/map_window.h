#pragma once

#include <Eigen/Core>
#include <optional>
#include <vector>

#include "core/map/detections.h"
#include "core/map/object_tracker.h"
#include "core/map/pose_refiner.h"
#include "kernels/map/counters.h"
#include "kernels/map/placement.h"
#include "tussock/config.h"
#include "tussock/frame.h"
#include "tussock/map.h"

namespace tussock {

struct TimedPose {
  WorldPose T_map_robot;
  std::optional<double> time_s;
};

/// How one frame moves and updates the map.
struct MapStep {
  MapStatus status = MapStatus::kOff;  ///< Before the ground is aligned; see `get_final_status`.
  MapPlacement placement{};
  double origin_x_m = 0;
  double origin_y_m = 0;
  int lidar = 0;
  WorldPose T_map_world;
  TimedPose pose;    ///< The identity if the frame has no pose.
  Twist velocity{};  ///< Zero unless `placement.needs_deskew`.
};

MapStatus get_final_status(const MapStep& step, const MapCounters& counters);

/// Keeps the map centred on the robot and aligned with the cells of the map frame, and decides when to reset it. It
/// holds all of the map's state that is not per cell.
class MapWindow {
 public:
  explicit MapWindow(const Config& config);

  /// Changes no state, so that a frame that fails or is repeated finds the map unchanged.
  MapStep compute_step(const Frame& frame) const;
  /// Makes the buffer that the step's frame has written the current map. That frame must be complete.
  /// Unless `is_frame_ok`, a `clear_start_radius_m` that the step applied stays pending for the next frame.
  void commit_step(const MapStep& step, const MapCounters& counters = {}, bool is_frame_ok = true);
  /// Makes the next frame start an empty map.
  void reset();

 private:
  /// The last frame of one lidar.
  struct LidarMotion {
    TimedPose pose;
    std::optional<Eigen::Vector3d> velocity_m_per_s;  ///< In the map frame.
  };

  void locate_frame(const Frame& frame, MapStep& step) const;
  MapStatus compute_status(const TimedPose& pose, const std::optional<LidarMotion>& motion) const;
  bool exceeds_speed_limits(const TimedPose& previous, const TimedPose& current) const;
  static bool is_discontinuous(const LidarMotion& motion, const TimedPose& current);
  /// Sets the parts of the placement that refer to the previous frame.
  void continue_map(const MapStep& previous, MapStep& step) const;
  /// Returns whether it has changed the map frame.
  bool level_by_ground(const MapStep& step, const GroundAlignment& alignment);
  void record_motion(const MapStep& step);
  MapGrid get_grid(const MapStep& step) const;
  double compute_origin_m(double robot_position_m) const;
  int compute_cell_shift(double old_origin_m, double new_origin_m) const;

  MapConfig config_;
  int side_;
  std::vector<LidarConfig> lidars_;
  std::vector<std::optional<LidarMotion>> motions_;  ///< Per lidar.
  int current_buffer_ = 0;
  /// Only a frame with ground can apply `clear_start_radius_m`, and a lidar's first frames are often partial.
  bool is_clear_radius_pending_ = false;
  std::optional<MapStep> last_step_;     ///< Of any lidar. Empty while there is no map to update.
  std::optional<double> latest_time_s_;  ///< The frames of different lidars may arrive slightly out of order.
  WorldPose levelling_rotation_;         ///< T_map_world
  WorldPose viewpoint_;                  ///< T_map_robot when `MapPlacement::has_moved` was last true.

  PoseRefiner pose_refiner_;
  DetectionFinder detection_finder_;
  ObjectTracker tracker_;
};

}  // namespace tussock
