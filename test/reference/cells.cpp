#include "reference/cells.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tussock::reference {
namespace {

int floor_to_int(float value) { return static_cast<int>(std::floor(value)); }

std::vector<int> list_object_pixels(const Details& image) {
  std::vector<int> pixels;
  for (int i = 0; i < static_cast<int>(image.pixels.size()); ++i) {
    if (image.pixels[i].kind == Details::PixelKind::kObject) pixels.push_back(i);
  }
  return pixels;
}

}  // namespace

PixelFinder::PixelFinder(const Details& image) : image_(image) {
  for (const int i : list_object_pixels(image)) {
    const Eigen::Vector3f& position = image.pixels[i].position_m;
    buckets_[{floor_to_int(position.x()), floor_to_int(position.y())}].push_back(i);
  }
}

std::vector<int> PixelFinder::find_in_cylinder(const Eigen::Vector3f& center_m, float radius_m, float height_m) const {
  std::vector<int> pixels;
  for (int x = floor_to_int(center_m.x() - radius_m); x <= floor_to_int(center_m.x() + radius_m); ++x) {
    for (int y = floor_to_int(center_m.y() - radius_m); y <= floor_to_int(center_m.y() + radius_m); ++y) {
      const auto bucket = buckets_.find({x, y});
      if (bucket == buckets_.end()) continue;
      for (const int i : bucket->second) {
        const Eigen::Vector3f offset = image_.pixels[i].position_m - center_m;
        if (offset.head<2>().norm() <= radius_m && std::abs(offset.z()) <= height_m / 2) pixels.push_back(i);
      }
    }
  }
  return pixels;
}

std::vector<int> select_greedy_centers(const Details& image, const Config& config) {
  std::vector<int> sorted_pixels = list_object_pixels(image);
  std::ranges::stable_sort(sorted_pixels, {}, [&](int i) { return image.pixels[i].range_m; });
  const PixelFinder finder(image);
  std::vector<bool> is_covered(image.pixels.size());
  std::vector<int> centers;
  for (const int i : sorted_pixels) {
    const Details::Pixel& pixel = image.pixels[i];
    if (is_covered[i] || pixel.steepness_deg >= config.edges.sloped_below_deg) continue;
    centers.push_back(i);
    for (const int inner :
         finder.find_in_cylinder(pixel.position_m, config.cells.radius_m / 2, config.cells.height_m / 2)) {
      is_covered[inner] = true;
    }
  }
  return centers;
}

Voxel compute_voxel(const Eigen::Vector3f& position_m, const CellConfig& config) {
  return {floor_to_int(position_m.x() / config.spacing_m), floor_to_int(position_m.y() / config.spacing_m),
          floor_to_int(position_m.z() / (config.height_m / 2))};
}

std::map<Voxel, int> select_lattice_seeds(const Details& image, const Config& config) {
  const auto get_sort_key = [&](int i) {
    return std::pair(image.pixels[i].steepness_deg >= config.edges.sloped_below_deg, image.pixels[i].range_m);
  };
  std::map<Voxel, int> seeds;
  for (const int i : list_object_pixels(image)) {
    int& seed = seeds.try_emplace(compute_voxel(image.pixels[i].position_m, config.cells), i).first->second;
    if (get_sort_key(i) < get_sort_key(seed)) seed = i;
  }
  return seeds;
}

}  // namespace tussock::reference
