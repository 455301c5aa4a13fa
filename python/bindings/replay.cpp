// Binds the options, outputs and warnings of `tussock run` for tussock-replay, which supplies the frames from Python.
#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <format>
#include <future>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.h"
#include "io/config/camera_info.h"
#include "io/pipeline_options.h"
#include "owned_result.h"
#include "report/frame_labeller.h"
#include "report/progress.h"
#include "report/status_warnings.h"
#include "visualization/palette.h"

namespace tussock::python {
namespace {

using Path = std::filesystem::path;
using TransformRows = std::array<std::array<float, 4>, 4>;

struct RunSettings {
  explicit RunSettings(io::PipelineOptions pipeline_options)
      : options(std::move(pipeline_options)), config(io::load_config(options, &paths)) {}

  /// `index` has the meaning of `Frame::lidar`. A lidar that is not configured is added with default settings.
  LidarConfig& get_lidar(std::size_t index) {
    if (config.more_lidars.size() < index) config.more_lidars.resize(index);
    return index == 0 ? config.lidar : config.more_lidars[index - 1];
  }

  io::OutputGuard make_output_guard(const std::vector<Path>& recording_files) const {
    io::OutputGuard guard = io::make_output_guard(options, {}, paths);
    for (const Path& file : recording_files) guard.protect_input(file);
    return guard;
  }

  io::PipelineOptions options;
  io::ConfigPaths paths;
  Config config;
};

/// Labels frames, and writes each frame's files while the next frame is labelled. It is not thread-safe.
class ReplayRun {
 public:
  ReplayRun(const RunSettings& settings, const report::RunConfig& run_config, const std::vector<Path>& files)
      : input_(run_config.input),
        cameras_(settings.config.cameras),
        guard_(settings.make_output_guard(files)),
        labeller_(settings.config, run_config, guard_),
        progress_(std::in_place, "Labelling frames", run_config.scan_count) {}

  Path reserve_path(const Path& path) { return guard_.reserve_path(path, input_); }

  /// Throws `Error` if the pipeline rejects the frame; the caller then calls `record_failure`. `buffers` owns the
  /// frame's memory, and is retained until the frame's files are written. The caller must hold the GIL.
  std::optional<OwnedResult> label_frame(const std::string& stem, const Frame& frame, nb::object buffers,
                                         bool keep_result) {
    std::optional<OwnedResult> result;
    {
      const nb::gil_scoped_release gil_release;
      report::LabelledFrame labelled = run_pipeline(stem, frame);
      if (keep_result) result.emplace(labelled.result);
      complete_pending_frame();
      print_warnings(labelled.report, frame.lidar);
      pending_report_ = std::move(labelled.report);
      pending_write_ = std::async(std::launch::async, std::move(labelled.write_outputs));
    }
    pending_buffers_ = std::move(buffers);
    return result;
  }

  void record_failure(const std::string& stem, const std::string& error_message) {
    complete_pending_frame();
    pending_report_ = {};
    pending_report_.files = make_frame_files(stem);
    pending_report_.error_message = report::print_failure(make_message_files(stem), error_message);
    record_pending_report();
  }

  std::string finish() {
    complete_pending_frame();
    progress_.reset();
    warnings_.print_counts();
    return labeller_.finish();
  }

  const std::vector<std::string>& terrain_classes() const { return labeller_.pipeline().terrain_classes(); }
  std::size_t failed_frame_count() const { return labeller_.failed_frame_count(); }
  std::string format_no_labels_error() const { return labeller_.format_no_labels_error(); }

 private:
  io::FrameFiles make_frame_files(const std::string& stem) const { return {stem, input_, {}, {}, {}}; }

  /// Appends `stem` to the recording's path, so that a message identifies the frame.
  io::FrameFiles make_message_files(const std::string& stem) const {
    return {stem, std::format("{}, scan {}", input_.string(), stem), {}, {}, {}};
  }

  report::LabelledFrame run_pipeline(const std::string& stem, const Frame& frame) {
    io::FrameFiles files = make_frame_files(stem);
    files.T_world_robot = frame.T_world_robot;
    io::OutputGuard guard = guard_;  // Stems are unique, so the paths that a frame reserves need not be stored.
    return labeller_.label_frame(files, frame, guard);
  }

  void print_warnings(const report::FrameReport& report, int lidar_index) {
    std::vector<CameraStatus> statuses = report.cameras;
    for (auto [status, camera] : std::views::zip(statuses, cameras_)) {
      if (camera.lidar != lidar_index) status = CameraStatus::kOk;  // No image is expected with this lidar's scan.
    }
    warnings_.record_frame(make_message_files(report.files.stem), report.status, statuses, report.map_status);
  }

  void complete_pending_frame() {
    if (!pending_write_.valid()) return;
    try {
      pending_write_.get();
    } catch (const Error& error) {
      pending_report_.error_message =
          report::print_failure(make_message_files(pending_report_.files.stem), error.what());
    }
    record_pending_report();
  }

  void record_pending_report() {
    labeller_.record_frame(pending_report_);
    if (progress_) progress_->advance();
  }

