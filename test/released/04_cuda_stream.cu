// Labels a scan that lies on the GPU, and reads the labels in a kernel of its own, all on one stream. The simulator
// stands in for the driver.
#include <cstdio>
#include <stdexcept>

#include <cuda_runtime.h>
#include <tussock/pipeline.h>

#include "sim/scan.h"
#include "sim/scenes.h"

namespace sim = tussock::sim;

void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

__global__ void count_foliage(const tussock::Label* labels, std::size_t size, unsigned* count) {
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x) {
    if (labels[i] == tussock::Label::kFoliage) atomicAdd(count, 1);
  }
}

int main() try {
  tussock::Pipeline pipeline;
  if (pipeline.backend() != tussock::Backend::kCuda) {
    std::fprintf(stderr, "This example needs a GPU: %s\n", pipeline.backend_description().c_str());
    return 77;  // What test runners take for "skipped".
  }
  const sim::Scene scene = sim::demo_scene();
  const sim::Scan scan = sim::scan(scene, sim::vlp32c(), sim::pose_above(scene.ground));
  tussock::CloudView cloud = scan.view();

  cudaStream_t stream = nullptr;
  void* device_points = nullptr;
  unsigned* count = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  check(cudaMalloc(&device_points, bytes_of(cloud)));
  check(cudaMalloc(&count, sizeof *count));
  check(cudaMemcpyAsync(device_points, cloud.data, bytes_of(cloud), cudaMemcpyHostToDevice, stream));
  check(cudaMemsetAsync(count, 0, sizeof *count, stream));

  cloud.data = device_points;
  cloud.memory = tussock::Memory::kDevice;
  const tussock::ResultArrays& points = pipeline.submit({cloud}, {stream, tussock::Memory::kDevice});
  count_foliage<<<64, 256, 0, stream>>>(points.label.data(), points.label.size(), count);  // No wait in between.
  const tussock::Result& result = pipeline.wait();

  unsigned foliage = 0;
  check(cudaGetLastError());
  check(cudaMemcpyAsync(&foliage, count, sizeof foliage, cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
  const std::size_t expected = result.label_counts[static_cast<int>(tussock::Label::kFoliage)];
  std::printf("The kernel counted %u foliage points, and the pipeline %zu\n", foliage, expected);

  check(cudaFree(count));
  check(cudaFree(device_points));
  check(cudaStreamDestroy(stream));
  return foliage > 0 && foliage == expected ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
