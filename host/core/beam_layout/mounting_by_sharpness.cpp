// A coarse-to-fine search for the lidar's pose. Most lidars are near the vehicle's plane of symmetry, so x and z are
// searched first, then y and the tilt.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/angles.h"
#include "core/beam_layout/mounting.h"

namespace tussock::beam_layout {
namespace {

/// x, y and z in metres, then the x and y of the spin axis.
using AxisPose = std::array<float, 5>;

class SharpnessSearch {
 public:
  explicit SharpnessSearch(const CloudSamples& samples) : bins_(samples.size()) {
    for (const CloudSample& sample : samples) {
      for (int axis = 0; axis < 3; ++axis) positions_m_[axis].push_back(sample.position_m[axis]);
    }
  }

  const AxisPose& best() const { return best_; }

  void set_resolution(float bin_deg) {
    bins_per_sine_ = static_cast<float>(1 / radians(bin_deg));
    best_sharpness_ = compute_sharpness(best_);
  }

  void scan_heights(float x_m) {
    constexpr float kStepM = 0.04F;
    for (int step = -12; step <= 90; ++step) evaluate_candidate({x_m, best_[1], kStepM * step, best_[3], best_[4]});
  }

  /// Evaluates a square grid of values of the coordinates `first` and `first + 1`, centred on the best pose.
  void scan_square(int first, float step, int step_count) {
    const AxisPose center = best_;
    for (int i = -step_count; i <= step_count; ++i) {
      for (int j = -step_count; j <= step_count; ++j) {
        AxisPose pose = center;
        pose[first] += step * i;
        pose[first + 1] += step * j;
        evaluate_candidate(pose);
      }
    }
  }

  /// Improves the best pose one coordinate at a time, until no step increases the sharpness.
  void run_coordinate_ascent(float step_m) {
    constexpr int kMaxRoundCount = 12;
    constexpr AxisPose kScales{1, 1, 0.25F, 0.02F, 0.02F};  // These blur the beams about equally.
    bool has_improved = true;
    for (int round = 0; has_improved && round < kMaxRoundCount; ++round) {
      has_improved = false;
      for (std::size_t i = 0; i < 2 * kScales.size(); ++i) {
        AxisPose pose = best_;
        pose[i / 2] += (i % 2 == 0 ? step_m : -step_m) * kScales[i / 2];
        has_improved |= evaluate_candidate(pose);
      }
    }
  }

 private:
  bool evaluate_candidate(const AxisPose& pose) {
    const float sharpness = compute_sharpness(pose);
    if (!(sharpness > best_sharpness_)) return false;
    best_ = pose;
    best_sharpness_ = sharpness;
    return true;
  }

  // The loops below have no branches, so that compilers vectorise them.

  void count_elevations(const AxisPose pose) {
    constexpr float kMinHeightM = 0.1F;  // Viewed from ground height, the ground would form one sharp peak.
    const float axis_z = std::sqrt(1 - pose[3] * pose[3] - pose[4] * pose[4]);
    for (std::size_t i = 0; i < bins_.size(); ++i) {
      const float x = positions_m_[0][i] - pose[0];
      const float y = positions_m_[1][i] - pose[1];
      const float z = positions_m_[2][i] - pose[2];
      const float height_m = x * pose[3] + y * pose[4] + z * axis_z;
      const float sine = height_m / std::sqrt(x * x + y * y + z * z + kEpsilon);
      const int bin = static_cast<int>((sine + 1) * bins_per_sine_) + kWindowRadius + 1;
      bins_[i] = bin * static_cast<int>(std::abs(height_m) > kMinHeightM);
    }
    counts_.assign(static_cast<std::size_t>(2 * bins_per_sine_) + 2 * kWindowRadius + 3, 0);
    for (const int bin : bins_) ++counts_[bin];
    counts_[0] = 0;
  }

  /// Returns the sum, over the samples, of the fraction of their neighbours in the window that are in the same or an
  /// adjacent bin.
  float compute_sharpness(const AxisPose& pose) {
    count_elevations(pose);
    const auto is_occupied = [](int count) { return count > 0; };
    const auto first = std::find_if(counts_.begin(), counts_.end(), is_occupied);
    bin_scores_.resize(std::find_if(counts_.rbegin(), std::make_reverse_iterator(first), is_occupied).base() - first);
    for (std::size_t i = 0; i < bin_scores_.size(); ++i) {
      const int* bin = &first[i];
      int window_count = kWindowRadius;
      for (int offset = -kWindowRadius; offset <= kWindowRadius; ++offset) window_count += bin[offset];
      bin_scores_[i] =
          static_cast<float>(*bin * (2 * (*bin - 1) + bin[-1] + bin[1])) / static_cast<float>(window_count);
    }
    return std::accumulate(bin_scores_.begin(), bin_scores_.end(), 0.0F);
  }

  static constexpr int kWindowRadius = 4;    ///< In bins.
  static constexpr float kEpsilon = 1e-30F;  ///< Avoids NaN for a sample at the pose itself.

  std::array<std::vector<float>, 3> positions_m_;
  std::vector<int> bins_;  ///< Histogram bin of each sample; 0 if it is excluded.
  std::vector<int> counts_;
  std::vector<float> bin_scores_;
  float bins_per_sine_ = 0;
  AxisPose best_{};
  float best_sharpness_ = 0;
};

}  // namespace

Mounting search_mounting_by_sharpness(const CloudSamples& samples) {
  SharpnessSearch search(samples);
  search.set_resolution(0.1F);
  for (int step = -6; step <= 6; ++step) search.scan_heights(0.5F * step);
  search.scan_square(0, 0.15F, 7);
  search.scan_square(3, 0.004F, 6);
  search.scan_heights(search.best()[0]);
  for (const float bin_deg : {0.1F, 0.05F, 0.025F}) {
    search.set_resolution(bin_deg);
    search.run_coordinate_ascent(bin_deg);
    search.run_coordinate_ascent(bin_deg / 3);
  }
  const auto [x_m, y_m, z_m, axis_x, axis_y] = search.best();
  return {
      {x_m, y_m, z_m}, static_cast<float>(degrees(-std::asin(axis_y))), static_cast<float>(degrees(std::asin(axis_x)))};
}

}  // namespace tussock::beam_layout