  Path input_;
  std::vector<Camera> cameras_;
  io::OutputGuard guard_;
  report::FrameLabeller labeller_;
  report::StatusWarnings warnings_;
  std::optional<report::Progress> progress_;
  report::FrameReport pending_report_;
  nb::object pending_buffers_;
  std::future<void> pending_write_;  ///< Declared last, so that it is joined before the other members are destroyed.
};

void construct_camera(Camera* self, int width, int height, float fx, float fy, float cx, float cy,
                      const std::string& lens, const std::vector<float>& distortion,
                      const TransformRows& T_camera_lidar) {
  Camera& camera = *new (self) Camera{width, height, fx, fy, cx, cy, {}, {}, {}, 0};
  io::set_lens(lens, distortion, camera);
  for (int row = 0; row < 3; ++row) std::ranges::copy(T_camera_lidar[row], camera.T_camera_lidar.rows[row]);
}

void construct_settings(RunSettings* self, std::optional<Path> config, std::optional<std::string> backend,
                        std::optional<std::string> method, std::optional<int> threads,
                        std::optional<Path> obstacle_model, std::optional<Path> terrain_model, bool no_crf) {
  new (self) RunSettings({.config_file = std::move(config),
                          .backend = std::move(backend),
                          .method = std::move(method),
                          .threads = threads,
                          .obstacle_model = std::move(obstacle_model),
                          .terrain_model = std::move(terrain_model),
                          .no_crf = no_crf});
}

void construct_run(ReplayRun* self, const RunSettings& settings, const Path& input, const std::vector<Path>& files,
                   const Path& output_directory, bool write_visualizations, bool has_poses, std::size_t scan_count) {
  const report::RunConfig run_config{.input = input,
                                     .output_directory = output_directory,
                                     .write_visualizations = write_visualizations,
                                     .has_poses = has_poses,
                                     .scan_count = scan_count};
  new (self) ReplayRun(settings, run_config, files);
}

void bind_settings(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Camera>(module, "Camera")
      .def("__init__", construct_camera, "width"_a, "height"_a, "fx"_a, "fy"_a, "cx"_a, "cy"_a, "lens"_a,
           "distortion"_a, "T_camera_lidar"_a)
      .def_ro("width", &Camera::width)
      .def_ro("height", &Camera::height)
      .def_ro("lidar", &Camera::lidar);
  nb::class_<LidarConfig>(module, "Lidar")
      .def_rw("position_m", &LidarConfig::position_m)
      .def_rw("roll_deg", &LidarConfig::roll_deg)
      .def_rw("pitch_deg", &LidarConfig::pitch_deg)
      .def_rw("yaw_deg", &LidarConfig::yaw_deg);
  nb::class_<RunSettings>(module, "Settings")
      .def("__init__", construct_settings, "config"_a.none(), "backend"_a.none(), "method"_a.none(), "threads"_a.none(),
           "obstacle_model"_a.none(), "terrain_model"_a.none(), "no_crf"_a)
      .def("get_lidar", &RunSettings::get_lidar, nb::rv_policy::reference_internal)
      .def_prop_ro("has_map", [](const RunSettings& self) { return self.config.map.enabled; })
      .def_prop_ro("has_terrain", [](const RunSettings& self) { return self.config.terrain.enabled; })
      .def_prop_rw(
          "cameras", [](const RunSettings& self) { return self.config.cameras; },
          [](RunSettings& self, std::vector<Camera> cameras) { self.config.cameras = std::move(cameras); },
          nb::rv_policy::copy);
}

}  // namespace

void bind_replay(nb::module_& module) {
  using namespace nb::literals;
  using ReleaseGil = nb::call_guard<nb::gil_scoped_release>;
  bind_settings(module);
  nb::class_<ReplayRun>(module, "Run")
      .def("__init__", construct_run, "settings"_a, "input"_a, "files"_a, "output_directory"_a,
           "write_visualizations"_a, "has_poses"_a, "scan_count"_a)
      .def("reserve_path", &ReplayRun::reserve_path)
      .def("label_frame", &ReplayRun::label_frame, "stem"_a, "frame"_a, "buffers"_a, "keep_result"_a)
      .def("record_failure", &ReplayRun::record_failure, ReleaseGil())
      .def("finish", &ReplayRun::finish, ReleaseGil())
      .def("format_no_labels_error", &ReplayRun::format_no_labels_error)
      .def_prop_ro("terrain_classes", &ReplayRun::terrain_classes)
      .def_prop_ro("failed_frame_count", &ReplayRun::failed_frame_count);
  module.def("print_notice", &report::print_notice);
  module.def("format_labelled_line", &report::format_labelled_line);
  module.def("get_label_color", [](int label) {
    return visualization::make_palette().at(visualization::get_label_color(static_cast<Label>(label)));
  });
  module.def("get_moving_object_color", [](std::uint8_t moving) {
    return visualization::make_palette().at(visualization::get_moving_object_color(moving));
  });
}

}  // namespace tussock::python
