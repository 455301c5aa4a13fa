#include "reference/crf.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>

#include "tussock/terrain_model.h"

namespace tussock::reference {
namespace {

/// One sensor's probability per class index, for one cell. It has no entry for a class that the sensor cannot predict.
using SensorPrediction = std::map<int, double>;

/// Returns the softmax of the negated `energies`.
std::vector<double> to_probabilities(std::vector<double> energies) {
  if (energies.empty()) return energies;
  const double min_energy = std::ranges::min(energies);
  double total = 0;
  for (const double energy : energies) total += std::exp(min_energy - energy);
  for (double& energy : energies) energy = std::exp(min_energy - energy) / total;
  return energies;
}

/// Equation 10, without its constant term.
double compute_gaussian_energy(const SensorClassifier& classifier, int output, const std::uint8_t* values,
                               int feature_count) {
  double energy = 0;
  for (int k = 0; k < feature_count; ++k) {
    const double deviation = classifier.deviations[output * feature_count + k];
    const double mean = classifier.means[output * feature_count + k];
    energy += std::pow((values[k] - mean) / deviation, 2) / 2 + std::log(deviation);
  }
  return energy;
}

std::vector<SensorPrediction> compute_predictions(const SensorClassifier& classifier, const SensorSamples& samples,
                                                  Smoothing smoothing, std::size_t cell_count) {
  std::vector<SensorPrediction> predictions(cell_count);
  for (std::size_t i = 0; i < samples.cells.size(); ++i) {
    std::vector<double> energies(samples.outputs);
    for (int output = 0; output < samples.outputs; ++output) {
      energies[output] =
          smoothing == Smoothing::kMrf
              ? compute_gaussian_energy(classifier, output, &samples.values[i * samples.features], samples.features)
              : -samples.margins[i * samples.outputs + output];
    }
    const std::vector<double> probabilities = to_probabilities(energies);
    for (int output = 0; output < samples.outputs; ++output) {
      predictions[samples.cells[i]][classifier.classes[output]] = probabilities[output];
    }
  }
  return predictions;
}

/// Extends `prediction` with the classes that only `other` has, and scales its original entries so that the sum is 1.
SensorPrediction complete_prediction(SensorPrediction prediction, const SensorPrediction& other) {
  double remaining_probability = 1;
  for (const auto& [class_index, probability] : other)
    remaining_probability -= prediction.contains(class_index) ? 0 : probability;
  for (auto& entry : prediction) entry.second *= remaining_probability;
  prediction.insert(other.begin(), other.end());
  return prediction;
}

double compute_squared_color_distance(std::uint32_t a, std::uint32_t b) {
  if (a == 0 || b == 0) return 0;
  double total = 0;
  for (const int shift : {0, 8, 16}) total += std::pow((a >> shift & 255U) / 255.0 - (b >> shift & 255U) / 255.0, 2);
  return total;
}

}  // namespace

double RandomField::compute_energy(const Labelling& labels) const {
  double energy = 0;
  for (std::size_t cell = 0; cell < unary_energies.size(); ++cell) {
    if (!unary_energies[cell].empty()) energy += unary_energies[cell].at(labels[cell]);
  }
  for (const Link& link : links) energy += labels[link.cell] != labels[link.neighbor] ? link.energy : 0;
  return energy;
}

CellClassValues RandomField::compute_conditionals(const Labelling& labels) const {
  CellClassValues energies = unary_energies;
  for (const Link& link : links) {
    energies[link.cell].at(labels[link.neighbor]) -= link.energy;
    energies[link.neighbor].at(labels[link.cell]) -= link.energy;
  }
  for (std::vector<double>& cell_values : energies) cell_values = to_probabilities(cell_values);
  return energies;
}

CellClassValues compute_fused_probabilities(const TerrainConfig& config, const TerrainSamples& samples) {
  const TerrainModel& model = *config.model;
  const std::size_t cell_count = samples.colours.size();
  const auto lidar = compute_predictions(model.lidar, samples.lidar, config.field.smoothing, cell_count);
  const auto image = compute_predictions(model.image, samples.image, config.field.smoothing, cell_count);
  const double k = config.field.lidar_weight.value_or(model.lidar_weight);
  CellClassValues fused(cell_count);
  for (std::size_t cell = 0; cell < cell_count; ++cell) {
    if (lidar[cell].empty() && image[cell].empty()) continue;
    fused[cell].resize(model.classes.size());
    for (const auto& [class_index, p] : complete_prediction(lidar[cell], image[cell]))
      fused[cell][class_index] += k * p;
    for (const auto& [class_index, p] : complete_prediction(image[cell], lidar[cell]))
      fused[cell][class_index] += (1 - k) * p;
  }
  return fused;
}

RandomField make_random_field(const TerrainConfig& config, const TerrainSamples& samples, int column_count) {
  const bool is_mrf = config.field.smoothing == Smoothing::kMrf;
  const double lambda = config.field.lambda.value_or(config.model->crf_lambda);
  const double beta = config.field.beta.value_or(config.model->crf_beta);
  RandomField field{compute_fused_probabilities(config, samples), {}};
  const int cell_count = static_cast<int>(field.unary_energies.size());
  const auto add_link = [&](int cell, int neighbor) {
    if (field.unary_energies[cell].empty() || field.unary_energies[neighbor].empty()) return;
    const double color_similarity =
        std::exp(-beta * compute_squared_color_distance(samples.colours[cell], samples.colours[neighbor]));
    field.links.push_back({cell, neighbor, is_mrf ? 2 * config.field.mrf_beta : color_similarity});
  };
  for (int cell = 0; cell < cell_count; ++cell) {
    for (double& p : field.unary_energies[cell]) {
      p = is_mrf ? -std::log(p + 1e-300) : -lambda * std::log(std::max<double>(p, config.field.min_probability));
    }
    if ((cell + 1) % column_count != 0) add_link(cell, cell + 1);
    if (cell + column_count < cell_count) add_link(cell, cell + column_count);
  }
  return field;
}

Labelling to_labelling(const TerrainGrid& grid) {
  Labelling labels(grid.terrain.begin(), grid.terrain.end());
  for (int& label : labels) --label;
  return labels;
}

}  // namespace tussock::reference
