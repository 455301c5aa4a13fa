#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tussock {

/// A planner avoids water if it can, but a shadow that is mistaken for a puddle does not block the robot.
inline constexpr int kDefaultWaterCost = 70;

/// An axis-aligned box, in the robot's frame, around a part of the robot that is visible to its lidars.
struct BodyBox {
  std::array<float, 3> min_m{};
  std::array<float, 3> max_m{};
};

inline constexpr int kMaxBodyBoxes = 32;
inline constexpr float kMaxBodyCoordinateM = 50;  ///< Maximum absolute coordinate of a `BodyBox` corner.

/// The robot's dimensions and traversability limits.
struct RobotConfig {
  float length_m = 0.8F;  ///< Footprint length. The footprint is centred on the origin of the robot's frame.
  float width_m = 0.6F;
  float height_m = 2.0F;      ///< Returns higher above the ground are not obstacles.
  float clearance_m = 0.15F;  ///< Ground clearance.
  float max_slope_deg = 25.0F;
  float max_step_m = 0.18F;  ///< Maximum step height. The default slightly exceeds a standard kerb.
  float max_gap_m = 0.35F;   ///< Maximum unobserved distance between two rings that counts as ground.
  /// Maximum height of foliage that the robot may drive through. If empty, `clearance_m` is used.
  std::optional<float> max_foliage_height_m;
  /// Cost by terrain class name: from 0 to 98, or 100 for lethal. If unlisted, "water" costs `kDefaultWaterCost`, and
  /// other classes 0.
  std::map<std::string, int, std::less<>> terrain_costs;
  /// Returns inside these boxes are labelled unknown, and the space that they occlude stays unknown.
  std::vector<BodyBox> body_boxes;
};

/// The rolling map around the robot.
struct MapConfig {
  bool enabled = true;
  float size_m = 60.0F;  ///< Side of the square map. It is rounded up to a multiple of eight cells.
  float cell_size_m = 0.2F;
  /// Unobserved cells within this distance of the start position are assumed free, to cover the lidar's blind zone.
  float clear_start_radius_m = 0.0F;
  float max_unseen_m = 1.5F;  ///< Maximum distance of passable foliage from observed ground.
  /// Time without an observation after which a free cell becomes unknown. If empty, free cells never expire.
  std::optional<float> free_lasts_s;
  float max_speed_m_per_s = 40.0F;    ///< Maximum linear speed between two poses. A faster change resets the map.
  float max_turn_deg_per_s = 360.0F;  ///< Maximum angular speed between two poses. A faster change resets the map.
};

}  // namespace tussock
