#include "train/training_scan.h"

#include <memory>
#include <utility>

#include "sim/close_sweep.h"
#include "sim/random_scenes.h"
#include "sim/training_sweep.h"

namespace tussock::train {

namespace {

Config make_training_config(const TrainingScan& scan, Config config, const ObstacleModel& model) {
  config.backend = Backend::kCpu;
  config.threads = 1;
  config.lidar = scan.lidar;
  config.lidar.history_frames = static_cast<int>(scan.earlier_scans.size());
  config.obstacles.method = Method::kLearned;
  config.obstacles.model = std::make_shared<ObstacleModel>(model);
  config.obstacles.keep_samples = true;
  config.terrain.enabled = false;
  config.map.enabled = false;
  return config;
}

sim::Scan simulate_scan(std::uint64_t seed) {
  constexpr int kPeriod = 9;  // Coprime with the period of the scene families.
  if (seed % kPeriod == 3) return sim::simulate_close_sweep(seed);
  if (seed % kPeriod == 6) return sim::simulate_random_scan(sim::make_occluded_objects_scene(seed), seed);
  if (seed % kPeriod == 8) return sim::simulate_random_scan(sim::make_objects_in_bushes_scene(seed), seed);
  return sim::simulate_training_sweep(seed);
}

TrainingScan label_as_simulated(sim::Scan scan) {
  const sim::RingField ring = scan.has_rings ? sim::RingField::kPresent : sim::RingField::kAbsent;
  return {.scan = std::move(scan), .ring = ring, .is_simulated = true};
}

}  // namespace

TrainingScan simulate_training_scan(std::uint64_t seed) { return label_as_simulated(simulate_scan(seed)); }

TrainingScan simulate_hidden_objects_scan(std::uint64_t seed) {
  if (seed % 4 == 3) return label_as_simulated(sim::simulate_close_sweep(seed));
  const auto make_scene = seed % 4 == 1 ? sim::make_objects_in_bushes_scene : sim::make_occluded_objects_scene;
  return label_as_simulated(sim::simulate_random_scan(make_scene(seed), seed));
}

ScanProcessor::ScanProcessor(const TrainingScan& scan, const Config& config, const ObstacleModel& model)
    : pipeline_(make_training_config(scan, config, model)) {
  Frame frame;
  if (!scan.earlier_scans.empty()) frame.T_world_robot.emplace();
  for (const sim::Scan& earlier : scan.earlier_scans) {
    frame.cloud = earlier.view(scan.ring);
    pipeline_.process(frame);
  }
  frame.cloud = scan.scan.view(scan.ring);
  result_ = &pipeline_.process(frame);
}

}  // namespace tussock::train
