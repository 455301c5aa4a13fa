#include "eval/evaluate_obstacles.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <mutex>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "common/hash.h"
#include "eval/beam_decimation.h"
#include "eval/frame_batch.h"
#include "eval/range_noise.h"

// clang-format off
#include "kernels/common/scalar_target.h"
#include "kernels/obstacles/scene_prior-inl.h"
// clang-format on

namespace tussock::eval {
namespace {

void score_scan(const LabelledFrame& frame, const Result& result, const Details& details,
                const ObstacleConfig& obstacles, ScoreByRange& scores) {
  const auto compute_range_m = [&](std::size_t point_index) {
    const float* point = frame.data.scan.point(point_index);
    return std::sqrt(point[0] * point[0] + point[1] * point[1] + point[2] * point[2]);
  };
  const auto get_band_score = [&](float range_m) -> ObstacleScore& {
    return scores[std::ranges::upper_bound(kRangeBandLimitsM, range_m) - kRangeBandLimitsM.begin()];
  };
  for (std::size_t i = 0; i < frame.point_ids.size(); ++i) {
    if (const float range_m = compute_range_m(i); range_m > 0 && std::isfinite(range_m)) {
      const float classifier_score =
          scalar::scale_obstacle_odds(std::to_underlying(result.label[i]), result.score[i],
                                      obstacles.solid_above_probability, 1 / result.score_odds_factor);
      get_band_score(range_m).add_point(frame.point_ids[i], range_m, result.label[i], result.score[i],
                                        classifier_score);
    }
  }
  for (const Details::Cell& cell : details.cells) {
    const float range_m = compute_range_m(cell.point);
    const float cell_score = obstacles.method == Method::kLearned ? to_odds(result.score[cell.point]) : cell.evidence;
    get_band_score(range_m).add_cell(frame.point_ids[cell.point], range_m, cell_score);
  }
}

ScoreByRange score_obstacle_batch(const LabelledSequence& sequence, const FrameBatch& batch, Config config,
                                  BeamSelection beams, const ScanOptions& options, TaskRunner& runner) {
  config.threads = 1;
  config.cameras.clear();
  config.terrain.enabled = false;
  config.map.enabled = false;
  Pipeline full_pipeline(config);
  std::optional<Pipeline> decimated_pipeline;
  if (beams == BeamSelection::kHalf) {
    config.lidar = drop_odd_beams(config.lidar);
    decimated_pipeline.emplace(config);
  }
  Pipeline& pipeline = decimated_pipeline ? *decimated_pipeline : full_pipeline;

  ScoreByRange scores;
  std::set<Status> reported_statuses{Status::kOk};
  for (const std::size_t frame_index : batch.frame_indices) {
    LabelledFrame frame = read_labelled_frame(sequence, frame_index);
    if (decimated_pipeline) {
      const BeamLayout layout = process_frame(full_pipeline, frame).beams;
      frame = drop_odd_beams(frame, layout, full_pipeline.details());
    }
    if (options.range_noise_m > 0) {
      add_range_noise(options.range_noise_m, hash_keys({frame_index, frame.point_ids.size()}), config.lidar,
                      frame.data.scan);
    }
    const Result& result = process_frame(pipeline, frame);
    if (reported_statuses.insert(result.status).second) {
      runner.report_warning(std::format("{}: {}: {}", sequence.frames[frame_index].scan.string(),
                                        name_of(result.status), describe(result.status)));
    }
    const Details details = pipeline.details();
    score_scan(frame, result, details, config.obstacles, scores);
    if (options.on_scan) {
      options.on_scan(
          {get_short_name(sequence.path) + '/' + sequence.frames[frame_index].stem, frame, result, details});
    }
  }
  return scores;
}

}  // namespace

ObstacleEvaluation evaluate_obstacles(std::span<const LabelledSequence> sequences,
                                      const SequenceConfigFactory& make_config, BeamSelection beams, TaskRunner& runner,
                                      const ScanOptions& options) {
  const std::vector<std::filesystem::path> sequence_paths = collect_paths(sequences);
  const std::vector<FrameBatch> batches = make_batches(sequences);
  ObstacleEvaluation evaluation;
  evaluation.beams = beams;
  evaluation.added_range_noise_m = options.range_noise_m;
  evaluation.has_only_mapped_ids =
      std::ranges::all_of(sequences, [](const LabelledSequence& sequence) { return sequence.label_map != nullptr; });
  std::mutex mutex;
  runner.run_tasks("Scoring obstacles", batches.size(), [&](std::size_t batch_index) {
    const FrameBatch& batch = batches[batch_index];
    const LabelledSequence& sequence = sequences[batch.sequence_index];
    const ScoreByRange bands =
        score_obstacle_batch(sequence, batch, make_config(batch.sequence_index), beams, options, runner);
    ObstacleScore batch_score;
    for (const ObstacleScore& band : bands) batch_score += band;
    const std::filesystem::path site = find_site(sequence.path, sequence_paths);

    const std::scoped_lock lock(mutex);
    evaluation.scan_count += batch.frame_indices.size();
    evaluation.overall += batch_score;
    evaluation.by_data_set[site.parent_path().filename().string()] += batch_score;
    evaluation.by_site[get_short_name(site)] += batch_score;
    for (std::size_t band = 0; band < bands.size(); ++band) evaluation.by_range[band] += bands[band];
  });
  return evaluation;
}

}  // namespace tussock::eval
