// One window of the random field, stored as a checkerboard. window_layout.h describes the layout.
//
// Only differences of energy matter, so unaries and messages are stored relative to those of label 0, which needs none.
#if defined(TUSSOCK_TERRAIN_CRF_WINDOW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_TERRAIN_CRF_WINDOW_INL_H
#undef TUSSOCK_TERRAIN_CRF_WINDOW_INL_H
#else
#define TUSSOCK_TERRAIN_CRF_WINDOW_INL_H
#endif

#include <cstdint>

#include "kernels/common/math-inl.h"
#include "kernels/terrain/crf/sensor_fusion-inl.h"
#include "kernels/terrain/crf/stage.h"
#include "kernels/terrain/crf/window_layout.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::crf {

/// `kShortLaneCount` consecutive sites of one parity.
struct Sites {
  int parity;
  int first;

  /// Directions 0 to 3 are right, left, down and up from parity 0, and the opposite from parity 1.
  static TUSSOCK_DEVICE_INLINE int get_site_offset(int direction) {
    return (direction < 2 ? 0 : kCrfWindowStride / 2) * (1 - direction % 2 * 2) - direction % 2;
  }
  /// Returns the index into a window's labels and unaries.
  TUSSOCK_DEVICE_INLINE int get_index() const { return parity * kPaddedSiteCount + kSitePadding + first; }
  TUSSOCK_DEVICE_INLINE int get_neighbor_index(int direction) const {
    return Sites{1 - parity, parity == 0 ? first + get_site_offset(direction) : first - get_site_offset(direction)}
        .get_index();
  }
  /// Returns the index into a window's links and messages. A link is stored at its end of parity 0.
  TUSSOCK_DEVICE_INLINE int get_link_index(int direction) const {
    return direction * kPaddedSiteCount + (parity == 0 ? get_index() : get_neighbor_index(direction));
  }
};

/// `kLaneCount` arbitrary cells of a window.
struct WindowCells {
  static constexpr int kColumnBits = 6;
  Ints packed;  ///< The row, above `kColumnBits` of the column.

  TUSSOCK_DEVICE_INLINE Ints row() const { return packed >> kColumnBits; }
  TUSSOCK_DEVICE_INLINE Ints column() const { return packed & ((1 << kColumnBits) - 1); }
  TUSSOCK_DEVICE_INLINE Ints get_row_major_index() const { return row() * int{kCrfWindowStride} + column(); }
  TUSSOCK_DEVICE_INLINE Mask is_even() const { return (get_row_major_index() & 1) == 0; }

  // These three match those of `Sites`.
  TUSSOCK_DEVICE_INLINE Ints get_index() const {
    return (get_row_major_index() >> 1) + int{kSitePadding} + bit_if(!is_even(), kPaddedSiteCount);
  }
  TUSSOCK_DEVICE_INLINE Ints get_neighbor_index(int direction) const {
    const int offset = Sites::get_site_offset(direction) + kPaddedSiteCount;
    return get_index() + select(is_even(), Ints(offset), Ints(-offset));
  }
  TUSSOCK_DEVICE_INLINE Ints get_link_index(int direction) const {
    return select(is_even(), get_index(), get_neighbor_index(direction)) + direction * kPaddedSiteCount;
  }
};

/// The shared storage of a window. Most of a window is empty, so all loops run over lists of the observed cells.
struct WindowState {
  std::int16_t labels[2 * kPaddedSiteCount];
  std::int16_t link_energies[kLinksPerSite * kPaddedSiteCount];
  std::int16_t second_label_energies[kEnergiesPerLabel];                ///< For a window with two labels.
  int observed_cells[kCrfWindowSide * kCrfWindowSide + kMaxLaneCount];  ///< As `WindowCells::packed`.
  int observed_sites[2][kSiteCount + 1];  ///< Per parity: `Sites::first` of each vector with an observed cell.
};

/// The position of a window in the grid, and its observed cells.
struct Window {
  int index;
  int first_grid_cell;  ///< The index of the window's corner, which may lie outside the grid.
  int grid_column_count;
  ActiveClassSet classes;
  int observed_cell_count;
  WindowState* state;

  TUSSOCK_DEVICE_INLINE Ints get_grid_cell(const WindowCells& cells) const {
    return first_grid_cell + cells.row() * grid_column_count + cells.column();
  }

  /// Calls `visit(cells)` for the first `cell_count` of `observed_cells`. The last one repeats to fill its vector.
  template <class Visit>
  TUSSOCK_DEVICE_INLINE void for_each_cell(const Block& block, int cell_count, const Visit& visit) const {
    for (int i = block.first_lane(); i < cell_count; i += block.kLaneStride) {
      visit(WindowCells{
          select(iota(i) < cell_count, load(state->observed_cells + i), Ints(state->observed_cells[cell_count - 1]))});
    }
  }
};

/// The `kStaticLabelCount` of a window whose number of labels is known only at run time.
inline constexpr int kDynamicLabelCount = 0;

/// A window with its energies. With a `kStaticLabelCount` of 2, it needs far less work, and only shared storage.
template <int kStaticLabelCount>
struct EnergyWindow : Window {
  int dynamic_label_count;
  std::int16_t* dynamic_energies;
  int observed_site_counts[2];

