#pragma once

#include <cstdint>
#include <vector>

#include "tussock/map.h"

namespace tussock::io {

/// A deep copy of a `Map`, which stays valid after its `Result` is overwritten.
class MapCopy {
 public:
  /// `map` must be in host memory. Copying a map of the same size again does not allocate.
  void assign(const Map& map) {
    map_ = map;
    copy_layer(map_.cost, cost_);
    copy_layer(map_.ground_z_m, ground_z_m_);
    copy_layer(map_.slope_deg, slope_deg_);
    copy_layer(map_.step_cm, step_cm_);
    copy_layer(map_.solid, solid_);
    copy_layer(map_.foliage_height_cm, foliage_height_cm_);
    copy_layer(map_.terrain, terrain_);
    copy_layer(map_.confidence, confidence_);
    copy_layer(map_.age_s, age_s_);
    copy_layer(map_.moving, moving_);
  }

  MapCopy() = default;
  MapCopy(const MapCopy&) = delete;
  MapCopy& operator=(const MapCopy&) = delete;

  const Map& view() const { return map_; }

 private:
  template <class T>
  static void copy_layer(Span<T>& layer, std::vector<T>& storage) {
    storage.assign(layer.begin(), layer.end());
    layer = {storage.data(), storage.size()};
  }

  Map map_;
  std::vector<std::int8_t> cost_;
  std::vector<std::uint8_t> slope_deg_, step_cm_, solid_, foliage_height_cm_, terrain_, confidence_, moving_;
  std::vector<float> ground_z_m_, age_s_;
};

}  // namespace tussock::io
