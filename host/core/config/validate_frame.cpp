#include "core/config/validate_frame.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>

#include "core/config/validate_transform.h"
#include "tussock/error.h"
#include "tussock/limits.h"
#include "tussock/terrain_model.h"

namespace tussock {
namespace {

void check_stride(const char* name, std::size_t stride_bytes) {
  if (stride_bytes <= kMaxStrideBytes) return;
  throw Error(std::string(name) + " is " + std::to_string(stride_bytes) + ", and the limit is " +
              std::to_string(kMaxStrideBytes) + "; it cannot be negative, so copy reversed data first");
}

void check_field(const CloudView& cloud, const char* name, Field field) {
  if (field.type > FieldType::kUint64) throw Error(std::string("cloud.") + name + ".type is not a FieldType");
  if (field.type == FieldType::kAbsent || field.offset_bytes + get_field_size(field.type) <= cloud.stride_bytes) return;
  throw Error(std::string("cloud.") + name + " ends at byte " +
              std::to_string(field.offset_bytes + get_field_size(field.type)) + ", beyond the " +
              std::to_string(cloud.stride_bytes) + " of cloud.stride_bytes");
}

void check_coordinate(const CloudView& cloud, const char* name, Field field) {
  if (field.type != FieldType::kFloat32 && field.type != FieldType::kFloat64) {
    throw Error(std::string("cloud.") + name + " must be kFloat32 or kFloat64, in metres");
  }
  check_field(cloud, name, field);
}

void check_cloud(const CloudView& cloud) {
  if (cloud.size > kMaxPoints) {
    throw Error("the cloud has " + std::to_string(cloud.size) + " points, and the limit is " +
                std::to_string(kMaxPoints) + "; pass one sweep at a time");
  }
  if (cloud.size > 0 && cloud.data == nullptr) {
    throw Error("cloud.data is null, but cloud.size is " + std::to_string(cloud.size));
  }
  check_stride("cloud.stride_bytes", cloud.stride_bytes);
  check_coordinate(cloud, "x", cloud.x);
  check_coordinate(cloud, "y", cloud.y);
  check_coordinate(cloud, "z", cloud.z);
  check_field(cloud, "intensity", cloud.intensity);
  check_field(cloud, "ring", cloud.ring);
  check_field(cloud, "time", cloud.time);
  if (cloud.time.type == FieldType::kAbsent) return;
  if (!std::isfinite(cloud.time_origin)) throw Error("cloud.time_origin must be finite");
  if (!std::isfinite(cloud.time_unit_s) || cloud.time_unit_s <= 0) {
    throw Error("cloud.time_unit_s must be finite and positive, such as 1e-9 for nanoseconds");
  }
}

void check_pose(const WorldPose& T_world_robot) {
  constexpr double kMaxHorizontalDistanceM = 1e9;
  constexpr double kMaxAbsoluteHeightM = 2e4;
  check_rigid_transform(T_world_robot, "T_world_robot", "a quaternion must be normalised first",
                        "both frames must be right-handed, with z up");
  const auto& T = T_world_robot.rows;
  if (std::hypot(T[0][3], T[1][3]) > kMaxHorizontalDistanceM || std::abs(T[2][3]) > kMaxAbsoluteHeightM) {
    throw Error(
        "T_world_robot is over 20 km high or deep, or over a million km away; it must be in metres, in a "
        "world whose z points up, such as odom, map or UTM");
  }
}

void check_velocity(const Twist& velocity) {
  constexpr float kMaxComponent = 1000;
  for (const auto& components : {velocity.linear_m_per_s, velocity.angular_rad_per_s}) {
    if (std::ranges::all_of(components, [](float value) { return std::abs(value) <= kMaxComponent; })) continue;
    throw Error("frame.velocity must be finite and at most 1000, in metres and radians per second");
  }
}

std::string format_image_size(int width, int height) { return std::to_string(width) + " x " + std::to_string(height); }

}  // namespace

void check_image(const ImageView& image) {
  if (image.data == nullptr) throw Error("image.data is null");
  if (std::min(image.width, image.height) < 1 || std::max(image.width, image.height) > kMaxImageSide ||
      static_cast<std::size_t>(image.width) * image.height > kMaxImagePixels) {
    throw Error("the image is " + format_image_size(image.width, image.height) + " pixels; its sides must be 1 to " +
                std::to_string(kMaxImageSide) + ", and it may hold up to " + std::to_string(kMaxImagePixels));
  }
  if (image.format > PixelFormat::kBgra) throw Error("image.format is not a PixelFormat");
  check_stride("image.stride_bytes", image.stride_bytes);
  const std::size_t row_bytes = static_cast<std::size_t>(image.width) * get_channel_count(image.format);
  if (image.stride_bytes < row_bytes) {
    throw Error("image.stride_bytes is " + std::to_string(image.stride_bytes) + ", but a row of this format takes " +
                std::to_string(row_bytes));
  }
}

void check_class_probabilities(const ClassProbabilityView& view, const ImageView& image, const Config& config) {
  if (view.data == nullptr) return;
  if (image.data == nullptr) throw Error("class_probabilities need the image that they were computed from");
  if (!config.terrain.model) throw Error("class_probabilities need a terrain model, and terrain.enabled");
  if (const std::size_t class_count = config.terrain.model->classes.size();
      std::cmp_not_equal(view.class_count, class_count)) {
    throw Error("class_probabilities have " + std::to_string(view.class_count) +
                " classes, but the terrain model has " + std::to_string(class_count));
  }
  if (std::min(view.width, view.height) < 1 || std::max(view.width, view.height) > kMaxImageSide) {
    throw Error("class_probabilities are " + format_image_size(view.width, view.height) +
                " pixels; their sides must be 1 to " + std::to_string(kMaxImageSide));
  }
  constexpr std::size_t kMaxProbabilityStrideBytes = std::size_t{1} << 30;
  const std::size_t offset_bits = reinterpret_cast<std::uintptr_t>(view.data) | view.row_stride_bytes |
                                  view.pixel_stride_bytes | view.class_stride_bytes;
  if (offset_bits % sizeof(float) != 0 || std::max({view.row_stride_bytes, view.pixel_stride_bytes,
                                                    view.class_stride_bytes}) > kMaxProbabilityStrideBytes) {
    throw Error(
        "the address and the strides of class_probabilities must be multiples of 4 bytes, and the strides from 0 to 1 "
        "GiB");
  }
}

void check_probability_values(const ClassProbabilityView& view) {
  constexpr int kProbeCount = 8;
  constexpr float kMaxSum = 1.05F;  // Probabilities that were computed in half precision exceed 1 slightly.
  if (view.data == nullptr || view.memory != Memory::kHost) return;
  for (int probe = 0; probe < kProbeCount; ++probe) {
    const char* pixel = static_cast<const char*>(view.data) +
                        probe * view.height / kProbeCount * view.row_stride_bytes +
                        probe * view.width / kProbeCount * view.pixel_stride_bytes;
    float sum = 0;
    float min_value = 0;
    for (int i = 0; i < view.class_count; ++i) {
      const float value = *reinterpret_cast<const float*>(pixel + i * view.class_stride_bytes);
      sum += value;
      min_value = std::min(min_value, value);
    }
    if (min_value < 0 || sum > kMaxSum) {
      throw Error(
          "class_probabilities must not be negative, and must sum to at most 1 per pixel; apply a softmax to logits, "
          "and check the order of the axes");
    }
  }
}

void check_lidar_index(int lidar, const Config& config, const char* name) {
  if (lidar >= 0 && lidar <= static_cast<int>(config.more_lidars.size())) return;
  throw Error(std::string(name) + " is " + std::to_string(lidar) + ", but must be from 0 to " +
              std::to_string(config.more_lidars.size()) + ", the number of more_lidars");
}

void check_frame(const Frame& frame, const Config& config) {
  check_cloud(frame.cloud);
  check_lidar_index(frame.lidar, config, "frame.lidar");
  if (frame.T_world_robot) check_pose(*frame.T_world_robot);
  if (frame.time_s && !std::isfinite(*frame.time_s)) throw Error("frame.time_s must be finite");
  if (frame.velocity) check_velocity(*frame.velocity);
  const std::vector<Camera>& cameras = config.cameras;
  for (std::size_t i = 0; i < frame.images.size(); ++i) {
    const ImageView& image = frame.images[i];
    check_class_probabilities(frame.class_probabilities[i], image, config);
    if (image.data == nullptr) continue;
    if (i >= cameras.size()) throw Error("image " + std::to_string(i) + " has no calibration in Config::cameras");
    if (cameras[i].lidar != frame.lidar) {
      throw Error("image " + std::to_string(i) + " came in a frame of lidar " + std::to_string(frame.lidar) +
                  ", but its camera is calibrated for lidar " + std::to_string(cameras[i].lidar));
    }
    check_image(image);
    if (image.width != cameras[i].width || image.height != cameras[i].height) {
      throw Error("image " + std::to_string(i) + " is " + format_image_size(image.width, image.height) +
                  " pixels, but its camera is calibrated for " +
                  format_image_size(cameras[i].width, cameras[i].height));
    }
  }
}

bool uses_device_memory(const Frame& frame) {
  const auto is_on_device = [](const auto& view) { return view.memory == Memory::kDevice; };
  return is_on_device(frame.cloud) || std::ranges::any_of(frame.images, is_on_device) ||
         std::ranges::any_of(frame.class_probabilities, is_on_device);
}

}  // namespace tussock
