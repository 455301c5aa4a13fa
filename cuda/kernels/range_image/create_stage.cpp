#include <algorithm>
#include <cmath>
#include <vector>

#include "common/angles.h"
#include "kernels/range_image/stage.h"

namespace tussock {
namespace {

ImageShape make_image_shape(const BeamLayout& beams) {
  const auto row_count = static_cast<int>(beams.elevations_deg.size());
  const int stride = beams.columns + 2 * kHaloColumnCount;
  return {.row_count = row_count,
          .column_count = beams.columns,
          .stride = stride,
          .origin = kHaloRowCount * stride + kHaloColumnCount,
          .channel_size = (row_count + 2 * kHaloRowCount) * stride};
}

/// Returns the difference between the sine of `row` and that of the nearer adjacent row.
float compute_sine_spacing(const std::vector<float>& sines, std::size_t row) {
  constexpr float kMaxSpacing = 0.1F;
  const float above = row > 0 ? sines[row - 1] - sines[row] : kMaxSpacing;
  const float below = row + 1 < sines.size() ? sines[row] - sines[row + 1] : kMaxSpacing;
  return std::min(above, below);
}

void create_row_elevations(const BeamLayout& beams, RangeImageParams& params, MemoryResource& memory) {
  std::vector<float> turns;
  turns.reserve(beams.elevations_deg.size());
  for (const float elevation_deg : beams.elevations_deg) turns.push_back(elevation_deg / 360);
  params.row_elevations = memory.allocate_copy(turns);
  for (std::size_t row = turns.size() - 1; row > 0; --row) turns[row] = 0.5F * (turns[row - 1] + turns[row]);
  params.row_upper_elevations = memory.allocate_copy(turns);
}

/// The first and the last bin receive every elevation that lies well outside the rows, and are flagged as unmatched.
ElevationTable create_elevation_table(const std::vector<float>& sines, MemoryResource& memory) {
  ElevationTable table{};
  constexpr float kMinMargin = 0.005F;
  const float max_sine = sines.front() + std::max(0.75F * compute_sine_spacing(sines, 0), kMinMargin);
  table.min_sine = sines.back() - std::max(0.75F * compute_sine_spacing(sines, sines.size() - 1), kMinMargin);
  table.bins_per_sine = kElevationBinCount / (max_sine - table.min_sine);
  std::vector<int> rows(kElevationBinCount);
  std::size_t row = sines.size() - 1;
  for (int bin = 0; bin < kElevationBinCount; ++bin) {
    const float sine = table.min_sine + (static_cast<float>(bin) + 0.5F) / table.bins_per_sine;
    while (row > 0 && 2 * sine > sines[row] + sines[row - 1]) --row;
    rows[bin] = static_cast<int>(row);
  }
  rows.front() |= kUnmatchedRowFlag;
  rows.back() |= kUnmatchedRowFlag;
  table.rows = memory.allocate_copy(rows);
  return table;
}

/// Sets how far from its row's elevation a point may lie and still fit the layout.
void create_fit_tolerances(const RangeImageLayout& layout, const std::vector<float>& sines, RangeImageParams& params,
                           MemoryResource& memory) {
  constexpr float kSpacingFraction = 0.3F;
  constexpr float kLooseSineTolerance = 0.02F;
  // Beams start up to this far from the origin, or appear to after motion correction.
  constexpr float kLooseOffsetToleranceM = 0.3F;
  const RowSource source = layout.beams.row_source;
  const bool is_loose = source != RowSource::kElevation && source != RowSource::kGrid && !layout.has_sharp_rings;
  // A point anywhere in a row of a grid fits.
  const float spacing_fraction = source == RowSource::kGrid ? 1 : kSpacingFraction;
  std::vector<float> tolerances(sines.size());
  for (std::size_t row = 0; row < sines.size(); ++row) {
    tolerances[row] = is_loose ? kLooseSineTolerance : spacing_fraction * compute_sine_spacing(sines, row);
  }
  params.sine_tolerances = memory.allocate_copy(tolerances);
  params.offset_tolerance_m = is_loose ? kLooseOffsetToleranceM : 0;
}

}  // namespace

RangeImageStage create_range_image_stage(const RangeImageLayout& layout, const RobotBody& body, int max_point_count,
                                         MemoryResource& memory) {
  RangeImageStage stage{};
  RangeImageParams& params = stage.params;
  RangeImageBuffers& buffers = stage.buffers;
  params.shape = make_image_shape(layout.beams);
  params.max_point_count = max_point_count;
  params.body = body;
  create_row_elevations(layout.beams, params, memory);

  params.row_source = layout.beams.row_source;
  if (params.row_source == RowSource::kRingField) {
    params.ring_to_row = memory.allocate_copy(std::vector(layout.ring_to_row.begin(), layout.ring_to_row.end()));
  }
  if (params.row_source == RowSource::kSweepOrder) {
    params.sweep_order = layout.sweep_order;
    buffers.chunk_wraps = memory.allocate<ChunkWraps>(max_point_count / kChunkPointCount + 1);
  }

  std::vector<float> sines;
  sines.reserve(layout.beams.elevations_deg.size());
  for (const float elevation_deg : layout.beams.elevations_deg)
    sines.push_back(static_cast<float>(std::sin(radians(elevation_deg))));
  params.elevation_table = create_elevation_table(sines, memory);
  create_fit_tolerances(layout, sines, params, memory);
  if (!layout.column_shifts.empty()) {
    params.column_shifts = memory.allocate_copy(std::vector(layout.column_shifts.begin(), layout.column_shifts.end()));
  }
  params.row_sines = memory.allocate_copy(sines);

  for (float** channel : {&buffers.x, &buffers.y, &buffers.z, &buffers.range})
    *channel = memory.allocate<float>(params.shape.channel_size);
  buffers.pixel_to_point = memory.allocate<int>(params.shape.channel_size);
  buffers.point_to_pixel = memory.allocate<int>(max_point_count);
  buffers.point_ranges = memory.allocate<float>(max_point_count);
  return stage;
}

RangeImageView make_view(const RangeImageStage& stage, const ScanInput* scan, const RangeImageCounters* counters) {
  const auto& [params, buffers] = stage;
  return {.shape = params.shape,
          .max_point_count = params.max_point_count,
          .scan = scan,
          .counters = counters,
          .body = params.body,
          .row_elevations = params.row_elevations,
          .row_upper_elevations = params.row_upper_elevations,
          .row_sines = params.row_sines,
          .offset_tolerance_m = params.offset_tolerance_m,
          .column_shifts = params.column_shifts,
          .elevation_table = params.elevation_table,
          .x = buffers.x,
          .y = buffers.y,
          .z = buffers.z,
          .range = buffers.range,
          .pixel_to_point = buffers.pixel_to_point,
          .point_to_pixel = buffers.point_to_pixel,
          .point_ranges = buffers.point_ranges};
}

}  // namespace tussock
