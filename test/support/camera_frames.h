// Simulated input for the terrain stages.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "sim/photo.h"
#include "sim/scan.h"
#include "sim/scenes.h"
#include "tussock/frame.h"

namespace tussock::test {

/// A scan of the demo scene and one rendered image per camera.
struct CameraFrame {
  sim::Scan scan;
  std::vector<sim::Photo> photos;

  CameraFrame(const sim::Lidar& lidar, const std::vector<Camera>& cameras, double x_m = 0) {
    static const sim::Scene scene = sim::demo_scene();
    const sim::Pose pose = sim::pose_above(scene.ground, scene.ground.get_track_center(x_m));
    scan = sim::scan(scene, lidar, pose);
    for (const Camera& camera : cameras) photos.push_back(sim::photograph(scene, camera, pose));
  }

  Frame view() const {
    Frame frame{scan.view()};
    for (std::size_t i = 0; i < photos.size(); ++i) frame.images.at(i) = photos[i].view();
    return frame;
  }
};

/// Returns noise whose amplitude varies slowly across the image, with a pseudo-random tint per 16 x 16 pixel cell.
inline sim::Photo make_textured_photo(int width, int height, unsigned seed = 0) {
  std::mt19937 rng(seed);
  sim::Photo photo{width, height, {}, {}};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const auto noise_amplitude = static_cast<unsigned>(14 + 10 * std::sin(x / 100.0 + seed) * std::cos(y / 130.0));
      const unsigned tint = (x / 16 * 7919U + y / 16 + seed) * 2654435761U;
      const unsigned grey = 60 + rng() % noise_amplitude;
      for (const int shift : {14, 20, 26}) photo.rgb.push_back(static_cast<std::uint8_t>(grey + (tint >> shift & 63U)));
    }
  }
  return photo;
}

}  // namespace tussock::test
