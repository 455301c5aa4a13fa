#include "core/cpu/cpu_backend.h"

#include <omp.h>

#include <algorithm>
#include <cstring>
#include <string>

#include "backend/result_layout.h"
#include "core/cpu/arena.h"
#include "core/cpu/cpu_executor.h"
#include "core/cpu/simd_targets.h"
#include "kernels/frame_schedule.h"

namespace tussock {
namespace {

constexpr int kMaxDefaultThreadCount = 8;

/// Runs a frame within `submit_frame`.
class CpuBackend final : public ComputeBackend {
 public:
  explicit CpuBackend(int thread_count) : thread_count_(thread_count) {}

  MemoryResource& get_workspace_memory() override { return arena_; }
  const MemoryResource& get_workspace_memory() const override { return arena_; }
  std::unique_ptr<MemoryResource> create_memory_resource() const override { return std::make_unique<Arena>(); }

  void release_workspace() override {
    arena_.release();
    workspace_ = {};
  }

  void bind_workspace(FrameWorkspace& workspace) override {
    layout_ = ResultLayout(workspace);
    result_block_ = arena_.allocate<std::byte>(layout_.get_byte_count(workspace.max_point_count));
    workspace.input = &input_;
    workspace.counters = reinterpret_cast<FrameCounters*>(result_block_);
    workspace.results = layout_.get_buffers(result_block_);
    workspace_ = workspace;
  }

  ResultArrays submit_frame(const FrameInput& input, const SubmitOptions& /*options*/) override {
    input_ = input;
    *workspace_.counters = {};
    ParallelForScheduler::run_parallel_region(thread_count_, [&](ParallelForScheduler& scheduler) {
      CpuExecutor executor(scheduler, stage_ms_);
      run_frame(executor, workspace_);
    });
    return layout_.get_result_arrays(result_block_, Memory::kHost, input.scan.cloud.size);
  }

  FrameCounters wait_for_frame(StageTimes& stage_ms) override {
    stage_ms = stage_ms_;
    return *workspace_.counters;
  }

  void complete_details() const override {
    ParallelForScheduler::run_parallel_region(1, [&](ParallelForScheduler& scheduler) {
      StageTimes unused_stage_ms{};
      CpuExecutor executor(scheduler, unused_stage_ms);
      FrameSchedule(executor, workspace_).run_detail_stages();
    });
  }

  void download(void* host_destination, const void* source, std::size_t byte_count,
                CudaStream /*stream*/) const override {
    if (byte_count > 0) std::memcpy(host_destination, source, byte_count);
  }

  void download_records(void* host_destination, const void* source, std::size_t record_bytes, std::size_t stride_bytes,
                        std::size_t record_count, CudaStream /*stream*/) const override {
    for (std::size_t i = 0; i < record_count; ++i) {
      std::memcpy(static_cast<char*>(host_destination) + i * record_bytes,
                  static_cast<const char*>(source) + i * stride_bytes, record_bytes);
    }
  }

  std::size_t get_allocated_bytes() const override { return arena_.get_allocated_bytes(); }

  std::string get_description() const override {
    return "CPU, " + get_active_simd_target() + ", " + std::to_string(thread_count_) +
           (thread_count_ == 1 ? " thread" : " threads");
  }

 private:
  int thread_count_;
  Arena arena_;
  FrameWorkspace workspace_{};
  ResultLayout layout_;
  std::byte* result_block_ = nullptr;
  FrameInput input_{};
  StageTimes stage_ms_{};
};

}  // namespace

std::unique_ptr<ComputeBackend> make_cpu_backend(const Config& config) {
  return std::make_unique<CpuBackend>(config.threads > 0 ? config.threads
                                                         : std::min(omp_get_max_threads(), kMaxDefaultThreadCount));
}

}  // namespace tussock
