#include "opencv_terrain.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include <opencv2/imgproc.hpp>

#include "gibbs_crf.h"
#include "tussock/terrain_model.h"

namespace tussock::bench {
namespace {

constexpr int kTreeCount = 100;
constexpr int kMaxTrainingRowCount = 2000;
constexpr int kBinCount = 8;
constexpr int kFeaturesPerQuantity = 4 + kBinCount;  // Minimum, maximum, mean, standard deviation, and a histogram.
constexpr int kCodeCount = 256;

void accumulate_statistics(float value, float bin, bool is_first, float* sums) {
  sums[0] = is_first ? value : std::min(sums[0], value);
  sums[1] = is_first ? value : std::max(sums[1], value);
  sums[2] += value;
  sums[3] += value * value;
  ++sums[4 + static_cast<int>(std::clamp(bin, 0.0F, kBinCount - 1.0F))];
}

void normalise_statistics(float count, float* sums) {
  for (int i = 2; i < kFeaturesPerQuantity; ++i) sums[i] /= std::max(count, 1.0F);
  sums[3] = std::sqrt(std::max(sums[3] - sums[2] * sums[2], 0.0F));
}

/// Computes the local ternary patterns in `area`, with OpenCV's image operations on shifted views.
void compute_ltp_codes(const cv::Mat1b& grey, const cv::Rect& area, int threshold, std::array<cv::Mat1b, 2>& codes) {
  const std::array<cv::Point, 8> neighbor_offsets{
      {{-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}}};
  const std::array<cv::Mat, 2> thresholds{grey(area) + (threshold - 1), grey(area) - (threshold - 1)};
  cv::Mat comparison_mask;
  cv::Mat bit_image(area.size(), CV_8U);
  for (cv::Mat1b& code : codes) code(area) = 0;
  for (int bit = 0; bit < 8; ++bit) {
    std::memset(bit_image.data, 1 << bit, bit_image.total());  // Faster than OpenCV's operations with a scalar.
    for (int side = 0; side < 2; ++side) {
      cv::Mat code = codes[side](area);
      cv::compare(grey(area + neighbor_offsets[bit]), thresholds[side], comparison_mask,
                  side == 0 ? cv::CMP_GT : cv::CMP_LT);
      cv::bitwise_and(comparison_mask, bit_image, comparison_mask);
      cv::bitwise_or(code, comparison_mask, code);
    }
  }
}

/// Subsamples `patch` to about `max_pixels` pixels. A loop is faster than `cv::calcHist`, whose set-up dominates for
/// such small inputs.
void compute_ltp_histogram(const std::array<cv::Mat1b, 2>& codes, const cv::Rect& patch, int max_pixels,
                           float* histogram) {
  const int step = static_cast<int>(std::ceil(std::sqrt(static_cast<double>(patch.area()) / max_pixels)));
  std::array<int, std::size_t{2} * kCodeCount> counts{};
  int pixel_count = 0;
  for (int y = patch.y; y < patch.br().y; y += step) {
    const std::uint8_t* brighter = codes[0][y];
    const std::uint8_t* darker = codes[1][y];
    for (int x = patch.x; x < patch.br().x; x += step, ++pixel_count) {
      ++counts[brighter[x]];
      ++counts[kCodeCount + darker[x]];
    }
  }
  const float pixel_weight = 1 / static_cast<float>(std::max(pixel_count, 1));
  for (const int count : counts) *histogram++ = static_cast<float>(count) * pixel_weight;
}

cv::Rect scale_box(const cv::Rect& box, double growth) {
  const cv::Size size(cvCeil(box.width * growth), cvCeil(box.height * growth));
  return {box.tl() - cv::Point((size - box.size()) / 2), size};
}

}  // namespace

OpenCvTerrain::OpenCvTerrain(Config config, const Frame& frame, const TerrainGrid& training_labels,
                             TerrainSamples samples, ForestInference inference)
    : config_(std::move(config)),
      frame_(frame),
      grid_(training_labels),
      samples_(std::move(samples)),
      inference_(inference),
      class_count_(static_cast<int>(config_.terrain.model->classes.size())),
      cell_to_lidar_row_(training_labels.terrain.size(), -1),
      colors_(training_labels.terrain.size()) {
  for (const int cell : samples_.lidar.cells) {
    cell_to_lidar_row_[cell] = static_cast<int>(lidar_.sample_to_row.size());
    lidar_.sample_to_row.push_back(cell_to_lidar_row_[cell]);
  }
  extract_lidar_features();
  extract_image_features();
  train_forest(samples_.lidar.cells, training_labels, lidar_);
  train_forest(samples_.image.cells, training_labels, image_);
}

void OpenCvTerrain::train_forest(const std::vector<int>& cells, const TerrainGrid& training_labels,
                                 SensorClassifier& sensor) const {
  cv::Mat1f features;
  cv::Mat1i classes;
  for (std::size_t i = 0; i < cells.size(); i += 1 + cells.size() / kMaxTrainingRowCount) {
    features.push_back(sensor.features.row(sensor.sample_to_row[i]));
    classes.push_back(std::max(training_labels.terrain[cells[i]] - 1, 0));
  }
  sensor.forest = cv::ml::RTrees::create();
  sensor.forest->setMaxDepth(Forest::kMaxDepth);
  sensor.forest->setTermCriteria({cv::TermCriteria::COUNT, kTreeCount, 0});
  sensor.forest->train(features, cv::ml::ROW_SAMPLE, classes);
}

void OpenCvTerrain::extract_lidar_features() {
  const CloudView& cloud = frame_.cloud;
  lidar_.features.create(static_cast<int>(samples_.lidar.cells.size()), 1 + 2 * kFeaturesPerQuantity);
  lidar_.features = 0;
  const float cells_per_m = 1 / grid_.cell_size;
  for (std::size_t i = 0; i < cloud.size; ++i) {
    std::array<float, 4> point{};
    std::memcpy(point.data(), static_cast<const char*>(cloud.data) + i * cloud.stride_bytes, sizeof point);
    const int column = cvFloor((point[0] - grid_.origin_x) * cells_per_m);
    const int row = cvFloor((point[1] - grid_.origin_y) * cells_per_m);
    if (row < 0 || row >= grid_.rows || column < 0 || column >= grid_.columns) continue;
    const int cell = row * grid_.columns + column;
    if (cell_to_lidar_row_[cell] < 0) continue;
    float* features = lidar_.features[cell_to_lidar_row_[cell]];
    const bool is_first = ++features[0] == 1;
    const float height_m = point[2] - samples_.ground_z_m[cell];
    accumulate_statistics(height_m, 2 + height_m * 50, is_first, features + 1);
    accumulate_statistics(point[3], point[3] * kBinCount, is_first, features + 1 + kFeaturesPerQuantity);
  }
  for (int row = 0; row < lidar_.features.rows; ++row) {
    float* features = lidar_.features[row];
    normalise_statistics(features[0], features + 1);
    normalise_statistics(features[0], features + 1 + kFeaturesPerQuantity);
  }
}

std::vector<cv::Rect> OpenCvTerrain::project_cells() const {
  const Camera& camera = config_.cameras[0];
  const cv::Matx34f projection = cv::Matx33f(camera.fx, 0, camera.cx, 0, camera.fy, camera.cy, 0, 0, 1) *
                                 cv::Matx34f(&camera.T_camera_lidar.rows[0][0]);
  std::vector<cv::Point3f> corners;
  corners.reserve(4 * samples_.image.cells.size());
  for (const int cell : samples_.image.cells) {
    for (int corner = 0; corner < 4; ++corner) {
      const int column = cell % grid_.columns + corner % 2;
      const int row = cell / grid_.columns + corner / 2;
      corners.emplace_back(grid_.origin_x + static_cast<float>(column) * grid_.cell_size,
                           grid_.origin_y + static_cast<float>(row) * grid_.cell_size, samples_.ground_z_m[cell]);
    }
  }
  cv::Mat2f pixels;
  cv::perspectiveTransform(corners, pixels, projection);
  std::vector<cv::Rect> boxes;
  boxes.reserve(samples_.image.cells.size());
  for (int first = 0; first < pixels.cols; first += 4)
    boxes.push_back(cv::boundingRect(pixels.colRange(first, first + 4)));
  return boxes;
}

void OpenCvTerrain::extract_image_features() {
  const ImageView& view = frame_.images[0];
  const PatchConfig& patch_config = config_.terrain.patches;
  const cv::Mat rgb(view.height, view.width, CV_8UC3, const_cast<void*>(view.data), view.stride_bytes);
  const cv::Rect interior(1, 1, view.width - 2, view.height - 2);
  const std::vector<cv::Rect> boxes = project_cells();

  std::vector<cv::Rect> patches;
  std::vector<int> block_to_patch(colors_.size(), -1);  // Indexed by the first cell of each 2 x 2 block.
  cv::Rect patch_union;
  image_.sample_to_row.clear();
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const int cell = samples_.image.cells[i];
    const cv::Scalar mean = cv::mean(rgb(boxes[i] & interior)) / 255;
    colors_[cell] = cv::Vec3d(mean.val);
    const double growth =
        std::clamp(std::sqrt(1.0 * patch_config.min_pixels / boxes[i].area()), 1.0, double{patch_config.max_growth});
    const bool is_shared = growth >= patch_config.share_from_growth;
    int& block_patch = block_to_patch[(cell / grid_.columns & ~1) * grid_.columns + (cell % grid_.columns & ~1)];
    if (!is_shared || block_patch < 0) {
      if (is_shared) block_patch = static_cast<int>(patches.size());
      patches.push_back(scale_box(boxes[i], growth) & interior);
      patch_union |= patches.back();
    }
    image_.sample_to_row.push_back(is_shared ? block_patch : static_cast<int>(patches.size()) - 1);
  }

