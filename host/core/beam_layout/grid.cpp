#include "core/beam_layout/grid.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <ranges>
#include <vector>

#include "common/statistics.h"
#include "core/beam_layout/columns.h"
#include "kernels/common/image_shape.h"

namespace tussock::beam_layout {
namespace {

struct ElevationSpan {
  float bottom_deg;
  float top_deg;
};

/// Excludes the highest and the lowest 0.1% of the points.
ElevationSpan measure_elevation_span(const SphericalPoints& points) {
  constexpr double kOutlierFraction = 0.001;
  const std::size_t step = points.size() / 8192 | 1;
  std::vector<float> elevations_deg;
  for (std::size_t i = 0; i < points.size(); i += step) elevations_deg.push_back(points[i].elevation_deg);
  return {select_quantile(elevations_deg, kOutlierFraction), select_quantile(elevations_deg, 1 - kOutlierFraction)};
}

/// Rows are square unless the span would then need more than `kMaxRowCount`.
BeamLayout make_grid(ElevationSpan span, int column_count) {
  const float span_deg = span.top_deg - span.bottom_deg;
  const float pitch_deg = std::max(360.0F / static_cast<float>(column_count), span_deg / (kMaxRowCount - 1));
  const int row_count = std::clamp(static_cast<int>(std::lround(span_deg / pitch_deg)) + 1, kMinRowCount, kMaxRowCount);
  const float grid_span_deg = pitch_deg * static_cast<float>(row_count - 1);
  const float top_deg =
      std::min(std::max((span.top_deg + span.bottom_deg + grid_span_deg) / 2, grid_span_deg - 90), 90.0F);
  BeamLayout grid{.row_source = RowSource::kGrid, .elevations_deg = {}, .columns = column_count};
  for (int row = 0; row < row_count; ++row)
    grid.elevations_deg.push_back(std::max(top_deg - pitch_deg * static_cast<float>(row), -90.0F));
  return grid;
}

int get_column(const SphericalPoint& point, int column_count) {
  return static_cast<int>(std::int64_t{point.azimuth} * column_count >> kAzimuthBits);
}

/// Maps points to the pixels of a grid, in row-major order.
class GridProjection {
 public:
  explicit GridProjection(const BeamLayout& grid)
      : row_count_(static_cast<int>(grid.elevations_deg.size())),
        column_count_(grid.columns),
        top_deg_(grid.elevations_deg[0]),
        rows_per_deg_(1 / (grid.elevations_deg[0] - grid.elevations_deg[1])) {}

  std::size_t pixel_count() const { return static_cast<std::size_t>(row_count_) * column_count_; }
  int get_pixel(const SphericalPoint& point) const {
    const int row = std::clamp(static_cast<int>(std::floor((top_deg_ - point.elevation_deg) * rows_per_deg_ + 0.5F)), 0,
                               row_count_ - 1);
    return row * column_count_ + get_column(point, column_count_);
  }

 private:
  int row_count_;
  int column_count_;
  float top_deg_;
  float rows_per_deg_;
};

/// `get_pixel(i)` returns the row-major pixel of the point with index `i`, or a negative value for none.
float compute_neighbor_fill(std::size_t point_count, std::size_t row_count, std::size_t column_count,
                            const auto& get_pixel) {
  std::vector<std::uint8_t> is_filled(row_count * column_count);
  for (std::size_t i = 0; i < point_count; ++i) {
    if (const int pixel = get_pixel(i); pixel >= 0) is_filled[pixel] = 1;
  }
  int filled_count = 0;
  int horizontal_count = 0;
  int vertical_count = 0;
  for (std::size_t pixel = 0; pixel + column_count < is_filled.size(); ++pixel) {
    filled_count += is_filled[pixel];
    horizontal_count += is_filled[pixel] & is_filled[pixel + 1];
    vertical_count += is_filled[pixel] & is_filled[pixel + column_count];
  }
  return static_cast<float>(std::min(horizontal_count, vertical_count)) / static_cast<float>(std::max(filled_count, 1));
}

float compute_grid_fill(const SphericalPoints& points, const BeamLayout& grid) {
  const GridProjection projection(grid);
  return compute_neighbor_fill(points.size(), grid.elevations_deg.size(), grid.columns,
                               [&](std::size_t i) { return projection.get_pixel(points[i]); });
}

}  // namespace

BeamLayout estimate_grid(const SphericalPoints& points, std::optional<int> configured_column_count) {
  constexpr float kMinNeighborFill = 0.75F;
  constexpr int kMinGridColumnCount = 128;
  constexpr int kMaxGridColumnCount = 2048;
  const ElevationSpan span = measure_elevation_span(points);
  if (configured_column_count) return make_grid(span, round_column_count(*configured_column_count));
  const auto multiples = std::views::iota(kMinGridColumnCount / kColumnMultiple, kMaxGridColumnCount / kColumnMultiple);
  // Finds the first count whose successor is too fine.
  const auto multiple = std::ranges::partition_point(multiples, [&](int candidate) {
    return compute_grid_fill(points, make_grid(span, (candidate + 1) * kColumnMultiple)) >= kMinNeighborFill;
  });
  return make_grid(span, kMinGridColumnCount + static_cast<int>(multiple - multiples.begin()) * kColumnMultiple);
}

float compute_row_fill(const SphericalPoints& points, const RowAssignment& rows, int column_count) {
  return compute_neighbor_fill(points.size(), rows.elevations_deg.size(), column_count, [&](std::size_t i) {
    return rows.point_rows[i] * column_count + get_column(points[i], column_count);
  });
}

float compute_range_coherence(const SphericalPoints& points, const BeamLayout& grid) {
  constexpr float kRelativeTolerance = 0.1F;
  const GridProjection projection(grid);
  // Each pixel holds an arbitrary one of its points: the nearest points of a volume would resemble a surface.
  std::vector<float> ranges_m(projection.pixel_count() + 1);
  for (const SphericalPoint& point : points) ranges_m[projection.get_pixel(point)] = point.range_m;
  int pair_count = 0;
  int coherent_count = 0;
  for (const SphericalPoint& point : points) {
    const float neighbor_m = ranges_m[projection.get_pixel(point) + 1];
    pair_count += neighbor_m > 0 ? 1 : 0;
    coherent_count += std::abs(neighbor_m - point.range_m) < kRelativeTolerance * point.range_m ? 1 : 0;
  }
  return static_cast<float>(coherent_count) / static_cast<float>(std::max(pair_count, 1));
}

bool is_range_scan(const SphericalPoints& points, const BeamLayout& grid) {
  constexpr float kMinScanNeighborFill = 0.25F;
  constexpr float kMinRangeCoherence = 0.5F;
  // From far outside a cloud, all ranges are similar, so coherence is no evidence.
  constexpr float kMaxNearRangeM = 20;
  constexpr int kRefinementFactor = 4;
  constexpr float kMinRefinedCoherence = 0.65F;
  const auto near_count =
      std::ranges::count_if(points, [](const SphericalPoint& point) { return point.range_m < kMaxNearRangeM; });
  if (50 * static_cast<std::size_t>(near_count) <= points.size()) return false;
  if (compute_grid_fill(points, grid) < kMinScanNeighborFill) return false;
  if (compute_range_coherence(points, grid) >= kMinRangeCoherence) return true;
  // In the large pixels of a sparse scan, foliage and ground at a grazing angle are incoherent too. Unlike a volume,
  // they become coherent in smaller pixels.
  return compute_range_coherence(points, estimate_grid(points, kRefinementFactor * grid.columns)) >=
         kMinRefinedCoherence;
}

}  // namespace tussock::beam_layout
