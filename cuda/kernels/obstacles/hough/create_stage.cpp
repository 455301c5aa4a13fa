#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "common/angles.h"
#include "kernels/obstacles/hough/stage.h"
#include "tussock/config.h"
#include "tussock/error.h"

namespace tussock {
namespace {

/// One axis of an accumulator, which covers the parameters from `-half_extent` to `half_extent`.
struct AccumulatorAxis {
  double half_extent;
  double bin_size;
};

int compute_center_bin(AccumulatorAxis axis) {
  return static_cast<int>(std::ceil(axis.half_extent / axis.bin_size - 1e-3));
}

/// Returns an accumulator that starts at `next_bin`, and advances `next_bin` to its end.
HoughAccumulator append_accumulator(AccumulatorAxis u, AccumulatorAxis v, int& next_bin) {
  HoughAccumulator accumulator{};
  accumulator.first_bin = next_bin;
  accumulator.center_u = compute_center_bin(u);
  accumulator.center_v = compute_center_bin(v);
  accumulator.width = 2 * accumulator.center_u + 1;
  accumulator.bin_count = round_up_to_vector_size(accumulator.width * (2 * accumulator.center_v + 1));
  accumulator.bins_per_u = static_cast<float>(1 / u.bin_size);
  accumulator.bins_per_v = static_cast<float>(1 / v.bin_size);
  next_bin += accumulator.bin_count;
  return accumulator;
}

/// Returns all parameters but `foliage_responses`, which needs memory.
HoughParams make_hough_params(const Config& config) {
  constexpr int kLearnedVoterCount = 16;
  constexpr double kMaxLineAngleTurns = 0.25;
  const HoughConfig& hough = config.hough;
  const bool is_learned = config.obstacles.method == Method::kLearned;

  HoughParams params{};
  params.max_voter_count = is_learned ? kLearnedVoterCount : config.cells.max_voters;
  params.uses_checkerboard = is_learned;
  params.bin_count = kMaxLaneCount;  // The peak search reads one word before each accumulator.
  for (int detector = 0; detector < kCurvedDetectorCount; ++detector) {
    const float radius_m = hough.radii_m[detector];
    const AccumulatorAxis axis{config.cells.radius_m + radius_m, hough.bin_per_radius * radius_m};
    params.radius_m[detector] = radius_m;
    params.max_edge_length_m[detector] = hough.max_edge_per_radius * radius_m;
    params.accumulators[detector] = append_accumulator(axis, axis, params.bin_count);
  }
  for (const int detector : {kSteepLineDetector, kParallelLineDetector}) {
    params.accumulators[detector] = append_accumulator(
        {config.cells.radius_m, hough.line_bin_m}, {kMaxLineAngleTurns, hough.line_bin_deg / 360}, params.bin_count);
  }
  params.parallel_cosine = static_cast<float>(std::cos(radians(hough.parallel_within_deg)));
  params.solid_above_log_ratio = config.obstacles.solid_above_log_ratio;
  return params;
}

}  // namespace

void check_accumulator_size(const Config& config) {
  if (const int bin_count = make_hough_params(config).bin_count; bin_count > kMaxHoughBinCount) {
    throw Error(
        "the Hough accumulators need " + std::to_string(bin_count) + " bins, but the maximum is " +
        std::to_string(kMaxHoughBinCount) +
        "; lower cells.radius_m, or raise hough.radii_m, hough.bin_per_radius, hough.line_bin_m or hough.line_bin_deg");
  }
}

HoughStage create_hough_stage(const Config& config, int max_seed_count, MemoryResource& memory) {
  const HoughBuffers buffers{.evidence = memory.allocate<CellEvidence>(max_seed_count),
                             .responses = memory.allocate<float>(std::size_t{kDetectorCount} * max_seed_count)};
  std::vector<float> knots;
  for (const ResponseCurve& curve : config.hough.foliage_response) {
    knots.insert(knots.end(), curve.begin(), curve.end());
  }
  HoughParams params = make_hough_params(config);
  params.foliage_responses = memory.allocate_copy(knots);
  return {params, buffers};
}

HoughView make_view(const HoughStage& stage) {
  return {.evidence = stage.buffers.evidence, .responses = stage.buffers.responses};
}

}  // namespace tussock
