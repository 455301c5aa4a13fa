#include "report/frame_outputs.h"

#include <format>

#include "io/file.h"
#include "io/pcd_writer.h"
#include "tussock/terrain_samples.h"
#include "visualization/map_views.h"
#include "visualization/scan_view.h"
#include "visualization/terrain_views.h"

namespace tussock::report {
namespace {

using Path = std::filesystem::path;

/// A .pcd file in the scan's directory that Tussock did not write may be the recording that the scan was converted
/// from.
void check_cloud_can_be_overwritten(const Path& cloud, const Path& scan) {
  if (exists(cloud) && equivalent(absolute(cloud).parent_path(), absolute(scan).parent_path()) &&
      !io::is_labelled_pcd(cloud)) {
    throw io::make_file_error(
        cloud, "the existing file was not written by Tussock and is not overwritten; choose another --out");
  }
}

io::Image copy_image(const ImageView& view) {
  io::Image image{view.width, view.height, view.format, {}};
  for (int y = 0; y < view.height; ++y) {
    const std::uint8_t* row = static_cast<const std::uint8_t*>(view.data) + y * view.stride_bytes;
    image.pixels.insert(image.pixels.end(), row, row + view.width * get_channel_count(view.format));
  }
  return image;
}

auto make_png_writer(io::Image image) {
  return
      [owned_image = std::move(image)](const Path& path) { io::write_file(path, io::encode_png(owned_image.view())); };
}

auto make_png_writer(visualization::Canvas canvas) {
  return [owned_canvas = std::move(canvas)](const Path& path) { io::write_file(path, owned_canvas.to_png()); };
}

template <class T>
std::vector<T> copy_values(Span<T> values) {
  return {values.begin(), values.end()};
}

auto make_pcd_writer(const CloudView& cloud, const ResultArrays& results) {
  return [cloud, label = copy_values(results.label), score = copy_values(results.score),
          terrain = copy_values(results.terrain)](const Path& path) {
    ResultArrays arrays;
    arrays.label = {label.data(), label.size()};
    arrays.score = {score.data(), score.size()};
    arrays.terrain = {terrain.data(), terrain.size()};
    io::write_pcd(path, cloud, arrays);
  };
}

}  // namespace

void FrameOutputs::add_file(const std::string& suffix, Writer write) {
  outputs_.push_back(
      {guard_.reserve_path(output_directory_ / (files_.stem + suffix), files_.get_primary_path()), std::move(write)});
}

void FrameOutputs::add_cloud(const CloudView& cloud, const Result& result) {
  add_file(".pcd", make_pcd_writer(cloud, result));
  check_cloud_can_be_overwritten(outputs_.back().path, files_.scan);
}

void FrameOutputs::add_scan_visualizations(const Frame& frame, const Config& config, const Pipeline& pipeline,
                                           const Result& result) {
  const TerrainGrid& grid = result.terrain_grid;
  const std::vector<std::string>& classes = pipeline.terrain_classes();
  add_file(".labels.png",
           make_png_writer(visualization::draw_scan(pipeline.details(), result, config.obstacles.max_range_m)));
  if (grid.rows > 0) add_file(".grid.png", make_png_writer(visualization::draw_grid(grid, classes)));
  if (result.map_status == MapStatus::kSingleFrame) {
    add_file(".map.png", make_png_writer(visualization::draw_map_layers(result.map, {}, "This scan alone", classes)));
  }
  if (config.cameras.empty()) return;
  const std::vector<float> ground_z_m = pipeline.terrain_samples().ground_z_m;
  for (std::size_t i = 0; i < config.cameras.size(); ++i) {
    if (frame.images[i].data == nullptr) continue;
    const io::Image image = copy_image(frame.images[i]);
    const Camera& camera = config.cameras[i];
    const std::string camera_suffix = i == 0 ? "" : std::format(".camera{}", i);
    add_file(camera_suffix + ".calibration.png",
             make_png_writer(visualization::draw_point_overlay(image, camera, frame.cloud, result.T_lidar_cloud)));
    if (ground_z_m.empty()) continue;
    add_file(camera_suffix + ".overlay.png", make_png_writer(visualization::draw_grid_overlay(
                                                 image, camera, result.T_level_lidar, ground_z_m, grid, classes)));
  }
}

void FrameOutputs::add_image_only_outputs(const ImageView& image, const Pipeline& pipeline, const Result& result,
                                          bool include_visualization) {
  const io::Image terrain_ids = visualization::make_terrain_id_image(result.terrain_grid, image.width, image.height);
  add_file(".terrain.png", make_png_writer(terrain_ids));
  if (!include_visualization) return;
  add_file(".overlay.png", make_png_writer(visualization::draw_terrain_overlay(copy_image(image), terrain_ids,
                                                                               pipeline.terrain_classes())));
}

void FrameOutputs::write_files() {
  for (const OutputFile& file : outputs_) file.write(file.path);
  outputs_.clear();
}

}  // namespace tussock::report
