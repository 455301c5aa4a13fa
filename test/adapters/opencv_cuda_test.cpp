#include "tussock/adapters/opencv_cuda.h"

#include <cstdlib>
#include <string>

#include "adapters/adapter_helpers.h"
#include "adapters/raw_images.h"
#include "sim/photo.h"

namespace tussock::test {
namespace {

// These tests need no GPU, because a GpuMat that wraps an existing pointer makes no CUDA call.

TEST(GpuMatAdapter, ViewsRegionWithoutCopy) {
  std::uint8_t memory[8][64];
  const cv::cuda::GpuMat full_image(8, 10, CV_8UC4, memory, sizeof memory[0]);
  const cv::cuda::GpuMat region = full_image(cv::Rect(1, 2, 5, 4));
  const ImageView view = image_view(region);
  EXPECT_EQ(view.data, &memory[2][4]);
  EXPECT_EQ(cv::Size(view.width, view.height), cv::Size(5, 4));
  EXPECT_EQ(view.stride_bytes, 64U);
  EXPECT_EQ(view.format, PixelFormat::kBgra);
  EXPECT_EQ(view.memory, Memory::kDevice);
  EXPECT_THAT(capture_error([&] { image_view(region, PixelFormat::kRgb); }), HasSubstr("CV_8UC4"));
  EXPECT_TRUE(REJECTS_TEMPORARY(image_view, cv::cuda::GpuMat));
  EXPECT_TRUE(REJECTS_TEMPORARY(image_view, cv::cuda::GpuMat, PixelFormat));
  EXPECT_TRUE(REJECTS_TEMPORARY(image_view, cv::cuda::GpuMat, RawFormat, GpuImageBuffer&, cv::cuda::Stream&));
  EXPECT_TRUE(REJECTS_TEMPORARY(on_stream, cv::cuda::Stream));
}

TEST(GpuMatAdapter, ViewsDeviceResultsOnly) {
  const std::int8_t costs[6]{};
  Result result;
  result.map.rows = 2;
  result.map.columns = 3;
  result.map.cost = {costs, 6};
  EXPECT_THAT(capture_error([&] { gpu_mat_view(result, &Map::cost); }), HasSubstr("in host memory"));
  result.memory = Memory::kDevice;
  EXPECT_EQ(gpu_mat_view(result, &Map::cost).ptr<std::int8_t>(1), &costs[3]);
}

TEST(GpuMatAdapter, WasCompiledAgainstCudaimgproc) {
#if !defined(HAVE_OPENCV_CUDAIMGPROC) && !defined(TUSSOCK_CUDAIMGPROC_COMPILES)
  GTEST_SKIP() << "There is no cudaimgproc.hpp: run scripts/fetch-adapter-headers.";
#endif
  EXPECT_FALSE(converts_on_device(RawFormat::kNv12));
}

class GpuMatOnGpu : public testing::Test {
 protected:
  void SetUp() override {
    if (cv::cuda::getCudaEnabledDeviceCount() > 0) return;
    const char* required = std::getenv("TUSSOCK_REQUIRE_GPU");
    if (converts_on_device(RawFormat::kBayerRggb) && required != nullptr && std::string(required) == "1") {
      FAIL() << "OpenCV has cudaimgproc, but finds no GPU.";
    }
    GTEST_SKIP() << "This OpenCV was built without CUDA, or finds no GPU.";
  }
};

TEST_F(GpuMatOnGpu, ConvertsEveryRawFormatAtAnyAlignment) {
  cv::cuda::Stream stream;
  GpuImageBuffer buffer;
  for (const RawImage& raw : make_raw_images()) {
    for (const int margin : {0, 1}) {
      SCOPED_TRACE(testing::Message() << "format " << static_cast<int>(raw.format) << ", margin " << margin);
      cv::Mat padded;
      cv::copyMakeBorder(raw.pixels, padded, 0, 0, margin, 0, cv::BORDER_CONSTANT);
      const cv::cuda::GpuMat full_image(padded);
      const cv::cuda::GpuMat region = full_image.colRange(margin, full_image.cols);
      const ImageView view = image_view(region, raw.format, buffer, stream);
      stream.waitForCompletion();
      ASSERT_EQ(view.memory, converts_on_device(raw.format) ? Memory::kDevice : Memory::kHost);
      expect_orange(view, view.memory == Memory::kDevice ? cv::Mat(buffer.device_bgr) : buffer.host_bgr);
    }
  }
}

TEST_F(GpuMatOnGpu, FrameWaitsForConversionOnAnyStream) {
  Config config = make_cpu_config();
  config.cameras = {sim::pinhole_camera(640, 480, 70)};
  Pipeline cpu_pipeline(config);
  config.backend = Backend::kCuda;
  Pipeline pipeline(config);
  const CloudView cloud = get_adapter_scan().view();
  cv::cuda::Stream user_stream;
  GpuImageBuffer buffer;
  cv::Mat noise(480, 640, CV_8UC1);
  for (cv::cuda::Stream stream : {user_stream, cv::cuda::Stream::Null(), user_stream}) {
    cv::randu(noise, 40, 200);
    const cv::cuda::GpuMat bayer(noise);

    const tussock::ImageView image = tussock::image_view(bayer, tussock::RawFormat::kBayerRggb, buffer, stream);
    pipeline.submit({cloud, {image}}, tussock::on_stream(stream));
    const tussock::Result& result = pipeline.wait();

    const cv::Mat converted = image.memory == Memory::kDevice ? cv::Mat(buffer.device_bgr) : buffer.host_bgr;
    EXPECT_EQ(result.cameras[0], CameraStatus::kOk);
    EXPECT_TRUE(have_equal_bytes(result, cpu_pipeline.process({cloud, {image_view(converted)}})));
  }
}

}  // namespace
}  // namespace tussock::test
