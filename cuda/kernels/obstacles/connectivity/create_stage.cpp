#include "kernels/obstacles/connectivity/stage.h"
#include "tussock/config.h"

namespace tussock {

ConnectivityStage create_connectivity_stage(const Config& config, const ImageShape& shape, MemoryResource& memory) {
  return {.params = {.max_range_m = config.obstacles.max_range_m,
                     .connect_below_m = config.connectivity.connect_below_m,
                     .separate_above_m = config.connectivity.separate_above_m,
                     .midpoint_tolerance_m = config.connectivity.midpoint_tolerance_m,
                     .midpoint_tolerance_per_m = config.connectivity.midpoint_tolerance_per_m},
          .buffers = {.flags = memory.allocate<std::uint8_t>(shape.channel_size)}};
}

ConnectivityView make_view(const ConnectivityStage& stage) {
  return {.max_range_m = stage.params.max_range_m,
          .connect_below_m = stage.params.connect_below_m,
          .flags = stage.buffers.flags};
}

}  // namespace tussock
