// Degraded input: self-returns, dust, blockage, wrong mountings, no-return rings and saturated intensities.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numbers>
#include <optional>
#include <random>
#include <utility>
#include <vector>

#include "support/capture_error.h"
#include "support/mapper.h"
#include "support/poses.h"
#include "support/real_data.h"
#include "support/scans.h"

namespace tussock::test {
namespace {

using testing::IsSubstring;
using ScanFault = std::function<void(sim::Scan&)>;

constexpr double kMountingHeightM = 1.2;
constexpr int kRowCount = 32;
constexpr int kColumnCount = 720;

float compute_range_m(const sim::Point& point) { return std::hypot(point.x, point.y, point.z); }

/// Returns an organised scan in row-major order.
sim::Scan make_organised_scan(const sim::Scene& scene, const sim::Pose& pose) {
  return sim::scan(scene, sim::make_uniform_lidar(kRowCount, 10, -30, kColumnCount), pose,
                   {sim::PointOrder::kRowMajor, true});
}

sim::Scan make_organised_scan(const sim::Scene& scene) {
  return make_organised_scan(scene, sim::pose_above(scene.ground, {}, kMountingHeightM));
}

/// Puts a return at `range_m` on the beam at `row` and `column`, unless the beam already has a nearer one.
void insert_return(sim::Scan& scan, int row, int column, double range_m) {
  const double elevation = (10 - 40.0 * row / (kRowCount - 1)) * EIGEN_PI / 180;
  const sim::Point& bottom_point = scan.points[(kRowCount - 1) * kColumnCount + column];
  const double azimuth = std::atan2(bottom_point.y, bottom_point.x);
  sim::Point& point = scan.points[row * kColumnCount + column];
  if (compute_range_m(point) > 0 && compute_range_m(point) < range_m) return;
  point.x = static_cast<float>(range_m * std::cos(elevation) * std::cos(azimuth));
  point.y = static_cast<float>(range_m * std::cos(elevation) * std::sin(azimuth));
  point.z = static_cast<float>(range_m * std::sin(elevation));
}

/// Returns a fault that blocks the first `column_count` columns at a range of 0.1 m.
ScanFault make_blockage(int column_count) {
  return [column_count](sim::Scan& scan) {
    for (int i = 0; i < kRowCount * column_count; ++i) insert_return(scan, i / column_count, i % column_count, 0.1);
  };
}

/// A mapping pipeline on a robot whose origin is on the ground. Faults can be injected into its scans.
class FaultInjectionRig {
 public:
  explicit FaultInjectionRig(std::vector<BodyBox> body_boxes = {}) : pipeline_(make_config(std::move(body_boxes))) {}

  const Result& process_scene(const sim::Scene& scene, double x_m = 0, const ScanFault& fault = {}) {
    scan = make_organised_scan(scene, sim::pose_above(scene.ground, {x_m, 0}, kMountingHeightM));
    if (fault) fault(scan);
    Frame frame{scan.view()};
    frame.T_world_robot = to_world_pose({{x_m, 0, 0}});
    frame.time_s = 0.1 * ++frame_count_;
    return *(result_ = &pipeline_.process(frame));
  }

  int get_cost(double x_m, double y_m) const { return result_->map.cost[result_->map.index_at(x_m, y_m).value()]; }
  auto count_lethal_cells() const { return std::ranges::count(result_->map.cost, kLethalCost); }
  auto count_free_cells() const { return std::ranges::count_if(result_->map.cost, is_free); }

  sim::Scan scan;

 private:
  static Config make_config(std::vector<BodyBox> body_boxes) {
    Config config = make_mapping_config();
    config.lidar.position_m = {0, 0, kMountingHeightM};
    config.robot.body_boxes = std::move(body_boxes);
    return config;
  }

