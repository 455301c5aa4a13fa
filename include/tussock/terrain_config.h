#pragma once

#include <memory>
#include <optional>

namespace tussock {

struct TerrainModel;

/// The reference surface of the terrain grid.
enum class GridBase {
  kGroundSurface,  ///< The surface estimated by the ground stage. Cells with solid points are obstacles.
  kPlane,          ///< One RANSAC plane, as in Laible et al. (2013). Cells with elevated points are obstacles.
};

/// The model that couples the classes of neighbouring cells.
enum class Smoothing {
  kCrf,   ///< The contrast-sensitive conditional random field over the forests' probabilities.
  kMrf,   ///< The Markov random field of Laible et al. (2013), with Gaussian likelihoods instead of forests.
  kNone,  ///< No coupling: each cell takes the forests' most probable class.
};

/// The extent of the terrain grid, and the rules that decide which cells are classified.
struct GridConfig {
  GridBase base = GridBase::kGroundSurface;
  float reach_m = 24.0F;     ///< Half extent: the distance from the lidar to each side of the grid.
  int min_points = 1;        ///< Minimum point count for lidar classification of a cell. Laible et al. (2013) use 10.
  float clearance_m = 2.0F;  ///< With `kGroundSurface`, points higher above the ground are not obstacles.
  float elevated_above_m = 0.15F;  ///< With `kPlane`, points higher above the plane are obstacles.
  /// Maximum distance from observed ground at which a camera classifies a cell without points.
  float max_unseen_m = 2.5F;
};

/// The image patch from which a cell's camera features are computed.
struct PatchConfig {
  int min_pixels = 200;   ///< Minimum pixel count of a patch.
  int max_pixels = 1024;  ///< A larger patch is subsampled.
  /// Maximum factor by which a cell's square is widened to reach `min_pixels`. Laible et al. (2013) use 1.
  float max_growth = 12.0F;
  float share_from_growth = 3.0F;  ///< From this growth factor upwards, 2 x 2 cells share one patch.
  float occluder_height_m = 0.4F;  ///< Minimum height of occluding foliage. Solid objects occlude at any height.
  int blind_below_contrast = 8;    ///< An image that spans fewer grey levels is `CameraStatus::kBlind`.
};

/// The energy terms of the random field. Empty members take their values from the model.
struct FieldConfig {
  Smoothing smoothing = Smoothing::kCrf;
  std::optional<float> lidar_weight;  ///< Overrides `TerrainModel::lidar_weight`.
  std::optional<float> lambda;        ///< Overrides `TerrainModel::crf_lambda`.
  std::optional<float> beta;          ///< Overrides `TerrainModel::crf_beta`.
  float min_probability = 0.001F;     ///< Lower bound on a forest's class probabilities.
  float mrf_beta = 1.0F;              ///< Pairwise weight of `Smoothing::kMrf`.
  /// Weight of `Frame::class_probabilities` against the camera's forest. With 1, they replace it.
  float network_weight = 1.0F;
};

/// The minimisation of the random field's energy. Temperatures are in units of the energy of one link.
struct SamplerConfig {
  /// Number of message-passing iterations that initialise the labels. If empty, it is derived from lambda. With 0, the
  /// forests initialise the labels, as in Laible et al. (2013).
  std::optional<int> message_passes;
  int sweeps = 3;  ///< Number of Gibbs sampling sweeps, during which the temperature decreases.
  float start_temperature = 0.1F;
  float end_temperature = 0.05F;
  int greedy_sweeps = 8;  ///< Maximum number of final sweeps at temperature zero.
  int seed = 0;
};

/// The classification of the ground.
struct TerrainConfig {
  bool enabled = true;
  std::shared_ptr<const TerrainModel> model;  ///< Null selects the built-in model.
  GridConfig grid;
  PatchConfig patches;
  FieldConfig field;
  SamplerConfig sampler;
};

}  // namespace tussock
