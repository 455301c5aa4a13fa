// Error reporting, device queries and kernel launches.
#include "emulator/machine.h"

#include <utility>

namespace tussock::emulator {
namespace {

cudaError_t last_error = cudaSuccess;
int current_device_index = 0;

}  // namespace

Machine& get_machine() {
  static Machine machine;
  return machine;
}

int& get_live_resource_count() {
  static int count = 0;
  return count;
}

bool should_inject_failure() {
  auto& countdown = get_machine().failure_countdown;
  if (countdown <= 0) return false;
  return --countdown == 0;
}
cudaError_t set_last_error(cudaError_t error) { return last_error = error; }
int get_current_device() { return current_device_index; }

cudaError_t load_kernel() {
  if (should_inject_failure()) return set_last_error(cudaErrorLaunchFailure);
  return get_machine().has_code_for_device ? cudaSuccess : set_last_error(cudaErrorNoKernelImageForDevice);
}

cudaError_t launch_grid(const cudaLaunchConfig_t& config, std::function<void()> kernel) {
  const unsigned block_count = config.gridDim.x;
  const unsigned thread_count = config.blockDim.x;
  if (block_count == 0 || thread_count == 0 || thread_count > kMaxBlockThreadCount)
    return set_last_error(cudaErrorInvalidConfiguration);
  return enqueue_work(config.stream, [block_count, thread_count, body = std::move(kernel)] {
    set_device_memory_accessible(true);
    run_grid(block_count, thread_count, body);
  });
}

}  // namespace tussock::emulator

using namespace tussock::emulator;

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
const char* cudaGetErrorString(cudaError_t /*error*/) { return "emulated error"; }

const char* cudaGetErrorName(cudaError_t error) {
  switch (error) {
    case cudaErrorMemoryAllocation:
      return "cudaErrorMemoryAllocation";
    case cudaErrorInvalidResourceHandle:
      return "cudaErrorInvalidResourceHandle";
    case cudaErrorStreamCaptureUnsupported:
      return "cudaErrorStreamCaptureUnsupported";
    default:
      return "cudaError";
  }
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = get_machine().driver_version;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  if (should_inject_failure()) return set_last_error(cudaErrorLaunchFailure);
  if (get_machine().driver_version / 1000 < CUDART_VERSION / 1000) return set_last_error(cudaErrorInsufficientDriver);
  *count = get_machine().device_count;
  return *count > 0 ? cudaSuccess : set_last_error(cudaErrorNoDevice);
}

cudaError_t cudaGetDevice(int* device) {
  if (should_inject_failure()) return set_last_error(cudaErrorLaunchFailure);
  *device = current_device_index;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  if (should_inject_failure()) return set_last_error(cudaErrorLaunchFailure);
  if (device < 0 || device >= get_machine().device_count) return set_last_error(cudaErrorInvalidDevice);
  current_device_index = device;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  if (should_inject_failure()) return set_last_error(cudaErrorLaunchFailure);
  *properties = {"Emulated GPU", 8, 7, get_machine().multiprocessor_count, get_machine().is_integrated ? 1 : 0, 1};
  return cudaSuccess;
}
