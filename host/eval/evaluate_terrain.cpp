#include "eval/evaluate_terrain.h"

#include <algorithm>
#include <cstdint>
#include <format>
#include <mutex>

#include "eval/cell_truth.h"
#include "io/format_join.h"

namespace tussock::eval {
namespace {

std::vector<ConfusionMatrix> score_terrain_batch(const TerrainDataset& dataset, const FrameBatch& batch,
                                                 std::span<const TerrainCandidate> candidates) {
  const LabelledSequence& sequence = dataset.sequences[batch.sequence_index];
  std::vector<LabelledFrame> frames;
  frames.reserve(batch.frame_indices.size());
  for (const std::size_t index : batch.frame_indices) frames.push_back(read_labelled_frame(sequence, index));

  std::vector<CellTruth> truths;  // All candidates have the same grid, so this is computed only for the first.
  std::vector<ConfusionMatrix> confusions;
  for (const TerrainCandidate& candidate : candidates) {
    Config config = dataset.config;
    config.terrain = candidate(batch.fold);
    Pipeline pipeline = make_terrain_pipeline(sequence, config);
    ConfusionMatrix& confusion = confusions.emplace_back(static_cast<int>(dataset.class_table.names.size()));
    for (std::size_t i = 0; i < frames.size(); ++i) {
      const TerrainGrid& grid = process_frame(pipeline, frames[i]).terrain_grid;
      if (i == truths.size()) {
        const TerrainSamples samples = pipeline.terrain_samples();
        truths.emplace_back(frames[i], dataset.class_table, grid, samples);
        if (dataset.only_in_view) truths.back().keep_cells_in_view(samples);
      }
      truths[i].score_grid(grid, confusion);
    }
  }
  return confusions;
}

}  // namespace

std::vector<ConfusionMatrix> evaluate_terrain(const TerrainDataset& dataset, std::span<const FrameBatch> batches,
                                              const std::vector<TerrainCandidate>& candidates,
                                              const std::string& activity, TaskRunner& runner) {
  std::vector<ConfusionMatrix> totals(candidates.size(),
                                      ConfusionMatrix(static_cast<int>(dataset.class_table.names.size())));
  std::mutex mutex;
  runner.run_tasks(activity, batches.size(), [&](std::size_t batch_index) {
    const std::vector<ConfusionMatrix> confusions = score_terrain_batch(dataset, batches[batch_index], candidates);
    const std::scoped_lock lock(mutex);
    for (std::size_t i = 0; i < confusions.size(); ++i) totals[i] += confusions[i];
  });
  return totals;
}

io::ClassTable remap_class_table(const std::vector<std::string>& model_classes, io::ClassTable class_table) {
  std::vector<std::uint8_t> table_to_model_class{0};
  for (const std::string& name : class_table.names) {
    const auto match = std::ranges::find(model_classes, name);
    if (match == model_classes.end()) {
      throw Error(std::format("the model has no class '{}'; its classes are {}", name, io::join(model_classes, ", ")));
    }
    table_to_model_class.push_back(static_cast<std::uint8_t>(match - model_classes.begin() + 1));
  }
  for (std::uint8_t& true_class : class_table.point_id_to_class) true_class = table_to_model_class[true_class];
  for (std::uint8_t& true_class : class_table.mask_id_to_class) true_class = table_to_model_class[true_class];
  class_table.names = model_classes;
  return class_table;
}

}  // namespace tussock::eval
