#include <cmath>
#include <cstddef>
#include <vector>

#include "common/angles.h"
#include "kernels/common/forest_buffers.h"
#include "kernels/terrain/classifier/stage.h"

namespace tussock {
namespace {

void upload_gaussians(const SensorClassifier& classifier, int feature_count, SensorModel& model,
                      MemoryResource& memory) {
  std::vector<Gaussian> gaussians;
  std::vector<double> log_peaks(classifier.classes.size());
  for (std::size_t i = 0; i < classifier.means.size(); ++i) {
    const float deviation = classifier.deviations[i];
    gaussians.push_back({.mean = classifier.means[i], .half_precision = 0.5F / (deviation * deviation)});
    log_peaks[i / feature_count] -= std::log(std::sqrt(2.0 * kPi) * deviation);
  }
  model.gaussians = memory.allocate_copy(gaussians);
  model.log_peaks = memory.allocate_copy(std::vector<float>(log_peaks.begin(), log_peaks.end()));
}

SensorModel upload_sensor_model(const SensorClassifierSetup& setup, bool predicts_with_gaussians,
                                MemoryResource& memory) {
  const SensorClassifier& classifier = setup.classifier;
  SensorModel model{};
  model.forest = upload_forest(classifier.forest, memory);
  if (setup.sample_capacity == 0) return model;

  for (const int class_index : classifier.classes) model.class_mask |= 1U << class_index;
  upload_gaussians(classifier, setup.feature_count, model, memory);
  if (!predicts_with_gaussians)
    model.ood_energy = 0.5F * classifier.ood_threshold * static_cast<float>(setup.feature_count);
  return model;
}

SensorPredictionBuffers allocate_predictions(const SensorClassifierSetup& setup, std::size_t max_class_count,
                                             MemoryResource& memory) {
  return {.margins = memory.allocate<float>(setup.classifier.classes.size() * setup.sample_capacity),
          .probabilities = memory.allocate<float>(max_class_count * setup.sample_capacity)};
}

SensorPredictionView make_sensor_view(const SensorPredictionBuffers& buffers, const CellSamplesView& samples) {
  return {.sample_capacity = samples.capacity,
          .probabilities = buffers.probabilities,
          .cell_to_sample = samples.cell_to_sample};
}

}  // namespace

TerrainClassifierStage create_terrain_classifier_stage(const SensorClassifierSetup& lidar,
                                                       const SensorClassifierSetup& image, const TerrainConfig& config,
                                                       MemoryResource& memory) {
  const bool predicts_with_gaussians = config.field.smoothing == Smoothing::kMrf;
  return {.params = {.predicts_with_gaussians = predicts_with_gaussians,
                     .lidar = upload_sensor_model(lidar, predicts_with_gaussians, memory),
                     .image = upload_sensor_model(image, predicts_with_gaussians, memory),
                     .class_count = static_cast<int>(config.model->classes.size()),
                     .lidar_domain = config.model->lidar_domain,
                     .network_weight = image.classifier.classes.empty() ? 1 : config.field.network_weight},
          .buffers = {.lidar = allocate_predictions(lidar, lidar.classifier.classes.size(), memory),
                      .image = allocate_predictions(image, config.model->classes.size(), memory)}};
}

TerrainPredictionView make_view(const TerrainClassifierArgs& args) {
  return {.lidar = make_sensor_view(args.buffers.lidar, args.lidar_samples),
          .image = make_sensor_view(args.buffers.image, args.image_samples),
          .counters = args.counters,
          .has_network = args.network.is_present};
}

}  // namespace tussock