  cv::cvtColor(rgb, grey_image_, cv::COLOR_RGB2GRAY);
  for (cv::Mat1b& code : ltp_codes_) code.create(grey_image_.size());
  compute_ltp_codes(grey_image_, patch_union, config_.terrain.model->features.ltp_threshold, ltp_codes_);
  image_.features.create(static_cast<int>(patches.size()), 2 * kCodeCount);
  for (int row = 0; row < image_.features.rows; ++row)
    compute_ltp_histogram(ltp_codes_, patches[row], patch_config.max_pixels, image_.features[row]);
}

void OpenCvTerrain::run_forest(SensorClassifier& sensor) const {
  sensor.vote_fractions = cv::Mat1f::zeros(sensor.features.rows, class_count_);
  if (inference_ == ForestInference::kGetVotes) {
    cv::Mat1i votes;  // Row 0 holds the class id of each column.
    sensor.forest->getVotes(sensor.features, votes, 0);
    for (int i = 0; i < votes.cols; ++i)
      votes.col(i).rowRange(1, votes.rows).convertTo(sensor.vote_fractions.col(votes(0, i)), CV_32F, 1.0 / kTreeCount);
    return;
  }
  const std::vector<int>& roots = sensor.forest->getRoots();
  const std::vector<cv::ml::DTrees::Node>& nodes = sensor.forest->getNodes();
  const std::vector<cv::ml::DTrees::Split>& splits = sensor.forest->getSplits();
  for (int row = 0; row < sensor.features.rows; ++row) {
    const float* features = sensor.features[row];
    for (int node : roots) {
      while (nodes[node].split >= 0) {
        const cv::ml::DTrees::Split& split = splits[nodes[node].split];
        node = features[split.varIdx] <= split.c ? nodes[node].left : nodes[node].right;
      }
      sensor.vote_fractions(row, static_cast<int>(nodes[node].value)) += 1.0F / kTreeCount;
    }
  }
}

void OpenCvTerrain::run_forests() {
  run_forest(lidar_);
  run_forest(image_);
}

const std::vector<std::uint8_t>& OpenCvTerrain::solve_crf() {
  const TerrainModel& model = *config_.terrain.model;
  GibbsCrf crf(grid_.rows, grid_.columns, class_count_);
  const auto add_predictions = [&](const std::vector<int>& cells, const SensorClassifier& sensor, float weight) {
    for (std::size_t i = 0; i < cells.size(); ++i)
      crf.add_prediction(cells[i], sensor.vote_fractions[sensor.sample_to_row[i]], weight);
  };
  add_predictions(samples_.lidar.cells, lidar_, std::max(model.lidar_weight, 1e-3F));
  add_predictions(samples_.image.cells, image_, std::max(1 - model.lidar_weight, 1e-3F));
  const auto compute_link_cost = [&](int a, int b) {
    const cv::Vec3f difference = colors_[a] - colors_[b];
    return samples_.colours[a] == 0 || samples_.colours[b] == 0
               ? 1
               : std::exp(-model.crf_beta * difference.dot(difference));
  };
  crf.solve(model.crf_lambda, compute_link_cost, config_.terrain, terrain_);
  return terrain_;
}

}  // namespace tussock::bench
