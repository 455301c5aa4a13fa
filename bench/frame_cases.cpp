// Times frames whose input and results are in host memory: the total, each stage, and the first frame.
#include <cstddef>
#include <format>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cases.h"
#include "tussock/pipeline.h"

namespace tussock::bench {
namespace {

const Result& process_scan_or_image(Pipeline& pipeline, const Frame& frame) {
  return frame.cloud.size > 0 ? pipeline.process(frame) : pipeline.classify_image(frame.images[0]);
}

/// Throws if no point was labelled. Such a frame skips most stages, so its time is not representative.
void require_labels(const Result& result) {
  const std::size_t unknown_count = result.label_counts[std::to_underlying(Label::kUnknown)];
  if (!result.label.empty() && unknown_count == result.label.size()) throw Error(describe(result.status));
}

Step make_frame_step(const Workload& workload, const Config& config) {
  const auto pipeline = std::make_shared<Pipeline>(config);
  const std::vector<Frame> frames = workload.get_frames();
  FrameSource source(frames);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    require_labels(process_scan_or_image(*pipeline, source.get_next_frame()));
  }
  return [=, records_stages = config.time_gpu_stages](Samples& samples) mutable {
    const Frame frame = source.get_next_frame();
    const Result* result = nullptr;
    samples["total_ms"].push_back(measure_wall_time_ms([&] { result = &process_scan_or_image(*pipeline, frame); }));
    for (int stage = 0; records_stages && stage < kStageCount; ++stage) {
      samples[std::format("{}_ms", kStageNames[stage])].push_back(result->stage_ms[stage]);
    }
  };
}

/// Times the constructor and the first frame. Only the first step in a process includes one-time initialisation.
Step make_startup_step(const Workload& workload, const Config& config) {
  return [=, frame = FrameSource(workload.get_frames()).get_next_frame()](Samples& samples) {
    const double start_ms = get_wall_time_ms();
    Pipeline pipeline(config);
    process_scan_or_image(pipeline, frame);
    samples["total_ms"].push_back(get_wall_time_ms() - start_ms);
  };
}

}  // namespace

void add_frame_cases(const Workload& workload, Cases& cases) {
  const auto add_backend = [&](std::string_view backend_name, Backend backend, int thread_count) {
    const std::string suffix = std::format("/{}/{}", backend_name, workload.name);
    Config config = make_config(workload, backend, thread_count);
    cases["frame" + suffix] = [=] { return make_frame_step(workload, config); };
    cases["start" + suffix] = [=] { return make_startup_step(workload, config); };
    config.time_gpu_stages = true;
    cases["stages" + suffix] = [=] { return make_frame_step(workload, config); };
  };
  add_backend("cpu_1_thread", Backend::kCpu, 1);
  add_backend("cpu_2_threads", Backend::kCpu, 2);
  add_backend("cpu_all_threads", Backend::kCpu, 0);
  add_backend("cuda", Backend::kCuda, 0);
}

}  // namespace tussock::bench
