// Double-precision reference for the sensor fusion and equations 10 to 13 of Laible et al. (2013).
#pragma once

#include <vector>

#include "tussock/config.h"
#include "tussock/result.h"
#include "tussock/terrain_samples.h"

namespace tussock::reference {

/// Values indexed by cell and then by class. The entry of a cell without a sensor prediction is empty.
using CellClassValues = std::vector<std::vector<double>>;

/// A zero-based class index per cell. The label of a cell without a sensor prediction is ignored.
using Labelling = std::vector<int>;

struct RandomField {
  struct Link {
    int cell;
    int neighbor;
    double energy;  ///< The pairwise energy of different labels minus that of equal labels.
  };

  CellClassValues unary_energies;
  std::vector<Link> links;

  double compute_energy(const Labelling& labels) const;
  /// Returns each cell's class probabilities, conditioned on the labels of all other cells (equation 5).
  CellClassValues compute_conditionals(const Labelling& labels) const;
};

/// Fuses the probabilities of the forests or, for `Smoothing::kMrf`, of the Gaussians. `config.model` must not be null.
CellClassValues compute_fused_probabilities(const TerrainConfig& config, const TerrainSamples& samples);
RandomField make_random_field(const TerrainConfig& config, const TerrainSamples& samples, int column_count);
Labelling to_labelling(const TerrainGrid& grid);

}  // namespace tussock::reference
