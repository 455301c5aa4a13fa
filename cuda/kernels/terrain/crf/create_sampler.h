#pragma once

#include "kernels/common/memory_resource.h"
#include "kernels/terrain/crf/stage.h"
#include "tussock/terrain_config.h"

namespace tussock {

/// Computes the annealing schedule and draws the random numbers from `config.seed`.
SamplerParams create_sampler(const SamplerConfig& config, const CrfEnergyParams& energy, int class_count,
                             MemoryResource& memory);

}  // namespace tussock
