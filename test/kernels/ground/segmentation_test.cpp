// Tests the ground stage on simulated scenes, whose true ground is known.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <ostream>
#include <print>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "reference/ground.h"
#include "sim/objects.h"
#include "sim/random_scenes.h"
#include "sim/scan.h"
#include "sim/scenes.h"
#include "support/scans.h"
#include "tussock/details.h"
#include "tussock/pipeline.h"

namespace tussock {
namespace {

using sim::Vec2;

constexpr double kTan25Deg = 0.4663;

Config make_ground_config() {
  Config config = test::make_cpu_config();
  config.obstacles.max_range_m = 1;  // Skips most of the work of the later stages.
  return config;
}

/// A lidar and its true mounting, which the configuration does not contain.
struct Rig {
  std::string name;
  sim::Lidar lidar;
  double height_m;
  double pitch_deg = 0;
  double roll_deg = 0;
};

sim::Lidar reduce_resolution(sim::Lidar lidar, double sector_deg = 360) {
  lidar.column_count = 600;
  lidar.sector_deg = sector_deg;
  lidar.max_range_m = 60;
  return lidar;
}

Rig make_car_rig() { return {"Hdl64", reduce_resolution(sim::hdl64()), 1.73}; }
Rig make_robot_rig() { return {"Hdl32", reduce_resolution(sim::hdl32e()), 1.0}; }

std::vector<Rig> list_rigs() {
  return {make_car_rig(),
          {"Vlp16", reduce_resolution(sim::vlp16()), 0.7},
          {"Hdl32Tilted", reduce_resolution(sim::hdl32e()), 1.8, 6},
          {"Vlp32LowSector", reduce_resolution(sim::vlp32c(), 190), 0.25},
          {"Os128High", reduce_resolution(sim::os1_128()), 3.0, -4}};
}

/// A simulated scan and the pipeline's result for it.
class GroundTestRun {
 public:
  GroundTestRun(const sim::Scene& scene, const Rig& rig, const Config& config = make_ground_config(),
                const std::function<void(sim::Point&)>& modify_point = {})
      : ground_(scene.ground), pose_(sim::pose_above(scene.ground, {}, rig.height_m)), pipeline_(config) {
    pose_.pitch_deg = rig.pitch_deg;
    pose_.roll_deg = rig.roll_deg;
    scan_ = sim::scan(scene, rig.lidar, pose_);
    if (modify_point) std::ranges::for_each(scan_.points, modify_point);
    result_ = &pipeline_.process(Frame{scan_.view()});
  }

  const Result& result() const { return *result_; }
  Details details() const { return pipeline_.details(); }
  const sim::Point& get_point(int index) const { return scan_.points[index]; }

  double compute_true_height_m(const sim::Point& point) const {
    const sim::Vec3 world = pose_.position_m + sim::Axes(pose_).to_world({point.x, point.y, point.z});
    return world.z - ground_.compute_height_m(sim::xy(world));
  }

  /// Returns the fraction of the selected points that are labelled ground.
  double compute_ground_fraction(const std::function<bool(const sim::Point&)>& is_selected) const {
    return test::compute_label_fraction(scan_, *result_, is_selected,
                                        [](Label label) { return label == Label::kGround; });
  }

  double compute_ground_recall() const {
    return compute_ground_fraction([](const sim::Point& point) { return sim::is_ground(point.class_id); });
  }

  /// Returns the fraction of the solid points above `min_height_m` that are labelled ground.
  double compute_false_ground_rate(double min_height_m) const {
    return compute_ground_fraction([&](const sim::Point& point) {
      return sim::is_solid(point.class_id) && compute_true_height_m(point) > min_height_m;
    });
  }

