#include "runtime/device.h"

#include <cuda_runtime.h>

#include "runtime/check.h"
#include "runtime/kernel_probe.h"

namespace tussock::gpu {
namespace {

void check_driver() {
  int device_count = 0;
  const cudaError_t status = cudaGetDeviceCount(&device_count);
  if (status == cudaSuccess && device_count > 0) return;

  int driver_version = 0;
  cudaDriverGetVersion(&driver_version);
  const std::string cause = consume_error(status);
  if (driver_version == 0) throw Error("no NVIDIA driver was found; install one (in a container, pass --gpus all)");
  if (status == cudaErrorInsufficientDriver) {
    throw Error("the NVIDIA driver supports CUDA " + format_cuda_version(driver_version) +
                ", but this build needs CUDA " + format_cuda_version(CUDART_VERSION) +
                "; update the driver, or build with the older toolkit");
  }
  throw Error("no usable GPU was found: " + cause + "; check nvidia-smi and CUDA_VISIBLE_DEVICES");
}

void check_kernel_image(const cudaDeviceProp& properties) {
  const cudaError_t status = probe_kernels();
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
      status == cudaErrorUnsupportedPtxVersion) {
    const std::string architecture = std::to_string(properties.major * 10 + properties.minor);
    throw Error(std::string(properties.name) + " has architecture " + architecture + ", but this build has code for " +
                TUSSOCK_CUDA_ARCHITECTURES + ": " + consume_error(status) +
                "; configure with -DCMAKE_CUDA_ARCHITECTURES=" + architecture);
  }
  check_cuda(status, "load the kernels");
}

}  // namespace

std::string format_cuda_version(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

Device open_current_device() {
  check_driver();
  int index = 0;
  check_cuda(cudaGetDevice(&index), "find the current device");
  cudaDeviceProp properties{};
  check_cuda(cudaGetDeviceProperties(&properties, index), "query the device");
  check_kernel_image(properties);
  const bool shares_host_memory = properties.integrated != 0 && properties.canMapHostMemory != 0;
  return {index, properties.multiProcessorCount, shares_host_memory,
          "CUDA, " + std::string(properties.name) + ", device " + std::to_string(index) + ", compute capability " +
              std::to_string(properties.major) + "." + std::to_string(properties.minor) +
              (shares_host_memory ? ", mapped memory" : "")};
}

void check_memory_location(const Device& device, const void* data, Memory declared, const char* input_name) {
  cudaPointerAttributes attributes{};
  check_cuda(cudaPointerGetAttributes(&attributes, data), "locate an input");
  const bool is_device_only = attributes.type == cudaMemoryTypeDevice;
  if (declared == Memory::kHost) {
    if (!is_device_only) return;
    throw Error(std::string(input_name) +
                " is declared as Memory::kHost, but is in device memory; declare Memory::kDevice");
  }
  if (is_device_only && attributes.device != device.index) {
    throw Error(std::string(input_name) + " is on device " + std::to_string(attributes.device) +
                ", but the pipeline is on device " + std::to_string(device.index) +
                "; construct the pipeline while the data's device is current");
  }
  // Managed and pinned memory pass: the device reads them at the same address.
  if (!is_device_only && (attributes.type == cudaMemoryTypeUnregistered || attributes.devicePointer != data)) {
    throw Error(std::string(input_name) +
                " is declared as Memory::kDevice, but is in host memory; declare Memory::kHost");
  }
}

DeviceScope::DeviceScope(const Device& device) : device_index_(device.index) {
  check_cuda(cudaGetDevice(&previous_device_index_), "find the current device");
  if (previous_device_index_ != device_index_)
    check_cuda(cudaSetDevice(device_index_), "switch to the pipeline's device");
}

DeviceScope::~DeviceScope() {
  if (previous_device_index_ != device_index_) cudaSetDevice(previous_device_index_);
}

}  // namespace tussock::gpu
