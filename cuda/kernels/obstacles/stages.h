// All stages of obstacle detection, and which of them a configuration uses.
//
//   connectivity -> edges -> cells -+-> hough or scatter -> evidence --------+-> labels
//                                   +-> local_features and hough -> learned -+
//                                   +-> shape -> network -------------^
#pragma once

#include "kernels/obstacles/cells/stage.h"
#include "kernels/obstacles/connectivity/stage.h"
#include "kernels/obstacles/edges/stage.h"
#include "kernels/obstacles/evidence/stage.h"
#include "kernels/obstacles/hough/stage.h"
#include "kernels/obstacles/labels/stage.h"
#include "kernels/obstacles/learned/stage.h"
#include "kernels/obstacles/local_features/stage.h"
#include "kernels/obstacles/network/stage.h"
#include "kernels/obstacles/scatter/stage.h"
#include "kernels/obstacles/shape/stage.h"
#include "tussock/config.h"

namespace tussock {

/// A stage that `method` does not use is zeroed.
struct ObstacleStages {
  Method method;
  /// The value of `needs_edges`. If it is false, the edge and Hough stages run only for `Pipeline::details()`.
  bool uses_edges;
  bool uses_network;  ///< Whether the method is `Method::kLearned` and its model has a network.

  ConnectivityStage connectivity;
  EdgeStage edges;
  CellStage cells;
  HoughStage hough;                  ///< Not for `Method::kScatter`.
  ScatterStage scatter;              ///< Only for `Method::kScatter`.
  EvidenceStage evidence;            ///< Not for `Method::kLearned`.
  LocalFeatureStage local_features;  ///< Only for `Method::kLearned`.
  LearnedStage learned;              ///< Only for `Method::kLearned`.
  ShapeStage shape;                  ///< Only with `uses_network`.
  NetworkStage network;              ///< Only with `uses_network`.
};

/// For `Method::kLearned`, `config.obstacles.model` must not be null.
ObstacleStages create_obstacle_stages(const Config& config, const BeamLayout& layout, const ImageShape& shape,
                                      int max_point_count, MemoryResource& memory);

/// Returns whether the method, or the model of the learned method, uses edges or the Hough detectors that they vote in.
bool needs_edges(const ObstacleConfig& obstacles);

/// Throws `Error` if settings that are each in range make the cell lattice or the Hough accumulators too large.
void check_obstacle_sizes(const Config& config);

}  // namespace tussock
