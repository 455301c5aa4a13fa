// Reading images, masks, calibrations and sequences.
#include <png.h>
#include <turbojpeg.h>

#include "io/config/camera_info.h"
#include "io/config/config_reader.h"
#include "io/config_writer.h"
#include "io/kitti_calibration.h"
#include "io/sequence.h"
#include "support/capture_error.h"
#include "support/temporary_directory.h"

namespace tussock::test {
namespace {

using testing::IsSubstring;
using CameraFiles = TemporaryDirectoryTest;
using Bytes = std::vector<std::uint8_t>;

/// Encodes a 2 x 1 image.
std::string encode_two_pixel_png(png_uint_32 format, const void* pixels, const Bytes& palette = {}) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = 2;
  image.height = 1;
  image.format = format;
  image.colormap_entries = palette.size() / 3;
  png_alloc_size_t size = 1000;
  std::string bytes(size, '\0');
  EXPECT_NE(png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels, 0, palette.data()), 0);
  return bytes.substr(0, size);
}

std::string encode_grey_png(int width, int height) {
  return io::encode_png(
      ImageView::packed(Bytes(std::size_t{1} * width * height, 9).data(), width, height, PixelFormat::kGrey));
}

TEST_F(CameraFiles, ReadsPixelsAndMaskIdsFromEveryPngFormat) {
  const std::vector<std::uint16_t> pixels_16_bit{0x0101, 0xC8C8};
  write_test_file("grey.png", encode_two_pixel_png(PNG_FORMAT_GRAY, Bytes{1, 200}.data()));
  write_test_file("deep.png", encode_two_pixel_png(PNG_FORMAT_LINEAR_Y, pixels_16_bit.data()));
  write_test_file("alpha.png", encode_two_pixel_png(PNG_FORMAT_RGBA, Bytes{1, 2, 3, 0, 4, 5, 6, 128}.data()));
  write_test_file("palette.png",
                  encode_two_pixel_png(PNG_FORMAT_RGB_COLORMAP, Bytes{2, 1}.data(), {0, 0, 0, 4, 5, 6, 1, 2, 3}));
  for (const char* name : {"grey.png", "deep.png"}) {
    EXPECT_EQ(io::read_image(name).pixels, (Bytes{1, 1, 1, 200, 200, 200}));
  }
  for (const char* name : {"alpha.png", "palette.png"}) {
    EXPECT_EQ(io::read_image(name).pixels, (Bytes{1, 2, 3, 4, 5, 6}));
  }
  EXPECT_EQ(io::read_mask("grey.png").ids, (std::vector<std::uint16_t>{1, 200}));
  EXPECT_EQ(io::read_mask("palette.png").ids, (std::vector<std::uint16_t>{2, 1}));
  EXPECT_EQ(io::read_mask("deep.png").ids, pixels_16_bit);
  EXPECT_PRED_FORMAT2(IsSubstring, "alpha.png: the mask contains colours",
                      capture_error([] { io::read_mask("alpha.png"); }));
}

Bytes make_orange_pixels() {
  Bytes pixels;
  for (int i = 0; i < 64 * 64; ++i) pixels.insert(pixels.end(), {200, 100, 20});
  return pixels;
}

/// Encodes a 64 x 64 RGB image.
std::string encode_jpeg(const Bytes& pixels) {
  unsigned char* data = nullptr;
  unsigned long size = 0;  // NOLINT(google-runtime-int): TurboJPEG's type.
  tjhandle encoder = tjInitCompress();
  EXPECT_EQ(tjCompress2(encoder, pixels.data(), 64, 0, 64, TJPF_RGB, &data, &size, TJSAMP_444, 95, 0), 0);
  std::string jpeg(data, data + size);
  tjFree(data);
  tjDestroy(encoder);
  return jpeg;
}

TEST_F(CameraFiles, ReadsJpegPixelsAndSize) {
  const Bytes orange = make_orange_pixels();
  write_test_file("a.jpg", encode_jpeg(orange));
  const io::Image image = io::read_image("a.jpg");
  ASSERT_EQ(image.pixels.size(), orange.size());
  EXPECT_EQ(io::read_image_size("a.jpg").height, 64);
  for (int channel = 0; channel < 3; ++channel) EXPECT_NEAR(image.pixels[channel], orange[channel], 2);
}

