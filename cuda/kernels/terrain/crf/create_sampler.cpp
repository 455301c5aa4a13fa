#include "kernels/terrain/crf/create_sampler.h"

#include <Random123/philox.h>

#include <Random123/conventional/Engine.hpp>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "kernels/terrain/crf/window_layout.h"

namespace tussock {
namespace {

using Philox = r123::Engine<r123::Philox4x32>;

/// Returns evenly spaced quantiles of the Gumbel distribution, shuffled. Shifting them changes no draw of a label, and
/// clipping them changes 0.3% of the draws.
std::vector<std::int16_t> generate_gumbel_noise(Philox& rng) {
  constexpr double kShift = 2;
  std::vector<std::int16_t> noise(kNoiseValueCount + kSiteCount);
  for (int i = 0; i < kNoiseValueCount; ++i) {
    const double gumbel = -std::log(-std::log((i + 0.5) / kNoiseValueCount));
    noise[i] = static_cast<std::int16_t>(INT16_MAX * std::clamp((gumbel + kShift) / kNoiseRange, 0.0, 1.0));
    std::swap(noise[i], noise[rng() % (i + 1)]);  // std::shuffle differs between standard libraries.
  }
  std::copy_n(noise.begin(), kSiteCount, noise.begin() + kNoiseValueCount);
  return noise;
}

/// Returns `SamplerParams::noise_energies`. The temperature falls linearly, and is zero in the greedy sweeps.
std::vector<int> compute_annealing_schedule(const SamplerConfig& config, int link_energy) {
  std::vector<int> energies(config.sweeps + config.greedy_sweeps);
  for (int sweep = 0; sweep < config.sweeps; ++sweep) {
    const double progress = sweep / std::max(1.0, config.sweeps - 1.0);
    const double temperature =
        config.start_temperature + progress * (config.end_temperature - config.start_temperature);
    energies[sweep] = static_cast<int>(kNoiseRange * temperature * link_energy);
  }
  return energies;
}

/// The weaker the unaries are relative to a link, the further messages must travel before they outweigh it.
int compute_default_pass_count(const CrfEnergyParams& energy) {
  const double lambda = energy.energy_per_bit / std::log(2.0) / std::max(energy.link_energy, 1);
  return std::clamp(static_cast<int>(std::lround(2.5 / lambda)), 10, 100);
}

}  // namespace

SamplerParams create_sampler(const SamplerConfig& config, const CrfEnergyParams& energy, int class_count,
                             MemoryResource& memory) {
  Philox rng(static_cast<Philox::result_type>(config.seed));
  const std::vector<int> schedule = compute_annealing_schedule(config, energy.link_energy);
  const std::vector<std::int16_t> noise = generate_gumbel_noise(rng);
  std::vector<int> noise_offsets(schedule.size() * 2 * class_count);
  for (int& offset : noise_offsets) offset = static_cast<int>(rng() % kNoiseValueCount);
  return {.message_pass_count = config.message_passes.value_or(compute_default_pass_count(energy)),
          .sweep_count = static_cast<int>(schedule.size()),
          .noise_energies = memory.allocate_copy(schedule),
          .noise = memory.allocate_copy(noise),
          .noise_offsets = memory.allocate_copy(noise_offsets)};
}

}  // namespace tussock
