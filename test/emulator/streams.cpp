// Streams, events and stream capture. Work runs as late as CUDA allows, so a missing wait always reads stale data.
#include <algorithm>
#include <chrono>
#include <cstddef>
#include <deque>
#include <functional>
#include <iterator>
#include <list>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "emulator/fault.h"
#include "emulator/graph.h"
#include "emulator/machine.h"

namespace tussock::emulator {

/// A capture in progress, which its origin stream and the streams that were forked from it share.
struct Capture {
  cudaStream_t origin = nullptr;
  CUgraph_st graph{};
  bool is_invalidated = false;
};

/// A position in a capture: the nodes that the next node depends on.
struct CapturePosition {
  std::shared_ptr<Capture> capture;
  std::set<std::size_t> dependencies;
};

/// One recording of an event. A wait refers to the recording that was the latest when the wait was queued.
struct EventRecord {
  cudaStream_t stream = nullptr;  ///< Null for a graph node. It may be deleted once `time` is set.
  std::optional<std::chrono::steady_clock::time_point> time{};
};

}  // namespace tussock::emulator

using namespace tussock::emulator;

struct CUstream_st : CapturePosition {
  int device = 0;
  bool is_destroyed = false;
  std::deque<std::function<void()>> queue;
};

struct CUevent_st {
  int device;
  bool has_timing;
  std::shared_ptr<EventRecord> record = std::make_shared<EventRecord>();
  CapturePosition captured{};  ///< Set if the latest recording only marked a position in a capture.
};

namespace {

/// The first two are the legacy and the per-thread stream. A destroyed stream stays until its work is complete.
std::list<CUstream_st>& get_streams() {
  static std::list<CUstream_st> streams(2);
  return streams;
}

CUstream_st& resolve_stream(cudaStream_t stream) {
  if (stream == nullptr) abort_with_fault("the default stream was used implicitly, through a null stream");
  if (stream != cudaStreamLegacy && stream != cudaStreamPerThread) return *stream;
  CUstream_st& built_in = *std::next(get_streams().begin(), stream == cudaStreamLegacy ? 0 : 1);
  built_in.device = get_current_device();
  return built_in;
}

template <class Predicate>
void run_until(CUstream_st& stream, const Predicate& is_done) {
  if (stream.queue.empty()) return;
  for (; !stream.queue.empty() && !is_done(); stream.queue.pop_front()) stream.queue.front()();
  set_device_memory_accessible(false);
}

void run_all_work(CUstream_st& stream) {
  run_until(stream, [] { return false; });
}

void wait_for_record(const EventRecord& record) {
  if (!record.time && record.stream != nullptr) run_until(*record.stream, [&] { return record.time.has_value(); });
}

/// An error in one stream of a capture invalidates the capture for all of its streams.
cudaError_t fail_stream_call(CUstream_st& stream, cudaError_t error) {
  if (stream.capture) stream.capture->is_invalidated = true;
  return set_last_error(error);
}

/// The checks that are common to all calls that add to a stream.
cudaError_t validate_stream(CUstream_st& stream) {
  if (should_inject_failure()) return fail_stream_call(stream, cudaErrorLaunchFailure);
  if (stream.device != get_current_device()) return fail_stream_call(stream, cudaErrorInvalidResourceHandle);
  if (stream.capture && stream.capture->is_invalidated) return set_last_error(cudaErrorStreamCaptureInvalidated);
  return cudaSuccess;
}

/// Returns whether each node is one of `end_nodes` or an ancestor of one.
bool are_all_nodes_joined(const CUgraph_st& graph, std::set<std::size_t> end_nodes) {
  for (std::size_t index = graph.nodes.size(); index-- > 0;) {
    if (!end_nodes.contains(index)) return false;
    end_nodes.insert_range(graph.nodes[index].dependencies);
  }
  return true;
}

}  // namespace

