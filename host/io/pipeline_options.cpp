#include "io/pipeline_options.h"

#include <algorithm>
#include <format>

#include "io/format_join.h"
#include "tussock/error.h"
#include "tussock/obstacle_model.h"
#include "tussock/settings.h"
#include "tussock/terrain_model.h"

namespace tussock::io {
namespace {

/// Sets `choice` to the enumerator that `name` selects, unless `name` is empty.
template <class Choice>
void apply_choice_option(const char* option, const std::optional<std::string>& name, Choice& choice) {
  if (!name) return;
  const auto& names = get_choice_names(choice);
  const auto found = std::find(names.begin(), names.end(), *name);
  if (found == names.end()) {
    throw Error(std::format("{} must be one of {}, not '{}'", option, join(names, ", "), *name));
  }
  choice = static_cast<Choice>(found - names.begin());
}

}  // namespace

Config load_config(const PipelineOptions& options, ConfigPaths* paths) {
  return apply_overrides(options.config_file ? read_config(*options.config_file, paths) : Config{}, options, paths);
}

Config apply_overrides(Config config, const PipelineOptions& options, ConfigPaths* paths) {
  apply_choice_option("backend", options.backend, config.backend);
  apply_choice_option("method", options.method, config.obstacles.method);
  config.threads = options.threads.value_or(config.threads);
  if (options.no_crf) config.terrain.field.smoothing = Smoothing::kNone;
  if (options.obstacle_model) {
    if (config.obstacles.method != Method::kLearned) throw Error("--obstacle-model requires --method learned");
    config.obstacles.model = load_obstacle_model(options.obstacle_model->string());
    if (paths != nullptr) paths->obstacle_model = *options.obstacle_model;
  }
  if (options.terrain_model) {
    config.terrain.model = load_terrain_model(options.terrain_model->string());
    if (paths != nullptr) paths->terrain_model = *options.terrain_model;
  }
  validate(config);
  return config;
}

OutputGuard make_output_guard(const PipelineOptions& options, const std::vector<FrameFiles>& frames,
                              const ConfigPaths& paths) {
  OutputGuard guard;
  const auto protect_if_set = [&](const std::filesystem::path& path) {
    if (!path.empty()) guard.protect_input(path);
  };
  protect_if_set(options.config_file.value_or(""));
  protect_if_set(paths.obstacle_model);
  protect_if_set(paths.terrain_model);
  std::ranges::for_each(paths.camera_info_files, protect_if_set);
  for (const FrameFiles& frame : frames) {
    for (const std::filesystem::path& path : {frame.scan, frame.labels, frame.mask}) protect_if_set(path);
    std::ranges::for_each(frame.images, protect_if_set);
  }
  return guard;
}

}  // namespace tussock::io