TEST_F(CameraFiles, CorruptImageErrorContainsThePath) {
  const std::string jpeg = encode_jpeg(make_orange_pixels());

  std::string corrupt_png = encode_grey_png(40, 40);
  corrupt_png[corrupt_png.size() - 24] ^= 1;
  for (const std::string& bytes :
       {jpeg.substr(0, jpeg.size() - 40), jpeg.substr(0, 30), encode_grey_png(40, 40).substr(0, 70), corrupt_png,
        std::string("text"), std::string()}) {
    write_test_file("bad.png", bytes);
    EXPECT_PRED_FORMAT2(IsSubstring, "bad.png: ", capture_error([] { io::read_image("bad.png"); }));
  }
}

const std::string kProjection = "P2: 50 0 20 30 0 40 10 -2 0 0 1 0.1\n";
const std::string kLidarToCamera = "0 -1 0 0.1 0 0 -1 -0.2 1 0 0 0.3\n";

TEST_F(CameraFiles, KittiCalibrationProjectsAsP2TimesTr) {
  for (const std::string& text :
       {"Tr: " + kLidarToCamera,
        std::string("R0_rect: 0 1 0 -1 0 0 0 0 1\r\nTr_velo_to_cam: 0 0 1 0.2 0 -1 0 0.1 1 0 0 0.3")}) {
    write_test_file("calib.txt", kProjection + text);
    Camera camera = io::read_kitti_camera("calib.txt");
    camera.width = 40;
    camera.height = 20;
    const ImagePoint pixel =
        project(camera, {5, 1, -1}).value_or(ImagePoint{});  // Tr maps the point to (-0.9, 0.8, 5.3).
    EXPECT_NEAR(pixel.x, (50 * -0.9 + 20 * 5.3 + 30) / 5.4, 1e-3);
    EXPECT_NEAR(pixel.y, (40 * 0.8 + 10 * 5.3 - 2) / 5.4, 1e-3);
  }
}

TEST_F(CameraFiles, RejectsMalformedKittiCalibration) {
  const auto get_error = [](const std::string& text) {
    write_test_file("calib.txt", text);
    return capture_error([] { io::read_kitti_camera("calib.txt"); });
  };
  EXPECT_PRED_FORMAT2(IsSubstring, "missing line 'Tr:'", get_error(kProjection));
  EXPECT_PRED_FORMAT2(IsSubstring, "calib.txt:2: Tr has 2 numbers", get_error(kProjection + "Tr: 1 2"));
  EXPECT_PRED_FORMAT2(IsSubstring, "'0,5' in Tr", get_error(kProjection + "Tr: 0,5"));
  EXPECT_PRED_FORMAT2(IsSubstring, "duplicate key P2", get_error(kProjection + kProjection));
}

const std::string kCameraMatrix = "[50, 0, 20, 0, 40, 10, 0, 0, 1]";

std::string format_ros2_camera_info(const std::string& model, const std::string& distortion) {
  return "height: 20\nwidth: 40\ndistortion_model: " + model + "\nd: " + distortion + "\nk: " + kCameraMatrix +
         "\n---\n";
}

TEST_F(CameraFiles, ReadsCameraInfoFromFilesAndRos1AndRos2Messages) {
  const std::vector<std::string> lens_files{
      "image_width: 40\nimage_height: 20\ncamera_matrix: {rows: 3, cols: 3, data: " + kCameraMatrix +
          "}\ndistortion_model: plumb_bob\ndistortion_coefficients: {data: [1, 2, 3, 4, 5]}",
      "height: 20\nwidth: 40\ndistortion_model: \"rational_polynomial\"\nD: [1, 2, 3, 4, 5, 6, 7, 8]\nK: " +
          kCameraMatrix,
      format_ros2_camera_info("equidistant", "\n- 1\n- 2\n- 3\n- 4")};
  for (std::size_t lens = 0; lens < lens_files.size(); ++lens) {
    write_test_file("info.yaml", lens_files[lens]);
    const Camera camera = io::read_camera_info("info.yaml");
    EXPECT_EQ(camera.lens, static_cast<Lens>(lens));
    EXPECT_EQ(std::tie(camera.width, camera.height, camera.fx, camera.fy, camera.cx, camera.cy),
              std::tuple(40, 20, 50.0F, 40.0F, 20.0F, 10.0F));
    for (int i = 0; i < 8; ++i) EXPECT_EQ(camera.distortion[i], i < io::kLensCoefficientCounts[lens] ? i + 1 : 0);
  }
}

TEST_F(CameraFiles, RejectsCameraInfoWithAnInvalidLens) {
  write_test_file("info.yaml", format_ros2_camera_info("omni", "[]"));
  EXPECT_PRED_FORMAT2(IsSubstring, "not 'omni'", capture_error([] { io::read_camera_info("info.yaml"); }));
  write_test_file("info.yaml", format_ros2_camera_info("equidistant", "[1, 2, 3, 4, 5]"));
  EXPECT_PRED_FORMAT2(IsSubstring, "takes 4", capture_error([] { io::read_camera_info("info.yaml"); }));
}

