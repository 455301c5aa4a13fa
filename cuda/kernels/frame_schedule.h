// The order of the stages, the data flow between them, and the branches of the CUDA graph, for both back ends.
//
// Each call lists read-only views of earlier outputs, and then the stage's parameters, buffers, counters and results.
// The branches of `run_concurrently` are independent. A CPU runs them in the order given, which suits its caches.
//
// A stage's entry functions share one argument struct, so a branch may hold a view that a concurrent branch is still
// writing. Each stage.h states which views an entry function reads; it must read no others.
#pragma once

#include "kernels/frame_workspace.h"

namespace tussock {

template <class Executor>
class FrameSchedule {
 public:
  FrameSchedule(Executor& executor, const FrameWorkspace& workspace) : executor_(executor), workspace_(workspace) {}

  void run_scan_frame() {
    const auto& [image_params, image_buffers] = workspace_.range_image;
    build_range_image(executor_, {&input_->scan, image_params, image_buffers, &counters_->range_image});
    executor_.run_concurrently(
        [&] { estimate_range_noise(executor_, {image_, &counters_->range_noise}); },
        [&] {
          segment_ground(executor_, {image_, workspace_.ground.params, workspace_.ground.buffers, &counters_->ground});
        });
    executor_.run_concurrently([&] { classify_points_and_terrain(); },
                               [&] {
                                 if (has_map()) prepare_map(executor_, make_map_args());
                               });
    executor_.run_concurrently(
        [&] {
          if (has_map()) update_map(executor_, make_map_args());
        },
        [&] {
          if (terrain_.is_enabled)
            assign_point_terrain(executor_,
                                 {image_, grid_.point_to_cell, results_.cell_terrain, results_.point_terrain});
        });
  }

  void run_image_only_frame() {
    const CameraArgs args{&input_->cameras,  {}, {}, nullptr, {}, terrain_.camera.params, terrain_.camera.buffers,
                          &counters_->camera};
    check_images(executor_, args);
    extract_image_features(executor_, args);
    classify_terrain();
  }

  /// Adds the edges and the Hough responses to a completed frame whose classifier uses neither.
  void run_detail_stages() {
    find_edges();
    detect_shapes(make_view(obstacles_.edges));
  }

 private:
  bool has_map() const { return workspace_.rolling_map.is_enabled; }

  void classify_points_and_terrain() {
    if (!terrain_.is_enabled) {
      detect_obstacles();
      return clear_obstacle_buffers();
    }
    const TerrainGridArgs grid_args{image_,
                                    ground_,
                                    labels_.point_labels,
                                    terrain_.grid.params,
                                    terrain_.grid.buffers,
                                    &counters_->terrain_grid,
                                    results_.cell_obstacle};
    const CameraArgs camera_args{&input_->cameras,
                                 image_,
                                 ground_,
                                 labels_.pixel_labels,
                                 grid_,
                                 terrain_.camera.params,
                                 terrain_.camera.buffers,
                                 &counters_->camera};
    executor_.run_concurrently([&] { detect_obstacles(); }, [&] { prepare_terrain_grid(executor_, grid_args); },
                               [&] { check_images(executor_, camera_args); });
    executor_.run_concurrently([&] { clear_obstacle_buffers(); }, [&] { rasterize_occluders(executor_, camera_args); },
                               [&] { build_terrain_grid(executor_, grid_args); });
    executor_.run_concurrently([&] { extract_lidar_context_features(executor_, grid_args); },
                               [&] { extract_image_features(executor_, camera_args); });
    classify_terrain();
  }

  void detect_obstacles() {
    if (obstacles_.uses_edges) {
      find_connections();
      find_edges();
    }
    if (obstacles_.method == Method::kLearned) {
      classify_with_model();
    } else {
      classify_with_thresholds();
    }
    label_points(executor_, make_label_args());
  }

  void classify_with_model() {
    const auto& [params, buffers] = obstacles_.local_features;
    const LocalFeatureArgs feature_args{image_, ground_, connectivity_, edges_, params, buffers};
    executor_.run_concurrently(
        [&] {
          select_cell_seeds(executor_, make_cell_args());
          if (obstacles_.uses_edges) detect_shapes(edges_);
        },
        [&] {
          executor_.run_concurrently(
              [&] {
                if (!obstacles_.uses_edges) find_connections();
              },
              [&] { project_pixels(executor_, feature_args); });
          extract_local_features(executor_, feature_args);
        });
    if (obstacles_.uses_network) {
      classify_cells_with_network();
    } else {
      classify_cells(executor_, make_learned_args());
    }
    classify_pixels(executor_, make_learned_args());
  }

  void classify_cells_with_network() {
    executor_.run_concurrently([&] { classify_cells(executor_, make_learned_args()); },
                               [&] { extract_shape_features(executor_, make_shape_args()); });
    run_cell_network(executor_, {cells_, obstacles_.learned.buffers.cell_samples, make_view(obstacles_.shape),
                                 obstacles_.network.params, obstacles_.network.buffers});
  }

