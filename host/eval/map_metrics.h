// The metrics of a cost map, which docs/guides/evaluation.md defines.
#pragma once

#include "eval/rate.h"

namespace tussock::eval {

/// A weighted mean that can be pooled over frames. The mean of boolean samples is a fraction.
struct Mean {
  double sum = 0;
  double weight = 0;

  void add_sample(double value, double sample_weight = 1) { *this += {value * sample_weight, sample_weight}; }
  Rate compute() const { return compute_rate(sum, weight); }
  Mean& operator+=(const Mean& other) {
    sum += other.sum;
    weight += other.weight;
    return *this;
  }
};

/// The fractions of a set of cells that are lethal and free. The remainder is unknown.
struct CostFractions {
  Mean lethal;
  Mean free;

  CostFractions& operator+=(const CostFractions& other) {
    lethal += other.lethal;
    free += other.free;
    return *this;
  }
};

/// The metrics that need point labels.
struct LabelMetrics {
  CostFractions open_road;
  CostFractions open_ground;  ///< As `open_road`, but for every ground class.
  CostFractions obstacles;
  Mean wrong_terrain;  ///< Of the cells that have a terrain class in both the labels and the map.
  Mean trail_m;        ///< The length of the lethal cells that moving objects and people have left.

  LabelMetrics& operator+=(const LabelMetrics& other) {
    open_road += other.open_road;
    open_ground += other.open_ground;
    obstacles += other.obstacles;
    wrong_terrain += other.wrong_terrain;
    trail_m += other.trail_m;
    return *this;
  }
};

/// The metrics that need only poses. The path is the part of the driven path that lies in the map.
struct PathMetrics {
  Mean path_m;
  Mean path_lethal_m;
  Mean path_reachable;  ///< A fraction of the path's length.
  Mean reachable_m2;

  PathMetrics& operator+=(const PathMetrics& other) {
    path_m += other.path_m;
    path_lethal_m += other.path_lethal_m;
    path_reachable += other.path_reachable;
    reachable_m2 += other.reachable_m2;
    return *this;
  }
};

struct MapMetrics {
  LabelMetrics labels;
  PathMetrics path;

  MapMetrics& operator+=(const MapMetrics& other) {
    labels += other.labels;
    path += other.path;
    return *this;
  }
};

}  // namespace tussock::eval
