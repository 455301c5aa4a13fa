#include "reference/range_image.h"

#include <algorithm>
#include <cmath>

#include "common/angles.h"
#include "kernels/common/scan_input.h"

namespace tussock::reference {
namespace {

double get_fractional_part(double turns) { return turns - std::floor(turns); }

double compute_azimuth_turns(const LidarPoint& point) {
  return get_fractional_part(std::atan2(double{point.position_m[1]}, double{point.position_m[0]}) / (2 * kPi));
}

int find_nearest_row(const std::vector<float>& elevations_deg, double elevation_deg) {
  const auto is_nearer = [&](float a, float b) { return std::abs(a - elevation_deg) < std::abs(b - elevation_deg); };
  return static_cast<int>(std::min_element(elevations_deg.begin(), elevations_deg.end(), is_nearer) -
                          elevations_deg.begin());
}

/// Follows the spiral from just after the seam to just before it.
void assign_rows_by_sweep_order(const std::vector<LidarPoint>& points, const BeamLayoutEstimate& estimate,
                                std::vector<ImageCoordinates>& coordinates) {
  const SweepOrder& order = estimate.sweep_order;
  int ring = 0;
  double progress = 0;
  const auto advance_to = [&](double next) {
    if (next - progress < -1.0 / 12) ++ring;
    if (next - progress > 11.0 / 12) --ring;
    progress = next;
  };
  std::vector<int> rings(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (coordinates[i].row < 0) continue;
    advance_to(get_fractional_part(order.direction *
                                   (compute_azimuth_turns(points[i]) - 1.0 * order.seam_azimuth / kAzimuthStepCount)));
    rings[i] = ring;
  }
  advance_to(1);

  const int rings_per_pass = (ring + 1) / order.pass_count;
  const auto row_count = static_cast<int>(estimate.layout.elevations_deg.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (coordinates[i].row < 0) continue;
    const int ring_in_pass = order.pass_count == 2 && rings[i] >= rings_per_pass ? rings[i] - rings_per_pass : rings[i];
    const int ring_from_bottom = order.is_top_first != 0 ? rings_per_pass - 1 - ring_in_pass : ring_in_pass;
    coordinates[i].row = std::clamp(row_count - 1 - ring_from_bottom, 0, row_count - 1);
  }
}

}  // namespace

std::vector<ImageCoordinates> project_points(const std::vector<LidarPoint>& points,
                                             const BeamLayoutEstimate& estimate) {
  const BeamLayout& layout = estimate.layout;
  std::vector<ImageCoordinates> coordinates(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto [x, y, z] = points[i].position_m;
    const double range_m = std::hypot(double{x}, double{y}, double{z});
    if (!(range_m >= kMinReturnRangeM && range_m <= kMaxReturnRangeM)) continue;
    coordinates[i].range_m = range_m;
    coordinates[i].row = layout.row_source == RowSource::kRingField ? estimate.ring_to_row.at(points[i].ring) : -1;
    if (coordinates[i].row < 0)
      coordinates[i].row = find_nearest_row(layout.elevations_deg, degrees(std::asin(z / range_m)));
  }
  if (layout.row_source == RowSource::kSweepOrder) assign_rows_by_sweep_order(points, estimate, coordinates);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (coordinates[i].row < 0) continue;
    const double shift = estimate.column_shifts.empty() ? 0 : estimate.column_shifts[coordinates[i].row];
    coordinates[i].column = std::fmod(compute_azimuth_turns(points[i]) * layout.columns + shift, layout.columns);
  }
  return coordinates;
}

}  // namespace tussock::reference
