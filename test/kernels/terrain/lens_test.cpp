// Compares the lens models with OpenCV's, and tests the validation of camera calibrations.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <opencv2/calib3d.hpp>

#include "kernels/terrain/camera_fixtures.h"
#include "support/capture_error.h"

namespace tussock::test {
namespace {

Camera make_lens_camera(Lens lens, const std::array<float, 8>& distortion) {
  return {1280, 720, 700, 690, 645.5F, 352.25F, lens, distortion, {}};
}

/// Projects 500 pseudo-random points whose x / z and y / z in the camera frame are within +/- `max_tangent`.
void expect_projection_matches_opencv(Camera camera, int coefficient_count, float max_tangent) {
  const cv::Vec3d rotation_vector(1.1, -1.3, 1.2);
  const cv::Vec3d translation(0.06, -0.08, -0.27);
  cv::Matx33d R;
  cv::Rodrigues(rotation_vector, R);
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) camera.T_camera_lidar.rows[row][column] = R(row, column);
    camera.T_camera_lidar.rows[row][3] = translation[row];
  }
  std::vector<cv::Point3d> points;
  std::vector<Position> positions;
  for (int i = 0; i < 500; ++i) {
    const cv::Vec3d ray((compute_noise(i, 0) / 127.5 - 1) * max_tangent,
                        (compute_noise(i, 1) / 127.5 - 1) * max_tangent, 1);
    const cv::Vec3f point = R.t() * (ray * (1 + compute_noise(i, 2) / 8.0) - translation);
    points.emplace_back(point[0], point[1], point[2]);
    positions.push_back({point[0], point[1], point[2]});
  }
  const cv::Matx33d camera_matrix(camera.fx, 0, camera.cx, 0, camera.fy, camera.cy, 0, 0, 1);
  const std::vector<double> distortion(camera.distortion.begin(), camera.distortion.begin() + coefficient_count);
  std::vector<cv::Point2d> expected;
  if (camera.lens == Lens::kFisheye) {
    cv::fisheye::projectPoints(points, expected, rotation_vector, translation, camera_matrix, distortion);
  } else {
    cv::projectPoints(points, rotation_vector, translation, camera_matrix, distortion, expected);
  }
  const auto pixels = project_all(camera, positions);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const ImagePoint pixel = pixels[i].value_or(ImagePoint{NAN, NAN});
    ASSERT_LT(std::hypot(pixel.x - expected[i].x, pixel.y - expected[i].y), 0.02) << expected[i];
  }
}

TEST(Lens, PinholeMatchesOpenCv) { expect_projection_matches_opencv(make_lens_camera(Lens::kPlumbBob, {}), 5, 2); }

TEST(Lens, PlumbBobMatchesOpenCv) {
  expect_projection_matches_opencv(make_lens_camera(Lens::kPlumbBob, {-0.37F, 0.2F, 0.0014F, -0.0006F, -0.05F}), 5,
                                   0.8F);
}

TEST(Lens, RationalMatchesOpenCv) {
  expect_projection_matches_opencv(
      make_lens_camera(Lens::kRational, {0.5F, -0.1F, 0.001F, -0.002F, 0.01F, 0.8F, -0.05F, 0.003F}), 8, 1);
}

TEST(Lens, FisheyeMatchesOpenCv) {
  expect_projection_matches_opencv(make_lens_camera(Lens::kFisheye, {-0.04F, 0.01F, -0.004F, 6e-4F}), 4, 5);
}

TEST(Lens, RejectsPointsBeyondTheMonotonicRangeOfTheModel) {
  // x - 0.3 x^3 has its maximum at 1.05, and a root at 1.83.
  const Camera barrel_camera = make_lens_camera(Lens::kPlumbBob, {-0.3F});
  EXPECT_TRUE(project(barrel_camera, {1.02F, 0, 1}));
  EXPECT_FALSE(project(barrel_camera, {1.06F, 0, 1}));
  EXPECT_FALSE(project(barrel_camera, {0, -1.83F, 1}));
  // x - 0.57 x^3 + 0.1 x^5 has a local maximum at 0.87, and increases again from 1.64.
  EXPECT_FALSE(project(make_lens_camera(Lens::kPlumbBob, {-0.57F, 0.1F}), {1.8F, 0, 1}));
  // x / (1 - 0.5 x^2) has a pole at 1.41.
  EXPECT_FALSE(project(make_lens_camera(Lens::kRational, {0, 0, 0, 0, 0, -0.5F}), {3, 0, 1}));
  // theta - 0.3 theta^3 has its maximum at 1.05 radians.
  EXPECT_FALSE(project(make_lens_camera(Lens::kFisheye, {-0.3F}), {4, 0, 1}));
}

TEST(Lens, ProjectsOnlyPointsInFrontOfTheCamera) {
  for (const Lens lens : {Lens::kPlumbBob, Lens::kRational, Lens::kFisheye}) {
    const Camera camera = make_lens_camera(lens, {});
    EXPECT_FLOAT_EQ(project(camera, {0, 0, 5}).value_or(ImagePoint{}).x, camera.cx);
    for (const Position& point : {Position{0.1F, 0, -5}, {0, 0, 0}, {NAN, 0, 1}}) EXPECT_FALSE(project(camera, point));
  }
}

std::string capture_calibration_error(const std::vector<Camera>& cameras) {
  return capture_error([&] { const Pipeline pipeline(make_camera_config(cameras)); });
}

TEST(Calibration, ErrorsNameTheCameraAndTheInvalidParameter) {
  const Camera valid_camera = make_lens_camera(Lens::kPlumbBob, {});
  const std::pair<const char*, std::function<void(Camera&)>> invalid_cases[] = {
      {"0 x 720", [](Camera& camera) { camera.width = 0; }},
      {"focal length", [](Camera& camera) { camera.fy = 0.004F; }},
      {"focal length", [](Camera& camera) { camera.fx = NAN; }},
      {"cx and cy", [](Camera& camera) { camera.cy = INFINITY; }},
      {"distortion must be finite", [](Camera& camera) { camera.distortion[1] = NAN; }},
      {"more than the 5", [](Camera& camera) { camera.distortion[5] = 0.1F; }},
      {"T_camera_lidar must be finite", [](Camera& camera) { camera.T_camera_lidar.rows[1][3] = NAN; }},
      {"rotation", [](Camera& camera) { camera.T_camera_lidar.rows[0][0] = 700; }},
      {"mirrors", [](Camera& camera) { camera.T_camera_lidar.rows[2][2] = -1; }},
      {"metres", [](Camera& camera) { camera.T_camera_lidar.rows[2][3] = 270; }},
  };
  for (const auto& [expected_text, corrupt] : invalid_cases) {
    Camera invalid_camera = valid_camera;
    corrupt(invalid_camera);
    const std::string message = capture_calibration_error({valid_camera, invalid_camera});
    EXPECT_THAT(message, testing::StartsWith("cameras[1]"));
    EXPECT_THAT(message, testing::HasSubstr(expected_text));
  }
}

TEST(Calibration, AcceptsAtMostTheMaximumCameraCount) {
  const Camera valid_camera = make_lens_camera(Lens::kPlumbBob, {});
  EXPECT_EQ(capture_calibration_error(std::vector(kMaxCameras, valid_camera)), "no error");
  EXPECT_THAT(capture_calibration_error(std::vector(kMaxCameras + 1, valid_camera)), testing::HasSubstr("7 cameras"));
}

}  // namespace
}  // namespace tussock::test
