#include "adapters/adapter_helpers.h"

#ifdef TUSSOCK_HAS_PCL
#include <pcl/conversions.h>

#include "tussock/adapters/pcl.h"

/// A custom point type like that of Hesai's driver, but with a signed ring.
struct DriverPoint {
  double timestamp;
  std::int16_t ring;
  float x;
  float y;
  float z;
  std::uint8_t intensity;
};

// clang-format off
POINT_CLOUD_REGISTER_POINT_STRUCT(DriverPoint,  // NOLINT
    (double, timestamp, timestamp)(std::int16_t, ring, ring)(float, x, x)(float, y, y)(float, z, z)
    (std::uint8_t, intensity, intensity))
// clang-format on

namespace tussock::test {
namespace {

TEST(PclAdapter, ViewsStandardPointTypeWithoutCopy) {
  pcl::PointCloud<pcl::PointXYZI> cloud;
  for (const sim::Point& point : get_adapter_scan().points) {
    pcl::PointXYZI& added = cloud.points.emplace_back();
    added.getVector3fMap() << point.x, point.y, point.z;
  }

  tussock::Frame frame{tussock::cloud_view(cloud)};
  frame.time_s = tussock::time_s_of(cloud.header);

  EXPECT_EQ(frame.cloud.data, cloud.points.data());
  EXPECT_EQ(frame.cloud.intensity.offset_bytes, 16U);
  EXPECT_TRUE(has_reference_labels(frame.cloud));
}

TEST(PclAdapter, FindsFieldsOfCustomPointTypeAndPointCloud2) {
  pcl::PointCloud<DriverPoint> cloud;
  cloud.header.stamp = 1'700'000'000'250'000;
  for (const sim::Point& point : get_adapter_scan().points) {
    cloud.push_back({1'700'000'000.3 + 1e-6 * static_cast<double>(cloud.size()), static_cast<std::int16_t>(point.ring),
                     point.x, point.y, point.z, 7});
  }
  pcl::PCLPointCloud2 blob;
  pcl::toPCLPointCloud2(cloud, blob);
  CloudBuffer buffer;
  for (const CloudView& view : {cloud_view(cloud), cloud_view(blob, buffer)}) {
    EXPECT_EQ(view.ring.type, FieldType::kInt16);
    EXPECT_EQ(view.intensity.type, FieldType::kUint8);
    EXPECT_EQ(view.time.type, FieldType::kFloat64);
    EXPECT_EQ(view.time_origin, 1'700'000'000.25);
    EXPECT_TRUE(has_reference_labels(view));
  }
  EXPECT_TRUE(buffer.empty());
}

TEST(PclAdapter, AcceptsEmptyCloudAndRejectsTemporary) {
  const pcl::PointCloud<DriverPoint> empty;
  EXPECT_EQ(Pipeline(make_cpu_config()).process({cloud_view(empty)}).status, Status::kEmpty);
  EXPECT_TRUE(REJECTS_TEMPORARY(cloud_view, pcl::PointCloud<DriverPoint>));
  EXPECT_TRUE(REJECTS_TEMPORARY(cloud_view, pcl::PCLPointCloud2, CloudBuffer&));
}

}  // namespace
}  // namespace tussock::test
#else
TEST(PclAdapter, RequiresPcl) { GTEST_SKIP() << "PCL was not found: run scripts/fetch-adapter-headers."; }
#endif
