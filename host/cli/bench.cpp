// tussock bench: measures the median time of a frame and of each stage, excluding file I/O.
#include <optional>
#include <print>
#include <ranges>
#include <span>
#include <vector>

#include "cli/commands.h"
#include "common/statistics.h"
#include "report/frame_labeller.h"
#include "report/frame_loop.h"
#include "report/input.h"
#include "report/reports.h"
#include "report/stopwatch.h"
#include "tussock/pipeline.h"

namespace tussock::cli {
namespace {

/// Without --repeats, frames are repeated until there are at least this many measurements.
constexpr int kMinMeasurementCount = 60;

/// On a GPU, stage times come from a second pipeline, because the events between stages would increase the total.
class FrameTimer {
 public:
  explicit FrameTimer(const Config& config) : pipeline_(make_pipeline(config, false)) {
    if (pipeline_.backend() == Backend::kCuda) stage_timing_pipeline_.emplace(make_pipeline(config, true));
  }

  const Pipeline& pipeline() const { return pipeline_; }
  const Result& last_result() const { return *last_result_; }

  report::FrameTimes measure_frame(const io::FrameData& frame) {
    const report::Stopwatch stopwatch;
    const Result& result = io::process_frame(pipeline_, frame);
    const float total_ms = stopwatch.elapsed_ms();
    last_result_ = &result;
    return {total_ms,
            stage_timing_pipeline_ ? io::process_frame(*stage_timing_pipeline_, frame).stage_ms : result.stage_ms};
  }

 private:
  static Pipeline make_pipeline(Config config, bool time_gpu_stages) {
    config.time_gpu_stages = time_gpu_stages;
    return Pipeline(config);
  }

  Pipeline pipeline_;
  std::optional<Pipeline> stage_timing_pipeline_;
  const Result* last_result_ = nullptr;
};

report::FrameTimes compute_median_times(std::span<const report::FrameTimes> measurements) {
  const auto compute_median_ms = [&](const auto& projection) {
    return compute_median(measurements | std::views::transform(projection) | std::ranges::to<std::vector>());
  };
  report::FrameTimes medians{compute_median_ms(&report::FrameTimes::total_ms)};
  for (int stage = 0; stage < kStageCount; ++stage) {
    medians.stage_ms[stage] =
        compute_median_ms([stage](const report::FrameTimes& times) { return times.stage_ms[stage]; });
  }
  return medians;
}

}  // namespace

int execute_bench(const BenchOptions& options) {
  report::Input input = report::open_input(options.input, options.pipeline);
  const Config& config = input.config;
  const std::vector<io::FrameFiles>& files = input.sequence.frames;
  // Image-only frames run different stages, so they must not share a median with scans.
  if (files.front().has_scan()) io::drop_image_only_frames(input.sequence);
  // Without timestamps, the pipeline's clock advances even when a frame is repeated.
  for (io::FrameFiles& frame : input.sequence.frames) frame.time_s.reset();
  const int repeat_count =
      options.repeat_count.value_or(1 + static_cast<int>((kMinMeasurementCount - 1) / files.size()));

  FrameTimer timer(config);
  std::vector<report::FrameTimes> measurements;
  const auto time_frame = [&](std::size_t index, const io::FrameData& frame) {
    timer.measure_frame(frame);  // This warm-up may estimate the beam layout and allocate memory.
    for (int repeat = 0; repeat < repeat_count; ++repeat) measurements.push_back(timer.measure_frame(frame));
    return report::FrameOutcome{.status = timer.last_result().status,
                                .cameras = report::get_camera_statuses(files[index], config, timer.last_result())};
  };
  const report::FrameErrors errors =
      report::for_each_frame(input.sequence, "Timing frames", report::ReadMode::kSynchronous, time_frame);
  if (measurements.empty()) return kExitFailure;

  const report::RunSetup setup{config, timer.pipeline().backend(), timer.pipeline().backend_description()};
  const report::BenchReport summary{setup, files.size() - errors.size(), repeat_count,
                                    compute_median_times(measurements)};
  std::print("{}", options.print_json ? to_json(summary) : to_text(summary));
  return errors.empty() && !input.has_pose_error ? kExitSuccess : kExitFailure;
}

}  // namespace tussock::cli
