/// @file
/// Adapters for ROS 1 and ROS 2 messages. The templates rely only on member names, so they need no ROS header or
/// library.
#pragma once

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "tussock/adapters/named_fields.h"
#include "tussock/camera.h"

namespace tussock {
namespace detail {

// These overloads cover the member names that differ between ROS 1 and ROS 2.

template <class Time>
auto get_nanoseconds(const Time& stamp) -> decltype(stamp.nsec) {
  return stamp.nsec;
}
template <class Time>
auto get_nanoseconds(const Time& stamp) -> decltype(stamp.nanosec) {
  return stamp.nanosec;
}

template <class CameraInfo>
auto get_calibration_arrays(const CameraInfo& info) -> decltype(std::tie(info.D, info.K, info.P)) {
  return std::tie(info.D, info.K, info.P);
}
template <class CameraInfo>
auto get_calibration_arrays(const CameraInfo& info) -> decltype(std::tie(info.d, info.k, info.p)) {
  return std::tie(info.d, info.k, info.p);
}

inline std::optional<PixelFormat> parse_pixel_format(std::string_view encoding) {
  if (encoding == "mono8" || encoding == "8UC1") return PixelFormat::kGrey;
  if (encoding == "rgb8") return PixelFormat::kRgb;
  if (encoding == "bgr8") return PixelFormat::kBgr;
  if (encoding == "rgba8") return PixelFormat::kRgba;
  if (encoding == "bgra8") return PixelFormat::kBgra;
  return std::nullopt;
}

template <class Image>
bool has_no_pixels(const Image& image) {
  return image.width == 0 || image.height == 0;
}

/// Throws unless the data holds `rows` rows of the image's width.
template <class Image>
void check_pixels(const Image& image, std::size_t rows, std::size_t pixel_bytes) {
  const std::string_view encoding = image.encoding;
  if (std::max(image.width, image.height) > std::uint32_t{kMaxImageSide}) {
    throw Error("the image is " + std::to_string(image.width) + " x " + std::to_string(image.height) +
                " pixels, and the longest side may be " + std::to_string(kMaxImageSide));
  }
  const std::size_t row_bytes = image.width * pixel_bytes;
  if (image.step >= row_bytes && image.data.size() >= (rows - 1) * image.step + row_bytes) return;
  throw Error("the image's " + std::to_string(image.data.size()) + " bytes of data do not fit its width " +
              std::to_string(image.width) + ", height " + std::to_string(image.height) + ", step " +
              std::to_string(image.step) + " and encoding " + std::string(encoding));
}

template <class Coefficients>
void set_lens(Camera& camera, std::string_view model, const Coefficients& coefficients) {
  std::size_t count = 0;  // Without a model, all coefficients must be zero.
  if (model == "plumb_bob") {
    count = 5;
  } else if (model == "rational_polynomial") {
    camera.lens = Lens::kRational;
    count = 8;
  } else if (model == "equidistant") {
    camera.lens = Lens::kFisheye;
    count = 4;
  } else if (!model.empty()) {
    throw Error("the distortion_model '" + std::string(model) +
                "' is none of plumb_bob, rational_polynomial and equidistant; rectify the images, and use "
                "rectified_camera_of()");
  }
  for (std::size_t i = 0; i < coefficients.size(); ++i) {
    if (i < count) {
      camera.distortion[i] = static_cast<float>(coefficients[i]);
    } else if (coefficients[i] != 0) {
      throw Error("the distortion_model '" + std::string(model) + "' has " + std::to_string(count) +
                  " coefficients, but D[" + std::to_string(i) + "] is not zero");
    }
  }
}

/// Returns a camera without distortion, adjusted for the region of interest and the binning in `info`.
template <class CameraInfo>
Camera make_pinhole_camera(const CameraInfo& info, double fx, double fy, double cx, double cy,
                           const Transform& T_camera_lidar) {
  if (!(fx > 0 && fy > 0)) throw Error("the CameraInfo has no focal length; calibrate the camera first");
  const std::uint32_t bin_x = std::max<std::uint32_t>(info.binning_x, 1);
  const std::uint32_t bin_y = std::max<std::uint32_t>(info.binning_y, 1);
  Camera camera;
  camera.width = static_cast<int>((info.roi.width != 0 ? info.roi.width : info.width) / bin_x);
  camera.height = static_cast<int>((info.roi.height != 0 ? info.roi.height : info.height) / bin_y);
  camera.fx = static_cast<float>(fx / bin_x);
  camera.fy = static_cast<float>(fy / bin_y);
  camera.cx = static_cast<float>((cx - info.roi.x_offset + 0.5) / bin_x - 0.5);  // Bins align at pixels' corners.
  camera.cy = static_cast<float>((cy - info.roi.y_offset + 0.5) / bin_y - 0.5);
  camera.T_camera_lidar = T_camera_lidar;
  return camera;
}

struct LabelledPoint {
  float x;
  float y;
  float z;
  float intensity;
  float score;
  Label label;
  std::uint8_t terrain;
  std::uint16_t padding;
};

template <class Fields>
void list_labelled_fields(Fields& fields) {
  using PointField = typename Fields::value_type;
  static constexpr std::tuple<const char*, std::uint32_t, std::uint8_t> kFields[] = {
      {"x", offsetof(LabelledPoint, x), PointField::FLOAT32},
      {"y", offsetof(LabelledPoint, y), PointField::FLOAT32},
      {"z", offsetof(LabelledPoint, z), PointField::FLOAT32},
      {"intensity", offsetof(LabelledPoint, intensity), PointField::FLOAT32},
      {"score", offsetof(LabelledPoint, score), PointField::FLOAT32},
      {"label", offsetof(LabelledPoint, label), PointField::UINT8},
      {"terrain", offsetof(LabelledPoint, terrain), PointField::UINT8}};
  fields.resize(std::size(kFields));
  for (std::size_t i = 0; i < fields.size(); ++i) {
    std::tie(fields[i].name, fields[i].offset, fields[i].datatype) = kFields[i];
    fields[i].count = 1;
  }
}

/// `read(record, field)` returns a float. `rows` is a copy, so that the compiler need not reload it after each store.
template <class Read>
void write_labelled_points(const MessageRows rows, const ResultArrays& result, std::uint8_t* out,
                           const Read& read) {  // NOLINT(performance-unnecessary-value-param)
  const CloudView& cloud = rows.cloud;
  const float* score = result.score.data();
  const Label* label = result.label.data();
  const std::uint8_t* terrain = result.terrain.data();
  const auto put = [&out](auto value) {
    std::memcpy(out, &value, sizeof value);
    out += sizeof value;
  };
  for (std::size_t row = 0; row < rows.row_count; ++row) {
    const std::uint8_t* const end = rows.row(row) + rows.row_bytes();
    for (const std::uint8_t* record = rows.row(row); record != end; record += cloud.stride_bytes) {
      put(read(record, cloud.x));
      put(read(record, cloud.y));
      put(read(record, cloud.z));
      put(cloud.intensity.type == FieldType::kFloat32 ? read(record, cloud.intensity)
                                                      : read_field<float>(record, cloud.intensity));
      put(*score++);
      put(*label++);
      put(*terrain++);
      put(std::uint16_t{0});
    }
  }
}

}  // namespace detail

/// Returns a `std_msgs/Header`'s stamp in seconds, for `Frame::time_s`.
template <class Header, class = decltype(std::declval<Header>().stamp.sec)>
double time_s_of(const Header& header) {
  return header.stamp.sec + detail::get_nanoseconds(header.stamp) / 1e9;
}

/// Converts a `geometry_msgs/Transform`, for `Frame::T_world_robot` or `Camera::T_camera_lidar`.
template <class TransformMessage>
Eigen::Isometry3d isometry_of(const TransformMessage& transform) {
  const auto& q = transform.rotation;
  const Eigen::Quaterniond rotation(q.w, q.x, q.y, q.z);
  if (!(std::abs(rotation.norm() - 1) < 0.01)) {
    throw Error("the transform's quaternion has the length " + std::to_string(rotation.norm()) + ", but must have 1");
  }
  const auto& t = transform.translation;
  return Eigen::Translation3d(t.x, t.y, t.z) * rotation.normalized();
}

/// Returns a view of a `sensor_msgs/PointCloud2`, or of a copy in `buffer` if its rows are padded. Point times are
/// relative to the header's stamp, so the frame's pose must be the pose at that stamp. Throws `Error` if the cloud is
/// malformed or big-endian.
template <class PointCloud2, class = decltype(PointCloud2::point_step)>
CloudView cloud_view(const PointCloud2& cloud, CloudBuffer& buffer) {
  return detail::make_message_view(cloud, time_s_of(cloud.header), buffer);
}

/// Returns a view, without copying, of a `sensor_msgs/Image`. An image without pixels yields a missing image.
/// For Bayer and YUV, see "ros_opencv.h".
template <class Image, class = decltype(Image::encoding)>
ImageView image_view(const Image& image) {
  if (detail::has_no_pixels(image)) return {};
  const std::optional<PixelFormat> format = detail::parse_pixel_format(image.encoding);
  if (!format) {
    throw Error("the image's encoding '" + std::string(std::string_view(image.encoding)) +
                "' is none of mono8, rgb8, bgr8, rgba8 and bgra8; image_view(image, buffer) in "
                "tussock/adapters/ros_opencv.h also takes 8-bit Bayer, UYVY, YUYV, NV12 and NV21");
  }
  detail::check_pixels(image, image.height, get_channel_count(*format));
  return {image.data.data(), static_cast<int>(image.width), static_cast<int>(image.height), image.step, *format};
}

/// Converts a `sensor_msgs/CameraInfo`, for unrectified images. `T_camera_lidar` refers to the optical frame.
/// Throws `Error` if the camera is uncalibrated, or has an unknown distortion model.
template <class CameraInfo>
Camera camera_of(const CameraInfo& info, const Transform& T_camera_lidar) {
  const auto [d, k, p] = detail::get_calibration_arrays(info);
  Camera camera = detail::make_pinhole_camera(info, k[0], k[4], k[2], k[5], T_camera_lidar);
  detail::set_lens(camera, info.distortion_model, d);
  return camera;
}

/// Like `camera_of()`, for rectified images. It uses the projection matrix P, including any stereo baseline.
template <class CameraInfo>
Camera rectified_camera_of(const CameraInfo& info, const Transform& T_camera_lidar) {
  const auto [d, k, p] = detail::get_calibration_arrays(info);
  Camera camera = detail::make_pinhole_camera(info, p[0], p[5], p[2], p[6], T_camera_lidar);
  camera.T_camera_lidar.rows[0][3] += static_cast<float>(p[3] / p[0]);
  camera.T_camera_lidar.rows[1][3] += static_cast<float>(p[7] / p[5]);
  return camera;
}

/// Writes the map's costs into a `nav_msgs/OccupancyGrid`, reusing its memory. The caller fills in the header: the
/// grid's origin is a pose in the world frame, or in the robot's frame if `Frame::T_world_robot` was empty. Its
/// orientation is the inverse of `Map::T_map_world`.
template <class OccupancyGrid>
void write_occupancy_grid(const ResultArrays& result, OccupancyGrid& grid) {
  detail::check_result_memory(Memory::kHost, result);
  const Map& map = result.map;
  grid.info.resolution = map.cell_size_m;
  grid.info.width = map.columns;
  grid.info.height = map.rows;
  const Eigen::Matrix3d R_world_map =
      Eigen::Matrix<double, 3, 4, Eigen::RowMajor>(&map.T_map_world.rows[0][0]).leftCols<3>().transpose();
  const Eigen::Vector3d position = R_world_map * Eigen::Vector3d(map.origin_x_m, map.origin_y_m, 0);
  const Eigen::Quaterniond orientation(R_world_map);
  auto& origin = grid.info.origin;
  origin.position.x = position.x();
  origin.position.y = position.y();
  origin.position.z = position.z();
  origin.orientation.x = orientation.x();
  origin.orientation.y = orientation.y();
  origin.orientation.z = orientation.z();
  origin.orientation.w = orientation.w();
  grid.data.assign(map.cost.begin(), map.cost.end());
}

/// Writes every point of `scan` with its result into a separate `sensor_msgs/PointCloud2`, reusing its memory.
/// `labelled` gets the scan's header, width and height, and the fields `x y z intensity score label terrain`.
template <class PointCloud2>
void write_labelled_cloud(const PointCloud2& scan, const ResultArrays& result, PointCloud2& labelled) {
  detail::check_result_memory(Memory::kHost, result);
  if (&scan == &labelled) throw Error("the labelled cloud must be another message than the scan");
  const detail::MessageRows rows = detail::parse_rows(scan);
  const CloudView& cloud = rows.cloud;
  if (result.label.size() != cloud.size) {
    throw Error("the scan has " + std::to_string(cloud.size) + " points, but the result has " +
                std::to_string(result.label.size()) + "; it must be this scan's");
  }
  labelled.header = scan.header;
  labelled.width = scan.width;
  labelled.height = scan.height;
  labelled.is_bigendian = false;
  labelled.is_dense = scan.is_dense;
  labelled.point_step = sizeof(detail::LabelledPoint);
  labelled.row_step = labelled.point_step * labelled.width;
  detail::list_labelled_fields(labelled.fields);
  labelled.data.resize(cloud.size * labelled.point_step);

  constexpr FieldType kFloat = FieldType::kFloat32;
  if (cloud.x.type == kFloat && cloud.y.type == kFloat && cloud.z.type == kFloat) {  // Fast path without a switch.
    detail::write_labelled_points(rows, result, labelled.data.data(), [](const std::uint8_t* record, Field field) {
      return detail::load_unaligned<float, float>(record + field.offset_bytes);
    });
  } else {
    detail::write_labelled_points(rows, result, labelled.data.data(), detail::read_field<float>);
  }
}

/// @cond
// A view of a temporary would dangle.
template <class PointCloud2, class = decltype(PointCloud2::point_step)>
CloudView cloud_view(const PointCloud2&&, CloudBuffer&) = delete;
template <class Image, class = decltype(Image::encoding)>
ImageView image_view(const Image&&) = delete;
/// @endcond

}  // namespace tussock
