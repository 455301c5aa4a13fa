#include "tussock/adapters/ros.h"

#include <array>
#include <cstring>
#include <sstream>
#include <tuple>

#include "adapters/adapter_helpers.h"
#include "adapters/make_message.h"
#include "adapters/raw_images.h"
#include "adapters/ros2_messages.h"
#include "tussock/adapters/ros_opencv.h"

#if __has_include(<nav_msgs/OccupancyGrid.h>) && __has_include(<sensor_msgs/PointCloud2.h>)
#define TUSSOCK_HAS_ROS1
#include <geometry_msgs/Transform.h>
#include <nav_msgs/OccupancyGrid.h>
#include <sensor_msgs/CameraInfo.h>
#include <sensor_msgs/Image.h>
#include <sensor_msgs/PointCloud2.h>
#endif

namespace tussock::test {
namespace {

using ros2::PointField;

struct Ros2 {
  using Cloud = ros2::PointCloud2;
  using Image = ros2::Image;
  using Info = ros2::CameraInfo;
  using Grid = ros2::OccupancyGrid;
  using Transform = ros2::Transform;
  static auto& get_nanoseconds(Cloud& cloud) { return cloud.header.stamp.nanosec; }
  static auto get_matrices(Info& info) { return std::tie(info.d, info.k, info.p); }
};

#ifdef TUSSOCK_HAS_ROS1
struct Ros1 {
  using Cloud = sensor_msgs::PointCloud2;
  using Image = sensor_msgs::Image;
  using Info = sensor_msgs::CameraInfo;
  using Grid = nav_msgs::OccupancyGrid;
  using Transform = geometry_msgs::Transform;
  static auto& get_nanoseconds(Cloud& cloud) { return cloud.header.stamp.nsec; }
  static auto get_matrices(Info& info) { return std::tie(info.D, info.K, info.P); }
};
using RosVersions = testing::Types<Ros1, Ros2>;
#else
using RosVersions = testing::Types<Ros2>;
TEST(Ros1Adapter, RequiresMessageHeaders) {
  GTEST_SKIP() << "ROS 1's message headers were not found: run scripts/setup test.";
}
#endif

template <class Ros>
class RosAdapter : public testing::Test {};
TYPED_TEST_SUITE(RosAdapter, RosVersions);

template <class Ros>
typename Ros::Info make_camera_info(const char* model, const std::vector<double>& coefficients) {
  typename Ros::Info info;
  info.width = 640;
  info.height = 480;
  info.distortion_model = model;
  auto [d, k, p] = Ros::get_matrices(info);
  d = coefficients;
  k = {500, 0, 319.5, 0, 510, 239.5, 0, 0, 1};
  p = {400, 0, 300, -48, 0, 410, 200, 0, 0, 0, 1, 0};
  return info;
}

template <class Image>
Image make_padded_image(const cv::Mat& pixels, const char* encoding) {
  cv::Mat padded;
  cv::copyMakeBorder(pixels, padded, 0, 0, 0, 4, cv::BORDER_CONSTANT);
  Image image;
  image.width = kRawWidth;
  image.height = kRawHeight;
  image.encoding = encoding;
  image.step = padded.step;
  image.data.assign(padded.datastart, padded.dataend);
  return image;
}

void expect_labelled_points(const std::vector<std::uint8_t>& data, const Result& result) {
  const std::vector<sim::Point>& points = get_adapter_scan().points;
  std::vector<detail::LabelledPoint> expected;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const sim::Point& point = points[i];
    expected.push_back(
        {point.x, point.y, point.z, point.intensity, result.score[i], result.label[i], result.terrain[i], 0});
  }
  ASSERT_EQ(data.size(), 24 * expected.size());
  EXPECT_EQ(std::memcmp(data.data(), expected.data(), data.size()), 0);
}

TYPED_TEST(RosAdapter, WritesLabelledCloudAndOccupancyGrid) {
  auto scan = make_cloud_message<typename TypeParam::Cloud>(get_adapter_scan(), kAdapterBeamCount, 13);
  scan.header.frame_id = "lidar";
  scan.header.stamp.sec = 1'700'000'000;
  TypeParam::get_nanoseconds(scan) = 250'000'000;
  typename TypeParam::Transform odom_from_base;
  odom_from_base.translation.x = 500'000;
  odom_from_base.rotation.w = 1;
  typename TypeParam::Cloud labelled;
  typename TypeParam::Grid grid;
  CloudBuffer buffer;
  Pipeline pipeline(make_cpu_config());

  tussock::Frame frame{tussock::cloud_view(scan, buffer)};
  frame.time_s = tussock::time_s_of(scan.header);
  frame.T_world_robot = tussock::isometry_of(odom_from_base);
  const tussock::Result& result = pipeline.process(frame);
  tussock::write_labelled_cloud(scan, result, labelled);
  tussock::write_occupancy_grid(result, grid);

  EXPECT_EQ(frame.time_s, 1'700'000'000.25);
  EXPECT_TRUE(has_reference_labels(frame.cloud));
  expect_labelled_points(labelled.data, result);
  EXPECT_EQ(labelled.header.frame_id, "lidar");
  EXPECT_EQ(labelled.height * labelled.row_step, labelled.data.size());
  std::ostringstream fields;
  for (const auto& field : labelled.fields)
    fields << field.name << '@' << field.offset << ':' << +field.datatype << ' ';
  EXPECT_EQ(fields.str(), "x@0:7 y@4:7 z@8:7 intensity@12:7 score@16:7 label@20:2 terrain@21:2 ");

  EXPECT_TRUE(
      have_equal_bytes(Span<std::int8_t>(grid.data.data(), grid.info.width * grid.info.height), result.map.cost));
  EXPECT_NEAR(grid.info.origin.position.x + grid.info.width * grid.info.resolution / 2, 500'000, 0.5);
  EXPECT_EQ(grid.info.origin.position.y, result.map.origin_y_m);
  EXPECT_EQ(grid.info.origin.orientation.w, 1);
}

TYPED_TEST(RosAdapter, ExpressesTheOriginOfALevelledGridInTheWorldFrame) {
  for (const double angle_rad : {0.3, std::acos(-1.0)}) {
    const Eigen::Isometry3d T_map_world(Eigen::AngleAxisd(angle_rad, Eigen::Vector3d(0.6, 0.8, 0)));
    ResultArrays result;
    result.map.origin_x_m = 500'000;
    result.map.origin_y_m = -30;
    result.map.T_map_world = T_map_world;
    typename TypeParam::Grid grid;
    write_occupancy_grid(result, grid);

    const auto& [position, q] = std::tie(grid.info.origin.position, grid.info.origin.orientation);
    const Eigen::Isometry3d T_map_grid =
        T_map_world * Eigen::Translation3d(position.x, position.y, position.z) * Eigen::Quaterniond(q.w, q.x, q.y, q.z);
    EXPECT_TRUE(T_map_grid.linear().isIdentity(1e-12)) << angle_rad;
    EXPECT_LT((T_map_grid.translation() - Eigen::Vector3d(500'000, -30, 0)).norm(), 1e-6) << angle_rad;
  }
}

TYPED_TEST(RosAdapter, ViewsImagesAndConvertsRawEncodings) {
  using Image = typename TypeParam::Image;
  cv::Mat buffer;
  const auto rgba = make_padded_image<Image>(cv::Mat::zeros(kRawHeight, kRawWidth, CV_8UC4), "rgba8");
  const ImageView view = image_view(rgba, buffer);
  EXPECT_EQ(view.data, rgba.data.data());
  EXPECT_EQ(view.stride_bytes, rgba.step);
  EXPECT_EQ(view.format, PixelFormat::kRgba);
  for (const RawImage& raw : make_raw_images()) {
    if (raw.ros_encoding == nullptr) continue;
    SCOPED_TRACE(raw.ros_encoding);
    auto image = make_padded_image<Image>(raw.pixels, raw.ros_encoding);
    expect_orange(image_view(image, buffer), buffer);
    EXPECT_THAT(capture_error([&] { image_view(image); }), HasSubstr("ros_opencv.h"));
    image.data.resize(image.data.size() - image.step);
    EXPECT_THAT(capture_error([&] { image_view(image, buffer); }), HasSubstr("do not fit"));
  }
}

TYPED_TEST(RosAdapter, ReadsEachLensModel) {
  using testing::ElementsAre;
  const Camera plumb_bob = camera_of(make_camera_info<TypeParam>("plumb_bob", {1, 2, 3, 4, 5}), {});
  EXPECT_EQ(plumb_bob.lens, Lens::kPlumbBob);
  EXPECT_THAT(plumb_bob.distortion, ElementsAre(1, 2, 3, 4, 5, 0, 0, 0));
  EXPECT_THAT((std::array{plumb_bob.fx, plumb_bob.fy, plumb_bob.cx, plumb_bob.cy}),
              ElementsAre(500, 510, 319.5, 239.5));
  const Camera rational =
      camera_of(make_camera_info<TypeParam>("rational_polynomial", {1, 2, 3, 4, 5, 6, 7, 8, 0, 0}), {});
  EXPECT_EQ(rational.lens, Lens::kRational);
  EXPECT_THAT(rational.distortion, ElementsAre(1, 2, 3, 4, 5, 6, 7, 8));
  EXPECT_EQ(camera_of(make_camera_info<TypeParam>("equidistant", {1, 2, 3, 4}), {}).lens, Lens::kFisheye);

  const Camera rectified = rectified_camera_of(make_camera_info<TypeParam>("double_sphere", {1, 2}), {});
  const ImagePoint pixel = project(rectified, {1, 1, 4}).value_or(ImagePoint{});
  EXPECT_NEAR(pixel.x, (400 + 300 * 4 - 48) / 4.0, 1e-3);
  EXPECT_NEAR(pixel.y, (410 + 200 * 4) / 4.0, 1e-3);
}

TYPED_TEST(RosAdapter, RejectsTemporaries) {
  EXPECT_TRUE(REJECTS_TEMPORARY(cloud_view, typename TypeParam::Cloud, CloudBuffer&));
  EXPECT_TRUE(REJECTS_TEMPORARY(image_view, typename TypeParam::Image));
  EXPECT_TRUE(REJECTS_TEMPORARY(image_view, typename TypeParam::Image, cv::Mat&));
}

// The remaining tests use only members that are the same in ROS 1 and ROS 2.

TEST(RosCamera, AppliesBinningAndRegionOfInterest) {
  auto info = make_camera_info<Ros2>("", {});
  info.binning_x = info.binning_y = 2;
  info.roi = {120, 40, 400, 400};  // Centred.
  const Camera camera = camera_of(info, {});
  EXPECT_EQ(cv::Size(camera.width, camera.height), cv::Size(200, 200));
  EXPECT_THAT((std::array{camera.fx, camera.fy, camera.cx, camera.cy}), testing::ElementsAre(250, 255, 99.5, 99.5));
}

TEST(RosCamera, RejectsUnsupportedCalibration) {
  const auto get_error = [](const ros2::CameraInfo& info) { return capture_error([&] { camera_of(info, {}); }); };
  EXPECT_THAT(get_error(make_camera_info<Ros2>("double_sphere", {})), HasSubstr("'double_sphere'"));
  EXPECT_THAT(get_error(make_camera_info<Ros2>("plumb_bob", {1, 2, 3, 4, 5, 6})), HasSubstr("D[5]"));
  EXPECT_THAT(get_error(make_camera_info<Ros2>("", {0.1})), HasSubstr("D[0]"));
  EXPECT_THAT(get_error({}), HasSubstr("calibrate"));
}

TEST(RosTransform, RotatesBeforeTranslating) {
  const Eigen::Vector3d moved =
      isometry_of(ros2::Transform{{1, 2, 3}, {0, 0, 0.707, 0.707}}) * Eigen::Vector3d::UnitX();
  EXPECT_TRUE(moved.isApprox(Eigen::Vector3d(1, 3, 3)));
}

TEST(RosTransform, RejectsZeroQuaternion) {
  EXPECT_THAT(capture_error([] { isometry_of(ros2::Transform{{}, {0, 0, 0, 0}}); }), HasSubstr("quaternion"));
}

TEST(RosImage, AcceptsEmptyImageAndRejectsDepthEncodingOrShortRows) {
  ros2::Image image;
  EXPECT_EQ(image_view(image).data, nullptr);
  image = make_padded_image<ros2::Image>(cv::Mat::zeros(kRawHeight, kRawWidth, CV_16UC1), "16UC1");
  EXPECT_THAT(capture_error([&] { image_view(image); }), HasSubstr("'16UC1'"));
  image.encoding = "bgr8";
  EXPECT_THAT(capture_error([&] { image_view(image); }), HasSubstr("step 40"));
}

TEST(RosCloud, ViewsUnpaddedRowsWithoutCopyRegardlessOfRowStep) {
  CloudBuffer buffer;
  for (const int height : {1, kAdapterBeamCount}) {
    auto cloud = make_cloud_message<ros2::PointCloud2>(get_adapter_scan(), height);
    cloud.row_step = 0;
    EXPECT_EQ(cloud_view(cloud, buffer).data, cloud.data.data());
    EXPECT_TRUE(has_reference_labels(cloud_view(cloud, buffer)));
  }
}

TEST(RosCloud, ReadsUnalignedDoublesAndRingsOfEveryType) {
  const auto check_ring_type = [](auto ring, std::uint8_t datatype) {
    ros2::PointCloud2 cloud;
    cloud.fields = {{"x", 1, PointField::FLOAT64, 1},
                    {"y", 9, PointField::FLOAT64, 1},
                    {"z", 17, PointField::FLOAT64, 1},
                    {"intensity", 25, PointField::FLOAT32, 1},
                    {"channel", 29, datatype, 1}};
    cloud.point_step = 29 + sizeof ring;
    cloud.height = 1;
    for (const sim::Point& point : get_adapter_scan().points) {
      cloud.data.resize(++cloud.width * cloud.point_step);
      std::uint8_t* record = &cloud.data[cloud.data.size() - cloud.point_step];
      const double position[] = {point.x, point.y, point.z};
      ring = point.ring;
      std::memcpy(record + 1, position, sizeof position);
      std::memcpy(record + 25, &point.intensity, sizeof(float));
      std::memcpy(record + 29, &ring, sizeof ring);
    }
    CloudBuffer buffer;
    Pipeline pipeline(make_cpu_config());
    const Result& result = pipeline.process({cloud_view(cloud, buffer)});
    EXPECT_TRUE(have_equal_bytes(result, Pipeline(make_cpu_config()).process({get_adapter_scan().view()})))
        << +datatype;
    ros2::PointCloud2 labelled;
    write_labelled_cloud(cloud, result, labelled);
    expect_labelled_points(labelled.data, result);
  };
  check_ring_type(std::int8_t{}, PointField::INT8);
  check_ring_type(std::int16_t{}, PointField::INT16);
  check_ring_type(std::int32_t{}, PointField::INT32);
  check_ring_type(std::int64_t{}, 9);
  check_ring_type(std::uint64_t{}, 10);
}

constexpr double kTimeIgnored = -9;

/// Returns the offset from the header's stamp that the adapter infers for the end of a sweep from `start_time` to
/// `end_time`, or `kTimeIgnored`.
template <class Time>
double get_point_time_offset_s(const char* name, std::uint8_t datatype, Time start_time, Time end_time,
                               std::int32_t stamp_s = 1'700'000'000) {
  ros2::PointCloud2 cloud;
  cloud.header.stamp.sec = stamp_s;
  cloud.fields = {{"x", 0, PointField::FLOAT32, 1},
                  {"y", 4, PointField::FLOAT32, 1},
                  {"z", 8, PointField::FLOAT32, 1},
                  {name, 12, datatype, 1}};
  cloud.point_step = 20;
  cloud.height = 1;
  cloud.width = 3;  // The third point is a no-return.
  cloud.data.resize(60);
  std::memcpy(&cloud.data[12], &start_time, sizeof start_time);
  std::memcpy(&cloud.data[32], &end_time, sizeof end_time);
  CloudBuffer buffer;
  const CloudView view = cloud_view(cloud, buffer);
  return view.time.type == FieldType::kAbsent ? kTimeIgnored
                                              : (static_cast<double>(end_time) - view.time_origin) * view.time_unit_s;
}

TEST(RosCloud, InfersUnitAndOriginOfPointTimes) {
  EXPECT_NEAR(get_point_time_offset_s("time", PointField::FLOAT32, -0.1F, -0.05F), -0.05, 1e-6);
  EXPECT_NEAR(get_point_time_offset_s("time", PointField::FLOAT64, 0.01, 0.05), 0.05, 1e-6);
  EXPECT_NEAR(get_point_time_offset_s("time", PointField::FLOAT32, 10.0F, 50.0F), 0.05, 1e-6);
  EXPECT_NEAR(get_point_time_offset_s<std::uint16_t>("t", PointField::UINT16, 10, 50'000), 0.05, 1e-6);
  EXPECT_NEAR(get_point_time_offset_s("t", PointField::UINT32, 10U, 50'000'000U), 0.05, 1e-6);
  EXPECT_NEAR(get_point_time_offset_s("offset_time", PointField::INT32, -100'000'000, -50'000'000), -0.05, 1e-6);
  EXPECT_NEAR(get_point_time_offset_s("timestamp", PointField::FLOAT64, 1'700'000'000.01, 1'700'000'000.05), 0.05,
              1e-6);
  EXPECT_NEAR(get_point_time_offset_s("timestamp", PointField::FLOAT64, 12.01, 12.05, 12), 0.05, 1e-6);
  EXPECT_NEAR(get_point_time_offset_s("timestamp", PointField::FLOAT64, 1'700'000'000.01e9, 1'700'000'000.05e9), 0.05,
              1e-6);
  EXPECT_NEAR(
      get_point_time_offset_s<std::uint64_t>("time_stamp", 10, 1'700'000'000'010'000'000, 1'700'000'000'050'000'000),
      0.05, 1e-6);
  EXPECT_NEAR(get_point_time_offset_s("timestamp", PointField::FLOAT64, 946'684'800.0, 946'684'800.05), 0.05, 1e-6)
      << "a clock unrelated to the stamp";
  EXPECT_EQ(get_point_time_offset_s("time", PointField::FLOAT32, 0.05F, 0.05F), kTimeIgnored);
}

TEST(RosCloud, ErrorNamesMalformedMember) {
  using Cloud = ros2::PointCloud2;
  const auto get_error = [](void (*corrupt)(Cloud&)) {
    auto cloud = make_cloud_message<Cloud>(get_adapter_scan(), kAdapterBeamCount, 8);
    corrupt(cloud);
    CloudBuffer buffer;
    return capture_error([&] { cloud_view(cloud, buffer); });
  };
  EXPECT_EQ(get_error([](Cloud& cloud) { cloud = {}; }), "no error");
  EXPECT_THAT(get_error([](Cloud& cloud) { cloud.is_bigendian = true; }), HasSubstr("big-endian"));
  EXPECT_THAT(get_error([](Cloud& cloud) { cloud.data.resize(cloud.data.size() - 9); }), HasSubstr("do not fit"));
  EXPECT_THAT(get_error([](Cloud& cloud) { cloud.row_step = 8; }), HasSubstr("row_step 8"));
  EXPECT_THAT(get_error([](Cloud& cloud) { cloud.width = cloud.height = ~0U; }), HasSubstr("the limit"));
  EXPECT_THAT(get_error([](Cloud& cloud) { cloud.fields[2].name = "X"; }),
              HasSubstr("no field x; its fields are: ring intensity X"));
  EXPECT_THAT(get_error([](Cloud& cloud) { cloud.fields[5].offset = ~0U; }), HasSubstr("time ends at byte"));
  EXPECT_THAT(get_error([](Cloud& cloud) { cloud.fields[0].datatype = 11; }), HasSubstr("datatype 11"));
}

TEST(RosCloud, WritersRejectMismatchedAliasedOrDeviceResult) {
  auto scan = make_cloud_message<ros2::PointCloud2>(get_adapter_scan());
  ros2::PointCloud2 labelled;
  ros2::OccupancyGrid grid;
  Result result;
  EXPECT_THAT(capture_error([&] { write_labelled_cloud(scan, result, labelled); }), HasSubstr("the result has 0"));
  EXPECT_THAT(capture_error([&] { write_labelled_cloud(scan, result, scan); }), HasSubstr("another message"));
  result.memory = Memory::kDevice;
  EXPECT_THAT(capture_error([&] { write_labelled_cloud(scan, result, labelled); }), HasSubstr("device memory"));
  EXPECT_THAT(capture_error([&] { write_occupancy_grid(result, grid); }), HasSubstr("device memory"));
}

}  // namespace
}  // namespace tussock::test
