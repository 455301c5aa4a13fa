// The subcommands, each of which has its own source file. Each returns an exit code, or throws an exception that
// main.cpp prints.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/pipeline_options.h"
#include "report/run_sequence.h"
#include "train/obstacle_options.h"
#include "train/terrain_options.h"

namespace tussock::cli {

inline constexpr int kExitSuccess = 0;
inline constexpr int kExitFailure = 1;
inline constexpr int kExitUsageError = 2;

int execute_run(const report::RunOptions& options);

struct BenchOptions {
  std::filesystem::path input;
  bool print_json = false;
  std::optional<int> repeat_count;
  io::PipelineOptions pipeline;
};
int execute_bench(const BenchOptions& options);

struct SimulateOptions {
  std::filesystem::path output_directory;
  std::string scene = "demo";
  std::string lidar = "hdl64";
  int image_width = 1024;
  std::uint32_t seed = 1;
  int frame_count = 1;
  double integration_time_s = 0.1;
};
int execute_simulate(const SimulateOptions& options);
std::vector<std::string> list_scene_names();
std::vector<std::string> list_lidar_names();

struct TrainFoliageOptions {
  std::vector<std::filesystem::path> sequences;
  std::filesystem::path output_file;
  std::vector<int> foliage_ids{70};  ///< 70 is SemanticKITTI's vegetation.
  io::PipelineOptions pipeline;
};
int execute_train_foliage(const TrainFoliageOptions& options);

/// The options that `eval` and `train terrain` have in common.
struct DatasetOptions {
  std::vector<std::filesystem::path> sequences;
  std::optional<std::filesystem::path> classes_file;
  bool only_in_view = false;
  bool print_json = false;
  io::PipelineOptions pipeline;
};

struct EvalOptions {
  DatasetOptions dataset;
  std::vector<std::string> label_maps;  ///< The arguments of `LabelMaps`.
  std::optional<std::filesystem::path> plot_directory;
  float range_noise_m = 0;
  bool half_beams = false;
  bool single_frames = false;
};
int execute_eval(const EvalOptions& options);

struct TrainTerrainOptions {
  DatasetOptions dataset;
  std::filesystem::path output_file;
  train::TerrainOptions training;
  std::optional<float> lidar_weight;
  std::optional<float> lambda;
  std::optional<float> beta;
};
int execute_train_terrain(const TrainTerrainOptions& options);

struct TrainObstaclesOptions {
  std::vector<std::filesystem::path> sequences;
  std::vector<std::string> label_maps;  ///< The arguments of `LabelMaps`.
  std::filesystem::path output_file;
  train::ObstacleOptions training;
  std::optional<std::filesystem::path> plot_directory;
  bool print_json = false;
  io::PipelineOptions pipeline;
};
int execute_train_obstacles(const TrainObstaclesOptions& options);

struct ProposeBodyOptions {
  std::filesystem::path input;
  float max_body_range_m = 3;
  io::PipelineOptions pipeline;
};
int execute_propose_body(const ProposeBodyOptions& options);

int execute_config(const io::PipelineOptions& options);

int execute_doctor();

}  // namespace tussock::cli
