#include "tussock/adapters/opencv.h"

#include <algorithm>

#include "adapters/adapter_helpers.h"
#include "adapters/raw_images.h"
#include "sim/photo.h"

namespace tussock::test {
namespace {

TEST(OpenCvAdapter, RegionGivesSameResultAsPackedImage) {
  Config config = make_cpu_config();
  config.cameras = {sim::pinhole_camera(160, 120, 70)};
  const sim::Scene scene = sim::demo_scene();
  sim::Photo photo = sim::photograph(scene, config.cameras[0], sim::pose_above(scene.ground));
  cv::Mat bgr(130, 171, CV_8UC3, cv::Scalar::all(255));
  const cv::Rect crop(3, 5, 160, 120);
  cv::cvtColor(cv::Mat(120, 160, CV_8UC3, photo.rgb.data()), bgr(crop), cv::COLOR_RGB2BGR);
  const CloudView cloud = get_adapter_scan().view();
  Pipeline pipeline(config);

  const cv::Mat region = bgr(crop);
  const tussock::Result& result = pipeline.process({cloud, {tussock::image_view(region)}});
  const cv::Mat lethal = tussock::mat_view(result, &tussock::Map::cost) == tussock::kLethalCost;

  EXPECT_EQ(image_view(region).data, bgr.ptr(5, 3));
  EXPECT_EQ(result.cameras[0], CameraStatus::kOk);
  EXPECT_TRUE(have_equal_bytes(result, Pipeline(config).process({cloud, {photo.view()}})));
  EXPECT_GT(cv::countNonZero(lethal), 0);
  EXPECT_EQ(cv::countNonZero(lethal), std::count(result.map.cost.begin(), result.map.cost.end(), kLethalCost));
}

TEST(OpenCvAdapter, ConvertsEveryRawFormatIntoReusedBuffer) {
  cv::Mat buffer(kRawHeight, kRawWidth, CV_8UC3);
  const void* const memory = buffer.data;
  for (const RawImage& raw : make_raw_images()) {
    SCOPED_TRACE(static_cast<int>(raw.format));
    const ImageView view = image_view(raw.pixels, raw.format, buffer);
    EXPECT_EQ(view.data, memory);
    expect_orange(view, buffer);
  }
}

TEST(OpenCvAdapter, ViewsResultsWithoutCopy) {
  const Label labels[6]{};
  const float heights[6]{0, 1, 2, 3, 4, 5};
  const std::uint8_t classes[6]{};
  Result result;
  result.label = {labels, 6};
  result.map.rows = result.terrain_grid.columns = 2;
  result.map.columns = result.terrain_grid.rows = 3;
  result.map.ground_z_m = {heights, 6};
  result.terrain_grid.terrain = {classes, 6};
  EXPECT_EQ(mat_view(result, &Result::label).ptr<Label>(5), &labels[5]);
  EXPECT_EQ(&mat_view(result, &Map::ground_z_m).at<float>(1, 0), &heights[3]);
  EXPECT_EQ(mat_view(result, &Map::ground_z_m).type(), CV_32FC1);
  EXPECT_EQ(mat_view(result, &TerrainGrid::terrain).size(), cv::Size(2, 3));
  EXPECT_TRUE(mat_view(result, &Map::cost).empty());
  result.memory = Memory::kDevice;
  EXPECT_THAT(capture_error([&] { mat_view(result, &Map::cost); }), HasSubstr("in device memory"));
}

TEST(OpenCvAdapter, AcceptsEmptyMatrixAndRejectsWrongTypeOrTemporary) {
  cv::Mat buffer;
  const cv::Mat empty;
  const cv::Mat sixteen_bit(4, 4, CV_16UC1);
  const cv::Mat grey(4, 4, CV_8UC1);
  const cv::Mat cube(std::vector<int>{4, 4, 4}, CV_8UC1);
  EXPECT_EQ(image_view(empty).data, nullptr);
  EXPECT_EQ(image_view(empty, RawFormat::kNv12, buffer).data, nullptr);
  EXPECT_EQ(image_view(grey).format, PixelFormat::kGrey);
  EXPECT_THAT(capture_error([&] { image_view(sixteen_bit); }), HasSubstr("CV_16UC1"));
  EXPECT_THAT(capture_error([&] { image_view(cube); }), HasSubstr("two dimensions"));
  EXPECT_THAT(capture_error([&] { image_view(grey, PixelFormat::kRgb); }), HasSubstr("CV_8UC3"));
  EXPECT_THAT(capture_error([&] { image_view(grey, RawFormat::kUyvy, buffer); }), HasSubstr("CV_8UC2"));
  EXPECT_THAT(capture_error([&] { image_view(grey, RawFormat::kNv12, buffer); }), HasSubstr("3 rows for each 2"));
  EXPECT_TRUE(REJECTS_TEMPORARY(image_view, cv::Mat));
  EXPECT_TRUE(REJECTS_TEMPORARY(image_view, cv::Mat3b, PixelFormat));
}

}  // namespace
}  // namespace tussock::test
