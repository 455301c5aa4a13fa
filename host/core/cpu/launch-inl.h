// Maps the three kinds of kernel onto loops that the CPU's threads share.
#if defined(TUSSOCK_CPU_LAUNCH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_CPU_LAUNCH_INL_H
#undef TUSSOCK_CPU_LAUNCH_INL_H
#else
#define TUSSOCK_CPU_LAUNCH_INL_H
#endif

#include "core/cpu/cpu_executor.h"
#include "kernels/common/kernel-inl.h"

#ifdef TUSSOCK_SANITIZED
#define TUSSOCK_KERNEL_LOOP
#else
// Without flattening, GCC leaves lambdas as calls and passes their lanes through memory.
#define TUSSOCK_KERNEL_LOOP HWY_NOINLINE HWY_FLATTEN
#endif

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

using Executor = CpuExecutor;

// `__restrict` tells the compiler that stores to the stage's buffers do not change `args` itself.
template <class Kernel, class Args>
TUSSOCK_KERNEL_LOOP void run_rows(const Args& __restrict args, int begin, int end) {
  const ImageShape& shape = args.image.shape;
  for (int row = begin; row < end; ++row) {
    for (int column = 0; column < shape.column_count; column += kLaneCount)
      Kernel::run(args, get_pixel(shape, row, column));
  }
}

template <class Kernel, class Args>
TUSSOCK_KERNEL_LOOP void run_items(const Args& __restrict args, int begin, int end) {
  for (int item = begin; item < end; ++item) Kernel::run(args, item);
}

template <class Kernel, class Args>
TUSSOCK_KERNEL_LOOP void run_blocks(const Args& __restrict args, int begin, int end) {
  alignas(64) typename Kernel::Shared shared;
  const Block block{.is_single_threaded = end - begin == get_item_count<Kernel>(args)};
  for (int item = begin; item < end; ++item) Kernel::run(args, block, shared, item);
}

template <class Kernel, class Args>
void launch_kernel(Executor& executor, const Args& args) {
  if constexpr (PixelKernel<Kernel, Args>) {
    executor.parallel_for<run_rows<Kernel, Args>>(args.image.shape.row_count, args);
  } else if constexpr (ItemKernel<Kernel, Args>) {
    executor.parallel_for<run_items<Kernel, Args>>(get_item_count<Kernel>(args), args);
  } else {
    executor.parallel_for<run_blocks<Kernel, Args>>(get_item_count<Kernel>(args), args);
  }
}

/// A launch costs a CPU nothing, and its threads share the work more evenly one kernel at a time.
template <class... Kernels, class Args>
void launch_independent_kernels(Executor& executor, const Args& args) {
  (launch_kernel<Kernels>(executor, args), ...);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
