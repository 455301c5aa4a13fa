#include "train/train_obstacles.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <map>
#include <optional>
#include <utility>

#include "common/hash.h"
#include "eval/truth_class.h"
#include "io/format_join.h"
#include "train/augment_scan.h"
#include "train/fit_obstacle_model.h"
#include "train/train_forest.h"
#include "train/training_scan.h"

namespace tussock::train {
namespace {

using SequenceList = std::span<const eval::LabelledSequence>;

struct SelectedScan {
  std::size_t sequence_index = 0;
  std::size_t frame_index = 0;
  int site_index = 0;
  std::optional<ScanAugmenter> augmenter;  ///< Empty if the scan is unusable.
};

/// Divides `max_scan_count` equally among the sequences, as far as they have scans, and spaces each quota evenly.
std::vector<SelectedScan> select_scans(SequenceList sequences, std::size_t max_scan_count) {
  std::vector<std::size_t> quotas(sequences.size());
  std::size_t remaining_count = max_scan_count;
  for (bool has_progress = true; has_progress;) {
    has_progress = false;
    for (std::size_t i = 0; i < sequences.size() && remaining_count > 0; ++i) {
      if (quotas[i] == sequences[i].frames.size()) continue;
      ++quotas[i];
      --remaining_count;
      has_progress = true;
    }
  }
  const std::vector<std::filesystem::path> paths = eval::collect_paths(sequences);
  std::map<std::filesystem::path, int> site_indices;
  std::vector<SelectedScan> selected;
  for (std::size_t i = 0; i < sequences.size(); ++i) {
    const int site_index = site_indices.emplace(eval::find_site(paths[i], paths), site_indices.size()).first->second;
    for (std::size_t rank = 0; rank < quotas[i]; ++rank) {
      selected.push_back({i, rank * sequences[i].frames.size() / quotas[i], site_index, {}});
    }
  }
  return selected;
}

TrainingScan to_training_scan(const eval::LabelledFrame& frame, const LidarConfig& lidar) {
  const io::Scan& scan = frame.data.scan;
  TrainingScan result{{}, scan.has_ring ? sim::RingField::kPresent : sim::RingField::kAbsent, lidar};
  result.scan.points.reserve(scan.size());
  for (std::size_t i = 0; i < scan.size(); ++i) {
    const float* point = scan.point(i);
    const float ring = scan.has_ring && point[4] >= 0 && point[4] <= UINT16_MAX ? point[4] : UINT16_MAX;
    result.scan.points.push_back({point[0], point[1], point[2], point[3], static_cast<std::uint16_t>(ring),
                                  static_cast<sim::ClassId>(frame.point_ids[i]), 0});
  }
  result.foliage_includes_trunks = std::ranges::contains(frame.point_ids, eval::kMixedVegetationId) ||
                                   std::ranges::none_of(frame.point_ids, [](std::uint16_t id) {
                                     return id == std::to_underlying(sim::ClassId::kTrunk);
                                   });
  return result;
}

/// Every unknown id counts as solid, so only these show that the labels follow SemanticKITTI's numbering.
bool is_distinctive_id(std::uint32_t id) {
  return eval::is_ground_or_foliage(id) || eval::get_truth_class(id) == eval::TruthClass::kPerson;
}

std::vector<SelectedScan> read_training_scans(SequenceList sequences, const LidarConfig& lidar,
                                              const ObstacleOptions& options, eval::TaskRunner& runner) {
  std::vector<SelectedScan> scans = select_scans(sequences, options.max_scan_count);
  if (const std::size_t total_count = eval::collect_frames(sequences).size(); scans.size() < total_count) {
    runner.report_warning(std::format(
        "training on an evenly spaced subset of {} of the {} scans; a larger --scans uses more scans and more memory",
        scans.size(), total_count));
  }
  runner.run_tasks("Reading scans", scans.size(), [&](std::size_t index) {
    SelectedScan& selected = scans[index];
    const eval::LabelledSequence& sequence = sequences[selected.sequence_index];
    const io::FrameFiles& files = sequence.frames[selected.frame_index];
    const eval::LabelledFrame frame = eval::read_labelled_frame(sequence, selected.frame_index);
    if (std::ranges::none_of(frame.point_ids, is_distinctive_id)) {
      runner.report_warning(files.labels.string() +
                            ": skipped, because it has no SemanticKITTI id of ground or foliage");
      return;
    }
    selected.augmenter = ScanAugmenter::create(to_training_scan(frame, lidar));
    if (!selected.augmenter) {
      runner.report_warning(files.scan.string() +
                            ": skipped, because it gets no labels; `tussock run` reports the reason");
    }
  });
  std::erase_if(scans, [](const SelectedScan& scan) { return !scan.augmenter; });
  if (scans.empty() && !sequences.empty()) throw Error("none of the labelled scans is usable for training");
  return scans;
}

std::vector<SequenceSummary> summarize_sequences(SequenceList sequences) {
  std::vector<SequenceSummary> summaries;
  for (const eval::LabelledSequence& sequence : sequences)
    summaries.push_back({sequence.path, sequence.frames.size(), 0});
  return summaries;
}

/// The text is stored in the model file, so changing it changes the bytes of every retrained model.
std::string format_obstacle_provenance(SequenceList sequences, std::span<const SelectedScan> scans,
                                       const ObstacleOptions& options) {
  std::map<std::size_t, int> sequence_scan_counts;
  for (const SelectedScan& scan : scans) ++sequence_scan_counts[scan.sequence_index];
  std::vector<std::string> sources;
  sources.reserve(sequence_scan_counts.size());
  for (const auto& [index, scan_count] : sequence_scan_counts) {
    sources.push_back(std::format("{} ({})", eval::get_short_name(sequences[index].path), scan_count));
  }
  std::string text =
      std::format("Labelled scans: {}. Simulated scans: {}. Seed {}.",
                  sources.empty() ? "none" : io::join(sources, ", "), options.simulated_scan_count, options.seed);
  if (options.feature_set == ObstacleFeatureSet::kAll) text += " Features: all.";
  if (!options.note.empty()) text += " " + options.note;
  return text;
}

/// The first is the scan itself.
constexpr std::size_t kVersionsPerRealScan = 16;
constexpr std::size_t kVersionsPerSimulatedScan = 2;

/// Returns `kVersionsPerRealScan` graphs per scan. A site's total sampling weight is the square root of its scan count,
/// and twice that if its labels distinguish trunks from foliage.
std::vector<CellGraph> extract_real_graphs(std::span<const SelectedScan> scans, const Config& config,
                                           const ObstacleOptions& options, eval::TaskRunner& runner) {
  std::vector<CellGraph> graphs(scans.size() * kVersionsPerRealScan);
  runner.run_tasks("Augmenting scans", graphs.size(), [&](std::size_t index) {
    const SelectedScan& selected = scans[index / kVersionsPerRealScan];
    const TrainingScan scan = index % kVersionsPerRealScan == 0
                                  ? selected.augmenter->get_original()
                                  : selected.augmenter->make_copy(hash_keys({options.seed, index}));
    graphs[index] = extract_cell_graph(scan, config, options.feature_set);
    graphs[index].sampling_weight =
        (scan.foliage_includes_trunks ? 1 : 2) /
        std::sqrt(std::ranges::count(scans, selected.site_index, &SelectedScan::site_index));
  });
  return graphs;
}

std::uint64_t get_simulation_seed(const ObstacleOptions& options, std::size_t index) {
  return std::uint64_t{options.seed} << 32 | index;
}

std::vector<CellGraph> extract_simulated_graphs(const Config& config, const ObstacleOptions& options,
                                                eval::TaskRunner& runner) {
  std::vector<CellGraph> graphs(options.simulated_scan_count * kVersionsPerSimulatedScan);
  runner.run_tasks("Simulating scans", options.simulated_scan_count, [&](std::size_t index) {
    const std::uint64_t seed = get_simulation_seed(options, index);
    const std::optional<ScanAugmenter> augmenter = ScanAugmenter::create(simulate_training_scan(seed));
    if (!augmenter) return;
    graphs[index * kVersionsPerSimulatedScan] =
        extract_cell_graph(augmenter->get_original(), config, options.feature_set);
    graphs[index * kVersionsPerSimulatedScan + 1] =
        extract_cell_graph(augmenter->make_copy(seed), config, options.feature_set);
  });
  return graphs;
}

/// Gives the simulated graphs a fixed fraction of the total sampling weight.
void set_simulated_weights(std::span<const CellGraph> real_graphs, std::span<CellGraph> simulated_graphs) {
  constexpr double kSimulatedFraction = 0.55;
  if (real_graphs.empty()) return;
  double real_weight = 0;
  for (const CellGraph& graph : real_graphs) real_weight += graph.sampling_weight;
  for (CellGraph& graph : simulated_graphs)
    graph.sampling_weight =
        real_weight * kSimulatedFraction / (1 - kSimulatedFraction) / static_cast<double>(simulated_graphs.size());
}

/// For a model that has seen no real scan. Real solids are rougher than simulated ones, so its scores are raised. Real
/// twigs resemble simulated posts in grass, so its pixel forest counts less.
void correct_simulation_bias(ObstacleModel& model) {
  constexpr float kPixelForestWeight = 0.3F;
  model.offset = 0.3F;
  model.pixels.leaf_step *= kPixelForestWeight;
  for (float& bias : model.pixels.bias) bias *= kPixelForestWeight;
}

}  // namespace

ObstacleTrainingResult train_obstacles(std::span<const eval::LabelledSequence> sequences, const Config& config,
                                       const ObstacleOptions& options, eval::TaskRunner& runner) {
  require_training_support();
  if (sequences.empty() && options.simulated_scan_count == 0) {
    throw Error("there is no training data; give a labelled sequence, or set --simulated above 0");
  }
  Folds folds = make_folds(summarize_sequences(sequences),
                           options.cross_validate ? FoldProtocol::kSites : FoldProtocol::kNone, 0);
  if (options.cross_validate && folds.count == 0) {
    throw Error("cross-validation needs labelled sequences from at least two sites");
  }

  const std::vector<SelectedScan> real_scans = read_training_scans(sequences, config.lidar, options, runner);
  const std::vector<CellGraph> real_graphs = extract_real_graphs(real_scans, config, options, runner);
  std::vector<CellGraph> simulated_graphs = extract_simulated_graphs(config, options, runner);
  set_simulated_weights(real_graphs, simulated_graphs);

  // Model k is trained without fold k. The last index matches no fold, so that model is trained on all scans.
  std::vector<ObstacleModel> models(folds.count + 1);
  const auto train_without_fold = [&](std::size_t fold) {
    constexpr int kMaxFreshSimulatedCount = 190;
    constexpr std::size_t kFreshCopyCount = 2;
    std::vector<const CellGraph*> graphs;
    std::vector<ScanGenerator> fresh_scans;
    for (std::size_t i = 0; i < real_scans.size(); ++i) {
      const SelectedScan& selected = real_scans[i];
      const int scan_fold = folds.frame_folds[selected.sequence_index][selected.frame_index];
      if (folds.count > 0 && std::cmp_equal(scan_fold, fold)) continue;
      for (const CellGraph& graph : std::span(real_graphs).subspan(i * kVersionsPerRealScan, kVersionsPerRealScan))
        graphs.push_back(&graph);
      for (std::size_t copy = 1; copy <= kFreshCopyCount; ++copy) {
        fresh_scans.emplace_back(
            [&, i, copy] { return selected.augmenter->make_copy(hash_keys({options.seed, i, copy})); });
      }
    }
    for (const CellGraph& graph : simulated_graphs) graphs.push_back(&graph);
    for (int i = 0; i < std::min(options.simulated_scan_count, kMaxFreshSimulatedCount); ++i) {
      // The pixel forest's task is to find objects inside foliage, so most of its scans show those.
      const auto simulate = i % 7 == 0 ? simulate_training_scan : simulate_hidden_objects_scan;
      fresh_scans.emplace_back(
          std::bind_front(simulate, get_simulation_seed(options, options.simulated_scan_count + i)));
    }
    models[fold] = fit_obstacle_model(graphs, fresh_scans, config, options, [&] { runner.report_step(); });
    if (real_scans.empty()) correct_simulation_bias(models[fold]);
  };
  runner.run_tasks("Training", models.size(), train_without_fold, kObstacleFitStepCount);

  ObstacleModel model = std::move(models.back());
  models.pop_back();
  model.training_data = format_obstacle_provenance(sequences, real_scans, options);
  return {std::move(model), std::move(folds), std::move(models)};
}

}  // namespace tussock::train