 private:
  sim::Ground ground_;
  sim::Pose pose_;
  sim::Scan scan_;
  Pipeline pipeline_;
  const Result* result_;
};

struct TerrainShape {
  std::string name;
  std::function<double(Vec2)> compute_height_m;
  double min_recall;
};

std::vector<TerrainShape> list_terrain_shapes() {
  return {
      {"Flat", [](Vec2) { return 0.0; }, 0.995},
      {"SideSlope", [](Vec2 p) { return kTan25Deg * p.y; }, 0.99},
      {"SlopeFromBlindZone", [](Vec2 p) { return kTan25Deg * std::max(p.x - 1.2, 0.0); }, 0.95},
      {"Ramp", [](Vec2 p) { return kTan25Deg * std::clamp(p.x - 7, 0.0, 10.0); }, 0.95},
      {"Descent", [](Vec2 p) { return -0.2 * std::clamp(p.x - 1, 0.0, 30.0); }, 0.97},
      {"Crest", [](Vec2 p) { return -0.2 * std::hypot(p.x - 6, 3); }, 0.98},
      {"Kerb", [](Vec2 p) { return std::clamp(p.y - 4, 0.0, 0.12); }, 0.99},
      {"Rough",
       [](Vec2 p) { return 0.5 * std::sin(p.x / 3.1) * std::cos(p.y / 4.3) + 0.1 * std::sin(0.7 * p.x + 0.9 * p.y); },
       0.94}};
}

void add_upright_objects(sim::Scene& scene) {
  sim::add_person(scene, {5, 1.5});
  sim::add_pole(scene, {6, -3});
  sim::add_trunk(scene, {9, 5});
  sim::add_wall(scene, {-2, -9}, {3, -9});
}

std::ostream& operator<<(std::ostream& out, const Rig& rig) { return out << rig.name; }
std::ostream& operator<<(std::ostream& out, const TerrainShape& shape) { return out << shape.name; }

class GroundByTerrainShape : public testing::TestWithParam<std::tuple<TerrainShape, Rig>> {};

TEST_P(GroundByTerrainShape, SeparatesGroundFromUprightObjects) {
  const auto& [shape, rig] = GetParam();
  sim::Scene scene;
  scene.ground.height_variation_m = shape.compute_height_m;
  add_upright_objects(scene);
  const GroundTestRun run(scene, rig);
  ASSERT_EQ(run.result().status, Status::kOk);
  EXPECT_GE(run.compute_ground_recall(), shape.min_recall);
  EXPECT_LE(run.compute_false_ground_rate(0.3), 0.04);
}

INSTANTIATE_TEST_SUITE_P(, GroundByTerrainShape,
                         testing::Combine(testing::ValuesIn(list_terrain_shapes()), testing::ValuesIn(list_rigs())),
                         [](const auto& test_case) {
                           return std::get<0>(test_case.param).name + std::get<1>(test_case.param).name;
                         });

class GroundByRig : public testing::TestWithParam<Rig> {};

TEST_P(GroundByRig, MeasuresHeightsAbovePlane) {
  sim::Scene scene;
  scene.ground.slope = {0.05, -0.1};
  add_upright_objects(scene);
  const GroundTestRun run(scene, GetParam());
  EXPECT_NEAR(run.result().lidar_height_m.value_or(0), GetParam().height_m, 0.05);

  std::vector<double> errors_m;
  for (const Details::Pixel& pixel : run.details().pixels) {
    if (pixel.point >= 0)
      errors_m.push_back(std::abs(pixel.height_m - run.compute_true_height_m(run.get_point(pixel.point))));
  }
  std::ranges::sort(errors_m);
  EXPECT_LT(errors_m[errors_m.size() * 95 / 100], 0.04);
}

TEST_P(GroundByRig, MatchesReferenceImplementation) {
  const GroundTestRun run(sim::demo_scene(), GetParam());
  const Details details = run.details();
  const std::optional<reference::GroundResult> expected = reference::segment_ground(details, GroundConfig{});
  if (!expected) FAIL() << "the reference implementation found no ground";

  double filled_count = 0;
  double same_label_count = 0;
  double ground_count = 0;
  double same_height_count = 0;
  for (std::size_t i = 0; i < details.pixels.size(); ++i) {
    const Details::Pixel& pixel = details.pixels[i];
    if (pixel.kind == Details::PixelKind::kEmpty) continue;
    ++filled_count;
    same_label_count += (pixel.kind == Details::PixelKind::kGround) == expected->is_ground[i] ? 1 : 0;
    if (!expected->is_ground[i]) continue;
    ++ground_count;
    same_height_count += std::abs(pixel.height_m - expected->height_m[i]) < 0.02 ? 1 : 0;
  }
  EXPECT_GT(same_label_count / filled_count, 0.985);
  EXPECT_GT(same_height_count / ground_count, 0.95);
}

TEST_P(GroundByRig, ExcludesPeopleInBlindZone) {
  sim::Scene scene;
  for (int i = 0; i < 6; ++i) sim::add_person(scene, (0.8 + 0.4 * i) * sim::make_unit_vector(60.0 * i), 40.0 * i);
  sim::add_person(scene, {5, 0});
  const GroundTestRun run(scene, GetParam());
  EXPECT_GT(run.compute_ground_recall(), 0.99);
  EXPECT_EQ(run.compute_false_ground_rate(0.2), 0);
}

TEST_P(GroundByRig, SegmentsRoughTerrain) {
  const GroundTestRun run(sim::demo_scene(), GetParam());
  EXPECT_GT(run.compute_ground_recall(), 0.96);
  EXPECT_LT(run.compute_false_ground_rate(0.3), 0.04);
}

INSTANTIATE_TEST_SUITE_P(, GroundByRig, testing::ValuesIn(list_rigs()),
                         [](const auto& test_case) { return test_case.param.name; });

TEST(Ground, ExcludesBasesOfUprightObjects) {
  sim::Scene scene;
  add_upright_objects(scene);
  for (const Rig& rig : {make_car_rig(), make_robot_rig()}) {
    const GroundTestRun run(scene, rig);
    const auto is_base = [&](const sim::Point& point) {
      return sim::is_solid(point.class_id) && std::abs(run.compute_true_height_m(point) - 0.14) < 0.06;
    };
    EXPECT_LT(run.compute_ground_fraction(is_base), 0.05) << rig.name;
  }
}

TEST(Ground, ExcludesLowObjects) {
  struct LowObject {
    std::string name;
    std::function<void(sim::Scene&, double)> add_to_scene;
  };
  const std::vector<LowObject> objects{
      {"person lying across", [](sim::Scene& scene, double x) { sim::add_lying_person(scene, {x, -0.9}, 90); }},
      {"person lying along", [](sim::Scene& scene, double x) { sim::add_lying_person(scene, {x, 0}, 0); }},
      {"log", [](sim::Scene& scene, double x) { sim::add_log(scene, {x, -2}, {x, 2}); }},
      {"rock", [](sim::Scene& scene, double x) { sim::add_rock(scene, {x, 0}); }},
  };
  double rate_sum = 0;
  int case_count = 0;
  for (const Rig& rig : {make_car_rig(), make_robot_rig()}) {
    for (const auto& [name, add_to_scene] : objects) {
      for (const double x : {3.5, 5.0, 8.0}) {
        sim::Scene scene;
        add_to_scene(scene, x);
        const double false_ground_rate = GroundTestRun(scene, rig).compute_false_ground_rate(0.1);
        rate_sum += false_ground_rate;
        ++case_count;
        // An object that only one beam hits can be indistinguishable from an undulation of the ground.
        EXPECT_LE(false_ground_rate, 0.5) << rig.name << ", " << name << " at " << x;
      }
    }
  }
  EXPECT_LT(rate_sum / case_count, 0.08);
}

TEST(Ground, ExcludesWallDownToItsBase) {
  sim::Scene scene;
  sim::add_wall(scene, {6, -8}, {6, 8});
  const GroundTestRun run(scene, make_car_rig());
  const auto is_base = [&](const sim::Point& point) {
    return sim::is_solid(point.class_id) && run.compute_true_height_m(point) < 0.06;
  };
  EXPECT_LT(run.compute_ground_fraction(is_base), 0.2);
  EXPECT_GT(run.compute_ground_recall(), 0.99);
}

/// Counts the solid objects with at least ten returns. One is missed if over half of its returns are labelled ground.
class MissedObjectCounter {
 public:
  void add_scan(const sim::Scan& scan) {
    Pipeline pipeline(make_ground_config());
    const Result& result = pipeline.process(Frame{scan.view()});
    std::map<sim::ObjectId, std::vector<Label>> object_labels;
    for (std::size_t i = 0; i < scan.points.size(); ++i) {
      if (sim::is_solid(scan.points[i].class_id)) object_labels[scan.points[i].object_id].push_back(result.label[i]);
    }
    for (const auto& [id, labels] : object_labels) {
      if (labels.size() < 10) continue;
      ++object_count_;
      missed_count_ += 2 * std::ranges::count(labels, Label::kGround) > std::ssize(labels) ? 1 : 0;
    }
  }

