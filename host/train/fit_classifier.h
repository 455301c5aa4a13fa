#pragma once

#include "train/sample_pool.h"
#include "train/train_forest.h"
#include "tussock/terrain_model.h"

namespace tussock::train {

/// Trains one sensor's forest, and fits the per-class Gaussians that detect out-of-distribution cells.
/// Returns an empty classifier if `samples` has fewer than two classes.
SensorClassifier fit_classifier(const SamplePool::Selection& samples, const ForestOptions& options);

}  // namespace tussock::train
