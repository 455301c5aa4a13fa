#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "kernels/common/memory_resource.h"
#include "kernels/frame_workspace.h"
#include "tussock/pipeline.h"

namespace tussock {

/// Runs the frames of one workspace on a CPU or a GPU. Failures throw `Error`.
class ComputeBackend {
 public:
  ComputeBackend() = default;
  ComputeBackend(const ComputeBackend&) = delete;
  ComputeBackend& operator=(const ComputeBackend&) = delete;
  virtual ~ComputeBackend() = default;

  /// The resource to create the workspace from.
  virtual MemoryResource& get_workspace_memory() = 0;
  virtual const MemoryResource& get_workspace_memory() const = 0;
  /// Creates a resource of the same kind of memory, for buffers that outlive a workspace.
  virtual std::unique_ptr<MemoryResource> create_memory_resource() const = 0;

  /// Waits for any frame in flight, and then frees the workspace and all of its memory.
  virtual void release_workspace() = 0;
  /// Adopts a workspace that was created from `get_workspace_memory()`, and sets its `counters` and `results`.
  virtual void bind_workspace(FrameWorkspace& workspace) = 0;

  /// Throws if it can detect that an input is not in the memory that it declares, or that the stream is unusable.
  virtual void check_submission(const Frame& /*frame*/, const SubmitOptions& /*options*/) const {}

  /// Starts a frame of up to `FrameWorkspace::max_point_count` points.
  virtual ResultArrays submit_frame(const FrameInput& input, const SubmitOptions& options) = 0;
  virtual FrameCounters wait_for_frame(StageTimes& stage_ms) = 0;

  /// Adds the edges and the Hough responses to a completed frame that did not compute them.
  virtual void complete_details() const = 0;

  /// Copies from this back end's kind of memory after the work that is queued on `stream`, and waits for the copy.
  virtual void download(void* host_destination, const void* source, std::size_t byte_count,
                        CudaStream stream) const = 0;
  /// Like `download`, for records that are `stride_bytes` apart in `source` and contiguous in `host_destination`.
  virtual void download_records(void* host_destination, const void* source, std::size_t record_bytes,
                                std::size_t stride_bytes, std::size_t record_count, CudaStream stream) const = 0;

  virtual std::size_t get_allocated_bytes() const = 0;
  virtual std::string get_description() const = 0;
};

}  // namespace tussock
