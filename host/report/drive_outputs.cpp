#include "report/drive_outputs.h"

#include <algorithm>
#include <format>

#include "io/file.h"
#include "io/map_frame.h"
#include "io/map_server.h"
#include "report/progress.h"
#include "visualization/map_views.h"

namespace tussock::report {
namespace {

/// Longer sequences are subsampled, so that the animation lasts at most one minute.
constexpr std::size_t kMaxAnimationFrameCount = 600;

/// A map.yaml in the input directory that Tussock did not write may be the user's SLAM map.
void check_map_can_be_overwritten(const std::filesystem::path& yaml, const std::filesystem::path& input_directory) {
  if (exists(yaml) && equivalent(absolute(yaml).parent_path(), input_directory) && !io::is_tussock_map_yaml(yaml)) {
    throw io::make_file_error(
        yaml, "the existing file was not written by Tussock and is not overwritten; choose another --out");
  }
}

/// Returns `map` with only its cost layer. The other layers are needed only for map.png.
Map select_cost_layer(const Map& map) {
  Map cost_map;
  cost_map.rows = map.rows;
  cost_map.columns = map.columns;
  cost_map.cell_size_m = map.cell_size_m;
  cost_map.origin_x_m = map.origin_x_m;
  cost_map.origin_y_m = map.origin_y_m;
  cost_map.T_map_world = map.T_map_world;
  cost_map.cost = map.cost;
  return cost_map;
}

}  // namespace

DriveOutputs::DriveOutputs(const RunConfig& run_config, io::OutputGuard& guard)
    : yaml_path_(guard.reserve_path(run_config.output_directory / "map.yaml", run_config.input)),
      pgm_path_(guard.reserve_path(run_config.output_directory / "map.pgm", run_config.input)) {
  check_map_can_be_overwritten(
      yaml_path_, is_directory(run_config.input) ? run_config.input : absolute(run_config.input).parent_path());
  if (!run_config.write_visualizations) return;
  png_path_ = guard.reserve_path(run_config.output_directory / "map.png", run_config.input);
  animation_.emplace(guard.reserve_path(run_config.output_directory / "map.gif", run_config.input));
  scans_per_animation_frame_ += (std::max<std::size_t>(run_config.scan_count, 1) - 1) / kMaxAnimationFrameCount;
}

std::function<void()> DriveOutputs::add_frame(const io::FrameFiles& frame, const Map& map) {
  if (map.cost.empty()) return {};
  last_title_ = "After scan " + frame.stem;
  last_pose_ = frame.T_world_robot.value_or(WorldPose{});
  last_map_.assign(animation_ ? map : select_cost_layer(map));
  if (scan_count_++ % scans_per_animation_frame_ != 0 || !animation_) return {};
  return [&animation = *animation_, canvas = visualization::draw_cost_map(map, last_pose_, last_title_)] {
    animation.add_frame(canvas);
  };
}

void DriveOutputs::finish(const std::vector<std::string>& terrain_classes) {
  if (scan_count_ == 0) return;
  const Map& map = last_map_.view();
  // A new image with the old origin would be a wrong map, so both files are written before either is renamed.
  io::PendingFile yaml(yaml_path_);
  yaml.append(io::format_map_yaml(map, pgm_path_.filename().string()));
  yaml.close();
  io::write_file(pgm_path_, io::encode_map_pgm(map));
  yaml.commit();
  if (!io::is_identity(map.T_map_world)) {
    print_notice("note", std::format("{}: the z axis of the poses' world frame does not point up, so the map is in a "
                                     "levelled frame; multiply poses by the file's T_map_world, which ROS ignores",
                                     yaml_path_.string()));
  }
  if (!animation_) return;
  io::write_file(png_path_, visualization::draw_map_layers(map, last_pose_, last_title_, terrain_classes).to_png());
  animation_->finish();
}

}  // namespace tussock::report
