#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include "kernels/terrain/crf/create_sampler.h"
#include "kernels/terrain/crf/stage.h"
#include "kernels/terrain/crf/window_layout.h"

namespace tussock {
namespace {

/// Scales the energies so that `max_unary`, four links and the noise range together fit 16 bits, as does a message.
CrfEnergyParams compute_energy_params(const TerrainConfig& config, const TerrainModel& model) {
  constexpr float kLogOfTwo = std::numbers::ln2_v<float>;
  constexpr float kMinLinkWeight = 1e-3F;
  const bool is_crf = config.field.smoothing == Smoothing::kCrf;
  // Equation 11 of Laible et al. (2013) goes from -beta to +beta.
  const float link_weight = is_crf ? 1 : 2 * config.field.mrf_beta;
  const float noise_range_in_links = kNoiseRange * config.sampler.start_temperature;
  const float steps_per_link = std::floor(INT16_MAX / (12 + 2 * noise_range_in_links));

  CrfEnergyParams energy{};
  energy.steps_per_unit = steps_per_link / std::max(link_weight, kMinLinkWeight);
  energy.link_energy = static_cast<int>(std::lround(link_weight * energy.steps_per_unit));
  energy.max_unary = (kLinksPerSite + 1 + noise_range_in_links) * steps_per_link;
  energy.energy_per_bit = kLogOfTwo * energy.steps_per_unit;
  if (is_crf) {
    energy.min_probability = config.field.min_probability;
    energy.energy_per_bit *= config.field.lambda.value_or(model.crf_lambda);
    energy.color_decay = config.field.beta.value_or(model.crf_beta) / (255 * 255 * kLogOfTwo);
  } else {
    energy.min_probability = 1e-30F;  // This is an energy of 69, which four links cannot outweigh.
  }
  return energy;
}

}  // namespace

CrfStage create_crf_stage(const TerrainConfig& config, const TerrainModel& model, const GridShape& shape,
                          MemoryResource& memory) {
  CrfStage stage{};
  CrfParams& params = stage.params;
  params.shape = shape;
  params.windows_per_row = divide_round_up(shape.column_count, kCrfCoreSide);
  params.window_count = params.windows_per_row * divide_round_up(shape.row_count, kCrfCoreSide);
  params.class_count = static_cast<int>(model.classes.size());
  params.lidar_weight = config.field.lidar_weight.value_or(model.lidar_weight);
  params.rejects_lidar_outliers = model.lidar_domain.rejects_outliers;
  params.smoothing = config.field.smoothing;
  if (params.smoothing != Smoothing::kMrf) params.confidence = model.confidence;
  if (params.smoothing == Smoothing::kNone) return stage;

  params.energy = compute_energy_params(config, model);
  params.sampler = create_sampler(config.sampler, params.energy, params.class_count, memory);
  stage.buffers.energies = memory.allocate<std::int16_t>(static_cast<std::size_t>(params.window_count) *
                                                         (params.class_count - 1) * kEnergiesPerLabel);
  return stage;
}

TerrainView make_view(const CrfStage& stage, const std::uint8_t* cell_terrain, const std::uint8_t* cell_confidence) {
  if (stage.params.shape.cell_count == 0) return {};
  return {.shape = stage.params.shape, .cell_terrain = cell_terrain, .cell_confidence = cell_confidence};
}

}  // namespace tussock
