// Compares each stage of the Hough and scatter methods with its reference implementation. Both get the output of the
// library's previous stage.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "reference/cells.h"
#include "reference/detectors.h"
#include "reference/edges.h"
#include "reference/hough_classifier.h"
#include "support/real_data.h"
#include "support/scans.h"

namespace tussock::test {
namespace {

using Pixel = Details::Pixel;

/// The fraction of pixels that may differ because float and double fall on different sides of a threshold.
constexpr double kMaxRoundingFraction = 0.002;
constexpr int kMaxColumnSpan = 6;
constexpr int kMaxRowSpan = 3;

enum class ScanKind { kUpright, kTilted, kReal };

class HoughReference : public testing::TestWithParam<ScanKind> {
 protected:
  void SetUp() override {
    if (GetParam() == ScanKind::kReal) {
      REQUIRE_REAL_DATA();
      real_points_ = read_data<float>("beams32/nuscenes-a/velodyne/000001.bin");
      frame_.cloud = CloudView::xyzi(real_points_.data(), real_points_.size() / 4);
    } else {
      const sim::Scene scene = sim::demo_scene();
      sim::Pose pose = sim::pose_above(scene.ground);
      if (GetParam() == ScanKind::kTilted) {
        pose.roll_deg = config_.lidar.roll_deg = 170;
        pose.pitch_deg = config_.lidar.pitch_deg = 15;
      }
      simulated_scan_ = sim::scan(scene, sim::make_uniform_lidar(32, 20, -22, 720), pose);
      frame_.cloud = simulated_scan_.view();
    }
    process_frame();
    config_.edges.horizontal_span_deg = kMaxColumnSpan * 360.0F / static_cast<float>(details_.columns);
    config_.edges.vertical_span_deg = kMaxRowSpan * 1.35F;
    config_.cells.max_voters = 255;
    process_frame();
  }

  void process_frame() {
    pipeline_ = Pipeline(config_);
    result_ = &pipeline_.process(frame_);
    ASSERT_EQ(result_->status, Status::kOk);
    details_ = pipeline_.details();
  }

  template <class Predicate>
  double compute_mismatch_fraction(const Details& expected, const Predicate& differs) const {
    double object_count = 0;
    double mismatch_count = 0;
    for (std::size_t i = 0; i < details_.pixels.size(); ++i) {
      if (details_.pixels[i].kind != Details::PixelKind::kObject) continue;
      ++object_count;
      if (differs(details_.pixels[i], expected.pixels[i])) ++mismatch_count;
    }
    EXPECT_GT(object_count, 1000);
    return mismatch_count / object_count;
  }

  /// Calls `check(cell, members)` for the cells that are too far away to be subsampled.
  /// Real points deviate from their rows' elevations, so in a real scan a cell's window can miss a member.
  template <class Check>
  void for_each_complete_cell(const Check& check) const {
    const reference::PixelFinder finder(details_);
    int checked_count = 0;
    int incomplete_count = 0;
    for (const Details::Cell& cell : details_.cells) {
      if (cell.centre_m.norm() < 8) continue;
      const std::vector<int> members =
          finder.find_in_cylinder(cell.centre_m, config_.cells.radius_m, config_.cells.height_m);
      if (cell.pixels == static_cast<int>(members.size())) {
        check(cell, members);
        ++checked_count;
      } else {
        ++incomplete_count;
      }
    }
    EXPECT_GT(checked_count, 200);
    EXPECT_LE(incomplete_count, GetParam() == ScanKind::kReal ? checked_count / 50 : 0);
  }

