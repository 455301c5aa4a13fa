#include "train/cell_graph.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <span>

#include "kernels/obstacles/network/layout.h"

namespace tussock::train {

CellGraph make_cell_graph(const TrainingScan& scan, const ObstacleSamples& samples) {
  const std::size_t cell_count = samples.cell_values.size() / CellFeature::kCount;
  std::vector<CellTruth> truths(cell_count);
  std::vector<int> cell_points(cell_count);
  const auto add_point = [&](std::size_t cell_index, int point) {
    cell_points[cell_index] = point;
    const eval::TruthClass truth = get_point_truth(scan, point);
    const sim::ClassId id = scan.scan.points[point].class_id;
    const bool is_obscured = id == sim::ClassId::kFence || (scan.is_simulated && id == sim::ClassId::kOtherObject);
    CellTruth& cell = truths[cell_index];
    if (truth == eval::TruthClass::kFoliage) ++cell.foliage;
    if (truth == eval::TruthClass::kBulky) ++(is_obscured ? cell.obscured : cell.bulky);
    if (truth == eval::TruthClass::kCurved) ++cell.curved;
    if (truth == eval::TruthClass::kPerson) ++cell.person;
  };
  for (const ObstacleSamples::Pixel& pixel : samples.pixels) add_point(pixel.cell, pixel.point);
  for (std::size_t cell = 0; cell < cell_count; ++cell) {
    if (samples.occluded_points[cell] >= 0) add_point(cell, samples.occluded_points[cell]);
  }

  const auto compute_azimuth = [&](int point) {
    return std::atan2(scan.scan.points[point].y, scan.scan.points[point].x);
  };
  const auto azimuths = cell_points | std::views::transform(compute_azimuth) | std::ranges::to<std::vector>();
  auto order = std::views::iota(0UZ, cell_count) | std::ranges::to<std::vector>();
  std::ranges::stable_sort(order, {}, [&](std::size_t cell) { return azimuths[cell]; });
  std::vector<int> ranks(cell_count);
  for (std::size_t rank = 0; rank < cell_count; ++rank) ranks[order[rank]] = static_cast<int>(rank);
  std::vector<int> source_offsets{0};
  std::inclusive_scan(samples.neighbor_counts.begin(), samples.neighbor_counts.end(),
                      std::back_inserter(source_offsets), std::plus(), 0);

  CellGraph graph;
  graph.foliage_includes_trunks = scan.foliage_includes_trunks;
  graph.features.reserve(cell_count * kNetworkInputCount);
  graph.neighbors.reserve(samples.neighbors.size());
  graph.group_offsets.reserve(source_offsets.size());
  graph.group_offsets.push_back(0);
  for (const std::size_t cell : order) {
    graph.features.append_range(
        std::span(samples.cell_values).subspan(cell * CellFeature::kCount, CellFeature::kCount));
    graph.features.append_range(
        std::span(samples.shape_values).subspan(cell * ShapeFeature::kCount, ShapeFeature::kCount));
    graph.truths.push_back(truths[cell]);
    for (std::size_t group = cell * NeighborGroup::kCount; group < (cell + 1) * NeighborGroup::kCount; ++group) {
      for (int i = source_offsets[group]; i < source_offsets[group + 1]; ++i)
        graph.neighbors.push_back(ranks[samples.neighbors[i]]);
      graph.group_offsets.push_back(static_cast<int>(graph.neighbors.size()));
    }
  }
  return graph;
}

}  // namespace tussock::train
