// Replaces train_forest.cpp in a build without XGBoost.
#include "train/train_forest.h"
#include "tussock/error.h"

namespace tussock::train {

void require_training_support() {
  throw Error("this build cannot train; install libxgboost-dev and pkg-config, and build with -DTUSSOCK_TRAINING=ON");
}

Forest train_forest(const TrainingSet& /*set*/, const ForestOptions& /*options*/,
                    std::vector<float>* /*xgboost_margins*/) {
  require_training_support();
  return {};
}

}  // namespace tussock::train
