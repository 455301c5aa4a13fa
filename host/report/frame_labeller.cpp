#include "report/frame_labeller.h"

#include <cstdint>
#include <utility>

#include "io/file.h"
#include "report/frame_outputs.h"
#include "report/stopwatch.h"

namespace tussock::report {
namespace {

std::filesystem::path reserve_summary_path(const RunConfig& run_config, io::OutputGuard& guard) {
  if (run_config.output_directory.empty()) throw Error("--out is empty; it must name a directory");
  io::ensure_directory(run_config.output_directory);
  return guard.reserve_path(run_config.output_directory / "summary.json", run_config.input);
}

/// Counts in 32 bits, so that the vectorized loop has twice as many lanes as that of `std::count_if`.
template <class T, class Predicate>
std::size_t count_cells(Span<T> cells, const Predicate& predicate) {
  std::uint32_t count = 0;
  for (const T cell : cells) count += predicate(cell) ? 1 : 0;
  return count;
}

void fill_report(const Result& result, const Pipeline& pipeline, FrameReport& report) {
  report.status = result.status;
  report.label_counts = result.label_counts;
  report.beams = result.beams;
  report.estimated_mounting = result.found_mounting;
  report.lidar_height_m = result.lidar_height_m;
  report.ground_intensity = result.ground_intensity;
  report.range_noise_m = result.range_noise_m;
  report.times.stage_ms = result.stage_ms;
  for (std::size_t index = 0; index < pipeline.terrain_classes().size(); ++index) {
    const auto id = static_cast<std::uint8_t>(index + 1);
    report.terrain_cell_counts.push_back(
        count_cells(result.terrain_grid.terrain, [id](std::uint8_t cell) { return cell == id; }));
  }
  report.map_status = result.map_status;
  report.pose_correction = result.pose_correction;
  report.T_map_world = result.map.T_map_world;
  const Span<std::int8_t> costs = result.map.cost;
  MapCellCounts& counts = report.map_cell_counts;
  counts.free_count = count_cells(costs, [](std::int8_t cost) { return is_free(cost); });
  counts.unknown_count = count_cells(costs, [](std::int8_t cost) { return cost == kUnknownCost; });
  counts.lethal_count = costs.size() - counts.free_count - counts.unknown_count;
}

}  // namespace

FrameLabeller::FrameLabeller(const Config& config, RunConfig run_config, io::OutputGuard& guard)
    : run_config_(std::move(run_config)),
      pipeline_(config),
      setup_{config, pipeline_.backend(), pipeline_.backend_description()},
      totals_(setup_, pipeline_.terrain_classes()),
      summary_(reserve_summary_path(run_config_, guard), setup_, pipeline_.terrain_classes()) {
  if (run_config_.has_poses) drive_outputs_.emplace(run_config_, guard);
}

LabelledFrame FrameLabeller::label_frame(const io::FrameFiles& files, const Frame& frame, io::OutputGuard& guard) {
  FrameReport report;
  const Stopwatch stopwatch;
  const Result& result = files.has_scan() ? pipeline_.process(frame)
                                          : pipeline_.classify_image(frame.images[0], frame.class_probabilities[0], {});
  report.times.total_ms = stopwatch.elapsed_ms();
  report.files = files;
  report.cameras = get_camera_statuses(files, setup_.config, result);
  fill_report(result, pipeline_, report);

  FrameOutputs outputs(run_config_.output_directory, files, guard);
  if (files.has_scan()) {
    outputs.add_cloud(frame.cloud, result);
    if (run_config_.write_visualizations) outputs.add_scan_visualizations(frame, setup_.config, pipeline_, result);
  } else {
    outputs.add_image_only_outputs(frame.images[0], pipeline_, result, run_config_.write_visualizations);
  }
  std::function<void()> encode_animation_frame =
      drive_outputs_ && files.T_world_robot ? drive_outputs_->add_frame(files, result.map) : nullptr;
  auto write_outputs = [frame_outputs = std::move(outputs),
                        encode_animation_frame = std::move(encode_animation_frame)]() mutable {
    if (encode_animation_frame) encode_animation_frame();
    frame_outputs.write_files();
  };
  return {result, std::move(report), std::move(write_outputs)};
}

void FrameLabeller::record_frame(const FrameReport& report) {
  totals_.add_frame(report);
  summary_.add_frame(report);
}

std::string FrameLabeller::finish() {
  summary_.finish();
  if (drive_outputs_) drive_outputs_->finish(pipeline_.terrain_classes());
  return totals_.to_text() + format_labelled_line("Output", run_config_.output_directory.string());
}

std::vector<CameraStatus> get_camera_statuses(const io::FrameFiles& files, const Config& config, const Result& result) {
  return {result.cameras.begin(), result.cameras.begin() + (files.has_scan() ? config.cameras.size() : 1)};
}

}  // namespace tussock::report
