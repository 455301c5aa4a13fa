#include "core/beam_layout/estimate.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <optional>
#include <utility>

#include "common/statistics.h"
#include "core/beam_layout/columns.h"
#include "core/beam_layout/grid.h"
#include "core/beam_layout/mounting.h"
#include "core/beam_layout/rows.h"
#include "core/beam_layout/viewpoint.h"
#include "core/map/poses.h"

namespace tussock {
namespace {

using beam_layout::RowAssignment;
using beam_layout::SphericalPoints;

enum class BandFallback { kAllowed, kForbidden };

/// Tries the row assignment methods in order of decreasing reliability.
std::optional<RowAssignment> assign_rows(const SphericalPoints& points, const LidarConfig& lidar,
                                         BandFallback band_fallback) {
  const std::vector<float>& configured_deg = lidar.beam_elevations_deg;
  std::optional<RowAssignment> rows = beam_layout::assign_rows_by_ring(points);
  if (!rows) rows = beam_layout::assign_rows_by_elevation(points, beam_layout::PeakSharpness::kSharp, configured_deg);
  if (!rows) rows = beam_layout::assign_rows_by_order(points);
  if (!configured_deg.empty()) return beam_layout::apply_configured_elevations(std::move(rows), points, configured_deg);
  if (!rows) rows = beam_layout::assign_rows_by_elevation(points, beam_layout::PeakSharpness::kBlurred, {});
  if (!rows && band_fallback == BandFallback::kAllowed) rows = beam_layout::assign_rows_by_bands(points);
  return rows;
}

/// Whether most returns have an elevation of zero. In a cloud whose origin is on level ground, the ground does, and
/// would be mistaken for sharp beams.
bool is_concentrated_at_horizon(const SphericalPoints& points) {
  constexpr float kHorizonDeg = 0.15F;
  const auto is_at_horizon = [](const beam_layout::SphericalPoint& point) {
    return std::abs(point.elevation_deg) < kHorizonDeg;
  };
  return 2 * static_cast<std::size_t>(std::ranges::count_if(points, is_at_horizon)) > points.size();
}

/// A scan and its rows, under one assumption about the lidar's pose.
struct ScanHypothesis {
  beam_layout::SphericalScan scan;
  Status status = Status::kEmpty;
  std::optional<RowAssignment> rows;
  std::optional<Mounting> mounting;
  std::optional<ImageAxes> image_axes;
};

/// Returns a hypothesis without rows.
ScanHypothesis make_hypothesis(const LidarConfig& lidar, const CloudView& cloud, const std::optional<ImageAxes>& axes) {
  ScanHypothesis hypothesis;
  hypothesis.scan = beam_layout::convert_to_spherical(cloud, apply_image_axes(axes, make_cloud_frame(lidar)));
  hypothesis.status = beam_layout::check_return_counts(hypothesis.scan);
  hypothesis.image_axes = axes;
  return hypothesis;
}

ScanHypothesis evaluate_hypothesis(const LidarConfig& lidar, const CloudView& cloud, BandFallback band_fallback,
                                   const std::optional<ImageAxes>& axes = {}) {
  ScanHypothesis hypothesis = make_hypothesis(lidar, cloud, axes);
  if (hypothesis.status == Status::kOk && !is_concentrated_at_horizon(hypothesis.scan.points))
    hypothesis.rows = assign_rows(hypothesis.scan.points, lidar, band_fallback);
  if (hypothesis.status == Status::kOk && !hypothesis.rows) hypothesis.status = Status::kNoBeamPattern;
  return hypothesis;
}

/// Whether one row holds over five times the mean row size, or over half of all returns. Viewed from a point on the
/// ground, the ground looks like one sharp beam.
bool has_dominant_row(const RowAssignment& rows) {
  constexpr std::size_t kMaxSizeOverMean = 5;
  std::vector<std::size_t> row_sizes(rows.elevations_deg.size());
  for (const int row : rows.point_rows) {
    if (row >= 0) ++row_sizes[row];
  }
  const std::size_t max_row_size = std::ranges::max(row_sizes);
  return max_row_size * std::max(row_sizes.size(), 2 * kMaxSizeOverMean) > kMaxSizeOverMean * rows.point_rows.size();
}

/// Imposed rows can be constructed for any pose, so they are no evidence for it.
bool has_confirmed_beams(const ScanHypothesis& hypothesis) {
  return hypothesis.rows && !hypothesis.rows->is_imposed && !has_dominant_row(*hypothesis.rows);
}

/// Returns the median angle between a return and the elevation of its row.
float compute_blur_deg(const SphericalPoints& points, const RowAssignment& rows) {
  constexpr std::size_t kStep = 7;
  std::vector<float> angles_deg;
  for (std::size_t i = 0; i < points.size(); i += kStep) {
    const int row = rows.point_rows[i];
    if (row < 0 || points[i].range_m < beam_layout::kNearFieldM) continue;
    angles_deg.push_back(std::abs(points[i].elevation_deg - rows.elevations_deg[row]));
  }
  return angles_deg.empty() ? 0 : select_quantile(angles_deg, 0.5);
}

/// Whether at least half of 16 azimuth sectors contain a return.
bool covers_half_turn(const SphericalPoints& points) {
  constexpr int kSectorBits = 4;
  std::bitset<1 << kSectorBits> sectors;
  for (const beam_layout::SphericalPoint& point : points) sectors.set(point.azimuth >> (kAzimuthBits - kSectorBits));
  return 2 * sectors.count() >= sectors.size();
}

/// Searches for the pose from which a cloud in a vehicle's frame shows distinct beams.
class MountingSearch {
 public:
  MountingSearch(const CloudView& cloud, const LidarConfig& lidar)
      : cloud_(cloud), lidar_(lidar), samples_(beam_layout::sample_cloud(cloud)) {}

