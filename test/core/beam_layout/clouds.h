// Point clouds for the beam layout and range image tests.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "reference/range_image.h"
#include "sim/scan.h"

namespace tussock::test {

using Cloud = std::vector<reference::LidarPoint>;

CloudView make_view(const Cloud& cloud, sim::RingField ring = sim::RingField::kAbsent);

/// Returns `lidar` with `column_count` columns, to keep the tests fast.
sim::Lidar reduce_columns(sim::Lidar lidar, int column_count = 360);
/// Scans a walled yard, in which every beam returns. Ring 0 is the top beam.
Cloud scan_yard(const sim::Lidar& lidar, const sim::ScanOptions& options = {}, const sim::Pose& pose = {});
/// Returns a scan, stored ring by ring, whose beams start above the origin and overlap in elevation as an HDL-64E's do.
Cloud scan_with_offset_beams();
/// Reads a file below the data directory. A fifth float per point is the ring id.
Cloud read_cloud(const std::string& path, int floats_per_point = 4);

Cloud shuffle_points(Cloud cloud);
Cloud rotate_about_z(Cloud cloud, double yaw_deg);
Cloud scale_points(Cloud cloud, float factor);
/// Appends a copy of the cloud at 1% longer range.
Cloud add_second_returns(Cloud cloud);
/// Inserts a no-return of varying kind after each point, and a long run of them in the middle.
Cloud insert_no_returns(const Cloud& cloud);

template <class Predicate>
Cloud filter_points(const Cloud& cloud, const Predicate& predicate) {
  Cloud kept;
  for (std::size_t i = 0; i < cloud.size(); ++i) {
    if (predicate(cloud[i], i)) kept.push_back(cloud[i]);
  }
  return kept;
}

}  // namespace tussock::test
