// The CUDA back end. A frame is one upload, one graph launch and one download.
#include "backend/cuda_backend.h"

#include <cuda_runtime.h>

#include <array>
#include <cstring>
#include <optional>
#include <utility>

#include "backend/cuda_executor.h"
#include "backend/device_memory_resource.h"
#include "backend/frame_graph.h"
#include "backend/result_layout.h"
#include "kernels/frame_schedule.h"
#include "runtime/block_layout.h"
#include "runtime/device.h"
#include "runtime/profiler_range.h"
#include "runtime/staging_buffer.h"

namespace tussock {
namespace gpu {
namespace {

/// The offset of each input in the upload, after the `FrameInput` that points to them. Device inputs have no bytes.
struct InputLayout {
  std::size_t cloud_offset;
  std::array<std::size_t, kMaxCameras> image_offsets{};
  std::array<std::size_t, kMaxCameras> probability_offsets{};
  std::size_t byte_count;

  InputLayout(const FrameInput& input, std::size_t point_count) {
    BlockLayout block;
    block.append(sizeof(FrameInput));
    const CloudView& cloud = input.scan.cloud;
    cloud_offset = block.append(cloud.memory == Memory::kHost ? point_count * cloud.stride_bytes : 0);
    for (int i = 0; i < kMaxCameras; ++i) {
      const ImageView& image = input.cameras.images[i];
      image_offsets[i] = block.append(image.memory == Memory::kHost ? bytes_of(image) : 0);
      const ClassProbabilityView& probabilities = input.cameras.class_probabilities[i];
      probability_offsets[i] = block.append(probabilities.memory == Memory::kHost ? bytes_of(probabilities) : 0);
    }
    byte_count = block.get_byte_count();
  }
};

void check_not_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check_cuda(cudaStreamIsCapturing(stream, &status), "use the given stream");
  if (status != cudaStreamCaptureStatusNone) {
    throw Error(
        "SubmitOptions::stream is being captured; submit outside the capture, since a frame is a graph already");
  }
}

class CudaBackend final : public ComputeBackend {
 public:
  explicit CudaBackend(const Config& config) : times_stages_(config.time_gpu_stages) {}
  ~CudaBackend() override { discard_frame(); }

  MemoryResource& get_workspace_memory() override { return memory_; }
  const MemoryResource& get_workspace_memory() const override { return memory_; }

  std::unique_ptr<MemoryResource> create_memory_resource() const override {
    const DeviceScope scope(device_);
    return std::make_unique<DeviceMemoryResource>(device_);
  }

  void release_workspace() override {
    const DeviceScope scope(device_);
    discard_frame();
    graph_.reset();
    inputs_ = {};
    results_ = {};
    memory_.release();
    workspace_ = {};
  }

  void bind_workspace(FrameWorkspace& workspace) override {
    const DeviceScope scope(device_);
    graph_.reset();
    layout_ = ResultLayout(workspace);
    results_ = {layout_.get_byte_count(workspace.max_point_count), device_, memory_.get_stream()};
    workspace.results = layout_.get_buffers(results_.get_base(Memory::kDevice));
    workspace.counters = results_.get_header(Memory::kDevice);
    workspace_ = workspace;
  }

  void check_submission(const Frame& frame, const SubmitOptions& options) const override {
    const CloudView& cloud = frame.cloud;
    const DeviceScope scope(device_);
    check_not_capturing(get_stream_or_default(options.stream));
    if (cloud.size > 0) check_memory_location(device_, cloud.data, cloud.memory, "the cloud");
    for (const ImageView& image : frame.images) {
      if (image.data != nullptr) check_memory_location(device_, image.data, image.memory, "an image");
    }
    for (const ClassProbabilityView& view : frame.class_probabilities) {
      if (view.data != nullptr) check_memory_location(device_, view.data, view.memory, "a class_probabilities array");
    }
  }

  ResultArrays submit_frame(const FrameInput& input, const SubmitOptions& options) override {
    const ProfilerRange range("tussock submit");
    const DeviceScope scope(device_);
    cudaStream_t stream = get_stream_or_default(options.stream);
    const std::size_t point_count = input.scan.cloud.size;
    discard_frame();
    ensure_input_capacity(input);

    const std::size_t input_bytes = stage_inputs(input);
    try {
      inputs_.upload(input_bytes, stream);
      graph_->launch(stream);
      results_.download(options.results == Memory::kHost ? layout_.get_byte_count(point_count) : sizeof(FrameCounters),
                        stream);
      // An event, so that `wait_for_frame` does not also wait for what the caller queues next.
      check_cuda(cudaEventRecord(frame_done_.get(), stream), "record the end of the frame");
    } catch (...) {
      cudaStreamSynchronize(stream);  // The queued work still uses the staging buffers and the caller's buffers.
      throw;
    }
    is_in_flight_ = true;
    return layout_.get_result_arrays(results_.get_base(options.results), options.results, point_count);
  }

