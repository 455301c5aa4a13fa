#include <gtest/gtest.h>

#include <cstdio>

#include "core/beam_layout/rig.h"
#include "support/real_data.h"

namespace tussock::test {
namespace {

constexpr const char* kKittiScan = "kitti/03/velodyne/000000.bin";

TEST(RealScans, LayoutIsEstimatedWithoutConfiguration) {
  REQUIRE_REAL_DATA();
  struct Case {
    const char* path;
    int floats_per_point;
    int row_count;
    double max_collision_fraction;
    double max_hole_fraction;
  };
  for (const Case& scan : {Case{kKittiScan, 4, 64, 0.15, 0.03}, Case{"kitti/07/velodyne/000000.bin", 4, 64, 0.12, 0.02},
                           Case{"beams32/nuscenes-a/velodyne/000002.bin", 4, 32, 0.01, 0.03},
                           Case{"rellis/field/velodyne/000104.bin", 4, 64, 0.001, 0.02},
                           Case{"formats/nuscenes_hdl32e.pcd.bin", 5, 32, 0.25, 0.06},
                           Case{"formats/offroad_vls128.bin", 4, 128, 0.1, 0.1},
                           Case{"formats/vlp32c_firing_order.bin", 4, 32, 0.03, 0.06}}) {
    SCOPED_TRACE(scan.path);
    const Cloud cloud = read_cloud(scan.path, scan.floats_per_point);
    const RangeImageRig rig(
        make_view(cloud, scan.floats_per_point > 4 ? sim::RingField::kPresent : sim::RingField::kAbsent));
    std::printf("%-40s %3d x %4d, collisions %.3f, holes %.3f, fit %.2f\n", scan.path, rig.image().shape.row_count,
                rig.image().shape.column_count, rig.compute_collision_fraction(), rig.compute_hole_fraction(),
                rig.compute_fit_fraction());
    EXPECT_EQ(rig.image().shape.row_count, scan.row_count);
    EXPECT_LE(rig.compute_collision_fraction(), scan.max_collision_fraction);
    EXPECT_LE(rig.compute_hole_fraction(), scan.max_hole_fraction);
    rig.expect_image_matches(cloud);
  }
}

TEST(RealScans, AllKittiDrivesFitOneLayout) {
  REQUIRE_REAL_DATA();
  RangeImageRig rig(make_view(read_cloud(kKittiScan)));
  const double initial_fit_fraction = rig.compute_fit_fraction();
  for (const std::string drive : {"00", "01", "04", "07", "10"}) {
    rig.run(make_view(read_cloud("kitti/" + drive + "/velodyne/000009.bin")));
    EXPECT_NEAR(rig.compute_fit_fraction() / initial_fit_fraction, 1, 0.1) << drive;
  }
}

TEST(RealScans, KittiPointsKeepTheirRowsWhenTransformed) {
  REQUIRE_REAL_DATA();
  Cloud scan = read_cloud(kKittiScan);
  const RangeImageRig original(make_view(scan));
  for (std::size_t i = 0; i < scan.size(); ++i) scan[i].ring = original.get_row(i);
  Cloud fewer_beams = filter_points(scan, [](const auto& point, auto) { return point.ring % 2 == 0; });
  for (reference::LidarPoint& point : fewer_beams) point.ring /= 2;

  for (const Cloud& cloud :
       {rotate_about_z(scan, 115), add_second_returns(scan), insert_no_returns(scan), fewer_beams}) {
    const RangeImageRig rig(make_view(cloud));
    int changed_row_count = 0;
    for (std::size_t i = 0; i < cloud.size(); ++i) {
      changed_row_count += rig.image().point_to_pixel[i] != 0 && rig.get_row(i) != cloud[i].ring ? 1 : 0;
    }
    EXPECT_LT(changed_row_count, 64) << "of " << cloud.size();
  }
  const RangeImageRig banded(make_view(shuffle_points(scan)));
  EXPECT_LT(banded.compute_collision_fraction(), 0.2);
  EXPECT_LT(banded.compute_hole_fraction(), 0.06);
}

}  // namespace
}  // namespace tussock::test