  void classify_with_thresholds() {
    select_cell_seeds(executor_, make_cell_args());
    const bool uses_scatter = obstacles_.method == Method::kScatter;
    if (uses_scatter) {
      measure_scatter(executor_,
                      {image_, connectivity_, edges_, cells_, obstacles_.scatter.params, obstacles_.scatter.buffers});
    } else {
      detect_shapes(edges_);
    }
    const CellEvidence* evidence =
        uses_scatter ? make_view(obstacles_.scatter).evidence : make_view(obstacles_.hough).evidence;
    classify_by_evidence(executor_, {image_, ground_, cells_, evidence, obstacles_.evidence.buffers});
  }

  void find_connections() {
    connect_pixels(executor_, {image_, ground_, obstacles_.connectivity.params, obstacles_.connectivity.buffers});
  }

  void find_edges() {
    extend_edges(executor_, {image_, connectivity_, obstacles_.edges.params, obstacles_.edges.buffers});
  }

  void detect_shapes(const EdgeView& edges) {
    run_hough_detectors(executor_,
                        {image_, connectivity_, edges, cells_, obstacles_.hough.params, obstacles_.hough.buffers});
  }

  /// Restores the zeros that the next frame expects, at far less cost than clearing the buffers entirely.
  void clear_obstacle_buffers() {
    clear_cell_lattice(executor_, make_cell_args());
    if (obstacles_.method == Method::kLearned) clear_region_sums(executor_, make_learned_args());
    if (obstacles_.uses_network) clear_voxel_moments(executor_, make_shape_args());
  }

  void classify_terrain() {
    const TerrainClassifierArgs args{grid_.samples,
                                     camera_.samples,
                                     camera_.network,
                                     ground_.counters,
                                     terrain_.classifier.params,
                                     terrain_.classifier.buffers,
                                     &counters_->terrain_classifier};
    classify_terrain_cells(executor_, args);
    solve_crf(executor_, {make_view(args), camera_.cell_colors, terrain_.crf.params, terrain_.crf.buffers,
                          results_.cell_terrain, results_.cell_confidence});
  }

  // The arguments of the stages that are needed more than once.

  CellArgs make_cell_args() const {
    return {image_,           ground_, connectivity_, edges_, obstacles_.cells.params, obstacles_.cells.buffers,
            &counters_->cells};
  }

  LearnedArgs make_learned_args() const {
    return {image_,
            ground_,
            connectivity_,
            cells_,
            local_features_,
            obstacles_.uses_edges ? make_view(obstacles_.hough) : HoughView{},
            noise_,
            make_view(obstacles_.network),
            obstacles_.learned.params,
            obstacles_.learned.buffers,
            &counters_->learned};
  }

  ShapeArgs make_shape_args() const {
    return {
        image_, cells_, local_features_, noise_, &input_->history, obstacles_.shape.params, obstacles_.shape.buffers};
  }

  LabelArgs make_label_args() const {
    return {image_,
            ground_,
            connectivity_,
            cells_,
            predictions_,
            &counters_->labels,
            results_.point_labels,
            results_.point_scores};
  }

  MapArgs make_map_args() const {
    return {image_,
            ground_,
            labels_,
            local_features_,
            make_view(terrain_.crf, results_.cell_terrain, results_.cell_confidence),
            &input_->map_placement,
            workspace_.map.params,
            workspace_.map.buffers,
            &counters_->map,
            workspace_.rolling_map,
            results_.map};
  }

  Executor& executor_;
  const FrameWorkspace& workspace_;
  const ObstacleStages& obstacles_ = workspace_.obstacles;
  const TerrainStages& terrain_ = workspace_.terrain;
  const ResultBuffers& results_ = workspace_.results;
  const FrameInput* input_ = workspace_.input;
  FrameCounters* counters_ = workspace_.counters;

  // The outputs that several stages read. That of an unused stage is zeroed.
  const RangeImageView image_ = make_view(workspace_.range_image, &input_->scan, &counters_->range_image);
  const RangeNoiseView noise_{&counters_->range_noise};
  const GroundView ground_ = make_view(workspace_.ground, &counters_->ground);
  const ConnectivityView connectivity_ = make_view(obstacles_.connectivity);
  const EdgeView edges_ = obstacles_.uses_edges ? make_view(obstacles_.edges) : EdgeView{};
  const CellView cells_ = make_view(obstacles_.cells, &counters_->cells);
  const LocalFeatureView local_features_ = make_view(obstacles_.local_features);
  const PredictionView predictions_ = obstacles_.method == Method::kLearned
                                          ? make_view(obstacles_.learned, &counters_->learned)
                                          : make_view(obstacles_.evidence);
  const LabelView labels_ = make_view(make_label_args());
  const TerrainGridView grid_ = make_view(terrain_.grid, &counters_->terrain_grid);
  const CameraFeaturesView camera_ = make_view(terrain_.camera, &input_->cameras, &counters_->camera);
};

template <class Executor>
void run_frame(Executor& executor, const FrameWorkspace& workspace) {
  FrameSchedule schedule(executor, workspace);
  if (workspace.is_image_only) {
    schedule.run_image_only_frame();
  } else {
    schedule.run_scan_frame();
  }
}

}  // namespace tussock
