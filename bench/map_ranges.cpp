// Measures, in simulation, the distance at which the map detects a ditch and a rock in tall grass.
#include <algorithm>
#include <concepts>
#include <cstddef>
#include <iostream>
#include <print>
#include <vector>

#include "common/statistics.h"
#include "support/mapper.h"

namespace tussock::bench {
namespace {

using test::Mapper;

constexpr double kHazardXM = 20;  // The robot starts at the origin and drives along x.
constexpr double kStepM = 0.5;

struct Rig {
  const char* name;
  sim::Lidar lidar;
  double height_m;
};

Mapper make_mapper(const Rig& rig) {
  Config config = test::make_mapping_config();
  config.map.size_m = 48;
  config.robot.max_foliage_height_m = 1.0F;
  Mapper mapper(config);
  mapper.lidar = rig.lidar;
  mapper.lidar.max_range_m = 30;
  mapper.lidar.sector_deg = 120;
  mapper.lidar_height_m = rig.height_m;
  return mapper;
}

/// Approaches the hazard, and returns the distance from which `is_detected(robot_position)` holds in every later
/// frame. Returns 0 if it does not hold in the last frame.
double measure_detection_range_m(const std::predicate<sim::Vec2> auto& is_detected) {
  double range_m = 0;
  for (int step = 0; kHazardXM - step * kStepM >= 1; ++step) {
    range_m = is_detected(sim::Vec2{step * kStepM, 0}) ? std::max(range_m, kHazardXM - step * kStepM) : 0;
  }
  return range_m;
}

void report_ditch(const Rig& rig, double width_m) {
  sim::Scene scene;
  scene.ground.height_variation_m = [=](sim::Vec2 position) {
    return -std::clamp(4 * std::min(position.x - kHazardXM, kHazardXM + width_m - position.x), 0.0, 0.5);
  };
  scene.ground.height_variation_max_slope = 4;
  const test::Area interior{{kHazardXM + 0.2, -1}, {kHazardXM + width_m - 0.2, 1}};
  double max_free_fraction = 0;
  Mapper mapper = make_mapper(rig);
  const double range_m = measure_detection_range_m([&](sim::Vec2 position) {
    mapper.process_scene(scene, position);
    max_free_fraction = std::max(max_free_fraction, mapper.compute_free_fraction(interior));
    // The ditch is detected if 8 of the 10 strips that cross it, each 0.2 m wide, contain a lethal cell.
    int blocked_strip_count = 0;
    for (int strip = -5; strip < 5; ++strip) {
      const test::Area area{{kHazardXM, 0.2 * strip}, {kHazardXM + width_m + 0.2, 0.2 * strip + 0.2}};
      if (mapper.compute_lethal_fraction(area) > 0) ++blocked_strip_count;
    }
    return blocked_strip_count >= 8;
  });
  std::println("  ditch {:.1f} m wide: lethal from {:.1f} m; at most {:.0f}% of it was ever free", width_m, range_m,
               100 * max_free_fraction);
}

void report_rock(const Rig& rig, double grass_depth_m) {
  std::vector<double> ranges_m;
  for (int repetition = 0; repetition < 5; ++repetition) {
    const sim::Vec2 rock_position{kHazardXM + 0.3, 0.13 * repetition};
    sim::Scene grass_scene;
    sim::add_tall_grass(grass_scene, {kHazardXM - grass_depth_m + 5, 0}, 5, 0.7);
    sim::Scene rock_scene = grass_scene;
    sim::add_rock(rock_scene, rock_position, 0.3, 0.4);
    Mapper mapper = make_mapper(rig);
    Mapper control = make_mapper(rig);  // Cells that are solid without the rock do not count.
    ranges_m.push_back(measure_detection_range_m([&](sim::Vec2 position) {
      mapper.process_scene(rock_scene, position);
      control.process_scene(grass_scene, position);
      const auto is_rock = [&](std::size_t cell) {
        return mapper.map().solid[cell] >= kLethalSolid && control.map().solid[cell] < kLethalSolid;
      };
      return mapper.compute_fraction(test::Area::make_square(rock_position, 0.35), is_rock) > 0;
    }));
  }
  std::println("  rock behind {:.1f} m of grass: solid from {:.1f} m ({:.1f} to {:.1f})", grass_depth_m,
               compute_median(ranges_m), std::ranges::min(ranges_m), std::ranges::max(ranges_m));
}

}  // namespace
}  // namespace tussock::bench

int main() try {
  using namespace tussock;
  for (const bench::Rig& rig : {bench::Rig{"VLP-16", sim::vlp16(), 1.0},
                                {"HDL-32E", sim::hdl32e(), 1.2},
                                {"OS1-128", sim::os1_128(), 1.2},
                                {"HDL-64E", sim::hdl64(), 1.7}}) {
    std::println("{} at {:.1f} m", rig.name, rig.height_m);
    for (const double width_m : {0.6, 1.2}) bench::report_ditch(rig, width_m);
    for (const double grass_depth_m : {0.5, 3.0}) bench::report_rock(rig, grass_depth_m);
  }
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