namespace tussock::emulator {

cudaError_t enqueue_work(cudaStream_t stream, std::function<void()> work) {
  CUstream_st& target = resolve_stream(stream);
  if (const cudaError_t status = validate_stream(target); status != cudaSuccess) return status;
  if (target.capture) {
    auto& nodes = target.capture->graph.nodes;
    nodes.push_back({.work = std::move(work), .dependencies = target.dependencies});
    target.dependencies = {nodes.size() - 1};
  } else {
    target.queue.push_back(std::move(work));
  }
  return cudaSuccess;
}

void synchronize_all_streams() { std::ranges::for_each(get_streams(), run_all_work); }

bool invalidate_captures() {
  bool has_capture = false;
  for (const CUstream_st& stream : get_streams()) {
    if (stream.capture) has_capture = stream.capture->is_invalidated = true;
  }
  return has_capture;
}

}  // namespace tussock::emulator

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  if (should_inject_failure()) return set_last_error(cudaErrorLaunchFailure);
  ++get_live_resource_count();
  *stream = &get_streams().emplace_back();
  (*stream)->device = get_current_device();
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (stream->capture) abort_with_fault("a stream was destroyed during its capture");
  --get_live_resource_count();
  stream->is_destroyed = true;
  std::erase_if(get_streams(), [](const CUstream_st& other) { return other.is_destroyed && other.queue.empty(); });
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  if (invalidate_captures()) return set_last_error(cudaErrorStreamCaptureUnsupported);
  run_all_work(resolve_stream(stream));
  if (should_inject_failure()) return set_last_error(cudaErrorLaunchFailure);
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  CUstream_st& target = resolve_stream(stream);
  const std::shared_ptr<Capture>& capture = event->captured.capture;
  if (!capture) {
    if (target.capture) return fail_stream_call(target, cudaErrorStreamCaptureIsolation);
    return enqueue_work(stream, [record = event->record] { wait_for_record(*record); });
  }

  if (const cudaError_t status = validate_stream(target); status != cudaSuccess) return status;
  const bool has_capture_ended = capture->origin == nullptr;
  if (has_capture_ended) return fail_stream_call(target, cudaErrorInvalidValue);
  if (capture->is_invalidated) return fail_stream_call(target, cudaErrorStreamCaptureInvalidated);
  if (stream == cudaStreamLegacy || (target.capture && target.capture != capture)) {
    capture->is_invalidated = true;
    return fail_stream_call(target, target.capture ? cudaErrorStreamCaptureMerge : cudaErrorStreamCaptureUnsupported);
  }
  target.capture = capture;
  target.dependencies.insert_range(event->captured.dependencies);
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  if (should_inject_failure()) return set_last_error(cudaErrorLaunchFailure);
  ++get_live_resource_count();
  *event = new CUevent_st{.device = get_current_device(), .has_timing = (flags & cudaEventDisableTiming) == 0};
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  --get_live_resource_count();
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, 0);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  CUstream_st& target = resolve_stream(stream);
  if (event->device != target.device) return fail_stream_call(target, cudaErrorInvalidResourceHandle);
  const auto record = std::make_shared<EventRecord>(EventRecord{.stream = target.capture ? nullptr : &target});
  const bool is_position_only = target.capture && flags != cudaEventRecordExternal;
  const cudaError_t status = is_position_only
                                 ? validate_stream(target)
                                 : enqueue_work(stream, [record] { record->time = std::chrono::steady_clock::now(); });
  if (status != cudaSuccess) return status;
  event->record = record;
  event->captured = is_position_only ? CapturePosition{target.capture, target.dependencies} : CapturePosition{};
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  if (event->captured.capture) {
    event->captured.capture->is_invalidated = true;
    return set_last_error(cudaErrorCapturedEvent);
  }
  wait_for_record(*event->record);
  if (should_inject_failure()) return set_last_error(cudaErrorLaunchFailure);
  return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float* elapsed_ms, cudaEvent_t start, cudaEvent_t end) {
  if (should_inject_failure()) return set_last_error(cudaErrorLaunchFailure);
  const auto& start_time = start->record->time;
  const auto& end_time = end->record->time;
  if (!start->has_timing || !end->has_timing) return set_last_error(cudaErrorInvalidResourceHandle);
  if (!start_time || !end_time) return set_last_error(cudaErrorNotReady);
  *elapsed_ms = std::chrono::duration<float, std::milli>(*end_time - *start_time).count();
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  if (should_inject_failure()) return set_last_error(cudaErrorLaunchFailure);
  CUstream_st& origin = resolve_stream(stream);
  if (stream == cudaStreamLegacy || origin.capture) return set_last_error(cudaErrorStreamCaptureUnsupported);
  origin.capture = std::make_shared<Capture>(Capture{.origin = &origin});
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  *graph = nullptr;
  CUstream_st& origin = resolve_stream(stream);
  const std::shared_ptr<Capture> capture = origin.capture;
  if (!capture) return set_last_error(cudaErrorInvalidValue);
  if (capture->origin != &origin) return fail_stream_call(origin, cudaErrorStreamCaptureUnmatched);

  // All streams leave the capture, even if it fails.
  const bool is_joined = are_all_nodes_joined(capture->graph, origin.dependencies);
  capture->origin = nullptr;
  for (CUstream_st& member : get_streams()) {
    if (member.capture != capture) continue;
    member.capture = nullptr;
    member.dependencies.clear();
  }

  if (capture->is_invalidated) return set_last_error(cudaErrorStreamCaptureInvalidated);
  if (!is_joined) return set_last_error(cudaErrorStreamCaptureUnjoined);
  if (should_inject_failure()) return set_last_error(cudaErrorLaunchFailure);
  *graph = new CUgraph_st(std::move(capture->graph));
  ++get_live_resource_count();
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  if (should_inject_failure()) return set_last_error(cudaErrorLaunchFailure);
  const std::shared_ptr<Capture>& capture = resolve_stream(stream).capture;
  *status = cudaStreamCaptureStatusNone;
  if (capture) *status = capture->is_invalidated ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
  return cudaSuccess;
}
