// Helpers for running the CPU back end on simulated scans.
#pragma once

#include <cstddef>
#include <cstring>

#include "sim/objects.h"
#include "sim/scan.h"
#include "sim/scenes.h"
#include "tussock/pipeline.h"

namespace tussock::test {

/// Returns a configuration for the CPU back end on one thread.
inline Config make_cpu_config(Method method = Method::kPaper) {
  Config config;
  config.backend = Backend::kCpu;
  config.threads = 1;
  config.obstacles.method = method;
  return config;
}

inline sim::Scan make_scan(const sim::Scene& scene, const sim::Lidar& lidar) {
  return sim::scan(scene, lidar, sim::pose_above(scene.ground));
}

/// Returns a scan of a walled yard, in which nearly all of 65,536 beams have a return.
inline sim::Scan make_yard_scan() {
  sim::Scene scene;
  for (int side = 0; side < 4; ++side)
    sim::add_wall(scene, 10 * sim::make_unit_vector(90 * side), 10 * sim::make_unit_vector(90 * side + 90), 10);
  return make_scan(scene, sim::make_uniform_lidar(64, 35, -15, 1024));
}

/// Returns a scan of the demo scene that is small enough for the sanitizers and the reference implementation.
inline const sim::Scan& get_small_scan() {
  static const sim::Scan kScan = make_scan(sim::demo_scene(), sim::make_uniform_lidar(32, 10, -25, 720));
  return kScan;
}

/// Among the points that satisfy `is_selected`, returns the fraction whose label satisfies `is_match`. Returns NaN,
/// which fails any bound, if no point is selected.
template <class PointPredicate, class LabelPredicate>
double compute_label_fraction(const sim::Scan& scan, const Result& result, const PointPredicate& is_selected,
                              const LabelPredicate& is_match) {
  double selected_count = 0;
  double match_count = 0;
  for (std::size_t i = 0; i < scan.points.size(); ++i) {
    if (!is_selected(scan.points[i])) continue;
    ++selected_count;
    if (is_match(result.label[i])) ++match_count;
  }
  return match_count / selected_count;
}

template <class T>
bool have_equal_bytes(Span<T> a, Span<T> b) {
  return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0);
}

inline bool have_equal_bytes(const Result& a, const Result& b) {
  return a.status == b.status && a.label_counts == b.label_counts && have_equal_bytes(a.label, b.label) &&
         have_equal_bytes(a.score, b.score) && have_equal_bytes(a.terrain, b.terrain) &&
         have_equal_bytes(a.terrain_grid.terrain, b.terrain_grid.terrain) &&
         have_equal_bytes(a.terrain_grid.confidence, b.terrain_grid.confidence) &&
         have_equal_bytes(a.terrain_grid.obstacle, b.terrain_grid.obstacle);
}

}  // namespace tussock::test