  FrameCounters wait_for_frame(StageTimes& stage_ms) override {
    const ProfilerRange range("tussock wait");
    const DeviceScope scope(device_);
    if (!std::exchange(is_in_flight_, false)) throw Error("no frame is in flight; call submit() before wait()");
    check_cuda(cudaEventSynchronize(frame_done_.get()), "complete the frame");
    stage_ms = graph_->get_stage_ms();
    return *results_.get_header(Memory::kHost);
  }

  void complete_details() const override {
    const DeviceScope scope(device_);
    CudaExecutor executor(device_.multiprocessor_count, memory_.get_stream());
    FrameSchedule(executor, workspace_).run_detail_stages();
  }

  void download(void* host_destination, const void* source, std::size_t byte_count, CudaStream stream) const override {
    memory_.copy_and_wait(host_destination, source, byte_count, get_stream_or_default(stream));
  }

  void download_records(void* host_destination, const void* source, std::size_t record_bytes, std::size_t stride_bytes,
                        std::size_t record_count, CudaStream stream) const override {
    if (record_count == 0) return;
    const DeviceScope scope(device_);
    cudaStream_t copy_stream = get_stream_or_default(stream);
    check_cuda(cudaMemcpy2DAsync(host_destination, record_bytes, source, stride_bytes, record_bytes, record_count,
                                 cudaMemcpyDefault, copy_stream),
               "copy a sample of the cloud");
    check_cuda(cudaStreamSynchronize(copy_stream), "complete a copy");
  }

  std::size_t get_allocated_bytes() const override {
    return memory_.get_allocated_bytes() + inputs_.get_allocated_bytes() + results_.get_allocated_bytes();
  }
  std::string get_description() const override { return device_.description; }

 private:
  cudaStream_t get_stream_or_default(CudaStream stream) const {
    return stream != nullptr ? stream : memory_.get_stream();
  }

  /// Only a frame shows the stride and the location of its inputs, so the first one sizes the upload and captures the
  /// graph.
  void ensure_input_capacity(const FrameInput& input) {
    const InputLayout max_layout(input, workspace_.max_point_count);
    if (max_layout.byte_count > inputs_.get_byte_count()) {
      graph_.reset();
      inputs_ = {max_layout.byte_count, device_, memory_.get_stream()};
    }
    if (!graph_) {
      workspace_.input = inputs_.get_header(Memory::kDevice);
      graph_.emplace(workspace_, device_.multiprocessor_count, times_stages_, memory_.get_stream());
    }
  }

  /// Copies the frame to pinned memory, with its views pointing to their device addresses. Returns its size in bytes.
  std::size_t stage_inputs(FrameInput input) {
    const InputLayout layout(input, input.scan.cloud.size);
    const auto stage_view = [&](auto& view, std::size_t offset) {
      if (view.memory != Memory::kHost || bytes_of(view) == 0) return;
      std::memcpy(inputs_.get_base(Memory::kHost) + offset, view.data, bytes_of(view));
      view.data = inputs_.get_base(Memory::kDevice) + offset;
    };
    stage_view(input.scan.cloud, layout.cloud_offset);
    for (int i = 0; i < kMaxCameras; ++i) {
      stage_view(input.cameras.images[i], layout.image_offsets[i]);
      stage_view(input.cameras.class_probabilities[i], layout.probability_offsets[i]);
    }
    *inputs_.get_header(Memory::kHost) = input;
    return layout.byte_count;
  }

  void discard_frame() noexcept {
    if (std::exchange(is_in_flight_, false)) cudaEventSynchronize(frame_done_.get());
  }

  Device device_ = open_current_device();
  DeviceMemoryResource memory_{device_};
  Event frame_done_ = make_event(cudaEventDisableTiming);
  bool times_stages_;
  bool is_in_flight_ = false;

  FrameWorkspace workspace_{};
  ResultLayout layout_;
  StagingBuffer<FrameInput> inputs_;
  StagingBuffer<FrameCounters> results_;
  std::optional<FrameGraph> graph_;
};

}  // namespace
}  // namespace gpu

std::unique_ptr<ComputeBackend> make_cuda_backend(const Config& config) {
  return std::make_unique<gpu::CudaBackend>(config);
}

std::string get_cuda_toolkit_version() { return gpu::format_cuda_version(CUDART_VERSION); }
std::string get_cuda_architectures() { return TUSSOCK_CUDA_ARCHITECTURES; }

}  // namespace tussock
