#include "tussock/pipeline.h"

#include <algorithm>
#include <concepts>
#include <new>
#include <optional>
#include <utility>
#include <vector>

#include "backend/cuda_backend.h"
#include "core/config/validate_frame.h"
#include "core/cpu/cpu_backend.h"
#include "core/image_only_classifier.h"
#include "core/lidar_processor.h"
#include "core/map/map_window.h"
#include "core/map/rolling_map.h"
#include "tussock/obstacle_model.h"
#include "tussock/terrain_model.h"

namespace tussock {
namespace {

/// Returns `config`, validated, with the built-in models filled in. In the result, `terrain.model` is non-null exactly
/// if terrain is enabled.
Config resolve_models(Config config) {
  TerrainConfig& terrain = config.terrain;
  if (!terrain.enabled) terrain.model = nullptr;
  if (terrain.enabled && !terrain.model) terrain.model = built_in_terrain_model();
  ObstacleConfig& obstacles = config.obstacles;
  if (obstacles.method == Method::kLearned && !obstacles.model) obstacles.model = built_in_obstacle_model();
  validate(config);
  return config;
}

/// Runs `step`, and converts `std::bad_alloc` into `Error`, the only exception type of the API.
decltype(auto) translate_bad_alloc(const std::invocable auto& step) {
  try {
    return step();
  } catch (const std::bad_alloc&) {
    throw Error("out of host memory; free memory, or reduce the frame size, map.size_m or terrain.grid.reach_m");
  }
}

}  // namespace

class Pipeline::Impl {
 public:
  explicit Impl(const Config& config) : config_(resolve_models(config)), map_window_(config_) {
    if (config_.terrain.model) terrain_classes_ = config_.terrain.model->classes;
    std::unique_ptr<ComputeBackend> backend;
    std::string fallback_reason;
    if (config.backend != Backend::kCpu) {
      try {
        backend = make_cuda_backend(config_);
        backend_type_ = Backend::kCuda;
      } catch (const Error& error) {
        if (config.backend == Backend::kCuda) throw;
        fallback_reason = std::string(" (not CUDA: ") + error.what() + ")";
      }
    }
    if (!backend) backend = make_cpu_backend(config_);
    description_ = backend->get_description() + fallback_reason;

    map_memory_ = backend->create_memory_resource();
    const RollingMap map = allocate_map(config_.map, *map_memory_);
    lidars_.emplace_back(config_, 0, std::move(backend), map);
    for (int lidar_index = 1; lidar_index <= static_cast<int>(config_.more_lidars.size()); ++lidar_index) {
      lidars_.emplace_back(config_, lidar_index, make_backend(), map);
    }
  }

  const ResultArrays& submit(const Frame& frame, const SubmitOptions& options) {
    check_frame(frame, config_);
    prepare_submission(frame, options);
    last_input_was_image_ = false;
    last_lidar_index_ = frame.lidar;
    const MapStep step = map_window_.compute_step(frame);
    if (!frame.T_world_robot || (step.status != MapStatus::kUpdated && step.status != MapStatus::kOff))
      clear_point_histories();
    const ResultArrays& arrays = lidars_[last_lidar_index_].submit(frame, step, options);
    in_flight_step_ = step;
    return arrays;
  }

  const Result& wait() {
    if (!in_flight_step_) throw Error("wait() needs a frame from submit()");
    const MapStep step = *in_flight_step_;
    const Result& result = wait_without_map_commit();
    map_window_.commit_step(step, lidars_[last_lidar_index_].map_counters(), result.status == Status::kOk);
    if (result.map_status == MapStatus::kPoseMismatch) clear_point_histories();
    return result;
  }

  const Result& classify_image(const ImageView& image, const ClassProbabilityView& class_probabilities,
                               const SubmitOptions& options) {
    if (!config_.terrain.model) throw Error("there is no terrain model; set Config::terrain.model and enable terrain");
    check_image(image);
    check_class_probabilities(class_probabilities, image, config_);
    const Frame frame{.cloud = {}, .images = {image}, .class_probabilities = {class_probabilities}};
    prepare_submission(frame, options);
    if (!image_only_classifier_) image_only_classifier_.emplace(make_backend());
    last_input_was_image_ = true;
    return image_only_classifier_->classify_image(config_, frame, options);
  }

  void reserve(const Frame& sample, std::size_t max_points) {
    if (max_points > kMaxPoints) throw Error("max_points must be at most " + std::to_string(kMaxPoints));
    check_frame(sample, config_);
    LidarProcessor& lidar = lidars_[sample.lidar];
    lidar.reserve_points(max_points);
    submit(sample, {});
    if (const Status status = wait_without_map_commit().status; !lidar.has_layout()) {
      throw Error(std::string("reserve() needs a usable scan. ") + describe(status));
    }
    lidar.clear_point_history();
  }

  void reset_map() {
    if (in_flight_step_) wait();
    map_window_.reset();
    clear_point_histories();
  }

  Details details() const { return get_finished_lidar().copy_details(); }

