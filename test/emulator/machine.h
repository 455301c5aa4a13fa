// The emulated machine. Only one host thread may use it at a time.
#pragma once

#include <cuda_runtime.h>

#include <functional>

namespace tussock::emulator {

/// Which node of a graph runs next, by capture order, among those whose dependencies are complete. In a graph of nested
/// forks and joins, the two fixed orders together run every two independent nodes in both orders.
enum class NodeOrder {
  kEarliestFirst,
  kLatestFirst,
  kAlternating,  ///< `kLatestFirst` in a graph's first launch, `kEarliestFirst` in its second, and so on.
};

/// The settings that tests may change.
struct Machine {
  int driver_version = CUDART_VERSION;
  int device_count = 2;
  int multiprocessor_count = 1;
  bool has_code_for_device = true;
  bool is_integrated = false;  ///< Whether the GPUs share the host's memory.
  NodeOrder node_order = NodeOrder::kAlternating;
  /// If positive, each call that does not free a resource decrements it, and the call that reaches 0 fails.
  int failure_countdown = 0;
};

Machine& get_machine();

/// Returns the number of existing allocations, streams, events and graphs.
int& get_live_resource_count();

int get_current_device();

// The remaining functions are internal to the emulator.

/// Stores `error` for `cudaGetLastError`, and returns it.
cudaError_t set_last_error(cudaError_t error);
/// Decrements `Machine::failure_countdown`, and returns whether the current call must fail.
bool should_inject_failure();

/// Queues `work`, which runs only when the host waits for it, or adds it to the graph that `stream` is capturing.
cudaError_t enqueue_work(cudaStream_t stream, std::function<void()> work);
void synchronize_all_streams();
/// For calls that are illegal during a capture. Returns whether any capture is in progress.
bool invalidate_captures();

/// An access to device memory causes a segmentation fault, except while queued work runs.
void set_device_memory_accessible(bool is_accessible);

}  // namespace tussock::emulator