  Config config_ = make_cpu_config();
  std::vector<float> real_points_;
  sim::Scan simulated_scan_;
  Frame frame_;
  Pipeline pipeline_{config_};
  const Result* result_ = nullptr;
  Details details_;
};

TEST_P(HoughReference, ConnectivityIsIdentical) {
  Details expected = reference::copy_range_image(details_);
  reference::connect_pixels(expected, config_.connectivity);
  EXPECT_EQ(
      compute_mismatch_fraction(expected, [](const Pixel& a, const Pixel& b) { return a.connected != b.connected; }),
      0);
}

TEST_P(HoughReference, EdgeLengthsMatch) {
  Details expected = details_;
  for (Pixel& pixel : expected.pixels) pixel.edge_pixels = {};
  reference::extend_edges(expected, config_.edges.roughness_m, kMaxColumnSpan, kMaxRowSpan);
  const auto differs = [](const Pixel& a, const Pixel& b) { return a.edge_pixels != b.edge_pixels; };
  EXPECT_LT(compute_mismatch_fraction(expected, differs), kMaxRoundingFraction);
}

TEST_P(HoughReference, SteepnessAndNormalsMatch) {
  Details expected = details_;
  for (Pixel& pixel : expected.pixels) pixel.normal.setZero();
  reference::measure_steepness(expected);
  const auto differs = [](const Pixel& a, const Pixel& b) {
    return std::abs(a.steepness_deg - b.steepness_deg) > 0.05F || (a.normal - b.normal).norm() > 0.001F;
  };
  EXPECT_LT(compute_mismatch_fraction(expected, differs), kMaxRoundingFraction);
}

TEST_P(HoughReference, CellCentersAreNearestSlopedPixelsOfVoxels) {
  const reference::PixelFinder finder(details_);
  std::map<reference::Voxel, float> center_ranges_m;
  for (const Details::Cell& cell : details_.cells) {
    center_ranges_m[reference::compute_voxel(cell.centre_m, config_.cells)] = cell.centre_m.norm();
  }
  double mismatch_count = 0;
  for (const auto& [voxel, index] : reference::select_lattice_seeds(details_, config_)) {
    const Pixel& seed = details_.pixels[index];
    const std::size_t member_count =
        finder.find_in_cylinder(seed.position_m, config_.cells.radius_m, config_.cells.height_m).size();
    const bool is_cell = seed.steepness_deg < config_.edges.sloped_below_deg && member_count > 3;
    const auto found = center_ranges_m.find(voxel);
    constexpr float kSeedKeyResolutionM = 0.002F;
    if (found == center_ranges_m.end() ? is_cell : !is_cell || found->second > seed.range_m + kSeedKeyResolutionM) {
      ++mismatch_count;
    }
  }
  EXPECT_LT(mismatch_count / static_cast<double>(details_.cells.size()), 0.01);
}

TEST_P(HoughReference, DetectorResponsesAndEvidenceMatch) {
  for_each_complete_cell([&](const Details::Cell& cell, const std::vector<int>& members) {
    const reference::Responses expected =
        reference::compute_detector_responses(details_, cell.centre_m, members, config_);
    for (int detector = 0; detector < kDetectorCount; ++detector) {
      // Votes are quantized to an eighth of a bin along each axis.
      EXPECT_NEAR(cell.response[detector], expected[detector], 0.02 + 0.15 * expected[detector])
          << "detector " << detector;
    }
    const reference::Responses log_ratios =
        reference::compute_log_likelihood_ratios(cell.response, cell.centre_m.norm(), config_);
    const float max_log_ratio = std::ranges::max(log_ratios);
    EXPECT_NEAR(cell.evidence, max_log_ratio - config_.obstacles.solid_above_log_ratio, 1e-5);
  });
}

TEST_P(HoughReference, SubsampledResponsesApproximateExactResponses) {
  config_.cells.max_voters = CellConfig{}.max_voters;
  process_frame();
  const reference::PixelFinder finder(details_);
  double subsampled_count = 0;
  double error_sum = 0;
  for (const Details::Cell& cell : details_.cells) {
    const std::vector<int> members =
        finder.find_in_cylinder(cell.centre_m, config_.cells.radius_m, config_.cells.height_m);
    if (static_cast<int>(members.size()) <= config_.cells.max_voters) continue;
    const reference::Responses expected =
        reference::compute_detector_responses(details_, cell.centre_m, members, config_);
    ++subsampled_count;
    for (int detector = 0; detector < kDetectorCount; ++detector) {
      error_sum += std::abs(cell.response[detector] - expected[detector]);
    }
  }
  EXPECT_LT(error_sum / (subsampled_count * kDetectorCount), 0.015);
}

TEST_P(HoughReference, ScatterMatches) {
  config_.obstacles.method = Method::kScatter;
  process_frame();
  for_each_complete_cell([&](const Details::Cell& cell, const std::vector<int>& members) {
    EXPECT_NEAR(cell.scatter, reference::compute_scatter(details_, members), 0.003);
  });
}

TEST_P(HoughReference, LabelsAgreeWithGreedyCellPlacement) {
  const auto evidence = reference::run_hough_classifier(details_, config_, kMaxColumnSpan, kMaxRowSpan).evidence;
  double unambiguous_count = 0;
  double match_count = 0;
  for (std::size_t i = 0; i < evidence.size(); ++i) {
    const float expected = evidence[i].value_or(0);
    if (std::abs(expected) < 0.02F || details_.pixels[i].range_m < 3) continue;  // Nearer returns are from the vehicle.
    const Label label = result_->label[details_.pixels[i].point];
    ++unambiguous_count;
    if (expected > 0 ? is_obstacle(label) : label == Label::kFoliage) ++match_count;
  }
  EXPECT_GT(match_count / unambiguous_count, 0.93);
}

std::string get_scan_kind_name(const testing::TestParamInfo<ScanKind>& parameter) {
  return std::array{"Upright", "Tilted", "Real"}[parameter.index];
}

INSTANTIATE_TEST_SUITE_P(Scans, HoughReference, testing::Values(ScanKind::kUpright, ScanKind::kTilted, ScanKind::kReal),
                         get_scan_kind_name);

}  // namespace
}  // namespace tussock::test