  ObstacleSamples obstacle_samples() const {
    if (!config_.obstacles.keep_samples || config_.obstacles.method != Method::kLearned) {
      throw Error("obstacle_samples() needs Method::kLearned and ObstacleConfig::keep_samples");
    }
    return get_finished_lidar().copy_obstacle_samples();
  }

  TerrainSamples terrain_samples() const {
    return last_input_was_image_ ? image_only_classifier_->copy_terrain_samples()
                                 : get_finished_lidar().copy_terrain_samples();
  }

  const std::vector<std::string>& terrain_classes() const { return terrain_classes_; }
  Backend backend() const { return backend_type_; }
  const std::string& description() const { return description_; }
  std::size_t memory_bytes() const {
    std::size_t bytes = map_memory_->get_allocated_bytes() +
                        (image_only_classifier_ ? image_only_classifier_->get_allocated_bytes() : 0);
    for (const LidarProcessor& lidar : lidars_) bytes += lidar.get_allocated_bytes();
    return bytes;
  }

 private:
  std::unique_ptr<ComputeBackend> make_backend() const {
    return backend_type_ == Backend::kCuda ? make_cuda_backend(config_) : make_cpu_backend(config_);
  }

  /// Checks that the back end can access the frame's memory, and completes any frame in flight.
  void prepare_submission(const Frame& frame, const SubmitOptions& options) {
    if (backend_type_ == Backend::kCpu && (uses_device_memory(frame) || options.results == Memory::kDevice)) {
      throw Error("device memory needs the CUDA back end, but this pipeline runs on " + description_);
    }
    lidars_[frame.lidar].check_submission(frame, options);
    std::ranges::for_each(frame.class_probabilities, check_probability_values);
    if (in_flight_step_) wait();
  }

  /// The frame has written only the map's back buffer, which the next frame overwrites unless the step is committed.
  const Result& wait_without_map_commit() {
    in_flight_step_.reset();
    return lidars_[last_lidar_index_].wait();
  }

  /// All lidars share the robot's poses, so a discontinuity invalidates the earlier frames of each.
  void clear_point_histories() {
    for (LidarProcessor& lidar : lidars_) lidar.clear_point_history();
  }

  const LidarProcessor& get_finished_lidar() const {
    if (in_flight_step_) throw Error("intermediate results need a finished frame; call wait() first");
    return lidars_[last_lidar_index_];
  }

  Config config_;
  Backend backend_type_ = Backend::kCpu;
  std::string description_;
  std::vector<std::string> terrain_classes_;

  MapWindow map_window_;
  /// Owns the map's buffers. It is declared before `lidars_`, which use them until destroyed.
  std::unique_ptr<MemoryResource> map_memory_;
  std::vector<LidarProcessor> lidars_;
  int last_lidar_index_ = 0;
  std::optional<MapStep> in_flight_step_;

  std::optional<ImageOnlyClassifier> image_only_classifier_;
  bool last_input_was_image_ = false;
};

Pipeline::Pipeline(const Config& config) : impl_(translate_bad_alloc([&] { return std::make_unique<Impl>(config); })) {}
Pipeline::Pipeline(Pipeline&& other) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&& other) noexcept = default;
Pipeline::~Pipeline() = default;

const Result& Pipeline::process(const Frame& frame) {
  submit(frame);
  return wait();
}

const ResultArrays& Pipeline::submit(const Frame& frame, const SubmitOptions& options) {
  return translate_bad_alloc([&]() -> const ResultArrays& { return impl_->submit(frame, options); });
}

const Result& Pipeline::classify_image(const ImageView& image, const SubmitOptions& options) {
  return classify_image(image, {}, options);
}

const Result& Pipeline::classify_image(const ImageView& image, const ClassProbabilityView& class_probabilities,
                                       const SubmitOptions& options) {
  return translate_bad_alloc(
      [&]() -> const Result& { return impl_->classify_image(image, class_probabilities, options); });
}

const Result& Pipeline::wait() {
  return translate_bad_alloc([&]() -> const Result& { return impl_->wait(); });
}
void Pipeline::reserve(const Frame& sample, std::size_t max_points) {
  translate_bad_alloc([&] { impl_->reserve(sample, max_points); });
}
void Pipeline::reset_map() {
  translate_bad_alloc([&] { impl_->reset_map(); });
}
Details Pipeline::details() const {
  return translate_bad_alloc([&] { return impl_->details(); });
}
ObstacleSamples Pipeline::obstacle_samples() const {
  return translate_bad_alloc([&] { return impl_->obstacle_samples(); });
}
TerrainSamples Pipeline::terrain_samples() const {
  return translate_bad_alloc([&] { return impl_->terrain_samples(); });
}
const std::vector<std::string>& Pipeline::terrain_classes() const { return impl_->terrain_classes(); }
Backend Pipeline::backend() const { return impl_->backend(); }
const std::string& Pipeline::backend_description() const { return impl_->description(); }
std::size_t Pipeline::memory_bytes() const { return impl_->memory_bytes(); }

}  // namespace tussock
