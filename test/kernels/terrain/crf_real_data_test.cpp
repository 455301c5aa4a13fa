// Compares the sampler with a graph cut on real frames, using the built-in model's asphalt and grass classes.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <format>
#include <memory>
#include <print>
#include <string_view>
#include <utility>
#include <vector>

#include "io/sequence.h"
#include "kernels/terrain/graph_cut.h"
#include "support/baseline.h"
#include "support/real_data.h"
#include "support/scans.h"
#include "tussock/terrain_model.h"

namespace tussock::test {
namespace {

/// `values` consists of one block of equal size per forest output. Removes the blocks of the unselected outputs.
template <class T>
void filter_outputs(std::vector<T>& values, const std::vector<bool>& is_selected) {
  std::vector<T> selected_values;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (is_selected[i * is_selected.size() / values.size()]) selected_values.push_back(values[i]);
  }
  values = std::move(selected_values);
}

/// Reduces `full_model` to two classes, for which a graph cut is exact.
std::shared_ptr<TerrainModel> make_asphalt_and_grass_model(const TerrainModel& full_model) {
  auto model = std::make_shared<TerrainModel>(full_model);
  model->classes = {"asphalt", "grass"};
  model->lidar_domain = {};  // The energy needs a class in every observed cell.
  for (SensorClassifier* sensor : {&model->lidar, &model->image}) {
    std::vector<bool> is_selected;
    is_selected.reserve(sensor->classes.size());
    for (const int class_index : sensor->classes) {
      is_selected.push_back(std::ranges::contains(model->classes, full_model.classes[class_index]));
    }
    sensor->classes = {0, 1};
    filter_outputs(sensor->forest.bias, is_selected);
    filter_outputs(sensor->forest.splits, is_selected);
    filter_outputs(sensor->forest.leaves, is_selected);
    filter_outputs(sensor->means, is_selected);
    filter_outputs(sensor->deviations, is_selected);
  }
  return model;
}

/// The relative difference between the energy of the pipeline's labels and the exact minimum.
struct ExcessEnergy {
  double overall = 0;
  double worst_frame = 0;
};

/// Evaluates the first frame of each sequence of `data_set`.
ExcessEnergy measure_excess_energy(std::string_view data_set, bool use_cameras, Config config) {
  double total_energy = 0;
  double total_min_energy = 0;
  ExcessEnergy excess;
  for (const std::filesystem::path& directory : list_sequences(data_set)) {
    const io::Sequence sequence = io::list_sequence(directory);
    io::FrameData frame;
    io::read_frame(sequence.frames.front(), sequence.cameras, frame);
    if (!use_cameras) frame.images = {};
    config.cameras = use_cameras ? sequence.cameras : std::vector<Camera>{};
    Pipeline pipeline(config);
    const TerrainGrid& grid = io::process_frame(pipeline, frame).terrain_grid;
    const reference::RandomField field =
        reference::make_random_field(config.terrain, pipeline.terrain_samples(), grid.columns);
    const double energy = field.compute_energy(reference::to_labelling(grid));
    const double min_energy = compute_min_energy(field);
    total_energy += energy;
    total_min_energy += min_energy;
    excess.worst_frame = std::max(excess.worst_frame, energy / min_energy - 1);
  }
  excess.overall = total_energy / total_min_energy - 1;
  return excess;
}

TEST(GibbsSamplerOnRealFrames, ComesWithinTwoPercentOfAGraphCut) {
  REQUIRE_REAL_DATA();
  const auto built_in = built_in_terrain_model();
  if (!built_in) GTEST_SKIP() << "this build has no built-in terrain model";
  Config config = make_cpu_config();
  config.terrain.model = make_asphalt_and_grass_model(*built_in);
  for (const auto& [data_set, use_cameras] : {std::pair{"kitti", false}, {"kitti", true}, {"surfaces", true}}) {
    const ExcessEnergy excess = measure_excess_energy(data_set, use_cameras, config);
    std::println("{}{}, lambda {}: {:.3g}% above the graph cut, and {:.3g}% in the worst frame", data_set,
                 use_cameras ? "" : " without cameras", built_in->crf_lambda, 100 * excess.overall,
                 100 * excess.worst_frame);
    EXPECT_LT(excess.overall, 0.02) << data_set;
    expect_baseline(std::format("crf.{}{}.excess_energy", data_set, use_cameras ? "" : ".lidar_only"), excess.overall);
  }
}

}  // namespace
}  // namespace tussock::test
