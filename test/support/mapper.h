// Builds a map from simulated scans, and queries it by world position.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <Eigen/Geometry>

#include "support/poses.h"
#include "support/scans.h"

namespace tussock::test {

inline Config make_mapping_config() {
  Config config = make_cpu_config(Method::kLearned);
  config.terrain.enabled = false;
  config.map.size_m = 32;
  return config;
}

/// An axis-aligned rectangle in the world frame.
struct Area {
  sim::Vec2 min_corner;
  sim::Vec2 max_corner;

  static Area make_square(sim::Vec2 position, double half_extent_m) {
    return {{position.x - half_extent_m, position.y - half_extent_m},
            {position.x + half_extent_m, position.y + half_extent_m}};
  }
};

class Mapper {
 public:
  explicit Mapper(const Config& config = make_mapping_config()) : pipeline_(config) { lidar.max_range_m = 25; }

  sim::Lidar lidar = sim::make_uniform_lidar(48, 10, -30, 720);
  double lidar_height_m = 1.2;
  double frame_period_s = 1;

  /// Scans `scene` from `position` and adds the scan to the map.
  const Result& process_scene(const sim::Scene& scene, sim::Vec2 position = {}, double yaw_deg = 0,
                              std::optional<Twist> velocity = {}) {
    sim::Pose pose = sim::pose_above(scene.ground, position, lidar_height_m);
    pose.yaw_deg = yaw_deg;
    return process_scan(scan_scene(scene, pose, velocity), to_world_pose(pose), velocity);
  }

  /// Returns a scan with the range noise of the next frame.
  sim::Scan scan_scene(const sim::Scene& scene, const sim::Pose& lidar_pose, std::optional<Twist> velocity = {}) const {
    return sim::scan(scene, lidar, lidar_pose, {sim::PointOrder::kRowMajor, false, frame_count_ + 1, velocity});
  }

  const Result& process_scan(const sim::Scan& scan, const WorldPose& T_world_robot,
                             std::optional<Twist> velocity = {}) {
    Frame frame{scan.view()};
    frame.T_world_robot = T_world_robot;
    frame.time_s = frame_period_s * static_cast<double>(++frame_count_);
    frame.velocity = velocity;
    result_ = &pipeline_.process(frame);
    return *result_;
  }

  const Map& map() const { return result_->map; }
  std::size_t get_cell_index(sim::Vec2 position) const { return map().index_at(position.x, position.y).value(); }
  int get_cost(sim::Vec2 position) const { return map().cost[get_cell_index(position)]; }

  /// Among the cells whose centers lie in `area`, returns the fraction whose index satisfies `is_match`.
  template <class CellPredicate>
  double compute_fraction(const Area& area, const CellPredicate& is_match) const {
    const double cell_size_m = map().cell_size_m;
    double cell_count = 0;
    double match_count = 0;
    for (int row = 0; row < map().rows; ++row) {
      for (int column = 0; column < map().columns; ++column) {
        const sim::Vec2 position{map().origin_x_m + (column + 0.5) * cell_size_m,
                                 map().origin_y_m + (row + 0.5) * cell_size_m};
        if (position.x < area.min_corner.x || position.x > area.max_corner.x || position.y < area.min_corner.y ||
            position.y > area.max_corner.y)
          continue;
        ++cell_count;
        if (is_match(get_cell_index(position))) ++match_count;
      }
    }
    return match_count / cell_count;
  }

  double compute_free_fraction(const Area& area) const {
    return compute_fraction(area, [this](std::size_t cell) { return is_free(map().cost[cell]); });
  }
  double compute_lethal_fraction(const Area& area) const {
    return compute_fraction(area, [this](std::size_t cell) { return map().cost[cell] == kLethalCost; });
  }
  double compute_solid_fraction(const Area& area) const {
    return compute_fraction(area, [this](std::size_t cell) { return map().solid[cell] >= kLethalSolid; });
  }
  /// `value` is a value of `Map::moving`.
  double compute_moving_fraction(const Area& area, std::uint8_t value) const {
    return compute_fraction(area, [&](std::size_t cell) { return map().moving[cell] == value; });
  }

 private:
  Pipeline pipeline_;
  const Result* result_ = nullptr;
  std::uint64_t frame_count_ = 0;
};

/// Returns a mapper for tests with many frames: it has a smaller map and a lidar with fewer points, at 10 Hz.
inline Mapper make_small_mapper(Config config = make_mapping_config()) {
  config.map.size_m = 20;
  Mapper mapper(config);
  mapper.lidar = sim::make_uniform_lidar(32, 4, -27, 360);
  mapper.lidar.max_range_m = 25;
  mapper.frame_period_s = 0.1;
  return mapper;
}

}  // namespace tussock::test
