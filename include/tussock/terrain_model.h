#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tussock/forest.h"

namespace tussock {

inline constexpr int kMaxTerrainClasses = 32;

/// How a cell's features are computed. A model is valid only for the settings that it was trained with.
struct TerrainFeatures {
  enum class Set : std::uint8_t {
    /// As in Laible et al. (2013). Lidar: height and intensity. Image: the 512 bins of local ternary patterns.
    kPaper,
    /// The extended set. Lidar: also roughness, context and kerbs. Image: texture at three scales, and colour.
    kRich,
  };

  Set set = Set::kRich;
  int ltp_threshold = 2;  ///< Local ternary pattern threshold of `kPaper`, in grey levels.
  float cell_size_m = 0.2F;
  int image_cell_pixels = 32;  ///< Cell side for an image without a scan.
};

/// Returns the input feature count of `TerrainModel::lidar`.
int lidar_feature_count(const TerrainFeatures& features);
/// Returns the input feature count of `TerrainModel::image`.
int image_feature_count(const TerrainFeatures& features);

/// A classifier over one sensor's features, for the classes that it was trained on.
struct SensorClassifier {
  std::vector<std::uint8_t> classes;  ///< Ascending indices into `TerrainModel::classes`, one per forest output.
  Forest forest;                      ///< Its outputs are log probabilities, up to a common offset.
  std::vector<float> means;           ///< Means of independent Gaussians, ordered by class and then by feature.
  std::vector<float> deviations;      ///< Standard deviations, in the order of `means`.
  /// Out-of-distribution threshold on the mean squared z-score of a cell's features. Above it, the cell's probabilities
  /// are attenuated. 0 disables the test.
  float ood_threshold = 0;
};

/// The log odds that a cell's class is right are `gain` times those of its fused probability, plus `offset`.
struct ConfidenceCurve {
  /// Probabilities are clamped to between this value and 1 minus it.
  static constexpr float kMinProbability = 0.002F;

  float gain = 0;  ///< 0 if confidence is not calibrated.
  float offset = 0;
};

/// The input for which a model's lidar classifier is valid. For other input, it gives no class.
struct LidarDomain {
  // The lidar's height above the ground.
  float min_height_m = 0;
  float max_height_m = std::numeric_limits<float>::max();
  /// Whether a cell that only the lidar observed is unknown if it is far beyond `SensorClassifier::ood_threshold`.
  bool rejects_outliers = false;
};

/// The terrain classifiers and their fusion weights, as written by `tussock train terrain`.
struct TerrainModel {
  std::vector<std::string> classes;  ///< Terrain id `k` is `classes[k - 1]`.
  TerrainFeatures features;
  SensorClassifier lidar;  ///< Either classifier may be empty. That sensor then yields features but no prediction.
  SensorClassifier image;
  float lidar_weight = 0.5F;  ///< Weight of the lidar against the camera: k in Laible et al. (2013).
  float crf_lambda = 0.5F;    ///< Weight of the unary term (forests) relative to the pairwise term.
  float crf_beta = 2.0F;      ///< Rate at which the pairwise term decays with colour difference.
  ConfidenceCurve confidence;
  std::string training_data;  ///< Human-readable description of the training data.
  LidarDomain lidar_domain{};
};

/// Returns the contents of a model file for `model`.
std::string encode(const TerrainModel& model);
/// Parses the contents of a model file. Throws `Error` if they are corrupt, of another kind or of a newer version.
TerrainModel decode_terrain_model(std::string_view bytes);
/// Reads a model file. The message of any `Error` starts with `path`.
std::shared_ptr<const TerrainModel> load_terrain_model(const std::string& path);
/// Returns the model for asphalt, cobblestones, grass, gravel, dirt, water, snow and sand, or null if the build
/// excludes real data.
std::shared_ptr<const TerrainModel> built_in_terrain_model();

/// Throws `Error` unless the model's sizes are consistent and all its parameters are in range.
void validate(const TerrainModel& model);

}  // namespace tussock