  std::optional<ScanHypothesis> find_better_hypothesis(const ScanHypothesis& configured) const {
    constexpr std::size_t kMinSampleCount = 256;
    constexpr float kSharpDeg = 0.02F;
    constexpr float kMinBlurReduction = 2;
    if (samples_.size() < kMinSampleCount) return std::nullopt;
    // Scan lines on a single wall fit cones from many poses, which is too little evidence to override valid rows.
    if (configured.rows && !covers_half_turn(configured.scan.points)) return std::nullopt;
    if (!configured.rows || configured.rows->is_imposed) return search_without_rows();
    const float configured_blur_deg = compute_blur_deg(configured.scan.points, *configured.rows);
    if (configured_blur_deg < kSharpDeg) return std::nullopt;
    std::optional<ScanHypothesis> hypothesis = refine_hypothesis(configured);
    if (!hypothesis || !hypothesis->rows ||
        kMinBlurReduction * compute_blur_deg(hypothesis->scan.points, *hypothesis->rows) > configured_blur_deg)
      return std::nullopt;
    return hypothesis;
  }

 private:
  std::optional<ScanHypothesis> search_without_rows() const {
    constexpr Mounting kRoofMounting{{0, 0, 2}};  // From ground height, the ground would fit a single cone.
    std::optional<ScanHypothesis> hypothesis =
        evaluate_mounting(beam_layout::fit_mounting_to_rings(samples_, kRoofMounting));
    if (!hypothesis)
      hypothesis = evaluate_mounting(
          beam_layout::fit_mounting_to_rings(beam_layout::set_rings_from_indices(samples_), kRoofMounting));
    if (!hypothesis) hypothesis = evaluate_mounting(beam_layout::search_mounting_by_sharpness(samples_));
    return hypothesis ? refine_hypothesis(*hypothesis) : std::nullopt;
  }

  std::optional<ScanHypothesis> refine_hypothesis(const ScanHypothesis& coarse) const {
    if (!coarse.rows) return std::nullopt;
    const beam_layout::CloudSamples samples_with_rows =
        beam_layout::set_rings_from_rows(samples_, coarse.scan.points, *coarse.rows);
    return evaluate_mounting(
        beam_layout::fit_mounting_to_rings(samples_with_rows, coarse.mounting.value_or(Mounting{})));
  }

  std::optional<ScanHypothesis> evaluate_mounting(const std::optional<Mounting>& mounting) const {
    if (!mounting || !beam_layout::is_off_centre(*mounting)) return std::nullopt;
    ScanHypothesis hypothesis =
        evaluate_hypothesis(apply_mounting(*mounting, lidar_), cloud_, BandFallback::kForbidden);
    hypothesis.mounting = mounting;
    return has_confirmed_beams(hypothesis) ? std::optional(std::move(hypothesis)) : std::nullopt;
  }

