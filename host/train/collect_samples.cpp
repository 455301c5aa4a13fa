#include "train/collect_samples.h"

#include <format>
#include <memory>
#include <mutex>

#include "common/hash.h"
#include "eval/cell_truth.h"
#include "train/augment_frame.h"

namespace tussock::train {
namespace {

std::vector<SequenceSummary> summarize_sampled_sequences(const eval::TerrainDataset& dataset,
                                                         const CollectedSamples& collected) {
  std::vector<SequenceSummary> summaries;
  for (std::size_t i = 0; i < dataset.sequences.size(); ++i) {
    std::uint32_t class_mask = 0;
    for (int class_index = 0; class_index < std::ssize(dataset.class_table.names); ++class_index) {
      if (collected.lidar.has_samples(i, class_index) || collected.image.has_samples(i, class_index)) {
        class_mask |= 1U << class_index;
      }
    }
    summaries.push_back({dataset.sequences[i].path, dataset.sequences[i].frames.size(), class_mask});
  }
  return summaries;
}

}  // namespace

CollectedSamples collect_samples(const eval::TerrainDataset& dataset, const TerrainModel& placeholder_model,
                                 const TerrainOptions& options, eval::TaskRunner& runner) {
  const auto make_pool = [&](int feature_count) {
    return SamplePool(dataset.sequences.size(), static_cast<int>(placeholder_model.classes.size()), feature_count,
                      options.max_samples_per_class);
  };
  CollectedSamples collected{.lidar = make_pool(lidar_feature_count(placeholder_model.features)),
                             .image = make_pool(image_feature_count(placeholder_model.features)),
                             .sequences = {},
                             .lidar_heights_m = {}};
  Config config = dataset.config;
  config.terrain.model = std::make_shared<TerrainModel>(placeholder_model);
  const std::vector<eval::FrameBatch> batches = eval::make_batches(dataset.sequences);
  std::mutex mutex;
  runner.run_tasks("Computing features", batches.size(), [&](std::size_t batch_index) {
    const std::size_t sequence_index = batches[batch_index].sequence_index;
    const eval::LabelledSequence& sequence = dataset.sequences[sequence_index];
    Pipeline pipeline = eval::make_terrain_pipeline(sequence, config);
    const auto sample_frame = [&](const eval::LabelledFrame& frame, std::size_t frame_index, std::uint64_t frame_seed) {
      const Result& result = eval::process_frame(pipeline, frame);
      if (result.status != Status::kOk) return result.status;
      const TerrainSamples samples = pipeline.terrain_samples();
      const eval::CellTruth truth(frame, dataset.class_table, result.terrain_grid, samples);
      const auto add_to_pool = [&](const SensorSamples& observed, SamplePool& pool) {
        for (std::size_t i = 0; i < observed.cells.size(); ++i) {
          const int true_class = truth.get_training_class(observed.cells[i]);
          if (true_class == 0) continue;
          pool.add_sample(sequence_index, frame_index, true_class - 1, hash_keys({frame_seed, i}),
                          &observed.values[i * observed.features]);
        }
      };
      const std::scoped_lock lock(mutex);
      add_to_pool(samples.lidar, collected.lidar);
      if (result.lidar_height_m) collected.lidar_heights_m.push_back(*result.lidar_height_m);
      add_to_pool(samples.image, collected.image);
      return Status::kOk;
    };
    for (const std::size_t frame_index : batches[batch_index].frame_indices) {
      const eval::LabelledFrame frame = eval::read_labelled_frame(sequence, frame_index);
      std::uint64_t frame_seed = hash_keys({options.forest.seed, sequence_index, frame_index});
      if (const Status status = sample_frame(frame, frame_index, frame_seed); status != Status::kOk) {
        runner.report_warning(std::format("{} gives no samples. {}",
                                          sequence.frames[frame_index].get_primary_path().string(), describe(status)));
        continue;
      }
      for (int i = 0; i < options.augmentation_count; ++i) {
        frame_seed = hash_keys({frame_seed});
        sample_frame(augment_frame(frame, frame_seed), frame_index, frame_seed);
      }
    }
  });
  collected.sequences = summarize_sampled_sequences(dataset, collected);
  return collected;
}

}  // namespace tussock::train
