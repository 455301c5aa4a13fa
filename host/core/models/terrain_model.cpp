#include "tussock/terrain_model.h"

#include <algorithm>
#include <functional>
#include <set>

#include "core/models/built_in.h"
#include "core/models/forest.h"
#include "core/models/model_file.h"

namespace tussock {

template <class Archive>
void serialize(Archive& archive, SensorClassifier& classifier) {
  archive(classifier.classes, classifier.forest, classifier.means, classifier.deviations, classifier.ood_threshold);
}

template <class Archive>
void serialize(Archive& archive, TerrainModel& model) {
  TerrainFeatures& features = model.features;
  archive(model.classes, model.training_data, features.set, features.ltp_threshold, features.cell_size_m,
          features.image_cell_pixels, model.lidar_weight, model.crf_lambda, model.crf_beta, model.confidence.gain,
          model.confidence.offset, model.lidar, model.image);
  if (!archive.has_version(2)) return;
  LidarDomain& domain = model.lidar_domain;
  auto rejects_outliers = static_cast<std::uint8_t>(domain.rejects_outliers);  // Not every byte is a valid bool.
  archive(domain.min_height_m, domain.max_height_m, rejects_outliers);
  domain.rejects_outliers = rejects_outliers != 0;
}

namespace {

constexpr ModelKind kTerrainModelKind{"TERR", "terrain", 2};

bool is_in_range(float value, float min_value, float max_value) { return value >= min_value && value <= max_value; }

bool are_all_in_range(const std::vector<float>& values, float min_value, float max_value) {
  return std::ranges::all_of(values, [&](float value) { return is_in_range(value, min_value, max_value); });
}

void validate_classifier(const SensorClassifier& classifier, std::size_t class_count, int feature_count) {
  const std::vector<std::uint8_t>& class_indices = classifier.classes;
  require_valid_model(class_indices.size() == classifier.forest.bias.size(), "a forest needs one output per class");
  require_valid_model(std::ranges::adjacent_find(class_indices, std::greater_equal()) == class_indices.end() &&
                          (class_indices.empty() || class_indices.back() < class_count),
                      "a classifier's classes must be ascending indices into the model's classes");
  validate(classifier.forest, class_indices.empty() ? classifier.forest.features : feature_count);
  require_valid_model(classifier.means.size() == class_indices.size() * feature_count &&
                          classifier.deviations.size() == classifier.means.size(),
                      "each class needs a mean and a deviation per feature");
  require_valid_model(are_all_in_range(classifier.means, 0, 255) && are_all_in_range(classifier.deviations, 0.01F, 255),
                      "means must be from 0 to 255, and deviations from 0.01 to 255");
  require_valid_model(is_in_range(classifier.ood_threshold, 0, 1e6F), "ood_threshold must be from 0 to 1e6");
}

}  // namespace

void validate(const TerrainModel& model) {
  const std::set<std::string> names(model.classes.begin(), model.classes.end());
  require_valid_model(!names.empty() && model.classes.size() <= kMaxTerrainClasses,
                      "the class count is " + std::to_string(model.classes.size()) + ", but must be from 1 to 32");
  require_valid_model(names.size() == model.classes.size() && !names.contains(""),
                      "class names must be unique and not empty");
  const TerrainFeatures& features = model.features;
  require_valid_model(features.set <= TerrainFeatures::Set::kRich, "features.set is unknown to this release");
  require_valid_model(features.ltp_threshold >= 0 && features.ltp_threshold <= 100,
                      "features.ltp_threshold must be from 0 to 100");
  require_valid_model(is_in_range(features.cell_size_m, 0.05F, 2), "features.cell_size_m must be from 0.05 to 2");
  require_valid_model(features.image_cell_pixels >= 8 && features.image_cell_pixels <= 256,
                      "features.image_cell_pixels must be from 8 to 256");
  require_valid_model(is_in_range(model.lidar_weight, 0, 1) && is_in_range(model.crf_lambda, 0.01F, 20) &&
                          is_in_range(model.crf_beta, 0, 1000),
                      "lidar_weight must be from 0 to 1, crf_lambda from 0.01 to 20, and crf_beta from 0 to 1000");
  require_valid_model(is_in_range(model.confidence.gain, 0, 100) && is_in_range(model.confidence.offset, -100, 100),
                      "confidence.gain must be from 0 to 100, and confidence.offset from -100 to 100");
  require_valid_model(is_in_range(model.lidar_domain.min_height_m, 0, model.lidar_domain.max_height_m),
                      "lidar_domain.min_height_m must be from 0 to lidar_domain.max_height_m");
  validate_classifier(model.lidar, model.classes.size(), lidar_feature_count(features));
  validate_classifier(model.image, model.classes.size(), image_feature_count(features));
}

std::string encode(const TerrainModel& model) { return encode_model(kTerrainModelKind, model); }

TerrainModel decode_terrain_model(std::string_view bytes) {
  return decode_model<TerrainModel>(kTerrainModelKind, bytes);
}

std::shared_ptr<const TerrainModel> load_terrain_model(const std::string& path) {
  return load_model<TerrainModel>(kTerrainModelKind, path);
}

std::shared_ptr<const TerrainModel> built_in_terrain_model() {
  const std::string_view bytes = get_built_in_terrain_bytes();
  return bytes.empty() ? nullptr : std::make_shared<TerrainModel>(decode_terrain_model(bytes));
}

}  // namespace tussock
