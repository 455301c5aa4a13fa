#include "sim/lidar.h"

#include <array>
#include <cstddef>

namespace tussock::sim {
namespace {

void set_azimuth_offsets(Lidar& lidar, const std::array<double, 4>& offsets_deg) {
  for (std::size_t ring = 0; ring < lidar.beams.size(); ++ring) {
    lidar.beams[ring].azimuth_offset_deg = offsets_deg[ring % offsets_deg.size()];
  }
}

Lidar make_livox_lidar(const ScanPattern& pattern) {
  Lidar lidar;
  lidar.range_noise_m = 0.015;
  lidar.min_range_m = 0.1;
  lidar.pattern = pattern;
  return lidar;
}

}  // namespace

Lidar make_uniform_lidar(int beam_count, double top_deg, double bottom_deg, int column_count) {
  Lidar lidar;
  lidar.column_count = column_count;
  const double spacing_deg = beam_count > 1 ? (top_deg - bottom_deg) / (beam_count - 1) : 0;
  for (int ring = 0; ring < beam_count; ++ring) lidar.beams.push_back({top_deg - ring * spacing_deg});
  return lidar;
}

Lidar vlp16() { return make_uniform_lidar(16, 15, -15, 1800); }

Lidar hdl32e() { return make_uniform_lidar(32, 10.67, -30.67, 2170); }

Lidar vlp32c() {
  Lidar lidar;
  lidar.column_count = 1800;
  for (const double elevation_deg : {15.0, 10.333, 7.0, 4.667, 3.333, 2.333}) lidar.beams.push_back({elevation_deg});
  for (int thirds = 5; thirds >= -12; --thirds) lidar.beams.push_back({thirds / 3.0});
  for (const double elevation_deg : {-4.667, -5.333, -6.148, -7.254, -8.843, -11.31, -15.639, -25.0}) {
    lidar.beams.push_back({elevation_deg});
  }
  set_azimuth_offsets(lidar, {-1.4, 4.2, 1.4, -4.2});
  return lidar;
}

Lidar hdl64() {
  Lidar lidar = make_uniform_lidar(32, 2, -8.33, 2048);
  lidar.beams.append_range(make_uniform_lidar(32, -8.83, -24.33, lidar.column_count).beams);
  return lidar;
}

Lidar os1_128() {
  Lidar lidar = make_uniform_lidar(128, 22.5, -22.5, 1024);
  set_azimuth_offsets(lidar, {4.2, 1.4, -1.4, -4.2});
  return lidar;
}

// The fields of view and point rates are the manufacturer's. The rotor rates and laser spacings are approximations.
Lidar mid360() {
  return make_livox_lidar({.kind = ScanPattern::Kind::kPanoramic,
                           .min_elevation_deg = -7,
                           .max_elevation_deg = 52,
                           .first_rotor_hz = 181.37,
                           .second_rotor_hz = 9.91,
                           .laser_count = 4,
                           .laser_spacing_deg = 1.9,
                           .points_per_s = 200'000});
}

Lidar mid70() { return make_livox_lidar({}); }

Lidar avia() {
  return make_livox_lidar({.min_elevation_deg = -38.6,
                           .max_elevation_deg = 38.6,
                           .laser_count = 6,
                           .laser_spacing_deg = 0.9,
                           .points_per_s = 240'000});
}

}  // namespace tussock::sim
