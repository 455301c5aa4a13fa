// Labels a scan in device memory and consumes the labels in a user kernel, all on one CUDA stream.
#include <cstdio>
#include <stdexcept>
#include <vector>

#include <cuda_runtime.h>
#include <tussock/pipeline.h>

#include "read_scan.h"

void check_cuda(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

__global__ void count_foliage(const tussock::Label* labels, std::size_t size, unsigned* count) {
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x) {
    if (labels[i] == tussock::Label::kFoliage) atomicAdd(count, 1);
  }
}

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::fprintf(stderr, "usage: %s SCAN.bin\n", argv[0]);
    return 2;
  }
  tussock::Pipeline pipeline;
  if (pipeline.backend() != tussock::Backend::kCuda) {
    std::fprintf(stderr, "This example needs a GPU: %s\n", pipeline.backend_description().c_str());
    return 77;  // The conventional exit code of a skipped test.
  }
  const std::vector<float> xyzi = read_scan(argv[1]);
  tussock::CloudView cloud = tussock::CloudView::xyzi(xyzi.data(), xyzi.size() / 4);
  const std::size_t byte_count = xyzi.size() * sizeof(float);

  cudaStream_t stream = nullptr;
  void* device_points = nullptr;
  unsigned* count = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  check_cuda(cudaMalloc(&device_points, byte_count));
  check_cuda(cudaMalloc(&count, sizeof *count));
  check_cuda(cudaMemcpyAsync(device_points, cloud.data, byte_count, cudaMemcpyHostToDevice, stream));
  check_cuda(cudaMemsetAsync(count, 0, sizeof *count, stream));

  cloud.data = device_points;
  cloud.memory = tussock::Memory::kDevice;
  const tussock::ResultArrays& points = pipeline.submit({cloud}, {stream, tussock::Memory::kDevice});
  count_foliage<<<64, 256, 0, stream>>>(points.label.data(), points.label.size(), count);  // No wait in between.
  const tussock::Result& result = pipeline.wait();

  unsigned foliage_count = 0;
  check_cuda(cudaGetLastError());
  check_cuda(cudaMemcpyAsync(&foliage_count, count, sizeof foliage_count, cudaMemcpyDeviceToHost, stream));
  check_cuda(cudaStreamSynchronize(stream));
  const std::size_t expected = result.label_counts[static_cast<int>(tussock::Label::kFoliage)];
  std::printf("The kernel counted %u foliage points, and the pipeline %zu\n", foliage_count, expected);

  check_cuda(cudaFree(count));
  check_cuda(cudaFree(device_points));
  check_cuda(cudaStreamDestroy(stream));
  return foliage_count > 0 && foliage_count == expected ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
