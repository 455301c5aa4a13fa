// Times frames whose input and results stay in device memory, on one stream and on several.
#include <cuda_runtime.h>

#include <cstddef>
#include <format>
#include <memory>
#include <vector>

#include "cases.h"
#include "tussock/pipeline.h"

namespace tussock::bench {
namespace {

/// Runs one pipeline per CUDA stream, submitting their frames round-robin from one host thread.
class MultiStreamBenchmark {
 public:
  MultiStreamBenchmark(const Workload& workload, int stream_count) {
    for (int i = 0; i < stream_count; ++i) pipelines_.emplace_back(make_config(workload, Backend::kCuda, 0));
    std::vector<Frame> frames = workload.get_frames();
    for (Frame& frame : frames) {
      move_to_device(frame.cloud);
      for (ImageView& image : frame.images) move_to_device(image);
    }
    frame_sources_.assign(stream_count, FrameSource(frames));
    Samples warm_up_samples;
    run_frames(static_cast<int>(frames.size()), warm_up_samples);
  }

  /// Submits each pipeline's next frame as soon as its previous one completes. Records each frame's latency as
  /// "total_ms", and the mean time between completions over all streams as "period_ms".
  void run_frames(int frames_per_stream, Samples& samples) {
    std::vector<double> submit_times_ms(pipelines_.size());
    std::vector<double>& latencies_ms = samples["total_ms"];
    const double start_ms = get_wall_time_ms();
    for (int frame_index = 0; frame_index <= frames_per_stream; ++frame_index) {
      for (std::size_t i = 0; i < pipelines_.size(); ++i) {
        if (frame_index > 0) {
          pipelines_[i].wait();
          latencies_ms.push_back(get_wall_time_ms() - submit_times_ms[i]);
        }
        if (frame_index < frames_per_stream) {
          submit_times_ms[i] = get_wall_time_ms();
          pipelines_[i].submit(frame_sources_[i].get_next_frame(), {nullptr, Memory::kDevice});
        }
      }
    }
    const auto frame_count = static_cast<double>(frames_per_stream * pipelines_.size());
    samples["period_ms"].push_back((get_wall_time_ms() - start_ms) / frame_count);
  }

 private:
  static void check_status(cudaError_t status) {
    if (status != cudaSuccess) {
      throw Error(std::format("cannot copy the workload to the device: {}", cudaGetErrorString(status)));
    }
  }

  template <class View>
  void move_to_device(View& view) {
    if (view.data == nullptr) return;
    void* device_data = nullptr;
    check_status(cudaMalloc(&device_data, bytes_of(view)));
    device_buffers_.emplace_back(device_data, cudaFree);
    cudaStream_t stream = nullptr;
    check_status(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    const std::shared_ptr<CUstream_st> stream_guard(stream, cudaStreamDestroy);
    check_status(cudaMemcpyAsync(device_data, view.data, bytes_of(view), cudaMemcpyHostToDevice, stream));
    check_status(cudaStreamSynchronize(stream));
    view.data = device_data;
    view.memory = Memory::kDevice;
  }

  std::vector<std::shared_ptr<void>> device_buffers_;
  std::vector<Pipeline> pipelines_;
  std::vector<FrameSource> frame_sources_;
};

Step make_stream_step(const Workload& workload, int stream_count, int frames_per_stream) {
  const auto streams = std::make_shared<MultiStreamBenchmark>(workload, stream_count);
  return [=](Samples& samples) { streams->run_frames(frames_per_stream, samples); };
}

}  // namespace

void add_device_cases(const Workload& workload, Cases& cases) {
  constexpr int kStreamCount = 8;
  constexpr int kFramesPerStream = 32;  // Amortises the time to fill and drain the streams.
  if (!workload.has_scans) return;
  cases["on_device/cuda/" + workload.name] = [=] { return make_stream_step(workload, 1, 1); };
  if (workload.cameras.empty()) return;
  cases["streams/cuda/" + workload.name] = [=] { return make_stream_step(workload, kStreamCount, kFramesPerStream); };
}

}  // namespace tussock::bench
