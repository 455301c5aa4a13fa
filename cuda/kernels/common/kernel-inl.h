// The contract of a kernel: a struct with static functions, which both back ends launch.
//
// `Args` holds the read-only inputs of the kernel's stage, and that stage's parameters and buffers.
#if defined(TUSSOCK_COMMON_KERNEL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_COMMON_KERNEL_INL_H
#undef TUSSOCK_COMMON_KERNEL_INL_H
#else
#define TUSSOCK_COMMON_KERNEL_INL_H
#endif

#include <concepts>

#include "kernels/common/image_shape.h"
#include "kernels/common/lanes-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

/// Runs once per `kLaneCount` adjacent pixels of `args.image.shape`.
template <class Kernel, class Args>
concept PixelKernel = requires(const Args& args, Pixel pixel) {
  { args.image.shape } -> std::convertible_to<ImageShape>;
  Kernel::run(args, pixel);
};

/// `get_capacity` is the max number of items. The host calls it, so it must not read through a pointer.
/// A kernel whose number of items depends on the frame also has `get_count`, which runs where the kernel runs.
template <class Kernel, class Args>
concept HasCapacity = requires(const Args& args) {
  { Kernel::get_capacity(args) } -> std::same_as<int>;
};

/// Runs once per item, in one thread.
template <class Kernel, class Args>
concept ItemKernel = HasCapacity<Kernel, Args> && requires(const Args& args, int item) { Kernel::run(args, item); };

/// Runs once per item, in a block of `kThreadCount` GPU threads that share an uninitialized `Shared`.
template <class Kernel, class Args>
concept BlockKernel = HasCapacity<Kernel, Args> &&
                      requires(const Args& args, const Block& block, typename Kernel::Shared& shared, int item) {
                        { Kernel::kThreadCount } -> std::convertible_to<int>;
                        Kernel::run(args, block, shared, item);
                      };

template <class Kernel, class Args>
TUSSOCK_DEVICE_INLINE int get_item_count(const Args& args) {
  if constexpr (requires { Kernel::get_count(args); }) {
    return Kernel::get_count(args);
  } else {
    return Kernel::get_capacity(args);
  }
}

/// A base for block kernels whose item is a tile of `kTileSize` consecutive elements.
template <int kTileSize, int kBlockThreadCount>
struct TiledKernelBase {
  static constexpr int kThreadCount = kBlockThreadCount;
  static constexpr int kTileElementCount = kTileSize;

  static TUSSOCK_HOST_DEVICE int get_block_count(int element_count) {
    return divide_round_up(element_count, kTileSize);
  }
};

/// Adjacent pixels of one row.
struct RowSegment {
  int first;  ///< The index of the first pixel in a channel.
  int size;
};

/// A base for block kernels whose item is a segment of up to `kSegmentSize` pixels of a row of `args.image`.
template <int kSegmentSize>
struct RowSegmentKernelBase {
  static constexpr int kColumnCount = kSegmentSize;

  static TUSSOCK_HOST_DEVICE int get_segments_per_row(const ImageShape& shape) {
    return divide_round_up(shape.column_count, kColumnCount);
  }

  template <class Args>
  static TUSSOCK_HOST_DEVICE int get_capacity(const Args& args) {
    return args.image.shape.row_count * get_segments_per_row(args.image.shape);
  }

  static TUSSOCK_DEVICE_INLINE Pixel get_first_pixel(const ImageShape& shape, int item) {
    return get_pixel(shape, item / get_segments_per_row(shape), item % get_segments_per_row(shape) * kColumnCount);
  }

  static TUSSOCK_DEVICE_INLINE RowSegment get_segment(const ImageShape& shape, int item) {
    const Pixel first = get_first_pixel(shape, item);
    return {first.index, min(kColumnCount, shape.column_count - first.column)};
  }
};

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
