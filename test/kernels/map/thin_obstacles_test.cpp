// Tests a horizontal bar that is so thin that it lies between two beams in most frames.
#include <gtest/gtest.h>

#include <cmath>

#include "support/mapper.h"

namespace tussock::test {
namespace {

constexpr double kBarHeightM = 0.5;

/// The bar is 2 cm thick, and runs along y.
sim::Scene make_bar_scene(double x_m) {
  sim::Scene scene;
  scene.add(sim::ClassId::kTrunk, {{sim::Frustum{{x_m, -3, kBarHeightM}, {x_m, 3, kBarHeightM}, 0.01, 0.01}}});
  return scene;
}

Area get_bar_area(double x_m) { return {{x_m - 0.1, -0.4}, {x_m + 0.1, 0.4}}; }

/// The sign of the pitch error alternates from frame to frame.
void expect_bar_to_stay_lethal(double pitch_error_deg) {
  constexpr double kBarXM = 6.1;
  const sim::Scene scene = make_bar_scene(kBarXM);
  Mapper mapper = make_small_mapper();
  mapper.lidar.column_count = 720;
  mapper.lidar.sector_deg = 120;
  double previous_fraction = 0;
  // The bar is under the lowest beam from a distance of 1.4 m.
  for (int frame = 0; frame < 46; ++frame) {
    const sim::Pose pose{{0.11 * frame, 0, mapper.lidar_height_m}};
    const double pitch_deg = frame % 2 == 0 ? pitch_error_deg : -pitch_error_deg;
    mapper.process_scan(mapper.scan_scene(scene, pose), to_world_pose({pose.position_m, 0, pitch_deg}));
    const double fraction = mapper.compute_lethal_fraction(get_bar_area(kBarXM));
    EXPECT_GE(fraction, kBarXM - pose.position_m.x < 4 ? 1 : previous_fraction) << "frame " << frame;
    previous_fraction = fraction;
  }
}

TEST(ThinBar, StaysLethalDuringApproach) { expect_bar_to_stay_lethal(0); }

TEST(ThinBar, StaysLethalDuringApproachWithPitchError) { expect_bar_to_stay_lethal(1); }

TEST(ThinBar, ClearsAfterRemovalInFrontOfStationaryRobot) {
  constexpr double kBarXM = 3.9;
  Mapper mapper = make_small_mapper();
  mapper.lidar_height_m = kBarHeightM + kBarXM * std::tan(10 * EIGEN_PI / 180);  // The beam at -10 degrees hits it.
  for (int frame = 0; frame < 3; ++frame) mapper.process_scene(make_bar_scene(kBarXM));
  EXPECT_EQ(mapper.compute_lethal_fraction(get_bar_area(kBarXM)), 1);
  for (int frame = 0; frame < 10; ++frame) mapper.process_scene({});
  EXPECT_EQ(mapper.compute_free_fraction(get_bar_area(kBarXM)), 1);
}

}  // namespace
}  // namespace tussock::test
