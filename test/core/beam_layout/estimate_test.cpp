#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "common/angles.h"
#include "core/beam_layout/rig.h"

namespace tussock::test {
namespace {

using sim::RingField;

Status estimate_status(const Cloud& cloud, RingField ring = RingField::kAbsent) {
  return estimate_beam_layout(make_view(cloud, ring), {}).status;
}

void expect_rows_are_rings(const RangeImageRig& rig, const Cloud& cloud) {
  for (std::size_t i = 0; i < cloud.size(); ++i) ASSERT_EQ(rig.get_row(i), cloud[i].ring) << "point " << i;
}

TEST(BeamLayoutEstimate, AssignsEachPulseOfEachPresetToASeparatePixel) {
  for (const sim::Lidar& preset : {sim::vlp16(), sim::hdl32e(), sim::vlp32c(), sim::hdl64(), sim::os1_128()}) {
    const Cloud cloud = shuffle_points(scan_yard(reduce_columns(preset, 256)));
    for (const RingField ring : {RingField::kAbsent, RingField::kPresent}) {
      SCOPED_TRACE(std::to_string(preset.beams.size()) + " beams");
      const RangeImageRig rig(make_view(cloud, ring));
      const BeamLayout& layout = rig.estimate().layout;
      EXPECT_EQ(layout.row_source, ring == RingField::kPresent ? RowSource::kRingField : RowSource::kElevation);
      EXPECT_EQ(layout.columns, 256);
      ASSERT_EQ(layout.elevations_deg.size(), preset.beams.size());
      for (std::size_t row = 0; row < preset.beams.size(); ++row) {
        EXPECT_NEAR(layout.elevations_deg[row], preset.beams[row].elevation_deg, 0.02);
        EXPECT_FLOAT_EQ(rig.image().row_elevations[row] * 360, layout.elevations_deg[row]);
      }
      EXPECT_EQ(rig.compute_collision_fraction(), 0);
      expect_rows_are_rings(rig, cloud);
      rig.expect_image_matches(cloud);
    }
  }
}

TEST(BeamLayoutEstimate, OrdersRingIdsByElevation) {
  const Cloud cloud = scan_yard(reduce_columns(sim::vlp16()));
  Cloud renumbered = cloud;
  for (reference::LidarPoint& point : renumbered) point.ring = point.ring * 7 % 16 * 68;
  const RangeImageRig rig(make_view(renumbered, RingField::kPresent));
  EXPECT_EQ(rig.estimate().layout.row_source, RowSource::kRingField);
  expect_rows_are_rings(rig, cloud);
}

TEST(BeamLayoutEstimate, IgnoresARingFieldThatIsUnrelatedToElevation) {
  for (const int id_count : {1, 7}) {
    Cloud cloud = scan_yard(reduce_columns(sim::vlp16()));
    for (std::size_t i = 0; i < cloud.size(); ++i) cloud[i].ring = static_cast<int>(i) % id_count;
    const BeamLayout layout = estimate_beam_layout(make_view(cloud, RingField::kPresent), {}).layout;
    EXPECT_EQ(layout.row_source, RowSource::kElevation);
    EXPECT_EQ(layout.elevations_deg.size(), 16U);
  }
}

TEST(BeamLayoutEstimate, UsesPointOrderIfBeamsOverlapInElevation) {
  const Cloud scan = scan_with_offset_beams();
  Cloud mirrored = scan;
  for (reference::LidarPoint& point : mirrored) point.position_m[1] *= -1;
  const Cloud sector = filter_points(scan, [](const auto& point, auto) { return point.position_m[0] > 0; });
  for (const Cloud& cloud : {scan, mirrored, sector, rotate_about_z(scan, 77.1), Cloud(scan.rbegin(), scan.rend()),
                             add_second_returns(scan)}) {
    const RangeImageRig rig(make_view(cloud));
    EXPECT_EQ(rig.estimate().layout.row_source, RowSource::kSweepOrder);
    EXPECT_EQ(rig.estimate().layout.columns, 720);
    expect_rows_are_rings(rig, cloud);
    rig.expect_image_matches(cloud);
  }
}

TEST(BeamLayoutEstimate, FallsBackToElevationBands) {
  const Cloud cloud = shuffle_points(scan_with_offset_beams());
  const RangeImageRig rig(make_view(cloud));
  EXPECT_NEAR(rig.image().shape.row_count, 34, 3);
  EXPECT_LT(rig.compute_collision_fraction(), 0.1);
  EXPECT_LT(rig.compute_hole_fraction(), 0.02);
  rig.expect_image_matches(cloud);
}

TEST(BeamLayoutEstimate, PrefersCollisionsToHolesIfAzimuthsJitter) {
  Cloud cloud;
  std::mt19937 rng(1);
  for (const reference::LidarPoint& point : scan_yard(reduce_columns(sim::vlp16(), 900))) {
    cloud.push_back(rotate_about_z({point}, 0.03 * static_cast<double>(rng() % 1000) / 1000).front());
  }
  const RangeImageRig rig(make_view(cloud));
  EXPECT_LT(rig.image().shape.column_count, 900);
  EXPECT_LT(rig.compute_hole_fraction(), 0.005);
  EXPECT_LT(rig.compute_collision_fraction(), 0.06);
}

TEST(BeamLayoutEstimate, SpansAFullTurnForASector) {
  sim::Lidar lidar = reduce_columns(sim::vlp32c(), 720);
  lidar.sector_deg = 100;
  const RangeImageRig rig(make_view(scan_yard(lidar, {sim::PointOrder::kFiring})));
  EXPECT_EQ(rig.image().shape.row_count, 32);
  EXPECT_EQ(rig.image().shape.column_count, 720);
}

TEST(BeamLayoutEstimate, AcceptsALidarThatScansAGrid) {
  for (const bool is_planar : {false, true}) {  // Uniform in angle, or in an image plane.
    Cloud cloud;
    for (int row = 0; row < 29; ++row) {
      for (int column = 0; column < 59; ++column) {
        const double elevation = radians(25 - 50.0 * row / 28);
        const double azimuth = radians(60.0 * column / 58 - 30);
        const double y = 4 * std::tan(azimuth);
        const double z = (is_planar ? 4 : std::hypot(4, y)) * std::tan(elevation);
        cloud.push_back({{4, static_cast<float>(y), static_cast<float>(z)}, row});
      }
    }
    const RangeImageRig rig(make_view(cloud));
    expect_rows_are_rings(rig, cloud);
    EXPECT_LT(rig.compute_collision_fraction() + rig.compute_hole_fraction(), 0.04);
  }
}

TEST(BeamLayoutEstimate, UsesConfiguredBeamsAndColumns) {
  Config config = RangeImageRig::make_config();
  for (int deg = -15; deg <= 19; deg += 2) config.lidar.beam_elevations_deg.push_back(static_cast<float>(deg));
  config.lidar.columns = 512;
  const Cloud cloud = scan_yard(reduce_columns(sim::vlp16()));
  const RangeImageRig rig(make_view(cloud), config);
  EXPECT_EQ(rig.estimate().layout.elevations_deg.front(), 19);
  EXPECT_EQ(rig.image().shape.row_count, 18);
  EXPECT_EQ(rig.image().shape.column_count, 512);
  EXPECT_EQ(rig.get_row(0), 2);
  rig.expect_image_matches(cloud);
}

TEST(BeamLayoutEstimate, ReportsTheStatusOfAnUnusableScan) {
  const Cloud scan = scan_yard(reduce_columns(sim::hdl32e()));
  EXPECT_EQ(estimate_status({}), Status::kEmpty);
  EXPECT_EQ(estimate_status(Cloud(5000)), Status::kEmpty);
  EXPECT_EQ(estimate_status(Cloud(scan.begin(), scan.begin() + 100)), Status::kTooFewPoints);
  EXPECT_EQ(estimate_status(scale_points(scan, 1000)), Status::kWrongUnits);
  EXPECT_EQ(estimate_status(Cloud(5000, scan.front())), Status::kNoBeamPattern);
  EXPECT_EQ(estimate_status(Cloud(scan.begin(), scan.begin() + 360)), Status::kNoBeamPattern) << "one beam";

  Cloud in_robot_frame = scan;
  for (reference::LidarPoint& point : in_robot_frame) point.position_m[2] += 1.5F;
  for (const RingField ring : {RingField::kAbsent, RingField::kPresent}) {
    EXPECT_EQ(estimate_beam_layout(make_view(in_robot_frame, ring), {}, /*has_cameras=*/true).status,
              Status::kOffCentre);
  }

  Cloud scattered(20000);
  std::mt19937 rng(1);
  for (reference::LidarPoint& point : scattered) {
    for (float& coordinate : point.position_m) coordinate = static_cast<float>(rng() % 40000) / 1000 - 20;
  }
  EXPECT_EQ(estimate_status(scattered), Status::kNoBeamPattern);
}

}  // namespace
}  // namespace tussock::test
