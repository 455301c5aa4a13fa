// Work lists, with which a CPU skips the work that most of a tile does not need.
//
// A data-dependent branch is often mispredicted, and the iterations of a long loop do not overlap. So one short loop
// lists the elements that need more work, and later loops visit only those. Each thread has its own lists, so a GPU
// needs no barrier for them.
#if defined(TUSSOCK_MAP_WORK_LISTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_MAP_WORK_LISTS_INL_H
#undef TUSSOCK_MAP_WORK_LISTS_INL_H
#else
#define TUSSOCK_MAP_WORK_LISTS_INL_H
#endif

#include <cstdint>

#include "kernels/common/math-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET::map {

/// Distributes a tile of up to `kTileWidth` columns over the threads. A vector always belongs to the same thread.
template <int kTileWidth>
struct TileTraversal {
  int row_step;
  int first_row;  ///< Beyond the tile for a thread that has no work.
  int first_column;

  TUSSOCK_DEVICE_INLINE explicit TileTraversal(const Block& block)
      : row_step(max(block.kLaneStride / kTileWidth, 1)),
        first_row(block.first_lane() < row_step * kTileWidth ? block.first_lane() / kTileWidth : INT16_MAX),
        first_column(block.first_lane() % kTileWidth) {}
};

/// A list of vectors, each identified by one integer. `storage` needs one element per vector of the tile.
class VectorList {
 public:
  struct Iterator {
    const int* element;
    int stride;

    TUSSOCK_DEVICE_INLINE int operator*() const { return *element; }
    TUSSOCK_DEVICE_INLINE void operator++() { element += stride; }
    TUSSOCK_DEVICE_INLINE bool operator!=(const Iterator& other) const { return element != other.element; }
  };

  TUSSOCK_DEVICE_INLINE VectorList(const Block& block, int* storage)
      : begin_(storage + block.thread_index()), end_(begin_), stride_(block.kThreadCount) {}

  TUSSOCK_DEVICE_INLINE void append_if_any(Mask active_mask, int id) {
    *end_ = id;
    end_ += static_cast<int>(any(active_mask)) * stride_;
  }

  TUSSOCK_DEVICE_INLINE Iterator begin() const { return {begin_, stride_}; }
  TUSSOCK_DEVICE_INLINE Iterator end() const { return {end_, stride_}; }

 private:
  int* begin_;
  int* end_;
  int stride_;
};

/// A list of single lanes, compacted into full vectors. `storage` needs one element per element of the tile, plus
/// `kMaxLaneCount`.
class LaneList {
 public:
  TUSSOCK_DEVICE_INLINE LaneList(const Block& block, int* storage)
      : block_(block), storage_(storage), end_(block.first_lane()) {}

  TUSSOCK_DEVICE_INLINE void append(Mask active_mask, Ints values) {
    end_ = block_.append_thread_local(storage_, end_, active_mask, values);
  }

  /// The bound of `for (i = block.first_lane(); i < end(); i += block.kLaneStride)`.
  TUSSOCK_DEVICE_INLINE int end() const { return end_; }
  TUSSOCK_DEVICE_INLINE Mask is_listed(int i) const { return iota(i) < end_; }
  /// Lanes beyond the end of the list repeat the first lane's value.
  TUSSOCK_DEVICE_INLINE Ints get(int i) const { return select(is_listed(i), load(storage_ + i), Ints(storage_[i])); }

 private:
  const Block& block_;
  int* storage_;
  int end_;
};

/// Passes points from one short loop to the next.
template <int kSize>
struct PointCache {
  float x[kSize];
  float y[kSize];
  float z[kSize];

  TUSSOCK_DEVICE_INLINE Points get(int i) const { return {load(x + i), load(y + i), load(z + i)}; }
  TUSSOCK_DEVICE_INLINE void set(int i, const Points& points) {
    store(x + i, points.x);
    store(y + i, points.y);
    store(z + i, points.z);
  }
};

}  // namespace tussock::TUSSOCK_TARGET::map
TUSSOCK_END_TARGET

#endif
