// Metamorphic tests: transforming a scan without changing the scene that it shows must preserve its labels.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <format>
#include <limits>
#include <map>
#include <numeric>
#include <print>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "support/baseline.h"
#include "support/real_data.h"
#include "support/scans.h"

namespace tussock::test {
namespace {

// Requirements: the minimum fraction of returns that keep their label.
constexpr double kExactAgreement = 1;
constexpr double kMinAgreement = 0.97;
constexpr double kMinShuffledAgreement = 0.93;

/// The cases that are known to miss their requirement, as SEQUENCE.VARIANT. Each has a baseline instead.
constexpr auto kKnownMisses = std::to_array<std::string_view>({"kitti/03.rotated", "kitti/07.rotated"});

using Xyzi = std::array<float, 4>;

bool is_zero(const Xyzi& point) { return point[0] == 0 && point[1] == 0 && point[2] == 0; }

/// A transformed scan, with the lidar configuration that describes it.
struct ScanVariant {
  const char* name;
  double min_agreement;
  std::vector<Xyzi> points;
  std::vector<std::size_t> source_indices;  ///< Each point's index in the original scan; its size for added points.
  LidarConfig lidar{};

  void add_point(const Xyzi& point, std::size_t source_index) {
    points.push_back(point);
    source_indices.push_back(source_index);
  }
};

ScanVariant make_variant(const char* name, double min_agreement, const std::vector<Xyzi>& scan) {
  ScanVariant variant{name, min_agreement, scan, std::vector<std::size_t>(scan.size())};
  std::ranges::iota(variant.source_indices, 0);
  return variant;
}

ScanVariant transform_points(const sim::Pose& pose, ScanVariant variant) {
  const sim::Axes axes(pose);
  for (Xyzi& point : variant.points) {
    if (is_zero(point)) continue;
    const sim::Vec3 position = pose.position_m + axes.to_world({point[0], point[1], point[2]});
    point = {static_cast<float>(position.x), static_cast<float>(position.y), static_cast<float>(position.z), point[3]};
  }
  return variant;
}

std::vector<ScanVariant> make_all_variants(const std::vector<Xyzi>& scan) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  constexpr std::array<Xyzi, 3> kNoReturns{{{0, 0, 0, 0}, {kNan, kNan, kNan, kNan}, {kInfinity, 1, -kInfinity, 0}}};
  ScanVariant padded = make_variant("padded", kExactAgreement, {});
  ScanVariant duplicated = make_variant("duplicated", kMinAgreement, scan);
  ScanVariant rescaled = make_variant("rescaled", kExactAgreement, scan);
  ScanVariant shuffled = make_variant("shuffled", kMinShuffledAgreement, scan);
  std::ranges::shuffle(shuffled.source_indices, std::mt19937(1));
  for (std::size_t i = 0; i < scan.size(); ++i) {
    padded.add_point(scan[i], i);
    padded.add_point(kNoReturns[i % kNoReturns.size()], scan.size());
    duplicated.add_point(scan[i], i);
    rescaled.points[i][3] *= 65535;
    shuffled.points[i] = scan[shuffled.source_indices[i]];
  }

  const ScanVariant rotated = transform_points({{}, 0, 0, 115}, make_variant("rotated", kMinAgreement, scan));
  ScanVariant inverted = transform_points({{}, 180, 0, 0}, make_variant("inverted", kMinAgreement, scan));
  inverted.lidar.roll_deg = 180;
  ScanVariant in_robot_frame =
      transform_points({{0.5, 0, 1.5}, 0, 0, -90}, make_variant("in_robot_frame", kMinAgreement, scan));
  in_robot_frame.lidar.position_m = {0.5, 0, 1.5};
  in_robot_frame.lidar.yaw_deg = -90;
  in_robot_frame.lidar.points_in_robot_frame = true;
  return {rotated, inverted, in_robot_frame, padded, duplicated, rescaled, shuffled};
}

std::vector<Label> compute_labels(const ScanVariant& variant) {
  Config config = make_cpu_config(Method::kLearned);
  config.lidar = variant.lidar;
  config.terrain.enabled = false;
  config.map.enabled = false;
  Pipeline pipeline(config);
  const Result& result = pipeline.process({CloudView::xyzi(variant.points.front().data(), variant.points.size())});
  return {result.label.begin(), result.label.end()};
}

/// Checks all variants of `scan`, and returns the fraction of returns that keep their label, by variant name. Prints
/// each as a percentage, followed by the percentage with flat and curved obstacles merged into one class.
std::map<std::string, double> check_variants(const std::string& scan_name, const std::vector<Xyzi>& scan) {
  const std::vector<Label> expected = compute_labels(make_variant("original", kExactAgreement, scan));
  EXPECT_GT(std::ranges::count_if(expected, is_obstacle), scan.size() / 200) << scan_name;
  std::map<std::string, double> agreements;
  std::string table_row = std::format("{:20}", scan_name);
  for (const ScanVariant& variant : make_all_variants(scan)) {
    const std::vector<Label> labels = compute_labels(variant);
    double return_count = 0;
    double match_count = 0;
    double merged_match_count = 0;
    int labelled_no_return_count = 0;
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const std::size_t source = variant.source_indices[i];
      if (source == scan.size() || is_zero(scan[source])) {
        labelled_no_return_count += labels[i] != Label::kUnknown ? 1 : 0;
        continue;
      }
      ++return_count;
      const bool is_match = labels[i] == expected[source];
      match_count += is_match ? 1 : 0;
      merged_match_count += is_match || (is_obstacle(labels[i]) && is_obstacle(expected[source])) ? 1 : 0;
    }
    const double agreement = match_count / return_count;
    agreements[variant.name] = agreement;
    table_row +=
        std::format(" | {} {:.1f} ({:.1f})", variant.name, 100 * agreement, 100 * merged_match_count / return_count);

    const std::string case_name = std::format("{}.{}", scan_name, variant.name);
    if (std::ranges::contains(kKnownMisses, case_name)) {
      expect_baseline("metamorphic." + case_name, agreement);
    } else {
      EXPECT_GE(agreement, variant.min_agreement) << case_name;
    }
    EXPECT_EQ(labelled_no_return_count, 0) << case_name;
  }
  std::println("{}", table_row);
  return agreements;
}

TEST(Metamorphic, SimulatedScanVariantsKeepLabels) {
  std::vector<Xyzi> scan;
  for (const sim::Point& point : get_small_scan().points) scan.push_back({point.x, point.y, point.z, point.intensity});
  expect_baseline("metamorphic.simulated.duplicated", check_variants("simulated", scan).at("duplicated"));
}

TEST(Metamorphic, RealScanVariantsKeepLabels) {
  REQUIRE_REAL_DATA();
  double min_duplicated_agreement = 1;
  for (const std::filesystem::path& sequence : list_lidar_sequences()) {
    const std::string name = sequence.parent_path().filename() / sequence.filename();
    const auto agreements = check_variants(name, read_data<Xyzi>(list_files(sequence / "velodyne").front()));
    min_duplicated_agreement = std::min(min_duplicated_agreement, agreements.at("duplicated"));
  }
  expect_baseline("metamorphic.worst_real_scan.duplicated", min_duplicated_agreement);
}

}  // namespace
}  // namespace tussock::test
