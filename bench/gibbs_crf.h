// A scalar conditional random field on a 4-connected grid, solved by Gibbs sampling with simulated annealing.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

#include "tussock/terrain_config.h"
#include "tussock/terrain_model.h"

namespace tussock::bench {

class GibbsCrf {
 public:
  GibbsCrf(int row_count, int column_count, int class_count)
      : column_count_(column_count),
        class_count_(class_count),
        cell_to_site_(static_cast<std::size_t>(row_count) * column_count, -1) {}

  /// Adds one sensor's class probabilities for `cell`. Only cells with a prediction are sites of the CRF.
  void add_prediction(int cell, const float* probabilities, float weight) {
    int& site = cell_to_site_[cell];
    if (site < 0) {
      site = static_cast<int>(sites_.size());
      sites_.push_back({cell});
      unary_costs_.resize(unary_costs_.size() + class_count_);
    }
    sites_[site].weight_sum += weight;
    for (int k = 0; k < class_count_; ++k) get_unary_costs(site)[k] += weight * probabilities[k];
  }

  /// Writes a terrain id per cell to `terrain`, with the library's annealing schedule. `lambda` weights the unary
  /// costs, and `compute_link_cost(a, b)` is the cost of different classes in the adjacent cells `a` and `b`.
  void solve(float lambda, const std::invocable<int, int> auto& compute_link_cost, const TerrainConfig& config,
             std::vector<std::uint8_t>& terrain) {
    const int site_count = static_cast<int>(sites_.size());
    for (int site = 0; site < site_count; ++site) {
      float* costs = get_unary_costs(site);
      for (int k = 0; k < class_count_; ++k) {
        costs[k] = -lambda * std::log(std::max(costs[k] / sites_[site].weight_sum, config.field.min_probability));
      }
      sites_[site].label = static_cast<int>(std::min_element(costs, costs + class_count_) - costs);
      const int cell = sites_[site].cell;
      if ((cell + 1) % column_count_ != 0) add_link(site, cell + 1, compute_link_cost);
      if (cell + column_count_ < std::ssize(cell_to_site_)) add_link(site, cell + column_count_, compute_link_cost);
    }

    const SamplerConfig& sampler = config.sampler;
    std::minstd_rand rng(sampler.seed + 1);
    for (int sweep = 0; sweep < sampler.sweeps + sampler.greedy_sweeps; ++sweep) {
      const float progress = static_cast<float>(sweep) / static_cast<float>(std::max(sampler.sweeps - 1, 1));
      const float temperature =
          sweep < sampler.sweeps
              ? sampler.start_temperature * std::pow(sampler.end_temperature / sampler.start_temperature, progress)
              : 0;
      int change_count = 0;
      for (int site = 0; site < site_count; ++site) change_count += resample_label(site, temperature, rng) ? 1 : 0;
      if (change_count == 0) break;
    }
    terrain.assign(cell_to_site_.size(), 0);
    for (const Site& site : sites_) terrain[site.cell] = static_cast<std::uint8_t>(site.label + 1);
  }

 private:
  struct Site {
    int cell = 0;
    float weight_sum = 0;
    int label = 0;
    int neighbor_count = 0;
    std::array<int, 4> neighbors{};
    std::array<float, 4> link_costs{};
  };

  float* get_unary_costs(int site) { return &unary_costs_[static_cast<std::size_t>(site) * class_count_]; }

  void add_link(int site, int neighbor_cell, const std::invocable<int, int> auto& compute_link_cost) {
    const int neighbor = cell_to_site_[neighbor_cell];
    if (neighbor < 0) return;
    const float cost = compute_link_cost(sites_[site].cell, neighbor_cell);
    for (const auto& [from, to] : {std::pair{site, neighbor}, std::pair{neighbor, site}}) {
      sites_[from].neighbors[sites_[from].neighbor_count] = to;
      sites_[from].link_costs[sites_[from].neighbor_count++] = cost;
    }
  }

  /// Draws a site's label given its neighbours', and returns whether it changed. A `temperature` of 0 selects the label
  /// of minimum energy.
  bool resample_label(int site_index, float temperature, std::minstd_rand& rng) {
    Site& site = sites_[site_index];
    float* const values = scratch_.data();  // The energy of each class, and then the cumulative distribution.
    std::copy_n(get_unary_costs(site_index), class_count_, values);
    for (int i = 0; i < site.neighbor_count; ++i) values[sites_[site.neighbors[i]].label] -= site.link_costs[i];
    int label = static_cast<int>(std::min_element(values, values + class_count_) - values);
    if (temperature > 0) {
      constexpr float kMinExponent = -16;
      const float min_energy = values[label];
      float total = 0;
      for (int k = 0; k < class_count_; ++k) {
        const float exponent = (min_energy - values[k]) / temperature;
        total += exponent < kMinExponent ? 0 : std::exp(exponent);
        values[k] = total;
      }
      const float draw = total * static_cast<float>(rng()) / static_cast<float>(std::minstd_rand::max());
      label = static_cast<int>(std::lower_bound(values, values + class_count_ - 1, draw) - values);
    }
    return std::exchange(site.label, label) != label;
  }

  int column_count_;
  int class_count_;
  std::vector<int> cell_to_site_;
  std::vector<Site> sites_;
  std::vector<float> unary_costs_;  ///< Indexed by site and class. Holds weighted probabilities until `solve`.
  std::array<float, kMaxTerrainClasses> scratch_{};
};

}  // namespace tussock::bench