  TUSSOCK_DEVICE_INLINE int label_count() const {
    return kStaticLabelCount == kDynamicLabelCount ? dynamic_label_count : kStaticLabelCount;
  }
  TUSSOCK_DEVICE_INLINE std::int16_t* energies() const {
    return kStaticLabelCount == kDynamicLabelCount ? dynamic_energies : state->second_label_energies;
  }

  /// Requires `label >= 1`.
  TUSSOCK_DEVICE_INLINE std::int16_t* get_unaries(int label) const {
    return energies() + (label - 1) * kEnergiesPerLabel;
  }
  /// Requires `label >= 1`. A link holds one message: that of the end which was updated last.
  TUSSOCK_DEVICE_INLINE std::int16_t* get_messages(int label) const {
    return get_unaries(label) + 2 * kPaddedSiteCount;
  }

  template <int kParity, class Visit>
  TUSSOCK_DEVICE_INLINE void for_each_site(const Block& block, const Visit& visit) const {
    for (int i = block.thread_index(); i < observed_site_counts[kParity]; i += block.kThreadCount) {
      visit(Sites{kParity, state->observed_sites[kParity][i]});
    }
  }
};

/// Calls `visit(direction)` four times. Unlike a loop, this leaves small arrays in registers under every compiler.
template <class Visit>
TUSSOCK_DEVICE_INLINE void for_each_direction(const Visit& visit) {
  visit(0);
  visit(1);
  visit(2);
  visit(3);
}

/// `Numbers` is `Shorts` or `Ints`.
template <class Numbers>
struct Neighborhood {
  Numbers labels[kLinksPerSite];
  Numbers link_energies[kLinksPerSite];

  /// Returns the energy that a cell saves by taking `label`: that of the links to the neighbours which have it.
  TUSSOCK_DEVICE_INLINE Numbers sum_agreeing_links(Numbers label) const {
    return (zero_unless(labels[0] == label, link_energies[0]) + zero_unless(labels[1] == label, link_energies[1])) +
           (zero_unless(labels[2] == label, link_energies[2]) + zero_unless(labels[3] == label, link_energies[3]));
  }
};

TUSSOCK_DEVICE_INLINE ShortMask is_observed_site(const WindowState& state, int index) {
  return load_shorts(state.labels + index) < broadcast_short(kUnobservedLabel);
}

/// Collective: lists the cells of window `index` that a sensor with a classifier observed.
TUSSOCK_DEVICE_INLINE Window list_observed_cells(const CrfArgs& args, const Block& block, WindowState& state,
                                                 int index) {
  const TerrainPredictionView& predictions = args.predictions;
  const int grid_column_count = args.params.shape.column_count;
  const int top = index / args.params.windows_per_row * kCrfCoreSide - kCrfHaloWidth;
  const int left = index % args.params.windows_per_row * kCrfCoreSide - kCrfHaloWidth;
  const int begin_column = max(-left, 0);
  const int end_column = min(int{kCrfWindowSide}, grid_column_count - left);
  const int end_row = min(int{kCrfWindowSide}, args.params.shape.row_count - top);
  const auto [lidar_mask, image_mask] = *predictions.counters;
  const int* lidar_cell_to_sample = lidar_mask == 0 ? nullptr : predictions.lidar.cell_to_sample;
  const int* image_cell_to_sample = image_mask == 0 ? nullptr : predictions.image.cell_to_sample;
  // A GPU's block covers several rows per iteration.
  const int lanes_per_row = min(block.kLaneStride, 1 << WindowCells::kColumnBits);
  Ints lidar_bits = 0;
  Ints image_bits = 0;
  int cell_count = 0;
  for (int first_row = max(-top, 0); first_row < end_row; first_row += block.kLaneStride / lanes_per_row) {
    for (int first_column = begin_column; first_column < end_column; first_column += lanes_per_row) {
      const int row = first_row + block.first_lane() / lanes_per_row;
      const int column = first_column + block.first_lane() % lanes_per_row;
      const auto load_sample_numbers = [&](const int* cell_to_sample) -> Ints {
        if (cell_to_sample == nullptr || row >= end_row || column >= end_column) return 0;
        return zero_unless(iota(column) < end_column,
                           load(cell_to_sample + (top + row) * grid_column_count + left + column));
      };
      const Ints lidar_numbers = load_sample_numbers(lidar_cell_to_sample);
      const Ints image_numbers = load_sample_numbers(image_cell_to_sample);
      lidar_bits = lidar_bits | lidar_numbers;
      image_bits = image_bits | image_numbers;
      cell_count = block.append(state.observed_cells, cell_count, (lidar_numbers | image_numbers) > 0,
                                iota(column) + (row << WindowCells::kColumnBits));
    }
  }
  const ActiveClassSet classes{block.reduce_max(lidar_bits) > 0 ? lidar_mask : 0,
                               block.reduce_max(image_bits) > 0 ? image_mask : 0};
  block.sync();
  return {index, top * grid_column_count + left, grid_column_count, classes, cell_count, &state};
}

}  // namespace tussock::TUSSOCK_TARGET::crf
TUSSOCK_END_TARGET

#endif
