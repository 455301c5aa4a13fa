#pragma once

#include <string>

#include "tussock/span.h"

namespace tussock::gpu {

/// A GPU that can run this build's kernels.
struct Device {
  int index;
  int multiprocessor_count;
  bool shares_host_memory;  ///< As on a Jetson.
  std::string description;
};

/// Formats a version number of the CUDA runtime or driver, such as 12060 as "12.6".
std::string format_cuda_version(int version);

/// Returns the calling thread's current device. Throws `Error` with the cause and the fix if it is missing or unusable.
Device open_current_device();

/// Throws `Error` unless `data` is in the `declared` memory. `input_name` is for the message, such as "the cloud".
void check_memory_location(const Device& device, const void* data, Memory declared, const char* input_name);

/// Makes a device current, and restores the previous one on destruction.
class DeviceScope {
 public:
  explicit DeviceScope(const Device& device);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  int device_index_;
  int previous_device_index_ = 0;
};

}  // namespace tussock::gpu
