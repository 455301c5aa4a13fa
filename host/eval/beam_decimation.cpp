#include "eval/beam_decimation.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <span>
#include <vector>

#include "common/angles.h"

namespace tussock::eval {
namespace {

int find_nearest_beam(const float* point, std::span<const float> elevations_deg) {
  const double elevation_deg = std::atan2(point[2], std::hypot(point[0], point[1])) * 180 / kPi;
  const auto compute_error_deg = [&](float beam_deg) { return std::abs(beam_deg - elevation_deg); };
  return static_cast<int>(std::ranges::min_element(elevations_deg, {}, compute_error_deg) - elevations_deg.begin());
}

/// The range image stores only the nearest point of each pixel. Any other point takes the row of its predecessor if
/// the scan is in sweep order, and otherwise that of the beam with the nearest elevation.
std::vector<int> compute_point_rows(const io::Scan& scan, const BeamLayout& beams, const Details& details) {
  std::vector<int> point_rows(scan.size(), -1);
  for (std::size_t i = 0; i < details.pixels.size(); ++i) {
    if (details.pixels[i].point >= 0) point_rows[details.pixels[i].point] = static_cast<int>(i / details.columns);
  }
  for (std::size_t i = 0; i < point_rows.size(); ++i) {
    if (point_rows[i] >= 0) continue;
    const bool continues_ring = beams.row_source == RowSource::kSweepOrder && i > 0;
    point_rows[i] = continues_ring ? point_rows[i - 1] : find_nearest_beam(scan.point(i), beams.elevations_deg);
  }
  return point_rows;
}

}  // namespace

LabelledFrame drop_odd_beams(const LabelledFrame& frame, const BeamLayout& beams, const Details& details) {
  if (details.pixels.empty()) return frame;
  const io::Scan& scan = frame.data.scan;
  const std::vector<int> point_rows = compute_point_rows(scan, beams, details);
  LabelledFrame decimated{true, {{{}, scan.has_ring, scan.has_time}, {}}, {}, {}};
  for (std::size_t i = 0; i < point_rows.size(); ++i) {
    if (point_rows[i] % 2 != 0) continue;
    decimated.data.scan.values.append_range(std::span(scan.point(i), scan.get_floats_per_point()));
    decimated.point_ids.push_back(frame.point_ids[i]);
  }
  return decimated;
}

LidarConfig drop_odd_beams(LidarConfig lidar) {
  std::vector<float>& elevations_deg = lidar.beam_elevations_deg;
  std::ranges::sort(elevations_deg, std::greater<>());
  elevations_deg = elevations_deg | std::views::stride(2) | std::ranges::to<std::vector>();
  return lidar;
}

}  // namespace tussock::eval
