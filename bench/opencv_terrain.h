// The terrain classifier of Laible, Khan and Zell (2013) implemented with OpenCV: the speed baseline for the library's
// terrain stages.
//
// It receives the library's ground heights and cell selection untimed, so it has no occlusion test. It uses the same
// approximations as the library: subsampled patches, one patch for several distant cells, and the same tree depth and
// sweep count.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <opencv2/core.hpp>
#include <opencv2/ml.hpp>

#include "tussock/config.h"
#include "tussock/frame.h"
#include "tussock/result.h"
#include "tussock/terrain_samples.h"

namespace tussock::bench {

enum class ForestInference {
  kGetVotes,         ///< Calls `RTrees::getVotes`.
  kDirectTraversal,  ///< Loops over the nodes of the same trees, which is faster.
};

class OpenCvTerrain {
 public:
  /// Trains the forests to reproduce the classes in `training_labels`. Borrows the buffers of `frame`, which must have
  /// float x, y, z and intensity from a level lidar, and one RGB image without distortion.
  OpenCvTerrain(Config config, const Frame& frame, const TerrainGrid& training_labels, TerrainSamples samples,
                ForestInference inference);

  void extract_lidar_features();
  void extract_image_features();
  void run_forests();
  /// Returns a terrain id for each cell of the grid.
  const std::vector<std::uint8_t>& solve_crf();

 private:
  struct SensorClassifier {
    std::vector<int> sample_to_row;  ///< The row in `features` for each of the library's samples.
    cv::Mat1f features;
    cv::Ptr<cv::ml::RTrees> forest;
    cv::Mat1f vote_fractions;  ///< One row per row of `features`, and one column per class.
  };

  void train_forest(const std::vector<int>& cells, const TerrainGrid& training_labels, SensorClassifier& sensor) const;
  void run_forest(SensorClassifier& sensor) const;
  /// Returns the bounding box in the image of each cell in `samples_.image`.
  std::vector<cv::Rect> project_cells() const;

  Config config_;
  Frame frame_;
  TerrainGrid grid_;  ///< Only the geometry is valid; the arrays may dangle.
  TerrainSamples samples_;
  ForestInference inference_;
  int class_count_;
  SensorClassifier lidar_;
  SensorClassifier image_;
  std::vector<int> cell_to_lidar_row_;
  std::vector<cv::Vec3f> colors_;  ///< Mean RGB per cell, from 0 to 1. Valid where `samples_.colours` is not 0.
  cv::Mat1b grey_image_;
  std::array<cv::Mat1b, 2> ltp_codes_;  ///< The upper (brighter) and lower (darker) local ternary patterns.
  std::vector<std::uint8_t> terrain_;
};

}  // namespace tussock::bench
