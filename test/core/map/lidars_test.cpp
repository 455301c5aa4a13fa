// Tests poses and multiple lidars through the pipeline.
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <utility>

#include "common/angles.h"
#include "kernels/terrain/camera_fixtures.h"
#include "sim/photo.h"
#include "support/capture_error.h"
#include "support/poses.h"
#include "support/scans.h"

namespace tussock::test {
namespace {

using testing::IsSubstring;

/// The robot's origin is in the lidar.
Frame make_scan_frame(const sim::Scan& scan, const sim::Pose& pose) { return {scan.view(), {}, to_world_pose(pose)}; }

bool is_ground_label(Label label) { return label == Label::kGround; }

const sim::Lidar kWideFovLidar = sim::make_uniform_lidar(64, 22, -30, 256);

TEST(Poses, LevelPoseChangesNoLabelAndCentersMap) {
  Pipeline with_pose(make_cpu_config());
  Pipeline without_pose(make_cpu_config());
  const Result& result = with_pose.process(make_scan_frame(get_small_scan(), {{4e5, 5e6, 80}, 0, 0, 123}));
  EXPECT_TRUE(have_equal_bytes(result, without_pose.process({get_small_scan().view()})));
  EXPECT_EQ(result.map.rows, 304);
  EXPECT_EQ(result.map.cost.size(), 304U * 304U);
  EXPECT_EQ(result.map.index_at(4e5 + 0.1, 5e6 + 0.1).value_or(0) / 304, 152U);
}

TEST(Poses, CompensateRollAndPitchOfRobot) {
  sim::Scene scene;
  sim::add_wall(scene, {6, -4}, {6, 4}, 3);
  Pipeline pipeline(make_cpu_config());
  for (const auto& [roll_deg, pitch_deg] : {std::pair{0.0, 0.0}, {15.0, -8.0}, {-6.0, 18.0}}) {
    SCOPED_TRACE(roll_deg);
    const sim::Pose pose{{0, 0, 1.5}, roll_deg, pitch_deg, 20};
    const sim::Scan scan = sim::scan(scene, kWideFovLidar, pose);
    const Result& result = pipeline.process(make_scan_frame(scan, pose));
    const auto& up = result.T_level_lidar.rows[2];
    const auto compute_height_m = [&](const sim::Point& p) { return 1.5F + up[0] * p.x + up[1] * p.y + up[2] * p.z; };
    const auto is_near = [](const sim::Point& p) { return std::hypot(p.x, p.y) < 15; };
    const auto is_on_ground = [&](const sim::Point& p) { return is_near(p) && std::abs(compute_height_m(p)) < 0.05F; };
    const auto is_on_wall = [&](const sim::Point& p) { return compute_height_m(p) > 0.3F; };
    EXPECT_NEAR(result.lidar_height_m.value_or(0), 1.5, 0.03);
    EXPECT_GT(compute_label_fraction(scan, result, is_on_ground, is_ground_label), 0.97);
    EXPECT_GT(compute_label_fraction(scan, result, is_on_wall, is_obstacle), 0.95);
  }
}

TEST(Poses, FindGroundOnSteepSlopeWithConfiguredLidarHeight) {
  constexpr double kSlopeDeg = 30;
  sim::Scene scene;
  scene.ground.slope = {std::tan(radians(kSlopeDeg)), 0};
  const sim::Pose pose{{0, 0, 2.5 / std::cos(radians(kSlopeDeg))}, 0, -kSlopeDeg, 0};
  const sim::Scan scan = sim::scan(scene, kWideFovLidar, pose);
  Config config = make_cpu_config();
  config.lidar.height_m = 2.5F;
  Pipeline pipeline(config);
  const Result& result = pipeline.process(make_scan_frame(scan, pose));
  EXPECT_EQ(result.status, Status::kOk);
  const auto is_near = [](const sim::Point& p) { return std::hypot(p.x, p.y) < 20; };
  EXPECT_GT(compute_label_fraction(scan, result, is_near, is_ground_label), 0.97);
}

TEST(Poses, TiltCameraLikeEquivalentMounting) {
  const sim::Pose tilted{{0, 0, 1.5}, 19, 0, 0};
  const sim::Scan scan = sim::scan({}, kWideFovLidar, tilted);
  const SyntheticImage image(512, 384, [](int x, int y) { return RgbColor{x / 2, y / 2, compute_noise(x, y)}; });
  Config config = make_camera_config({sim::pinhole_camera(512, 384, 70, {{}, 0, 10, 0})});
  Pipeline tilted_by_pose(config);
  tilted_by_pose.process({scan.view(), {image.view()}, to_world_pose(tilted)});
  config.lidar.roll_deg = 19;
  Pipeline tilted_by_mounting(config);
  tilted_by_mounting.process({scan.view(), {image.view()}});
  const TerrainSamples actual = tilted_by_pose.terrain_samples();
  const TerrainSamples expected = tilted_by_mounting.terrain_samples();
  EXPECT_GT(expected.image.cells.size(), 200U);
  // The two ground surfaces have different seed planes, so a few patches differ by a pixel.
  std::size_t mismatch_count = 0;
  for (const int cell : expected.image.cells) {
    const RgbColor a = unpack_color(actual.colours[cell]);
    const RgbColor b = unpack_color(expected.colours[cell]);
    if (std::abs(a.red - b.red) > 1 || std::abs(a.green - b.green) > 1) ++mismatch_count;
  }
  EXPECT_LE(mismatch_count, expected.image.cells.size() / 500);
}

TEST(Poses, OnlyCompletedFramesMoveMap) {
  Pipeline pipeline(make_cpu_config());
  Frame frame = make_scan_frame(get_small_scan(), {});
  frame.time_s = 5;
  pipeline.reserve(frame);
  frame.time_s = 1;
  EXPECT_EQ(pipeline.process(frame).map_status, MapStatus::kStarted);

  Frame invalid_frame = make_scan_frame(get_small_scan(), {{900, 0, 0}});
  invalid_frame.cloud.data = nullptr;
  EXPECT_THROW(pipeline.process(invalid_frame), Error);
  const sim::Scan other_layout_scan = make_scan({}, sim::make_uniform_lidar(16, 15, -15, 360));
  EXPECT_EQ(pipeline.process(make_scan_frame(other_layout_scan, {})).map_status, MapStatus::kUpdated);

  const Result& empty = pipeline.process(make_scan_frame({}, {{2, 0, 1.5}}));
  EXPECT_EQ(empty.status, Status::kEmpty);
  EXPECT_EQ(empty.map_status, MapStatus::kUpdated);
  EXPECT_NEAR(empty.map.origin_x_m, 2 - 30.4, 1e-5);
  pipeline.submit(frame);
  pipeline.reset_map();
  EXPECT_EQ(pipeline.process(frame).map_status, MapStatus::kStarted);
}

TEST(Poses, InvalidValuesAreRejected) {
  Pipeline pipeline(make_cpu_config());
  const auto capture_frame_error = [&](const auto& corrupt) {
    Frame frame = make_scan_frame(get_small_scan(), {});
    corrupt(frame, frame.T_world_robot.emplace().rows);
    return capture_error([&] { pipeline.process(frame); });
  };
  const std::pair<std::string, const char*> cases[] = {
      {capture_frame_error([](Frame&, auto& T) { T[1][3] = NAN; }), "T_world_robot must be finite"},
      {capture_frame_error([](Frame&, auto& T) { T[0][0] = 1.1; }), "T_world_robot does not hold a rotation"},
      {capture_frame_error([](Frame&, auto& T) { T[2][2] = -1; }), "T_world_robot mirrors"},
      {capture_frame_error([](Frame&, auto& T) { T[2][3] = 4.9e6; }), "whose z points up"},
      {capture_frame_error([](Frame& f, auto&) { f.time_s = INFINITY; }), "time_s must be finite"},
      {capture_frame_error([](Frame& f, auto&) { f.velocity.emplace().angular_rad_per_s[1] = NAN; }),
       "velocity must be finite"},
      {capture_frame_error([](Frame& f, auto&) { f.cloud.time = {FieldType::kFloat64, 99}; }),
       "cloud.time ends at byte 107"},
      {capture_frame_error([](Frame& f, auto&) { f.lidar = 1; }), "frame.lidar is 1, but must be from 0 to 0"},
  };
  for (const auto& [message, expected_text] : cases) EXPECT_PRED_FORMAT2(IsSubstring, expected_text, message);
}

TEST(MapSettings, InvalidValuesAreRejected) {
  const auto capture_config_error = [](const auto& modify) {
    Config config = make_camera_config({sim::pinhole_camera(64, 48, 70)});
    modify(config);
    return capture_error([&] { Pipeline{config}; });
  };
  const std::pair<std::string, const char*> cases[] = {
      {capture_config_error([](Config& c) { c.map = {true, 200, 0.05F, 0, 1, {}}; }), "4000 cells wide"},
      {capture_config_error([](Config& c) { c.robot.terrain_costs["ground"] = 99; }), "terrain_costs.ground is 99"},
      {capture_config_error([](Config& c) { c.robot.terrain_costs["ground"] = 100; }), "no error"},
      {capture_config_error([](Config& c) { c.robot.terrain_costs["mud"] = 5; }), "terrain model, which has: ground"},
      {capture_config_error([](Config& c) { c.more_lidars.emplace_back().pitch_deg = 95; }),
       "more_lidars[0].pitch_deg is 95"},
      {capture_config_error([](Config& c) { c.cameras[0].lidar = 1; }), "cameras[0].lidar is 1"},
  };
  for (const auto& [message, expected_text] : cases) EXPECT_PRED_FORMAT2(IsSubstring, expected_text, message);
}

TEST(MultipleLidars, AlternatingFramesMatchSingleLidarPipelines) {
  const sim::Scan rear_scan =
      sim::scan(sim::demo_scene(), sim::make_uniform_lidar(16, 15, -15, 360), {{0, 0, 1.5}, 0, 10, 180});
  const SyntheticImage image(128, 96, [](int x, int y) { return make_grey(compute_noise(x, y)); });
  const Camera camera = sim::pinhole_camera(128, 96, 70, {{}, 0, 10, 0});
  Config config = make_camera_config({camera});
  Pipeline front_only(config);
  config.lidar.pitch_deg = 10;
  config.lidar.yaw_deg = 180;
  Pipeline rear_only(config);
  config.more_lidars = {std::exchange(config.lidar, {})};
  config.cameras = {camera, camera};
  config.cameras[0].lidar = 1;
  Pipeline combined(config);

  Frame frames[] = {{get_small_scan().view(), {ImageView{}, image.view()}, WorldPose{}},
                    {rear_scan.view(), {image.view()}, WorldPose{}}};
  frames[1].lidar = 1;
  for (int i = 0; i < 4; ++i) {
    const int lidar = i % 2;
    Pipeline& single = lidar == 0 ? front_only : rear_only;
    const Result& result = combined.process(frames[lidar]);
    EXPECT_TRUE(have_equal_bytes(result, single.process({frames[lidar].cloud, {image.view()}}))) << i;
    EXPECT_TRUE(have_equal_image_features(combined.terrain_samples(), single.terrain_samples())) << i;
    EXPECT_EQ(result.beams.elevations_deg.size(), lidar == 0 ? 32U : 16U);
    EXPECT_EQ(result.cameras[1 - lidar], CameraStatus::kOk);
    EXPECT_EQ(result.cameras[lidar], CameraStatus::kMissing);
    EXPECT_EQ(result.map_status, i == 0 ? MapStatus::kStarted : MapStatus::kUpdated);
  }
  frames[1].lidar = 0;
  EXPECT_PRED_FORMAT2(IsSubstring, "calibrated for lidar 1", capture_error([&] { combined.process(frames[1]); }));
}

}  // namespace
}  // namespace tussock::test