const std::string kMountingEntry = "T_camera_lidar: [[0, -1, 0, 0.1], [0, 0, -1, 0], [1, 0, 0, 0]]";
const std::string kFrontCameraYaml = "cameras:\n- {images: 'a: b', camera_info: info.yaml, " + kMountingEntry + "}\n";

TEST_F(CameraFiles, ConfiguredCamerasRoundTripThroughYaml) {
  write_test_file("robot/info.yaml", format_ros2_camera_info("equidistant", "[0.1, 0, 0, 0]"));
  write_test_file("robot/a.yaml",
                  kFrontCameraYaml + "- {width: 8, height: 6, fx: 5, fy: 5, cx: 4, cy: 3, " + kMountingEntry + "}");
  io::ConfigPaths paths;
  const Config config = io::read_config("robot/a.yaml", &paths);
  ASSERT_EQ(config.cameras.size(), 2);
  EXPECT_EQ(paths.image_directories, (std::vector<std::string>{"a: b", "image_3"}));
  EXPECT_EQ(config.cameras[0].lens, Lens::kFisheye);
  EXPECT_EQ(config.cameras[1].T_camera_lidar.rows[0][3], 0.1F);
  const std::string printed = io::config_to_yaml(config, paths);
  io::ConfigPaths parsed_paths;
  const Config parsed_config = io::parse_config(printed, "b.yaml", &parsed_paths);
  EXPECT_EQ(io::config_to_yaml(parsed_config, parsed_paths), printed);
}

TEST_F(CameraFiles, RejectsInvalidCameraEntries) {
  write_test_file("robot/info.yaml", format_ros2_camera_info("equidistant", "[0.1, 0, 0, 0]"));

  const auto get_error = [](const std::string& yaml) {
    return capture_error([&] { io::parse_config(yaml, "robot/a.yaml"); });
  };
  EXPECT_PRED_FORMAT2(IsSubstring, ":3: missing camera key T_camera_lidar",
                      get_error(kFrontCameraYaml + "- camera_info: info.yaml"));
  EXPECT_PRED_FORMAT2(IsSubstring, "did you mean 'width'", get_error(kFrontCameraYaml + "- widht: 1"));
  EXPECT_PRED_FORMAT2(IsSubstring, "camera_info and fx are mutually exclusive",
                      get_error(kFrontCameraYaml + "- {camera_info: info.yaml, fx: 1}"));
  EXPECT_PRED_FORMAT2(IsSubstring, "robot/missing.model", get_error("terrain: {model: missing.model}"));
}

TEST_F(CameraFiles, SequencePairsFilesByStem) {
  for (const char* name : {"p/velodyne/9.bin", "p/velodyne/10.bin", "p/labels/9.label", "q/masks/a.png"}) {
    write_test_file(name, "x");
  }
  for (const char* name : {"p/image_2/9.png", "p/image_2/11.png", "q/images/a.JPG"}) {
    write_test_file(name, encode_grey_png(40, 20));
  }
  EXPECT_EQ(io::list_sequence("p").warnings.size(), 1);
  write_test_file("p/calib.txt", kProjection + "Tr: " + kLidarToCamera);
  const io::Sequence sequence = io::list_sequence("p");
  ASSERT_EQ(sequence.frames.size(), 3);
  EXPECT_EQ(sequence.cameras.at(0).width, 40);
  EXPECT_EQ(sequence.frames[0].images.at(0), "p/image_2/9.png");
  EXPECT_EQ(sequence.frames[0].labels, "p/labels/9.label");
  EXPECT_EQ(sequence.frames[1].images.at(0), "");
  EXPECT_EQ(sequence.frames[2].get_primary_path(), "p/image_2/11.png");
  EXPECT_EQ(io::list_sequence("q").frames.at(0).mask, "q/masks/a.png");
}

TEST_F(CameraFiles, RejectsImagesResizedAfterCalibration) {
  write_test_file("p/velodyne/9.bin", "x");
  write_test_file("p/calib.txt", kProjection + "Tr: " + kLidarToCamera);
  for (const char* name : {"p/image_2/9.png", "p/image_2/11.png"}) write_test_file(name, encode_grey_png(20, 10));
  EXPECT_PRED_FORMAT2(IsSubstring, "resized", capture_error([] { io::list_sequence("p"); }));
}

}  // namespace
}  // namespace tussock::test
