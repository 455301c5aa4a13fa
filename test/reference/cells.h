// Cell placement (Morris 2016, section 5.1). Pixels are identified by their index in `Details::pixels`.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "tussock/config.h"
#include "tussock/details.h"

namespace tussock::reference {

/// A spatial index of the object pixels, with buckets of one square metre. `image` must outlive it.
class PixelFinder {
 public:
  explicit PixelFinder(const Details& image);

  /// Returns the object pixels in a vertical cylinder.
  std::vector<int> find_in_cylinder(const Eigen::Vector3f& center_m, float radius_m, float height_m) const;

 private:
  const Details& image_;
  std::map<std::array<int, 2>, std::vector<int>> buckets_;
};

/// The placement of Morris: repeatedly selects the nearest sloped pixel outside the inner half of all earlier cells.
std::vector<int> select_greedy_centers(const Details& image, const Config& config);

using Voxel = std::array<int, 3>;
Voxel compute_voxel(const Eigen::Vector3f& position_m, const CellConfig& config);

/// The library's placement: the nearest sloped pixel of each voxel, or its nearest pixel if none is sloped.
std::map<Voxel, int> select_lattice_seeds(const Details& image, const Config& config);

}  // namespace tussock::reference
