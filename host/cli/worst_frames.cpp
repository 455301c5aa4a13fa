#include "cli/worst_frames.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <vector>

#include "cli/labelled_data.h"
#include "eval/truth_class.h"
#include "io/file.h"
#include "visualization/error_view.h"

namespace tussock::cli {
namespace {

using visualization::PointOutcome;

constexpr std::size_t kWorstFrameCount = 5;
/// A person has far fewer points than a wall, and missing one matters more.
constexpr int kPersonWeight = 10;

std::filesystem::path get_image_path(const std::filesystem::path& directory, std::size_t rank) {
  return directory / std::format("worst-{}.png", rank + 1);
}

PointOutcome classify_outcome(eval::TruthClass truth, Label label) {
  if (truth == eval::TruthClass::kUnlabelled || label == Label::kUnknown) return PointOutcome::kNotScored;
  if (is_obstacle(label)) return is_solid(truth) ? PointOutcome::kSolidFound : PointOutcome::kFalseObstacle;
  if (truth == eval::TruthClass::kGround) return PointOutcome::kGroundPassable;
  if (truth == eval::TruthClass::kFoliage) return PointOutcome::kFoliagePassable;
  if (truth == eval::TruthClass::kPerson) return PointOutcome::kPersonMissed;
  return label == Label::kGround ? PointOutcome::kSolidCalledGround : PointOutcome::kSolidCalledFoliage;
}

std::vector<PointOutcome> classify_outcomes(const eval::ScoredScan& scan) {
  std::vector<PointOutcome> outcomes(scan.frame.point_ids.size(), PointOutcome::kNotScored);
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (Eigen::Vector3f::Map(scan.frame.data.scan.point(i)).norm() < eval::kMaxEvaluatedRangeM) {
      outcomes[i] = classify_outcome(eval::get_truth_class(scan.frame.point_ids[i]), scan.result.label[i]);
    }
  }
  return outcomes;
}

Eigen::Vector3f transform_point(const Transform& transform, const Eigen::Vector3f& point_m) {
  const auto matrix = Eigen::Matrix<float, 3, 4, Eigen::RowMajor>::Map(&transform.rows[0][0]);
  return matrix.leftCols<3>() * point_m + matrix.col(3);
}

std::vector<Eigen::Vector3f> compute_level_points(const eval::ScoredScan& scan) {
  std::vector<Eigen::Vector3f> points_m(scan.frame.data.scan.size());
  for (std::size_t i = 0; i < points_m.size(); ++i) {
    const Eigen::Vector3f point_m = Eigen::Vector3f::Map(scan.frame.data.scan.point(i));
    points_m[i] = transform_point(scan.result.T_level_lidar, transform_point(scan.result.T_lidar_cloud, point_m));
  }
  return points_m;
}

}  // namespace

void WorstFrames::prepare_files(const std::filesystem::path& directory, io::OutputGuard& guard) {
  for (std::size_t rank = 0; rank < kWorstFrameCount; ++rank)
    prepare_output_file(get_image_path(directory, rank), guard);
}

void WorstFrames::add_scan(const eval::ScoredScan& scan) {
  const std::vector<PointOutcome> outcomes = classify_outcomes(scan);
  const auto count_points = [&](PointOutcome outcome) { return std::ranges::count(outcomes, outcome); };
  const Severity severity{kPersonWeight * count_points(PointOutcome::kPersonMissed) +
                              count_points(PointOutcome::kSolidCalledFoliage) +
                              count_points(PointOutcome::kSolidCalledGround),
                          count_points(PointOutcome::kFalseObstacle), scan.name};
  const Status status = scan.result.status;
  const std::string title =
      status == Status::kOk ? scan.name : std::format("{}, status {}", scan.name, name_of(status));

  const std::scoped_lock lock(mutex_);
  if (images_.size() == kWorstFrameCount && severity < images_.begin()->first) return;
  images_.emplace(severity, visualization::draw_errors(scan.details, outcomes, compute_level_points(scan), title,
                                                       eval::kMaxEvaluatedRangeM));
  if (images_.size() > kWorstFrameCount) images_.erase(images_.begin());
}

void WorstFrames::write_files(const std::filesystem::path& directory) const {
  std::size_t rank = 0;
  for (const visualization::Canvas& image : images_ | std::views::values | std::views::reverse) {
    io::write_file(get_image_path(directory, rank++), image.to_png());
  }
  while (rank < kWorstFrameCount) std::filesystem::remove(get_image_path(directory, rank++));
}

}  // namespace tussock::cli