  double compute_miss_rate() const {
    std::println("{} of {} objects are labelled ground", missed_count_, object_count_);
    return static_cast<double>(missed_count_) / object_count_;
  }

 private:
  int object_count_ = 0;
  int missed_count_ = 0;
};

TEST(Ground, ExcludesObjectsInTallGrass) {
  MissedObjectCounter counter;
  for (std::uint64_t seed = 500; seed < 510; ++seed) {
    counter.add_scan(sim::simulate_random_scan(sim::make_occluded_objects_scene(seed), seed));
  }
  EXPECT_LT(counter.compute_miss_rate(), 0.055);
}

TEST(Ground, ExcludesLyingPeopleInSparseScans) {
  sim::Scene scene;
  for (int i = 0; i < 12; ++i) sim::add_lying_person(scene, (4 + 0.5 * i) * sim::make_unit_vector(150.0 * i), 55.0 * i);
  MissedObjectCounter counter;
  for (const sim::Lidar& lidar : {sim::vlp16(), sim::hdl32e()}) {
    for (const double height_m : {0.7, 1.0, 1.5}) {
      counter.add_scan(sim::scan(scene, lidar, sim::pose_above(scene.ground, {}, height_m)));
    }
  }
  EXPECT_LT(counter.compute_miss_rate(), 0.1);
}

TEST(Ground, ExcludesCarInBlindZone) {
  sim::Scene scene;
  sim::add_car(scene, {0.5, 2.4});
  EXPECT_LT(GroundTestRun(scene, make_car_rig()).compute_false_ground_rate(0.3), 0.01);
}

TEST(Ground, IgnoresReflectionsBelowSurface) {
  // Four wet patches reflect their beams, which then report 1.5 times the true range.
  const GroundTestRun run({}, make_car_rig(), make_ground_config(), [](sim::Point& point) {
    if (std::hypot(std::abs(point.x) - 6, std::abs(point.y) - 2) > 1) return;
    point = {1.5F * point.x, 1.5F * point.y, 1.5F * point.z, 0, point.ring, sim::ClassId::kOtherObject};
  });
  EXPECT_GT(run.compute_ground_recall(), 0.98);
  EXPECT_LT(run.compute_false_ground_rate(-10), 0.05);
}

TEST(Ground, ExcludesRobotDeck) {
  constexpr float kDeckDepthM = 0.35F;  // Below the lidar.
  const Rig rig{"", reduce_resolution(sim::hdl32e()), 1.8};
  const GroundTestRun run({}, rig, make_ground_config(), [](sim::Point& point) {
    const float scale = -kDeckDepthM / point.z;
    if (std::abs(scale * point.x) > 1.5F || std::abs(scale * point.y) > 0.8F) return;
    point = {scale * point.x, scale * point.y, -kDeckDepthM, 0, point.ring, sim::ClassId::kCar};
  });
  EXPECT_NEAR(run.result().lidar_height_m.value_or(0), rig.height_m, 0.03);
  EXPECT_GT(run.compute_ground_recall(), 0.995);
  EXPECT_EQ(run.compute_false_ground_rate(0), 0);
}

TEST(Ground, ReportsNoGroundIfOnlyWallsAreVisible) {
  sim::Scene scene;
  const std::vector<Vec2> corners{{2, 2}, {-2, 2}, {-2, -2}, {2, -2}};
  for (std::size_t i = 0; i < corners.size(); ++i) sim::add_wall(scene, corners[i], corners[(i + 1) % 4], 3);
  const GroundTestRun run(scene, {"", reduce_resolution(sim::vlp16()), 1.2});
  EXPECT_EQ(run.result().status, Status::kNoGround);
  EXPECT_EQ(run.compute_false_ground_rate(0), 0);
  EXPECT_FALSE(reference::segment_ground(run.details(), GroundConfig{}));
}

TEST(Ground, UsesConfiguredLidarHeight) {
  Config config = make_ground_config();
  config.lidar.height_m = 1.05F;
  const GroundTestRun run({}, make_robot_rig(), config);
  EXPECT_EQ(run.result().lidar_height_m, config.lidar.height_m);
  EXPECT_GT(run.compute_ground_recall(), 0.995);
}

TEST(Ground, ReportsWrongLidarHeight) {
  Config config = make_ground_config();
  config.lidar.height_m = 2;
  EXPECT_EQ(GroundTestRun({}, make_robot_rig(), config).result().status, Status::kWrongHeight);
}

TEST(Ground, UsesConfiguredRollAndPitch) {
  sim::Scene scene;
  add_upright_objects(scene);
  for (const auto& [pitch_deg, roll_deg] : {std::pair{0.0F, 180.0F}, {15.0F, 170.0F}, {30.0F, 0.0F}, {0.0F, -40.0F}}) {
    SCOPED_TRACE(testing::Message() << "pitch " << pitch_deg << ", roll " << roll_deg);
    Config config = make_ground_config();
    config.lidar.pitch_deg = pitch_deg;
    config.lidar.roll_deg = roll_deg;
    const GroundTestRun run(scene, {"", reduce_resolution(sim::os1_128()), 1.2, pitch_deg, roll_deg}, config);
    EXPECT_NEAR(run.result().lidar_height_m.value_or(0), 1.2, 0.03);
    EXPECT_GT(run.compute_ground_recall(), 0.99);
    EXPECT_LT(run.compute_false_ground_rate(0.1), 0.01);
  }
}

TEST(Ground, RespectsMaxSlope) {
  sim::Scene scene;
  scene.ground.height_variation_m = [](Vec2 p) { return kTan25Deg * std::max(p.x - 4, 0.0); };
  const auto is_on_hill = [](const sim::Point& point) { return point.x > 6 && std::abs(point.y) < 2; };
  Config config = make_ground_config();
  EXPECT_GT(GroundTestRun(scene, make_robot_rig(), config).compute_ground_fraction(is_on_hill), 0.98);
  config.ground.max_slope_deg = 15;
  EXPECT_LT(GroundTestRun(scene, make_robot_rig(), config).compute_ground_fraction(is_on_hill), 0.02);
}

TEST(Ground, IsIndependentOfEarlierFramesAndThreadCount) {
  const auto compute_heights = [](Pipeline& pipeline, const sim::Scan& scan) {
    pipeline.process(Frame{scan.view()});
    std::vector<float> heights_m;
    for (const Details::Pixel& pixel : pipeline.details().pixels) heights_m.push_back(pixel.height_m);
    return heights_m;
  };
  const sim::Scene scene = sim::demo_scene();
  const sim::Scan scan = sim::scan(scene, make_robot_rig().lidar, sim::pose_above(scene.ground, {}, 1));
  Config config = make_ground_config();
  config.threads = 2;
  Pipeline single_threaded(make_ground_config());
  Pipeline reused(config);
  const std::vector<float> expected = compute_heights(single_threaded, scan);
  EXPECT_EQ(compute_heights(reused, scan), expected);
  EXPECT_NE(compute_heights(reused, sim::scan(scene, make_robot_rig().lidar, sim::pose_above(scene.ground, {}, 2))),
            expected);
  EXPECT_EQ(compute_heights(reused, scan), expected);
}

}  // namespace
}  // namespace tussock
