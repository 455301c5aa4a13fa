#include "report/input.h"

#include <format>

#include "io/file.h"
#include "io/poses.h"
#include "report/progress.h"
#include "tussock/terrain_model.h"

namespace tussock::report {
namespace {

io::Sequence list_input_frames(const std::filesystem::path& path, const Config& config, const io::ConfigPaths& paths) {
  const TerrainConfig& terrain = config.terrain;
  if (terrain.enabled && (terrain.model || built_in_terrain_model())) {
    return io::list_sequence(path, io::get_camera_sources(config, paths));
  }
  io::Sequence sequence = io::list_sequence_without_cameras(path);
  if (sequence.frames.front().has_scan()) return sequence;
  throw io::make_file_error(path, terrain.enabled ? "this build has no terrain model for images; give --terrain-model"
                                                  : "images are used only for terrain, and terrain.enabled is false");
}

void drop_images_for_other_lidars(io::Sequence& sequence) {
  for (std::size_t i = 0; i < sequence.cameras.size(); ++i) {
    if (sequence.cameras[i].lidar == 0) continue;
    sequence.warnings.push_back(
        std::format("camera {} is not used, because it is calibrated to lidar {} and a sequence has only lidar 0", i,
                    sequence.cameras[i].lidar));
    for (io::FrameFiles& frame : sequence.frames) {
      if (frame.has_scan()) frame.images[i].clear();
    }
  }
}

/// Labelling does not need poses, so an invalid pose file only prevents the map from accumulating.
void add_poses(const std::filesystem::path& path, Input& input) {
  try {
    io::read_poses(path, input.config.lidar, input.sequence);
  } catch (const Error& error) {
    print_notice("error", std::format("{}. Each scan is mapped separately", error.what()));
    input.has_pose_error = true;
  }
}

}  // namespace

Input open_input(const std::filesystem::path& path, const io::PipelineOptions& options) {
  Input input;
  input.config = io::load_config(options, &input.paths);
  input.sequence = list_input_frames(path, input.config, input.paths);
  drop_images_for_other_lidars(input.sequence);
  input.config.cameras = input.sequence.cameras;
  if (input.config.map.enabled) add_poses(path, input);
  for (const std::string& warning : input.sequence.warnings) print_notice("warning", warning);
  return input;
}

}  // namespace tussock::report
