// The range noise stage: estimates the lidar's noise from the smoothest surfaces of a scan. It has no parameters or
// buffers.
#pragma once

#include "kernels/common/executors.h"
#include "kernels/range_image/view.h"
#include "kernels/range_noise/view.h"

namespace tussock {

struct RangeNoiseArgs {
  RangeImageView image;
  RangeNoiseCounters* counters;
};

void estimate_range_noise(CpuExecutor& executor, const RangeNoiseArgs& args);
void estimate_range_noise(CudaExecutor& executor, const RangeNoiseArgs& args);

}  // namespace tussock