  Pipeline pipeline_;
  const Result* result_ = nullptr;
  int frame_count_ = 0;
};

bool is_solid_label(Label label) { return label == Label::kCurvedObstacle || label == Label::kFlatObstacle; }

TEST(RobotBody, ExcludesSelfReturnsButDetectsAdjacentPerson) {
  sim::Scene scene;
  const sim::ObjectId cabin = sim::add_wall(scene, {-0.9, -0.4}, {-0.9, 0.4}, 1.6);
  const sim::ObjectId person = sim::add_person(scene, {0, 0.7});
  const auto select_object = [](sim::ObjectId id) {
    return [id](const sim::Point& point) { return point.object_id == id; };
  };

  FaultInjectionRig reference;
  EXPECT_GT(
      compute_label_fraction(reference.scan, reference.process_scene(scene), select_object(cabin), is_solid_label),
      0.5);
  EXPECT_EQ(std::max(reference.get_cost(-0.75, 0.1), reference.get_cost(-0.85, 0.1)), kLethalCost);

  const std::vector<BodyBox> body_boxes{{{-1.1F, -0.5F, 0}, {-0.7F, 0.5F, 1.7F}}};
  FaultInjectionRig rig(body_boxes);
  const Result& result = rig.process_scene(scene);
  EXPECT_EQ(result.status, Status::kOk);
  for (std::size_t i = 0; i < rig.scan.points.size(); ++i) {
    if (rig.scan.points[i].object_id != cabin) continue;
    ASSERT_EQ(result.label[i], Label::kUnknown);
    ASSERT_EQ(result.score[i], 0);
  }
  for (int step = 0; step < 40; ++step) EXPECT_EQ(rig.get_cost(-0.7 - 0.2 * step, 0.1), kUnknownCost) << step;
  EXPECT_GT(compute_label_fraction(rig.scan, result, select_object(person), is_solid_label), 0.9);
  EXPECT_EQ(rig.get_cost(0.05, 0.59), kLethalCost);
}

TEST(RobotBody, BoxesAreInRobotFrameForRotatedMounting) {
  sim::Scene scene;
  const sim::ObjectId mast = sim::add_pole(scene, {1, 0}, 0.1);
  sim::Pose pose = sim::pose_above(scene.ground, {0.2, 0}, kMountingHeightM);
  pose.roll_deg = 180;
  pose.yaw_deg = 70;
  const sim::Scan scan = make_organised_scan(scene, pose);
  Config config = make_mapping_config();
  config.lidar.roll_deg = 180;
  config.lidar.yaw_deg = 70;
  config.lidar.position_m = {0.2F, 0, kMountingHeightM};
  config.robot.body_boxes = {{{0.8F, -0.2F, 0}, {1.2F, 0.2F, 3}}};
  Pipeline pipeline(config);
  EXPECT_EQ(
      compute_label_fraction(
          scan, pipeline.process(Frame{scan.view()}), [&](const sim::Point& point) { return point.object_id == mast; },
          [](Label label) { return label == Label::kUnknown; }),
      1);
}

TEST(RobotBody, OccludedDirectionsDoNotClearObstacles) {
  sim::Scene background;  // Only a beam that returns from behind the limb can clear it.
  sim::add_wall(background, {9, -3}, {9, 3}, 3);
  sim::Scene scene = background;
  sim::add_limb(scene, {5.1, -0.3}, {5.1, 0.3}, kMountingHeightM, 0.1);
  const auto make_arm_returns = [](double range_m) {
    return [range_m](sim::Scan& scan) {
      for (int i = 0; i < 14 * 40; ++i) insert_return(scan, i / 40, kColumnCount / 2 - 20 + i % 40, range_m);
    };
  };
  const BodyBox arm{{0.5F, -0.2F, 1}, {0.7F, 0.2F, 1.4F}};
  const BodyBox full_body{{-0.7F, -0.4F, 0}, {0.7F, 0.4F, 1.4F}};
  const auto is_limb_retained = [&](std::vector<BodyBox> body_boxes, const ScanFault& fault) {
    FaultInjectionRig rig(std::move(body_boxes));
    rig.process_scene(scene);
    EXPECT_EQ(rig.get_cost(5.05, 0.1), kLethalCost);
    for (int frame = 0; frame < 10; ++frame) rig.process_scene(background, 0, fault);
    return rig.get_cost(5.05, 0.1) == kLethalCost;
  };
  EXPECT_FALSE(is_limb_retained({full_body}, {}));
  EXPECT_TRUE(is_limb_retained({full_body}, make_arm_returns(0.6)));
  EXPECT_TRUE(is_limb_retained({arm}, make_arm_returns(0))) << "the arm occludes the limb but gives no returns";
}

TEST(RobotBody, RejectsInvalidBoxes) {
  const auto get_error = [](std::vector<BodyBox> body_boxes) {
    return capture_error([&] { FaultInjectionRig{std::move(body_boxes)}; });
  };
  EXPECT_PRED_FORMAT2(IsSubstring, "body_boxes[0].min_m must be less", get_error({{{0, 1, 0}, {1, 0, 1}}}));
  EXPECT_PRED_FORMAT2(IsSubstring, "body_boxes[0].max_m is 900", get_error({{{0, 0, 0}, {900, 1, 1}}}));
  EXPECT_PRED_FORMAT2(IsSubstring, "more than 32", get_error(std::vector<BodyBox>(33)));
}

TEST(Dust, LethalCellsExpire) {
  for (const double step_m : {0.0, 0.37}) {
    std::mt19937 rng(1);
    const auto add_dust = [&](sim::Scan& scan) {  // A third of the beams have no return without the dust.
      for (int particle = 0; particle < 100; ++particle) {
        const auto row = static_cast<int>(rng() % (kRowCount - 1));
        const auto column = static_cast<int>(rng() % kColumnCount);
        insert_return(scan, row, column, 0.6 + static_cast<double>(rng() % 700) / 100);
      }
    };
    sim::Scene scene;
    FaultInjectionRig rig;
    int frame = 0;
    while (frame < 4) EXPECT_EQ(rig.process_scene(scene, step_m * frame++, add_dust).status, Status::kOk);
    const auto lethal_count = rig.count_lethal_cells();
    EXPECT_GT(lethal_count, 20);
    EXPECT_LT(lethal_count, 100) << "lethal cells accumulate over frames";
    while (frame < 7) rig.process_scene(scene, step_m * frame++);
    EXPECT_LE(rig.count_lethal_cells(), 2) << "after 400 dust returns, at " << step_m << " m per frame";
  }
}

TEST(Dust, OccludedThinPostDoesNotExpire) {
  sim::Scene post;
  sim::add_pole(post, {4.1, 0.1}, 0.02, 0.6);
  sim::Scene occluder;
  sim::add_wall(occluder, {2, -1}, {2, 1});
  FaultInjectionRig rig;
  rig.process_scene(post);
  for (int frame = 0; frame < 3; ++frame) rig.process_scene(occluder);
  EXPECT_EQ(rig.get_cost(4.1, 0.1), kLethalCost);
}

TEST(BlockedLidar, ReportsStatusAndFreesNoCells) {
  const ScanFault mud = [](sim::Scan& scan) {  // Removes all returns except those in a forward sector.
    for (sim::Point& point : scan.points) {
      if (point.x < 2 * std::abs(point.y)) point.x = point.y = point.z = 0;
    }
  };
  sim::Scene scene;
  sim::add_trunk(scene, {4.25, 0.1});
  for (const ScanFault& fault : {make_blockage(kColumnCount), make_blockage(kColumnCount * 45 / 100), mud}) {
    FaultInjectionRig rig;
    rig.process_scene(scene);
    const auto initial_free_count = rig.count_free_cells();
    for (int frame = 0; frame < 2; ++frame) {
      EXPECT_EQ(rig.process_scene({}, 0, fault).status, Status::kBlocked);
      EXPECT_EQ(rig.get_cost(4.1, 0.1), kLethalCost);
      EXPECT_LE(rig.count_free_cells(), initial_free_count);
    }
    EXPECT_EQ(rig.process_scene({}).status, Status::kOk);
    EXPECT_NE(rig.get_cost(4.1, 0.1), kLethalCost);
  }
  EXPECT_EQ(FaultInjectionRig().process_scene(scene, 0, make_blockage(kColumnCount)).status, Status::kBlocked);
  EXPECT_EQ(FaultInjectionRig().process_scene(scene, 0, make_blockage(kColumnCount / 5)).status, Status::kOk);
}

/// Returns a fault that keeps only the points at azimuths from `min_deg` to `max_deg`, which are from 0 to 360.
ScanFault make_sector_filter(double min_deg, double max_deg) {
  return [=](sim::Scan& scan) {
    std::erase_if(scan.points, [&](const sim::Point& point) {
      const double azimuth_deg = 180 + std::atan2(-point.y, -point.x) * 180 / std::numbers::pi;
      return compute_range_m(point) == 0 || azimuth_deg < min_deg || azimuth_deg >= max_deg;
    });
  };
}

TEST(BlockedLidar, IsNotReportedForUnevenSectors) {
  sim::Scene scene;
  sim::add_trunk(scene, {4.25, -2.1});
  FaultInjectionRig rig;
  for (int sweep = 0; sweep < 3; ++sweep) {
    EXPECT_EQ(rig.process_scene(scene, 0, make_sector_filter(0, 306)).status, Status::kOk);
    EXPECT_EQ(rig.process_scene(scene, 0, make_sector_filter(306, 360)).status, Status::kOk);
  }
  EXPECT_TRUE(is_free(rig.get_cost(2.5, -1.1))) << "the small sector must also update the map";
  EXPECT_EQ(rig.process_scene(scene, 0, make_sector_filter(0, 54)).status, Status::kBlocked)
      << "the large sector has lost most of its returns";
}

TEST(BlockedLidar, IsReportedIfTheCloudOmitsLostReturns) {
  FaultInjectionRig rig;
  EXPECT_EQ(rig.process_scene({}, 0, make_sector_filter(0, 360)).status, Status::kOk);
  for (int frame = 0; frame < 3; ++frame) {
    EXPECT_EQ(rig.process_scene({}, 0, make_sector_filter(306, 360)).status, Status::kBlocked);
  }
}

TEST(StandingWater, StaysUnknown) {
  FaultInjectionRig rig;
  for (int frame = 0; frame < 5; ++frame) {
    const double x_m = 0.3 * frame;
    rig.process_scene({}, x_m, [x_m](sim::Scan& scan) {
      for (sim::Point& point : scan.points) {
        if (std::abs(point.x + x_m - 5) < 0.7 && std::abs(point.y) < 1) point.x = point.y = point.z = 0;
      }
    });
  }
  for (const double x_m : {4.5, 4.7, 4.9, 5.1, 5.3, 5.5}) EXPECT_EQ(rig.get_cost(x_m, 0.1), kUnknownCost);
  EXPECT_TRUE(is_free(rig.get_cost(3.9, 0.1)));
}

Config make_mounted_config(float roll_deg, float pitch_deg = 0, std::optional<float> height_m = {}) {
  Config config = make_mapping_config();
  config.map.enabled = false;
  config.lidar.roll_deg = roll_deg;
  config.lidar.pitch_deg = pitch_deg;
  config.lidar.height_m = height_m;
  return config;
}

Status get_status(const CloudView& cloud, const Config& config) {
  return Pipeline(config).process(Frame{cloud}).status;
}

void expect_wrong_mountings_reported(const CloudView& upright, float height_m) {
  EXPECT_EQ(get_status(upright, make_mounted_config(0, 0, height_m)), Status::kOk);
  for (const Config& config :
       {make_mounted_config(180), make_mounted_config(60), make_mounted_config(35), make_mounted_config(0, 45)}) {
    EXPECT_EQ(get_status(upright, config), Status::kWrongMounting) << config.lidar.roll_deg;
  }
  EXPECT_NE(get_status(upright, make_mounted_config(90)), Status::kOk);
  for (const float error_m : {-0.7F, 0.7F}) {
    Pipeline pipeline(make_mounted_config(0, 0, height_m + error_m));
    const Result& result = pipeline.process(Frame{upright});
    EXPECT_EQ(result.status, Status::kWrongHeight);
    EXPECT_NEAR(result.lidar_height_m.value_or(0), height_m, 0.2);
  }
}

TEST(WrongMounting, IsReportedOnSimulatedScan) { expect_wrong_mountings_reported(get_small_scan().view(), 1.5F); }

TEST(WrongMounting, IsReportedOnRealScan) {
  REQUIRE_REAL_DATA();
  const std::vector<float> values = read_data<float>(list_files("kitti/00/velodyne").front());
  CloudView cloud = sim::Scan{}.view(sim::RingField::kAbsent);
  cloud.data = values.data();
  cloud.size = values.size() / 4;
  cloud.stride_bytes = 4 * sizeof(float);
  cloud.time = {};
  expect_wrong_mountings_reported(cloud, 1.73F);
}

TEST(WrongMounting, IsReportedOnlyWhilePoseIsInverted) {
  Pipeline pipeline(make_mounted_config(0));
  Frame frame{get_small_scan().view()};
  for (const double roll_deg : {0, 180, 180, 0}) {
    frame.T_world_robot = to_world_pose({.roll_deg = roll_deg});
    frame.time_s = frame.time_s.value_or(0) + 1;  // The robot can turn over in this time, so the map is not reset.
    EXPECT_EQ(pipeline.process(frame).status, roll_deg == 0 ? Status::kOk : Status::kWrongMounting);
  }
}

TEST(WrongMounting, IsNotReportedIfWorldFrameIsInvertedAtReset) {
  Pipeline pipeline(make_mounted_config(0));
  Frame frame{get_small_scan().view()};
  for (const double roll_deg : {0, 180, 180, 0}) {
    frame.T_world_robot = to_world_pose({.roll_deg = roll_deg});
    const Result& result = pipeline.process(frame);
    EXPECT_EQ(result.status, Status::kOk);
    EXPECT_EQ(result.map.T_map_world.rows[2][2], roll_deg == 0 ? 1 : -1);
  }
}

TEST(WrongMounting, IsNotReportedIfMountingIsConfigured) {
  const sim::Scene scene = sim::demo_scene();
  for (const auto& [roll_deg, pitch_deg] : {std::pair{180.0F, 0.0F}, {90.0F, 0.0F}, {0.0F, 50.0F}, {0.0F, 90.0F}}) {
    SCOPED_TRACE(testing::Message() << "roll " << roll_deg << ", pitch " << pitch_deg);
    sim::Pose pose = sim::pose_above(scene.ground);
    pose.roll_deg = roll_deg;
    pose.pitch_deg = pitch_deg;
    const sim::Scan scan = sim::scan(scene, sim::make_uniform_lidar(32, 22, -22, 512), pose);
    EXPECT_NE(get_status(scan.view(), make_mounted_config(0)), Status::kOk);

    Pipeline pipeline(make_mounted_config(roll_deg, pitch_deg));
    const Result& result = pipeline.process(Frame{scan.view()});
    EXPECT_EQ(result.status, Status::kOk);
    const auto is_ground_label = [](Label label) { return label == Label::kGround; };
    EXPECT_GT(compute_label_fraction(
                  scan, result, [](const sim::Point& point) { return point.object_id == 0; }, is_ground_label),
              0.9);
    EXPECT_LT(compute_label_fraction(
                  scan, result, [](const sim::Point& point) { return point.object_id != 0; }, is_ground_label),
              0.15);
  }
}

TEST(WrongMounting, IsNotReportedBetweenCloseWalls) {
  sim::Scene alley;
  for (const double y_m : {-0.8, 0.8}) sim::add_wall(alley, {-20, y_m}, {20, y_m}, 4);
  EXPECT_EQ(get_status(make_organised_scan(alley).view(), make_mounted_config(0)), Status::kOk);
}

/// Returns the scan of a box-shaped room from `min_m` to `max_m`, in the frame of a lidar with these beams.
sim::Scan make_room_scan(const sim::Vec3& min_m, const sim::Vec3& max_m, const std::vector<double>& elevations_deg) {
  sim::Scene scene;
  const std::array<sim::Vec2, 4> corners{
      {{min_m.x, min_m.y}, {max_m.x, min_m.y}, {max_m.x, max_m.y}, {min_m.x, max_m.y}}};
  const double room_height_m = max_m.z - min_m.z;
  for (std::size_t i = 0; i < corners.size(); ++i)
    sim::add_wall(scene, corners[i], corners[(i + 1) % 4], room_height_m);
  scene.add(sim::ClassId::kBuilding, {{sim::Box{{0, 0, room_height_m + 0.1}, {50, 50, 0.1}}}});
  sim::Lidar lidar;
  lidar.column_count = kColumnCount;
  for (const double elevation_deg : elevations_deg) lidar.beams.push_back({elevation_deg});
  return sim::scan(scene, lidar, sim::pose_above(scene.ground, {}, -min_m.z));
}

TEST(WrongMounting, IsNotReportedInHallIfMostBeamsAreNearTheHorizon) {
  std::vector<double> elevations_deg{15, 11, 8, 5, 3};
  for (int i = 0; i <= 40; ++i) elevations_deg.push_back(2 - 0.2 * i);
  elevations_deg.insert(elevations_deg.end(), {-8, -10, -12, -14, -19, -25});
  for (const double wall_distance_m : {1.5, 2.5, 7.0}) {
    const sim::Scan scan = make_room_scan({-25, -wall_distance_m, -2}, {25, 7, 4}, elevations_deg);
    for (const std::optional<float> height_m : {std::optional<float>(), std::optional(2.0F)}) {
      Pipeline pipeline(make_mounted_config(0, 0, height_m));
      const Result& result = pipeline.process(Frame{scan.view()});
      EXPECT_EQ(result.status, Status::kOk) << wall_distance_m;
      EXPECT_NEAR(result.lidar_height_m.value_or(0), 2, 0.05);
    }
    EXPECT_NE(get_status(scan.view(), make_mounted_config(40)), Status::kOk) << wall_distance_m;
  }
}

TEST(WrongMounting, IsReportedUnderCeilingOnlyIfItIsNearerThanTheFloor) {
  std::vector<double> elevations_deg(30);
  for (int i = 0; i < std::ssize(elevations_deg); ++i) elevations_deg[i] = 52 - 2 * i;
  const sim::Scan scan = make_room_scan({-15, -15, -0.5}, {15, 15, 2}, elevations_deg);
  EXPECT_EQ(get_status(scan.view(), make_mounted_config(0)), Status::kOk);

  for (double& elevation_deg : elevations_deg) elevation_deg = -elevation_deg;
  const sim::Scan downward_scan = make_room_scan({-15, -15, -0.8}, {15, 15, 1.2}, elevations_deg);
  EXPECT_EQ(get_status(downward_scan.view(), make_mounted_config(180)), Status::kWrongMounting);
}

TEST(NoReturns, AtTheBeamOriginsAreUnknown) {
  sim::Scan scan = make_organised_scan({});
  std::vector<std::size_t> no_return_indices;
  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    if (compute_range_m(scan.points[i]) > 0) continue;
    const sim::Vec2 direction = sim::make_unit_vector(360.0 * static_cast<double>(i) / kColumnCount);
    scan.points[i].x = static_cast<float>(0.028 * direction.x);
    scan.points[i].y = static_cast<float>(0.028 * direction.y);
    scan.points[i].z = 0.036F;
    no_return_indices.push_back(i);
  }
  ASSERT_GT(no_return_indices.size(), scan.points.size() / 5);
  Pipeline pipeline(make_mounted_config(0));
  const Result& result = pipeline.process(Frame{scan.view()});
  EXPECT_EQ(result.status, Status::kOk);
  EXPECT_NEAR(result.beams.elevations_deg.back(), -30, 0.1);
  for (const std::size_t i : no_return_indices) ASSERT_EQ(result.label[i], Label::kUnknown) << "point " << i;
}

TEST(Millimetres, AreReportedBeforeAndAfterValidFrames) {
  sim::Scan scan = get_small_scan();
  for (sim::Point& point : scan.points) point = {1000 * point.x, 1000 * point.y, 1000 * point.z, 0, point.ring};
  Pipeline pipeline(make_mounted_config(0));
  for (int iteration = 0; iteration < 2; ++iteration) {
    EXPECT_PRED_FORMAT2(IsSubstring, "millimetres", describe(pipeline.process(Frame{scan.view()}).status));
    EXPECT_EQ(pipeline.process(Frame{get_small_scan().view()}).status, Status::kOk);
  }
}

TEST(SaturatedIntensity, IsTreatedAsAbsent) {
  Pipeline reference(make_cpu_config());
  CloudView absent = get_small_scan().view();
  absent.intensity = {};
  const Result& expected = reference.process(Frame{absent});
  EXPECT_FALSE(expected.ground_intensity);

  Pipeline pipeline(make_cpu_config());
  const float median = pipeline.process(Frame{get_small_scan().view()}).ground_intensity.value_or(0);
  EXPECT_GT(median, 0);
  for (const float max_intensity : {1e-6F, 0.95F * median}) {  // Saturates all returns, or half of the ground returns.
    sim::Scan scan = get_small_scan();
    for (sim::Point& point : scan.points) point.intensity = std::min(point.intensity, max_intensity);
    const Result& result = pipeline.process(Frame{scan.view()});
    EXPECT_FALSE(result.ground_intensity);
    EXPECT_TRUE(have_equal_bytes(result, expected));
  }
}

}  // namespace
}  // namespace tussock::test
