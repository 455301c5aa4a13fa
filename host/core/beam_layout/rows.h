// Methods that assign each return to a row of the range image. Each returns nothing if the scan contradicts it.
#pragma once

#include <optional>
#include <vector>

#include "core/beam_layout/spherical_points.h"
#include "kernels/range_image/sweep_order.h"
#include "tussock/beam_layout.h"

namespace tussock::beam_layout {

inline constexpr int kMinRowCount = 4;
/// Within this range, beam origin offsets and deskewing move returns far from their beam's elevation.
inline constexpr float kNearFieldM = 2;

/// The rows of a range image, and the row of each return.
struct RowAssignment {
  RowSource source = RowSource::kElevation;
  std::vector<float> elevations_deg;  ///< One per row, in descending order.
  std::vector<int> point_rows;        ///< One per `SphericalPoint`; negative if its row is unknown.
  std::vector<int> ring_to_row;       ///< For `RowSource::kRingField`.
  SweepOrder sweep_order{};           ///< For `RowSource::kSweepOrder`.
  /// For `RowSource::kRingField`: the beams start at the origin, and the scan is not deskewed.
  bool is_sharp = false;
  bool is_imposed = false;  ///< The rows are bands or configured elevations that the scan does not confirm as beams.
};

/// How closely returns must cluster around the beam elevations.
enum class PeakSharpness {
  kSharp,    ///< Nearly every point lies at a beam's elevation.
  kBlurred,  ///< Most points beyond `kNearFieldM` do.
};

/// Uses the cloud's ring ids, ordered by their median elevation.
std::optional<RowAssignment> assign_rows_by_ring(const SphericalPoints& points);
/// Uses the peaks of the elevation histogram, or tests only `configured_deg` if that is not empty.
std::optional<RowAssignment> assign_rows_by_elevation(const SphericalPoints& points, PeakSharpness peak_sharpness,
                                                      const std::vector<float>& configured_deg);
/// Uses the point order, for a scan that is stored ring by ring.
std::optional<RowAssignment> assign_rows_by_order(const SphericalPoints& points);
/// The fallback for beams that overlap in elevation: bands whose height is about the beam spacing.
std::optional<RowAssignment> assign_rows_by_bands(const SphericalPoints& points);

/// Returns rows at the elevations `configured_deg`. The assignment `found` is kept if it has as many rows.
RowAssignment apply_configured_elevations(std::optional<RowAssignment> found, const SphericalPoints& points,
                                          const std::vector<float>& configured_deg);

/// Assigns each point to the row that is nearest in elevation.
RowAssignment assign_nearest_rows(std::vector<float> elevations_deg, const SphericalPoints& points);

/// Elevation statistics of groups of points, each of which is presumed to be one beam.
struct BeamStatistics {
  std::vector<float> elevations_deg;  ///< The median of each group; NaN for an empty one.
  /// Upper quartile of the deviation from the median, less an allowance for beam origin offsets.
  float spread_deg = 0;
  bool is_sharp = false;  ///< Over 90% of the points lie at their group's median.
};
/// `point_groups` holds each point's group, from 0 to `group_count` - 1, or a negative value for none.
BeamStatistics measure_beams(const SphericalPoints& points, const std::vector<int>& point_groups, int group_count);

/// Whether the row count, the span of the descending `elevations_deg` and `spread_deg` are plausible for beams that
/// start at the origin.
bool is_beam_fan(const std::vector<float>& elevations_deg, float spread_deg);

}  // namespace tussock::beam_layout