  const CloudView& cloud_;
  const LidarConfig& lidar_;
  beam_layout::CloudSamples samples_;
};

bool has_configured_mounting(const LidarConfig& lidar) {
  return lidar.position_m != std::array<float, 3>{} || lidar.roll_deg != 0 || lidar.pitch_deg != 0 ||
         lidar.yaw_deg != 0;
}

/// Returns the hypothesis with the best evidence of beams. Its status is `Status::kNoBeamPattern` if there is none.
ScanHypothesis search_for_beams(const CloudView& cloud, const LidarConfig& lidar, bool may_apply_mounting) {
  ScanHypothesis hypothesis = evaluate_hypothesis(lidar, cloud, BandFallback::kAllowed);
  if (const std::optional<ImageAxes> axes = find_upright_axes(lidar);
      axes && hypothesis.status == Status::kNoBeamPattern)
    hypothesis = evaluate_hypothesis(lidar, cloud, BandFallback::kAllowed, axes);
  if (hypothesis.status == Status::kNoBeamPattern || (hypothesis.status == Status::kOk && may_apply_mounting)) {
    if (std::optional<ScanHypothesis> better = MountingSearch(cloud, lidar).find_better_hypothesis(hypothesis))
      return std::move(*better);
  }
  return hypothesis;
}

/// Returns an estimate without a layout.
BeamLayoutEstimate make_estimate(const ScanHypothesis& hypothesis) {
  BeamLayoutEstimate estimate;
  estimate.status = hypothesis.status;
  estimate.mounting = hypothesis.mounting;
  estimate.image_axes = hypothesis.image_axes;
  return estimate;
}

/// Whether peaks of the elevation histogram give rows that are mostly holes, as do voxel centroids between two beams.
bool has_false_rows(const SphericalPoints& points, const RowAssignment& rows, int column_count) {
  // More rows than a spinning lidar has beams belong to a raster, whose lines may be curved and cross the rows.
  constexpr std::size_t kMaxBeamCount = 128;
  const float min_fill = rows.elevations_deg.size() > kMaxBeamCount ? 0.8F : 0.4F;
  return rows.source == RowSource::kElevation && beam_layout::compute_row_fill(points, rows, column_count) < min_fill;
}

/// Returns nothing if there are no rows, or if they are not configured and would give an image with many holes.
std::optional<BeamLayoutEstimate> estimate_ring_layout(const ScanHypothesis& hypothesis, const LidarConfig& lidar) {
  constexpr double kMinStepRegularity = 0.5;
  if (!hypothesis.rows) return std::nullopt;
  const RowAssignment& rows = *hypothesis.rows;
  const SphericalPoints& points = hypothesis.scan.points;
  const bool is_configured = !lidar.beam_elevations_deg.empty() || lidar.columns.has_value();
  if (!is_configured && beam_layout::compute_step_regularity(points, rows) < kMinStepRegularity) return std::nullopt;
  beam_layout::ColumnLayout columns = beam_layout::estimate_columns(points, rows, lidar.columns);
  if (!is_configured && has_false_rows(points, rows, columns.count)) return std::nullopt;

  BeamLayoutEstimate estimate = make_estimate(hypothesis);
  estimate.layout = {rows.source, rows.elevations_deg, columns.count};
  estimate.ring_to_row = rows.ring_to_row;
  estimate.has_sharp_rings = rows.is_sharp;
  estimate.sweep_order = rows.sweep_order;
  estimate.column_shifts = std::move(columns.shifts);
  return estimate;
}

/// Moves the viewpoint of `hypothesis` upwards if nothing states where the lidar is, and the origin is on the ground.
ScanHypothesis raise_viewpoint(ScanHypothesis hypothesis, const CloudView& cloud, const LidarConfig& lidar) {
  // Ground that passes through the origin can resemble tilted beams, so a mounting near the ground is not trusted.
  constexpr float kMinMountingHeightM = 0.3F;
  if (hypothesis.mounting && hypothesis.mounting->position_m[2] > kMinMountingHeightM) return hypothesis;
  if (lidar.points_in_robot_frame && has_configured_mounting(lidar)) return hypothesis;
  const std::optional<Mounting> viewpoint = beam_layout::find_viewpoint(cloud);
  if (!viewpoint) return hypothesis;
  ScanHypothesis raised = make_hypothesis(apply_mounting(*viewpoint, lidar), cloud, {});
  raised.mounting = viewpoint;
  return raised;
}

BeamLayoutEstimate estimate_grid_layout(const ScanHypothesis& hypothesis, const LidarConfig& lidar) {
  BeamLayoutEstimate estimate = make_estimate(hypothesis);
  estimate.status = beam_layout::check_return_counts(hypothesis.scan);
  if (estimate.status != Status::kOk) return estimate;
  estimate.layout = beam_layout::estimate_grid(hypothesis.scan.points, lidar.columns);
  const bool is_known_scan = lidar.ignore_rings || has_confirmed_beams(hypothesis);
  if (is_known_scan || beam_layout::is_range_scan(hypothesis.scan.points, estimate.layout)) return estimate;
  estimate.status = Status::kNoBeamPattern;
  estimate.mounting.reset();
  return estimate;
}

}  // namespace

LidarConfig apply_mounting(const Mounting& mounting, LidarConfig lidar) {
  lidar.position_m = mounting.position_m;
  lidar.roll_deg = mounting.roll_deg;
  lidar.pitch_deg = mounting.pitch_deg;
  lidar.yaw_deg = 0;
  lidar.points_in_robot_frame = true;
  return lidar;
}

BeamLayoutEstimate estimate_beam_layout(const CloudView& cloud, const LidarConfig& lidar, bool has_cameras) {
  if (lidar.ignore_rings) return estimate_grid_layout(make_hypothesis(lidar, cloud, find_upright_axes(lidar)), lidar);
  const bool may_apply_mounting = !has_cameras && !has_configured_mounting(lidar);
  ScanHypothesis hypothesis = search_for_beams(cloud, lidar, may_apply_mounting);
  if (hypothesis.status != Status::kOk && hypothesis.status != Status::kNoBeamPattern) return make_estimate(hypothesis);
  std::optional<BeamLayoutEstimate> estimate = estimate_ring_layout(hypothesis, lidar);
  if (!estimate) estimate = estimate_grid_layout(raise_viewpoint(std::move(hypothesis), cloud, lidar), lidar);
  if (estimate->mounting && !may_apply_mounting) estimate->status = Status::kOffCentre;
  return std::move(*estimate);
}

}  // namespace tussock
