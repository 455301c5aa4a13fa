#include "cli/terrain_report.h"

#include <cmath>
#include <format>
#include <span>

#include "cli/tables.h"

namespace tussock::cli {
namespace {

TextRows make_rate_rows(std::span<const std::string> classes, std::span<const train::MethodScore> scores) {
  TextRows rows{{"", "mean TPR", "accuracy", "coverage", "confidence", "ECE"}};
  rows[0].append_range(classes);
  for (const auto& [method, confusion] : scores) {
    rows.push_back({method, format_rate(confusion.compute_mean_true_positive_rate()),
                    format_rate(confusion.compute_accuracy()), format_rate(confusion.compute_coverage()),
                    format_rate(confusion.compute_mean_confidence()),
                    format_rate(confusion.compute_calibration_error())});
    for (int true_class = 1; true_class <= confusion.class_count(); ++true_class) {
      rows.back().push_back(format_rate(confusion.compute_true_positive_rate(true_class)));
    }
  }
  return rows;
}

TextRows make_confusion_rows(std::span<const std::string> classes, const eval::ConfusionMatrix& confusion) {
  TextRows rows{{"true \\ predicted", "unknown"}};
  rows[0].append_range(classes);
  for (int true_class = 1; true_class <= confusion.class_count(); ++true_class) {
    rows.push_back({classes[true_class - 1]});
    for (int predicted_class = 0; predicted_class <= confusion.class_count(); ++predicted_class) {
      rows.back().push_back(std::to_string(std::llround(confusion.get_count(true_class, predicted_class))));
    }
  }
  return rows;
}

Json make_confusion_json(std::span<const std::string> classes, const eval::ConfusionMatrix& confusion) {
  Json json{{"mean_tpr", to_rounded_json(confusion.compute_mean_true_positive_rate())},
            {"accuracy", to_rounded_json(confusion.compute_accuracy())},
            {"coverage", to_rounded_json(confusion.compute_coverage())},
            {"confidence", to_rounded_json(confusion.compute_mean_confidence())},
            {"ece", to_rounded_json(confusion.compute_calibration_error())}};
  for (int true_class = 1; true_class <= confusion.class_count(); ++true_class) {
    json["tpr"][classes[true_class - 1]] = to_rounded_json(confusion.compute_true_positive_rate(true_class));
    for (int predicted_class = 0; predicted_class <= confusion.class_count(); ++predicted_class) {
      json["confusion"][true_class - 1].push_back(std::llround(confusion.get_count(true_class, predicted_class)));
    }
  }
  return json;
}

Json make_model_json(const TerrainModel& model) {
  return {{"classes", model.classes},
          {"training_data", model.training_data},
          {"lidar_weight", to_rounded_json(model.lidar_weight)},
          {"lambda", to_rounded_json(model.crf_lambda)},
          {"beta", to_rounded_json(model.crf_beta)}};
}

}  // namespace

std::string format_terrain_scores(const std::vector<std::string>& classes,
                                  const std::vector<train::MethodScore>& scores) {
  return std::format("{}\nConfusion matrix of the {}, in cells:\n{}", format_table(make_rate_rows(classes, scores)),
                     scores.back().method, format_table(make_confusion_rows(classes, scores.back().confusion)));
}

std::string format_training_json(const train::TerrainTrainingResult& result) {
  Json json{{"terrain_model", make_model_json(result.model)},
            {"folds", result.folds.count},
            {"held_out", result.folds.description},
            {"methods", Json::object()}};
  for (const auto& [method, confusion] : result.scores) {
    json["methods"][method] = make_confusion_json(result.model.classes, confusion);
  }
  return report::format_json(json);
}

void add_to_json(const TerrainModel& model, const eval::ConfusionMatrix& confusion, Json& json) {
  json["terrain_model"] = make_model_json(model);
  json["terrain"] = make_confusion_json(model.classes, confusion);
}

}  // namespace tussock::cli
