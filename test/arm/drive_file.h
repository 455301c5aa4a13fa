// The file that passes simulated frames from x86 to Arm. Each frame is a `FrameHeader`, its points and its pixels.
// The header is stored as raw bytes, because x86-64 and AArch64 have the same byte order and struct layout.
#pragma once

#include <type_traits>

#include "tussock/camera.h"
#include "tussock/cloud.h"
#include "tussock/image.h"
#include "tussock/transform.h"

namespace tussock::test {

/// The reader replaces the data pointers of the views.
struct FrameHeader {
  Camera camera;
  CloudView cloud;
  ImageView image;
  WorldPose T_world_robot;
  double time_s = 0;
};
static_assert(std::is_trivially_copyable_v<FrameHeader>);

}  // namespace tussock::test
