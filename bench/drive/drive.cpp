#include "drive.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include "collision_report.h"
#include "planner.h"
#include "sim/disturbances.h"
#include "sim/pedestrian.h"
#include "sim/random.h"
#include "sim/scan.h"

namespace drive {
namespace {

namespace sim = tussock::sim;

constexpr sim::RobotBody kBody;
constexpr double kLidarHeightM = 1.5;
constexpr double kScanPeriodS = 1;  // Long enough for one rotation and move.
// A person moves less between scans with a shorter period. This is the shortest in which the robot can reverse its
// direction within `MapConfig::max_turn_deg_per_s`.
constexpr double kScanPeriodWithPersonS = 0.5;
constexpr double kGoalToleranceM = 0.5;
constexpr int kStallTimeoutScans = 60;  // The drive ends after this many scans without progress towards the goal.
constexpr double kDegreesPerRadian = 180 / std::numbers::pi;

/// Returns a lidar similar to an Ouster OS0-64.
sim::Lidar make_wide_lidar() {
  sim::Lidar lidar = sim::make_uniform_lidar(64, 45, -45, 1024);
  lidar.range_noise_m = 0.015;
  lidar.max_range_m = 35;
  return lidar;
}

/// Returns the robot's pose, with roll and pitch from the slope of the ground under its wheels.
sim::Pose compute_robot_pose(const sim::Ground& ground, Vec2 position, double yaw_deg) {
  const auto compute_slope_deg = [&](double direction_deg) {
    const Vec2 half_baseline = 0.3 * sim::make_unit_vector(direction_deg);
    return kDegreesPerRadian * std::atan2(ground.compute_height_m(position + half_baseline) -
                                              ground.compute_height_m(position - half_baseline),
                                          2 * length(half_baseline));
  };
  return {ground.compute_point(position), compute_slope_deg(yaw_deg + 90), -compute_slope_deg(yaw_deg), yaw_deg};
}

tussock::WorldPose to_world_pose(const sim::Pose& pose) {
  const sim::Axes axes(pose);
  tussock::WorldPose T_world_robot;
  int column = 0;
  for (const sim::Vec3 vector : {axes.x, axes.y, axes.z, pose.position_m}) {
    T_world_robot.rows[0][column] = vector.x;
    T_world_robot.rows[1][column] = vector.y;
    T_world_robot.rows[2][column++] = vector.z;
  }
  return T_world_robot;
}

sim::Pose compute_lidar_pose(sim::Pose robot) {
  robot.position_m = robot.position_m + kLidarHeightM * sim::Axes(robot).z;
  return robot;
}

sim::Scan simulate_robot_scan(const sim::Scene& scene, const sim::Pose& robot, int scan_index) {
  sim::ScanOptions options;
  options.seed = scan_index;
  return sim::scan(scene, make_wide_lidar(), compute_lidar_pose(robot), options);
}

bool is_map_reset(tussock::MapStatus status) {
  return status != tussock::MapStatus::kStarted && status != tussock::MapStatus::kUpdated;
}

}  // namespace

tussock::Config make_robot_config() {
  tussock::Config config;
  config.lidar.position_m = {0, 0, kLidarHeightM};
  config.lidar.height_m = kLidarHeightM;
  config.robot.length_m = 0.8F;
  config.robot.width_m = 0.6F;
  config.robot.height_m = kBody.height_m;
  config.robot.clearance_m = kBody.clearance_m;
  config.robot.max_foliage_height_m = 1.5F;
  config.map.clear_start_radius_m = 2;  // The lowest beam hits the ground at 1.5 m.
  config.map.size_m = 56;               // The map contains the goal from any position on a course.
  config.terrain.enabled = false;       // The cost does not depend on the terrain class.

  // The terrain is nearly flat. With the defaults, the estimated surface would rise into dense grass and cause false
  // steps.
  config.ground.max_height_m = 0.1F;
  config.ground.max_slope_deg = 15;
  config.ground.max_step_m = 0.08F;
  return config;
}

DriveResult drive_course(const sim::ObstacleCourse& course, const Disturbances& disturbances, std::uint64_t seed,
                         tussock::Pipeline& pipeline) {
  Planner planner(kBody.radius_m, {course.goal, sim::ObstacleCourse::kMinCorner, sim::ObstacleCourse::kMaxCorner});
  sim::RandomGenerator pose_rng(seed, 1, 0);
  sim::RandomGenerator dropout_rng(seed, 2, 0);
  std::optional<sim::Pedestrian> person;
  if (disturbances.has_person) person.emplace(course, sim::RandomGenerator(seed, 3, 0));
  const double scan_period_s = person ? kScanPeriodWithPersonS : kScanPeriodS;
  ScanHistory history;
  DriveResult result;
  result.course = course;
  Vec2 position = course.start;
  double yaw_deg = 0;
  result.trajectory = {position};
  double min_goal_distance_m = length(course.goal - position);
  for (int max_scan_count = kStallTimeoutScans; result.scan_count < max_scan_count;) {
    // The person and the robot move alternately, so the robot can collide only with a person whom it has scanned there.
    if (person) {
      person->walk(scan_period_s, position);
      result.person_trajectory.push_back(person->position());
      const double distance_m = length(person->position() - position);
      result.min_person_distance_m = std::min(result.min_person_distance_m.value_or(distance_m), distance_m);
      result.course.scene = course.scene;
      person->add_to_scene(result.course.scene);
    }
    const sim::Pose pose = compute_robot_pose(course.scene.ground, position, yaw_deg);
    sim::Scan scan = simulate_robot_scan(result.course.scene, pose, ++result.scan_count);
    if (disturbances.has_dropout) sim::drop_returns(scan, dropout_rng);
    tussock::Frame frame;
    frame.cloud = scan.view();
    frame.T_world_robot = to_world_pose(disturbances.has_pose_noise ? sim::add_pose_noise(pose, pose_rng) : pose);
    frame.time_s = result.scan_count * scan_period_s;
    const tussock::Result& frame_result = pipeline.process(frame);
    result.map = frame_result.map;
    result.reset_count += is_map_reset(frame_result.map_status) ? 1 : 0;
    history.add_scan(result.scan_count, compute_lidar_pose(pose), scan, frame_result);

    const std::vector<Vec2> moves = planner.plan_next_moves(result.map, position);
    if (moves.empty()) yaw_deg += 50;
    for (const Vec2 to : moves) {
      result.trajectory.push_back(to);
      if (const sim::Contact contact = result.course.find_segment_contact(position, to, kBody);
          contact.collision != sim::Collision::kNone) {
        result.collision_report = format_collision_report(result.course, contact, result.map, history);
        result.outcome = contact.collision == sim::Collision::kDitch ? Outcome::kFellInDitch : Outcome::kHitSolid;
        return result;
      }
      yaw_deg = kDegreesPerRadian * std::atan2(to.y - position.y, to.x - position.x);
      position = to;
    }

    const double goal_distance_m = length(course.goal - position);
    if (goal_distance_m < kGoalToleranceM) {
      result.outcome = Outcome::kFinished;
      return result;
    }
    if (goal_distance_m < min_goal_distance_m) {
      min_goal_distance_m = goal_distance_m;
      max_scan_count = result.scan_count + kStallTimeoutScans;
    }
  }
  return result;
}

}  // namespace drive
