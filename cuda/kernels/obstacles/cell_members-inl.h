// Finds the members of a cell, for the Hough and scatter stages. All members lie in one window of the range image, so
// no points have to be sorted or binned.
#if defined(TUSSOCK_OBSTACLES_CELL_MEMBERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_CELL_MEMBERS_INL_H
#undef TUSSOCK_OBSTACLES_CELL_MEMBERS_INL_H
#else
#define TUSSOCK_OBSTACLES_CELL_MEMBERS_INL_H
#endif

#include "kernels/obstacles/cell_evidence.h"
#include "kernels/obstacles/cells/view-inl.h"
#include "kernels/obstacles/connectivity/view-inl.h"
#include "kernels/obstacles/edges/view.h"
#include "kernels/range_image/view-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

TUSSOCK_DEVICE_INLINE int quantize_evidence(float evidence) { return to_int(evidence * kEvidenceStepCount); }

/// Only a sloped pixel can be the centre of a cell (Morris 2016, section 5.1).
TUSSOCK_DEVICE_INLINE bool is_seed_sloped(const EdgeView& edges, const CellSeed& seed) {
  return seed.occluded_point == kNoPoint && (edges.packed[seed.pixel] & kSlopedFlag) != 0;
}

/// The shared storage of `find_cell_members`.
struct CellMembers {
  int run_starts[kMaxCellRunCount];
  int pixels[kMaxCellRunCount * kCellRunColumnCount + kMaxLaneCount];
};

TUSSOCK_DEVICE_INLINE bool are_coprime(int a, int b) {
  while (b != 0) {
    const int remainder = a % b;
    a = b;
    b = remainder;
  }
  return a == 1;
}

/// Returns the stride at which at most `kMaxCellRunCount` runs of `window` are read. It is coprime with the window's
/// width, so that the sample covers every column and cannot miss a thin pole.
TUSSOCK_DEVICE_INLINE int compute_run_stride(const CellWindow& window) {
  int stride = divide_round_up(get_run_count(window), kMaxCellRunCount);
  while (stride > 1 && !are_coprime(window.runs_per_row, stride)) ++stride;
  return stride;
}

/// Collective: lists the first pixel of each run to read, and returns the number of runs.
TUSSOCK_DEVICE_INLINE int select_window_runs(const ImageShape& shape, const Block& block, const CellWindow& window,
                                             int* run_starts) {
  const int width = window.runs_per_row;
  const int run_stride = compute_run_stride(window);
  const int run_count = divide_round_up(get_run_count(window), run_stride);

  const int first_pixel = get_pixel(shape, window.first_row, 0).index;
  for (int first = block.first_lane(); first < run_count; first += block.kLaneStride) {
    const Ints run = iota(first) * run_stride;
    const Ints row = divide_floor(run, width);
    const Ints column = (run - row * width + int{window.first_run}) * kCellRunColumnCount;
    store(run_starts + first,
          first_pixel + row * shape.stride + column - bit_if(column >= shape.column_count, shape.column_count));
  }
  block.sync();
  return run_count;
}

/// Collective: lists the object pixels in the cell around `seed`, in image order, and returns their number.
TUSSOCK_DEVICE_INLINE int find_cell_members(const RangeImageView& image, const ConnectivityView& connectivity,
                                            const CellParams& cells, const Block& block, const CellSeed& seed,
                                            CellMembers& members) {
  const unsigned candidate_count =
      select_window_runs(image.shape, block, seed.window, members.run_starts) * kCellRunColumnCount;
  const Points center{seed.x, seed.y, seed.z};
  int member_count = 0;
  for (unsigned first = 0; first < candidate_count; first += block.kLaneStride) {
    const unsigned candidate = first + block.first_lane();
    const int index = candidate < candidate_count ? members.run_starts[candidate / kCellRunColumnCount] +
                                                        static_cast<int>(candidate % kCellRunColumnCount)
                                                  : 0;
    const Mask is_member =
        is_inside_cell(cells, load_points(image, index) - center) && is_object_pixel(connectivity, index);
    member_count = block.append(members.pixels, member_count, is_member, iota(index));
  }
  block.sync();
  return member_count;
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
