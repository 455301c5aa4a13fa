// Times the OpenCV terrain baseline, interleaved with the library's terrain stages on one thread.
#include <cstddef>
#include <cstdint>
#include <format>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "cases.h"
#include "opencv_terrain.h"
#include "tussock/pipeline.h"
#include "tussock/terrain_model.h"

namespace tussock::bench {
namespace {

/// Returns the fraction of the cells that the library classified in which the baseline gives the same class.
double compute_agreement(Span<std::uint8_t> library_terrain, const std::vector<std::uint8_t>& baseline_terrain) {
  double classified_count = 0;
  double match_count = 0;
  for (std::size_t cell = 0; cell < library_terrain.size(); ++cell) {
    if (library_terrain[cell] == 0) continue;
    ++classified_count;
    if (library_terrain[cell] == baseline_terrain[cell]) ++match_count;
  }
  return match_count / classified_count;
}

/// Records the time of each stage from the grid to the CRF, and their sum, with `prefix` before each metric's name.
void record_terrain_times(std::string_view prefix, const StageTimes& stage_ms, Samples& samples) {
  double total_ms = 0;
  for (int stage = std::to_underlying(Stage::kGrid); stage <= std::to_underlying(Stage::kCrf); ++stage) {
    samples[std::format("{}{}_ms", prefix, kStageNames[stage])].push_back(stage_ms[stage]);
    total_ms += stage_ms[stage];
  }
  samples[std::format("{}total_ms", prefix)].push_back(total_ms);
}

Step make_terrain_step(const Workload& workload, ForestInference inference) {
  cv::setNumThreads(0);
  Config config = make_config(workload, Backend::kCpu, 1);
  config.map.enabled = false;
  config.terrain.model = built_in_terrain_model();
  if (!config.terrain.model) throw Error("this build has no built-in terrain model");
  const Frame frame = workload.get_frames().front();
  const auto pipeline = std::make_shared<Pipeline>(config);
  pipeline->reserve(frame);
  config.terrain.field.smoothing = Smoothing::kNone;
  Pipeline unsmoothed_pipeline(config);
  const Result& training_result = unsmoothed_pipeline.process(frame);
  if (training_result.cameras[0] != CameraStatus::kOk) throw Error(describe(training_result.cameras[0]));
  const auto baseline = std::make_shared<OpenCvTerrain>(config, frame, training_result.terrain_grid,
                                                        unsmoothed_pipeline.terrain_samples(), inference);

  return [=](Samples& samples) {
    StageTimes stage_ms{};
    const auto time_stage = [&](Stage stage, const auto& function) {
      stage_ms[std::to_underlying(stage)] = measure_wall_time_ms(function);
    };
    const std::vector<std::uint8_t>* terrain = nullptr;
    time_stage(Stage::kGrid, [&] { baseline->extract_lidar_features(); });
    time_stage(Stage::kImageFeatures, [&] { baseline->extract_image_features(); });
    time_stage(Stage::kForests, [&] { baseline->run_forests(); });
    time_stage(Stage::kCrf, [&] { terrain = &baseline->solve_crf(); });
    record_terrain_times("", stage_ms, samples);
    const Result& result = pipeline->process(frame);
    record_terrain_times("library_", result.stage_ms, samples);
    samples["agreement"].push_back(compute_agreement(result.terrain_grid.terrain, *terrain));
  };
}

}  // namespace

void add_terrain_baselines(const Workload& workload, Cases& cases) {
  if (workload.cameras.empty()) return;
  const auto add_case = [&](std::string_view name, ForestInference inference) {
    cases[std::format("opencv_terrain/{}/{}", name, workload.name)] = [=] {
      return make_terrain_step(workload, inference);
    };
  };
  add_case("get_votes", ForestInference::kGetVotes);
  add_case("own_walk", ForestInference::kDirectTraversal);
}

}  // namespace tussock::bench
