#include "sim/scenes.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <print>
#include <string>
#include <utility>
#include <vector>

#include "sim/scan.h"
#include "support/real_data.h"

namespace tussock::sim {
namespace {

Scan scan_from_origin(const Scene& scene, const Lidar& lidar) { return scan(scene, lidar, pose_above(scene.ground)); }

/// Returns the FNV-1a hash of all point fields except `time_s`.
std::uint64_t hash_scan(const Scan& result) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const Point& point : result.points) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(&point);
    for (std::size_t i = 0; i < offsetof(Point, time_s); ++i) hash = (hash ^ bytes[i]) * 0x100000001B3;
  }
  return hash;
}

/// Collects the range differences between adjacent returns of a ring that both lie on vegetation, 5 to 20 m away.
class FoliageRangeSteps {
 public:
  void add(Vec3 position, bool is_vegetation) {
    const double range_m = length(position);
    const bool is_eligible = is_vegetation && range_m > 5 && range_m < 20;
    if (is_eligible && is_previous_eligible_ &&
        std::abs(std::atan2(position.y, position.x) - std::atan2(previous_.y, previous_.x)) < 0.005) {
      steps_m_.push_back(std::abs(range_m - length(previous_)));
    }
    previous_ = position;
    is_previous_eligible_ = is_eligible;
  }

  /// Returns and prints the 25th, 50th, 75th and 90th percentiles.
  std::vector<double> report_percentiles_m(const char* name) {
    std::ranges::sort(steps_m_);
    std::vector<double> percentiles_m;
    for (const int percent : {25, 50, 75, 90}) percentiles_m.push_back(steps_m_.at(steps_m_.size() * percent / 100));
    std::println("{:10} {::.3f} m", name, percentiles_m);
    return percentiles_m;
  }

 private:
  std::vector<double> steps_m_;
  Vec3 previous_;
  bool is_previous_eligible_ = false;
};

/// Adds the scans of `sequence`. `ring_stride` is the index distance between adjacent returns of a ring.
void add_sequence(FoliageRangeSteps& steps, const std::filesystem::path& sequence, std::size_t ring_stride) {
  for (const std::filesystem::path& label_file : test::list_files(sequence / "labels")) {
    const std::string stem = label_file.stem();
    const auto values = test::read_data<float>(sequence / "velodyne" / (stem + ".bin"));
    const auto ids = test::read_data<std::uint32_t>(label_file);
    for (std::size_t ring = 0; ring < ring_stride; ++ring) {
      for (std::size_t i = ring; i < ids.size(); i += ring_stride) {
        steps.add({values[4 * i], values[4 * i + 1], values[4 * i + 2]},
                  (ids[i] & 0xFFFF) == std::to_underlying(ClassId::kVegetation));
      }
    }
  }
}

// A deliberate change to the simulator changes this hash. A change of compiler or processor must not.
TEST(SimScenes, ScanBytesDependOnlyOnSeed) {
  const Lidar lidar = make_uniform_lidar(32, 15, -25, 256);
  const std::uint64_t first_hash = hash_scan(scan_from_origin(demo_scene(1), lidar));
  EXPECT_EQ(first_hash, 8200364469284381625U);
  EXPECT_NE(hash_scan(scan_from_origin(demo_scene(2), lidar)), first_hash);
}

TEST(SimScenes, DemoScanContainsExpectedClasses) {
  std::map<ClassId, int> counts;
  for (const Point& point : scan_from_origin(demo_scene(), hdl32e()).points) ++counts[point.class_id];
  for (const ClassId id : {ClassId::kPerson, ClassId::kRoad, ClassId::kBuilding, ClassId::kFence, ClassId::kVegetation,
                           ClassId::kTrunk, ClassId::kTerrain, ClassId::kPole, ClassId::kOtherObject}) {
    EXPECT_GT(counts[id], 50) << "class " << static_cast<int>(id);
  }
}

TEST(SimScenes, GroundFractionIsHighOnRoadAndLowInForest) {
  const auto compute_ground_fraction = [](const Scene& scene) {
    const std::vector<Point> points = scan_from_origin(scene, make_uniform_lidar(16, 15, -15, 360)).points;
    const auto is_ground_point = [](const Point& point) { return is_ground(point.class_id); };
    return static_cast<double>(std::ranges::count_if(points, is_ground_point)) / points.size();
  };
  EXPECT_GT(compute_ground_fraction(open_road_scene()), 0.75);
  EXPECT_LT(compute_ground_fraction(forest_scene()), 0.25);
}

TEST(SimScenes, FoliageIsRougherThanRealHedgesAndSmootherThanRealScrub) {
  REQUIRE_REAL_DATA();
  FoliageRangeSteps hedges;
  FoliageRangeSteps scrub;
  FoliageRangeSteps simulated;
  for (const char* sequence : {"kitti/01", "kitti/03", "kitti/04"}) add_sequence(hedges, sequence, 1);
  add_sequence(scrub, "rellis/field", 64);
  for (const Point& point : scan_from_origin(demo_scene(), hdl64()).points) {
    simulated.add({point.x, point.y, point.z}, is_foliage(point.class_id));
  }
  const std::vector<double> hedge_steps_m = hedges.report_percentiles_m("KITTI");
  const std::vector<double> simulated_steps_m = simulated.report_percentiles_m("simulated");
  const std::vector<double> scrub_steps_m = scrub.report_percentiles_m("RELLIS-3D");
  for (std::size_t i = 0; i < simulated_steps_m.size(); ++i) {
    EXPECT_GT(simulated_steps_m[i], hedge_steps_m[i]);
    EXPECT_LT(simulated_steps_m[i], 1.25 * scrub_steps_m[i]);
  }
}

}  // namespace
}  // namespace tussock::sim
