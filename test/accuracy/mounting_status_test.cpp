// The mounting check on real scan files.
#include <gtest/gtest.h>

#include "io/scan.h"
#include "support/real_data.h"
#include "support/scans.h"

namespace tussock::test {
namespace {

TEST(WrongMounting, IsReportedIfOnlyHorizontalBeamsSupportTheGround) {
  REQUIRE_REAL_DATA();
  io::Scan scan;
  io::read_scan(list_files("kitti/03/velodyne").front(), scan);
  Config config = make_cpu_config(Method::kLearned);
  config.lidar.roll_deg = 180;
  EXPECT_EQ(Pipeline(config).process(Frame{scan.view()}).status, Status::kWrongMounting);
}

TEST(WrongMounting, IsNotReportedOnRealHall) {
  REQUIRE_REAL_DATA();
  io::Scan scan;
  io::read_scan(get_data_directory() / "user-files/hall_pandar64_a.pcd", scan);
  Pipeline pipeline(make_cpu_config(Method::kLearned));
  const Result& result = pipeline.process(Frame{scan.view()});
  EXPECT_EQ(result.status, Status::kOk);
  EXPECT_NEAR(result.lidar_height_m.value_or(0), 2, 0.2);
}

}  // namespace
}  // namespace tussock::test
