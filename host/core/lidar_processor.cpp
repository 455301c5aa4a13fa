#include "core/lidar_processor.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

#include "core/map/poses.h"
#include "core/terrain/optics.h"

namespace tussock {
namespace {

/// No frame fits this range, so the kernels label every point unknown.
constexpr FitRange kEmptyFitRange{std::numeric_limits<float>::max(), std::numeric_limits<float>::max()};

Transform to_transform(const CloudFrame& frame) {
  Transform T_lidar_cloud;
  for (int i = 0; i < 3; ++i) {
    const auto& row = frame.R_lidar_cloud[i];
    std::copy_n(row, 3, T_lidar_cloud.rows[i]);
    T_lidar_cloud.rows[i][3] -= std::inner_product(row, row + 3, frame.lidar_position_m, 0.0F);
  }
  return T_lidar_cloud;
}

}  // namespace

LidarProcessor::LidarProcessor(const Config& config, int lidar_index, std::unique_ptr<ComputeBackend> backend,
                               const RollingMap& map)
    : config_(config), executor_(std::move(backend), map) {
  if (lidar_index > 0) config_.lidar = config.more_lidars[lidar_index - 1];
  config_.cameras.clear();
  for (std::size_t i = 0; i < config.cameras.size(); ++i) {
    if (config.cameras[i].lidar != lidar_index) continue;
    config_.cameras.push_back(config.cameras[i]);
    cameras_.push_back({i, make_optics(config.cameras[i])});
  }
}

void LidarProcessor::discard_workspace_on_failure(const std::invocable auto& step) {
  try {
    step();
  } catch (...) {
    tracker_.discard_if_provisional();
    executor_.discard_workspace();
    result_ = {};
    is_labelled_ = false;
    throw;
  }
}

const ResultArrays& LidarProcessor::submit(const Frame& frame, const MapStep& map_step, const SubmitOptions& options) {
  frame_ = frame;
  map_step_ = map_step;
  options_ = options;
  health_monitor_.begin_frame(frame.cloud.size, map_step.status == MapStatus::kUpdated,
                              [this] { return sample_scan(); });
  tracker_.discard_if_ring_field_changed(frame.cloud);
  result_.status = has_layout() ? Status::kOk : update_layout();
  launch_frame();
  return result_;
}

const Result& LidarProcessor::wait() {
  wait_for_frame();
  const RangeImageCounters& counters = executor_.counters().range_image;
  if (result_.status == Status::kOk && counters.return_count == 0) result_.status = Status::kEmpty;
  if (result_.status == Status::kOk && !fits_beam_layout(counters, tracker_.get_fit_range())) {
    // Returns from a cover on the lidar carry no information about its beams.
    result_.status = is_covered(counters) ? Status::kBlocked : update_layout();
    if (result_.status == Status::kOk) {
      launch_frame();
      wait_for_frame();
    }
  }
  is_labelled_ = result_.status == Status::kOk;
  if (is_labelled_) tracker_.confirm_layout(executor_.counters().range_image);
  compute_status();
  if (has_labelled_frame() && frame_.T_world_robot) {
    history_.add(history_entry_);
  } else {
    history_.clear();
  }
  fill_result();
  return result_;
}

Details LidarProcessor::copy_details() const { return has_labelled_frame() ? executor_.copy_details() : Details{}; }

ObstacleSamples LidarProcessor::copy_obstacle_samples() const {
  return has_labelled_frame() ? executor_.copy_obstacle_samples() : ObstacleSamples{};
}

TerrainSamples LidarProcessor::copy_terrain_samples() const {
  return has_labelled_frame() ? executor_.copy_terrain_samples(frame_.cloud.size) : TerrainSamples{};
}

Status LidarProcessor::update_layout() {
  BeamLayoutTracker::Update update{};
  discard_workspace_on_failure([&] {
    std::vector<char> buffer;
    const auto get_host_cloud = [&] { return executor_.get_host_cloud(frame_.cloud, options_.stream, buffer); };
    // A std::function that wraps a reference never allocates.
    const SampledCloud cloud{executor_.get_host_sample(frame_.cloud, options_.stream), frame_.cloud.size,
                             std::cref(get_host_cloud)};
    update = tracker_.update_layout(cloud, config_.lidar, !cameras_.empty());
  });
  result_.found_mounting = update.mounting;
  if (update.status == Status::kOk) {
    health_monitor_.reset_mounting_check();
    executor_.discard_workspace();
  }
  return update.status;
}

void LidarProcessor::update_lidar_transforms() {
  const std::optional<LidarConfig>& detected_lidar = tracker_.detected_lidar();
  const LidarConfig& lidar = detected_lidar ? *detected_lidar : config_.lidar;
  cloud_frame_ = make_cloud_frame(lidar);
  levelling_ = compute_levelling(lidar, map_step_.pose.T_map_robot);
  history_entry_ = {compute_level_frame_pose(lidar, map_step_.pose.T_map_robot), frame_.time_s, frame_.cloud.size};
  if (map_step_.status == MapStatus::kOff) return;
  set_placement_pose(lidar, map_step_.pose.T_map_robot, map_step_.velocity, map_step_.origin_x_m, map_step_.origin_y_m,
                     map_step_.placement);
}

ScanInput LidarProcessor::build_scan_input() const {
  const BeamLayoutEstimate* estimate = tracker_.estimate();
  const std::optional<ImageAxes> axes = estimate != nullptr ? estimate->image_axes : std::nullopt;
  return {.cloud = frame_.cloud,
          .cloud_frame = apply_image_axes(axes, cloud_frame_),
          .levelling = apply_image_axes(axes, levelling_),
          .fit_range = result_.status == Status::kOk ? tracker_.get_fit_range() : kEmptyFitRange,
          .baseline_unobstructed_count = health_monitor_.baseline_unobstructed_count()};
}

FrameInput LidarProcessor::build_frame_input() const {
  FrameInput input{};
  input.scan = build_scan_input();
  for (std::size_t i = 0; i < cameras_.size(); ++i) {
    input.cameras.set_images(i, frame_, cameras_[i].index);
    input.cameras.optics[i] = transform_to_level_frame(cameras_[i].optics, levelling_);
  }
  input.map_placement = map_step_.placement;
  input.history = history_.make_input(history_entry_);
  return input;
}

void LidarProcessor::launch_frame() {
  update_lidar_transforms();
  discard_workspace_on_failure([&] {
    const BeamLayoutEstimate* estimate = tracker_.estimate();
    if (executor_.ensure_workspace(config_, estimate, frame_.cloud.size)) {
      result_.beams = estimate != nullptr ? estimate->layout : BeamLayout{};
      history_.reset(executor_.get_history_frame_count());
    }
    static_cast<ResultArrays&>(result_) = executor_.launch_frame(build_frame_input(), options_);
  });
  result_.map.origin_x_m = map_step_.origin_x_m;
  result_.map.origin_y_m = map_step_.origin_y_m;
  result_.map.T_map_world = map_step_.T_map_world;
}

void LidarProcessor::wait_for_frame() {
  discard_workspace_on_failure([&] { executor_.wait_for_frame(result_.stage_ms); });
}

ScanInput LidarProcessor::sample_scan() {
  ScanInput scan = build_scan_input();
  discard_workspace_on_failure([&] { scan.cloud = executor_.get_host_sample(frame_.cloud, options_.stream); });
  return scan;
}

void LidarProcessor::compute_status() {
  const auto get_scan_sample = [this] { return sample_scan(); };
  // A std::function that wraps a reference never allocates.
  const SensorHealth health =
      health_monitor_.evaluate_frame(result_.status, executor_.counters(), config_, std::cref(get_scan_sample));
  result_.status = health.status;
  result_.lidar_height_m = health.lidar_height_m;
}

void LidarProcessor::fill_result() {
  const FrameCounters& counters = executor_.counters();
  const float ground_intensity = counters.terrain_grid.ground_intensity;
  result_.ground_intensity = ground_intensity > 0 ? std::optional(ground_intensity) : std::nullopt;
  const float range_noise_m = counters.range_noise.noise_m;
  result_.range_noise_m = range_noise_m > 0 ? std::optional(range_noise_m) : std::nullopt;
  result_.score_odds_factor = compute_odds_factor(&counters.learned.scene);
  for (int i = 0; i < 3; ++i) std::copy_n(levelling_.R_level_lidar[i], 3, result_.T_level_lidar.rows[i]);
  result_.T_lidar_cloud = to_transform(cloud_frame_);
  if (has_layout() && has_labelled_frame()) result_.found_mounting = tracker_.estimate()->mounting;
  result_.map_status = get_final_status(map_step_, counters.map);
  result_.pose_correction = get_pose_correction(counters.map.alignment, map_step_.placement);
  for (std::size_t i = 0; i < cameras_.size(); ++i) result_.cameras[cameras_[i].index] = counters.camera.statuses[i];
  // The kernels do not count unknown points.
  auto& label_counts = result_.label_counts;
  std::ranges::copy(counters.labels.point_counts, label_counts.begin());
  label_counts[0] = frame_.cloud.size - std::accumulate(label_counts.begin() + 1, label_counts.end(), std::size_t{0});
}

}  // namespace tussock
