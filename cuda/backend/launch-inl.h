// Maps the three kinds of kernel onto CUDA grids. A profiler shows each as run_blocks<Kernel, Args>, or likewise.
#if defined(TUSSOCK_BACKEND_LAUNCH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_BACKEND_LAUNCH_INL_H
#undef TUSSOCK_BACKEND_LAUNCH_INL_H
#else
#define TUSSOCK_BACKEND_LAUNCH_INL_H
#endif

#include <cub/util_type.cuh>

#include "backend/cuda_executor.h"
#include "kernels/common/kernel-inl.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

using Executor = CudaExecutor;

/// The block size of pixel and item kernels. Small blocks waste few registers, and spread short loops over more
/// multiprocessors.
inline constexpr int kLoopThreadCount = 128;

TUSSOCK_DEVICE_INLINE int get_grid_thread_index() {
  return static_cast<int>(blockIdx.x * kLoopThreadCount + threadIdx.x);
}
TUSSOCK_DEVICE_INLINE int get_grid_thread_count() { return static_cast<int>(gridDim.x * kLoopThreadCount); }

// `__grid_constant__` lets a kernel refer to `args` in constant memory, without a copy per thread.
// Launch bounds of one resident block stop the compiler from spilling registers to fit more.
template <class Kernel, class Args>
__global__ void __launch_bounds__(kLoopThreadCount, 1) run_pixels(const __grid_constant__ Args args) {
  const ImageShape& shape = args.image.shape;
  for (int pixel = get_grid_thread_index(); pixel < shape.row_count * shape.column_count;
       pixel += get_grid_thread_count()) {
    Kernel::run(args, get_pixel(shape, pixel / shape.column_count, pixel % shape.column_count));
  }
}

template <class Kernel, class Args>
__global__ void __launch_bounds__(kLoopThreadCount, 1) run_items(const __grid_constant__ Args args) {
  const int item_count = get_item_count<Kernel>(args);
  for (int item = get_grid_thread_index(); item < item_count; item += get_grid_thread_count()) Kernel::run(args, item);
}

template <class Kernel, class Args>
__global__ void __launch_bounds__(Kernel::kThreadCount, 1) run_blocks(const __grid_constant__ Args args) {
  static_assert(Kernel::kThreadCount % kWarpThreadCount == 0, "kThreadCount must be a multiple of the warp size");
  __shared__ cub::Uninitialized<typename Kernel::Shared> shared;
  __shared__ cub::Uninitialized<Block::Scratch> scratch;
  __builtin_assume(threadIdx.x < unsigned{Kernel::kThreadCount});  // Loops of one iteration are then not unrolled.
  const Block block(Kernel::kThreadCount, scratch.Alias());
  const int item_count = get_item_count<Kernel>(args);
  for (int item = static_cast<int>(blockIdx.x); item < item_count; item += static_cast<int>(gridDim.x)) {
    Kernel::run(args, block, shared.Alias(), item);
    block.sync();  // The next item reuses the shared storage.
  }
}

template <class Kernel, class Args>
void launch_kernel(Executor& executor, const Args& args) {
  static_assert(sizeof(Args) <= 4096, "Args must fit a kernel's parameters on every driver");
  if constexpr (PixelKernel<Kernel, Args>) {
    const int pixel_count = args.image.shape.row_count * args.image.shape.column_count;
    executor.launch(run_pixels<Kernel, Args>, divide_round_up(pixel_count, kLoopThreadCount), kLoopThreadCount, args);
  } else if constexpr (ItemKernel<Kernel, Args>) {
    executor.launch(run_items<Kernel, Args>, divide_round_up(Kernel::get_capacity(args), kLoopThreadCount),
                    kLoopThreadCount, args);
  } else {
    executor.launch(run_blocks<Kernel, Args>, Kernel::get_capacity(args), Kernel::kThreadCount, args);
  }
}

template <class... Kernels, class Args>
void launch_independent_kernels(Executor& executor, const Args& args) {
  executor.run_concurrently([&] { launch_kernel<Kernels>(executor, args); }...);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
