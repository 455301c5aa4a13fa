#include "kernels/obstacles/scatter/stage.h"
#include "tussock/config.h"

namespace tussock {

ScatterStage create_scatter_stage(const Config& config, int max_seed_count, MemoryResource& memory) {
  return {.params = {.solid_below_scatter = config.obstacles.solid_below_scatter},
          .buffers = {.evidence = memory.allocate<CellEvidence>(max_seed_count),
                      .scatter = memory.allocate<float>(max_seed_count)}};
}

ScatterView make_view(const ScatterStage& stage) { return {.evidence = stage.buffers.evidence}; }

}  // namespace tussock
