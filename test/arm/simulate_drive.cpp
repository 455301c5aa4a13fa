// Simulates a short drive with a lidar and a camera, and writes its frames for tussock_process_drive.
#include <cstddef>
#include <cstdint>
#include <exception>
#include <fstream>
#include <iostream>
#include <stdexcept>

#include "arm/drive_file.h"
#include "sim/photo.h"
#include "sim/scan.h"
#include "sim/scenes.h"
#include "support/poses.h"

namespace tussock::test {
namespace {

constexpr int kFrameCount = 6;
constexpr double kStepM = 0.5;
constexpr double kStepS = 0.2;

void write_bytes(std::ofstream& file, const void* data, std::size_t byte_count) {
  file.write(static_cast<const char*>(data), static_cast<std::streamsize>(byte_count));
}

void write_drive(const char* path) {
  const sim::Scene scene = sim::demo_scene();
  const sim::Lidar lidar = sim::make_uniform_lidar(32, 10, -25, 720);
  const Camera camera = sim::pinhole_camera(320, 200, 80);
  const Twist velocity{{kStepM / kStepS, 0, 0}, {0, 0, 0.25F}};

  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path, std::ios::binary);
  for (int index = 0; index < kFrameCount; ++index) {
    sim::Pose pose = sim::pose_above(scene.ground, scene.ground.get_track_center(index * kStepM));
    pose.yaw_deg = 3 * index;
    const auto seed = static_cast<std::uint64_t>(index);
    const sim::Scan scan = sim::scan(scene, lidar, pose, {sim::PointOrder::kFiring, true, seed, velocity});
    const auto image = sim::photograph(scene, camera, pose, seed);

    const FrameHeader header{camera, scan.view(), image.view(), to_world_pose(pose), index * kStepS};
    write_bytes(file, &header, sizeof header);
    write_bytes(file, header.cloud.data, bytes_of(header.cloud));
    write_bytes(file, header.image.data, bytes_of(header.image));
  }
  file.close();
}

}  // namespace
}  // namespace tussock::test

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: tussock_simulate_drive DRIVE_FILE");
  tussock::test::write_drive(argv[1]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
