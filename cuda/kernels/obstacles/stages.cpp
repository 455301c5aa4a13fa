#include "kernels/obstacles/stages.h"

#include "tussock/obstacle_model.h"

namespace tussock {

ObstacleStages create_obstacle_stages(const Config& config, const BeamLayout& layout, const ImageShape& shape,
                                      int max_point_count, MemoryResource& memory) {
  ObstacleStages stages{};
  stages.method = config.obstacles.method;
  stages.uses_edges = needs_edges(config.obstacles);
  stages.uses_network = stages.method == Method::kLearned && !config.obstacles.model->network.empty();
  stages.connectivity = create_connectivity_stage(config, shape, memory);
  stages.edges = create_edge_stage(config, layout, shape, memory);
  stages.cells = create_cell_stage(config, shape, max_point_count, stages.uses_network, memory);

  const int max_seed_count = stages.cells.params.max_seed_count;
  if (stages.method == Method::kScatter) {
    stages.scatter = create_scatter_stage(config, max_seed_count, memory);
  } else {
    stages.hough = create_hough_stage(config, max_seed_count, memory);
  }
  if (stages.method == Method::kLearned) {
    stages.local_features = create_local_feature_stage(config, layout, shape, memory);
    stages.learned = create_learned_stage(config.obstacles, shape, max_seed_count, memory);
  } else {
    stages.evidence = create_evidence_stage(shape, max_seed_count, memory);
  }
  if (stages.uses_network) {
    stages.shape = create_shape_stage(config, layout, max_seed_count, max_point_count, memory);
    stages.network = create_network_stage(config.obstacles.model->network, max_seed_count, memory);
  }
  return stages;
}

bool needs_edges(const ObstacleConfig& obstacles) {
  return obstacles.method != Method::kLearned || uses_edge_features(*obstacles.model);
}

void check_obstacle_sizes(const Config& config) {
  check_accumulator_size(config);
  check_lattice_size(config);
}

}  // namespace tussock
