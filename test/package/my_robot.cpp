// Checks the parts that packaging can omit: the kernels, the built-in models, the CUDA back end and the type of
// `Error`.
//
//   my_robot [SCAN_FILE]     also writes its scan to SCAN_FILE, in KITTI's format
#include <cmath>
#include <cstdio>
#include <fstream>
#include <vector>

#include <tussock/build_info.h>
#include <tussock/pipeline.h>

namespace {

/// Returns x, y, z and intensity for level ground, 1.5 m below a lidar with 16 beams.
std::vector<float> make_level_ground_scan() {
  constexpr float kRadiansPerDegree = 0.01745329F;
  std::vector<float> points;
  for (int beam = 0; beam < 16; ++beam) {
    const float distance_m = 1.5F / std::tan((5 + beam) * kRadiansPerDegree);
    for (int column = 0; column < 720; ++column) {
      const float azimuth = 0.5F * column * kRadiansPerDegree;
      points.insert(points.end(), {distance_m * std::cos(azimuth), distance_m * std::sin(azimuth), -1.5F, 0.3F});
    }
  }
  return points;
}

bool rejects_invalid_config() {
  tussock::Config config;
  config.threads = -1;
  try {
    const tussock::Pipeline pipeline{config};
  } catch (const tussock::Error&) {
    return true;
  }
  return false;
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<float> points = make_level_ground_scan();
  if (argc == 2) {
    std::ofstream(argv[1], std::ios::binary)
        .write(reinterpret_cast<const char*>(points.data()), points.size() * sizeof(float));
  }

  const std::size_t point_count = points.size() / 4;
  tussock::Pipeline pipeline;
  const tussock::Result& result = pipeline.process({tussock::CloudView::xyzi(points.data(), point_count)});
  const std::size_t ground_count = result.label_counts[static_cast<int>(tussock::Label::kGround)];

  std::printf("%zu of %zu points are ground; %zu terrain classes; CUDA=%s\n", ground_count, point_count,
              pipeline.terrain_classes().size(), tussock::build_info().cuda_version.empty() ? "OFF" : "ON");
  return ground_count == point_count && !pipeline.terrain_classes().empty() && rejects_invalid_config() ? 0 : 1;
}
