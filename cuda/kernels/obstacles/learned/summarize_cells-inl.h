// Summarizes a sample of each cell's members, and adds the summary to the regions that contain the cell's seed.
#if defined(TUSSOCK_OBSTACLES_LEARNED_SUMMARIZE_CELLS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_LEARNED_SUMMARIZE_CELLS_INL_H
#undef TUSSOCK_OBSTACLES_LEARNED_SUMMARIZE_CELLS_INL_H
#else
#define TUSSOCK_OBSTACLES_LEARNED_SUMMARIZE_CELLS_INL_H
#endif

#include "kernels/obstacles/learned/regions-inl.h"
#include "kernels/obstacles/local_features/view-inl.h"
#include "kernels/range_image/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::learned {

/// The runs of a cell's window that are read.
struct WindowSample {
  int run_starts[kMaxCellRunCount];

  /// Returns the channel index of the sample's pixel number `i`.
  TUSSOCK_DEVICE_INLINE int get_pixel_index(unsigned i) const {
    return run_starts[i / kCellRunColumnCount] + static_cast<int>(i % kCellRunColumnCount);
  }
};

/// Returns about `sampling_factor` sqrt(n) for a window of n runs. Near cells are few and have many pixels, so they get
/// more runs but a smaller fraction of their window. The count has the parity of the window's width, for a symmetric
/// pattern.
TUSSOCK_DEVICE_INLINE int compute_sample_run_count(const LearnedParams& params, const CellWindow& window) {
  const int target_count =
      min(to_int(params.sampling_factor * sqrt(to_float(get_run_count(window)))), kMaxCellRunCount - 1);
  return min(target_count + ((target_count ^ window.runs_per_row) & 1), get_run_count(window));
}

/// Distributes `run_count` runs evenly over the rows of `window`, and cycles through its columns so that the sample
/// cannot miss a thin pole. If the window is wider than `run_count`, the column advances by the golden ratio of the
/// width. The pattern is symmetric about the window's centre, so it is the same for an inverted lidar.
TUSSOCK_DEVICE_INLINE void sample_window_runs(const ImageShape& shape, const Block& block, const CellWindow& window,
                                              int run_count, int* run_starts) {
  constexpr float kInverseGoldenRatio = 0.618034F;
  const bool covers_all_columns = window.runs_per_row <= run_count;
  const float width = to_float(window.runs_per_row);
  const float rows_per_run = to_float(1 + window.extra_row_count) / to_float(run_count);
  const float cycles_per_run = covers_all_columns ? 1 / width : kInverseGoldenRatio;
  const float first_cycle = covers_all_columns ? to_float((window.runs_per_row - run_count) / 2) * cycles_per_run
                                               : 0.5F - 0.5F * to_float(run_count) * cycles_per_run;
  const int first_pixel = get_pixel(shape, window.first_row, 0).index;
  for (int first = block.first_lane(); first < run_count; first += block.kLaneStride) {
    const Floats run_center = to_float(iota(first)) + 0.5F;
    const Floats cycles = first_cycle + run_center * cycles_per_run;
    const Ints column =
        (to_int(min((cycles - floor(cycles)) * width, width - 1)) + int{window.first_run}) * kCellRunColumnCount;
    store(run_starts + first, first_pixel + to_int(run_center * rows_per_run) * shape.stride + column -
                                  bit_if(column >= shape.column_count, shape.column_count));
  }
}

/// Collective: sums each of `values` over the block, into consecutive fields of `summary`. Returns the first sum.
template <int kFieldCount>
TUSSOCK_DEVICE_INLINE int reduce_to_summary(const Block& block, int* summary, int first_field,
                                            const Ints (&values)[kFieldCount]) {
  int first_sum = 0;
  TUSSOCK_UNROLL
  for (int i = 0; i < kFieldCount; ++i) {
    const int sum = block.reduce_sum(values[i]);
    if (block.thread_index() == 0) summary[(first_field + i) * kTileSampleCount] = sum;
    if (i == 0) first_sum = sum;
  }
  return first_sum;
}

/// Collective: counts the pixels of `sample` for which `is_selected(index)` is true, and sums their first `kWordCount`
/// words of local features. The count is returned and written to `count_field`, and the sums to the fields after it.
template <int kWordCount, class Predicate>
TUSSOCK_DEVICE_INLINE int sum_local_features(const LocalFeatureView& local_features, const Block& block,
                                             const WindowSample& sample, int pixel_count, const Predicate& is_selected,
                                             int* summary, int count_field) {
  Ints sums[1 + kWordCount * kPairsPerWord];
  TUSSOCK_UNROLL
  for (Ints& sum : sums) sum = 0;
  for (int i = block.first_lane(); i < pixel_count;) {
    WordAccumulator accumulators[kWordCount];
    for (const int end = min(pixel_count, i + WordAccumulator::kMaxTermCount * block.kLaneStride); i < end;
         i += block.kLaneStride) {
      const int index = sample.get_pixel_index(i);
      const Mask active_mask = is_selected(index);
      increment_if(active_mask, sums[0]);
      TUSSOCK_UNROLL
      for (int word = 0; word < kWordCount; ++word)
        accumulators[word].add(active_mask, load(local_features.words[word] + index));
    }
    TUSSOCK_UNROLL
    for (int pair = 0; pair < kWordCount * kPairsPerWord; ++pair) {
      sums[1 + pair] = sums[1 + pair] + accumulators[pair / kPairsPerWord].get_pair(pair % kPairsPerWord);
    }
  }
  return reduce_to_summary(block, summary, count_field, sums);
}

/// Collective: writes the fields from `SummaryField::kSumX` to `kSumXY`.
template <class Predicate>
TUSSOCK_DEVICE_INLINE void sum_moments(const LearnedArgs& args, const Block& block, const CellSeed& seed,
                                       const WindowSample& sample, int pixel_count, const Predicate& is_member,
                                       int* summary) {
  Ints moments[] = {0, 0, 0, 0, 0, 0, 0};
  for (int i = block.first_lane(); i < pixel_count; i += block.kLaneStride) {
    const int index = sample.get_pixel_index(i);
    const Points offset =
        zero_unless(is_member(index), load_points(args.image, index) - Points{seed.x, seed.y, seed.z});
    const Ints x = to_int(offset.x * args.local_features.steps_per_m);
    const Ints y = to_int(offset.y * args.local_features.steps_per_m);
    const Ints z = to_int(offset.z * args.local_features.steps_per_m);
    const Ints terms[] = {x, y, z, x * x, y * y, z * z, x * y};
    TUSSOCK_UNROLL
    for (int moment = 0; moment <= SummaryField::kSumXY - SummaryField::kSumX; ++moment)
      moments[moment] = moments[moment] + terms[moment];
  }
  reduce_to_summary(block, summary, SummaryField::kSumX, moments);
}

/// Collective: summarizes the members among the first `pixel_count` pixels of `sample`, and returns their number.
TUSSOCK_DEVICE_INLINE int summarize_cell(const LearnedArgs& args, const Block& block, const CellSeed& seed,
                                         const WindowSample& sample, int pixel_count, int* summary) {
  const LocalFeatureView& local_features = args.local_features;
  const auto to_steps = [&](float offset_m) { return to_int(offset_m * local_features.steps_per_m); };
  // The offsets are zero unless the seed is occluded.
  const Ints center_xy = local_features.xy_position[seed.pixel] + to_steps(seed.x - args.image.x[seed.pixel]) +
                         to_steps(seed.y - args.image.y[seed.pixel]) * 65536;
  const Floats center_z = seed.z;
  const Floats half_height_m = args.cells.params.half_height_m;
  const Ints squared_radius_bound =
      square(round_to_position_steps(args.cells.params.radius_m, local_features.steps_per_m)) + 1;
  const auto is_member = [&](int index) {
    const Ints offset_xy = load(local_features.xy_position + index) - center_xy;
    return dot_halves(offset_xy, offset_xy) < squared_radius_bound &&
           abs(load(args.image.z + index) - center_z) <= half_height_m;
  };
  const int member_count = sum_local_features<kLocalFeatureWordCount>(local_features, block, sample, pixel_count,
                                                                      is_member, summary, SummaryField::kMemberCount);
  if (args.params.summary_field_count == SummaryField::kBasicCount) return member_count;

  const auto is_in_core = [&](int index) { return load(args.cells.pixel_to_voxel + index) == seed.voxel; };
  sum_local_features<1>(local_features, block, sample, pixel_count, is_in_core, summary,
                        SummaryField::kCoreMemberCount);
  sum_moments(args, block, seed, sample, pixel_count, is_member, summary);
  return member_count;
}

/// An item is `kLaneCount` seeds. Running each step for all of them lets a CPU overlap their memory latencies.
struct SummarizeCellsKernel : SeedKernelBase<kLaneCount> {
  static constexpr int kThreadCount = Policy::kSummaryThreadCount;
  struct Shared {
    WindowSample samples[kLaneCount];
  };

  static TUSSOCK_DEVICE_INLINE void run(const LearnedArgs& args, const Block& block, Shared& shared, int item) {
    const int first = item * kLaneCount;
    const int seed_count = min(kLaneCount, get_seed_count(args.cells) - first);
    const CellSeed* seeds = args.cells.seeds + first;
    if (block.thread_index() == 0 && args.params.uses_regions) assign_regions(args, first);
    int run_counts[kLaneCount];
    for (int i = 0; i < seed_count; ++i) {
      run_counts[i] = compute_sample_run_count(args.params, seeds[i].window);
      sample_window_runs(args.image.shape, block, seeds[i].window, run_counts[i], shared.samples[i].run_starts);
    }
    block.sync();
    for (int i = 0; i < seed_count; ++i) {
      int* summary = get_summary(args, first + i);
      float pixels_per_member = to_float(get_run_count(seeds[i].window)) / to_float(run_counts[i]);
      // A sample can miss all members of a thin object. It is then replaced by the run that contains the seed.
      // An occluded seed may have no members at all.
      while (summarize_cell(args, block, seeds[i], shared.samples[i], run_counts[i] * kCellRunColumnCount, summary) ==
                 0 &&
             seeds[i].occluded_point == kNoPoint) {
        block.sync();
        if (block.thread_index() == 0)
          shared.samples[i].run_starts[0] = seeds[i].pixel / kCellRunColumnCount * kCellRunColumnCount;
        block.sync();
        run_counts[i] = 1;
        pixels_per_member = 1;
      }
      if (block.thread_index() == 0)
        summary[SummaryField::kPixelsPerMember * kTileSampleCount] = float_to_bits(pixels_per_member);
    }
    if (block.thread_index() != 0 || !args.params.uses_regions) return;
    for (int i = 0; i < seed_count; ++i) add_to_regions(args, block, first + i);
  }
};

}  // namespace tussock::TUSSOCK_TARGET::learned
TUSSOCK_END_TARGET

#endif
