// Launching kernels from a stage's entry function.
#if defined(TUSSOCK_COMMON_LAUNCH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_COMMON_LAUNCH_INL_H
#undef TUSSOCK_COMMON_LAUNCH_INL_H
#else
#define TUSSOCK_COMMON_LAUNCH_INL_H
#endif

#include "kernels/common/target.h"

#ifdef TUSSOCK_TARGET_GPU
#include "backend/launch-inl.h"
#else
#include "core/cpu/launch-inl.h"
#endif

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

/// Launches one kernel, or several that do not depend on each other. Each sees all that earlier launches wrote.
template <class... Kernels, class Args>
  requires((PixelKernel<Kernels, Args> || ItemKernel<Kernels, Args> || BlockKernel<Kernels, Args>) && ...)
void launch(Executor& executor, const Args& args) {
  launch_independent_kernels<Kernels...>(executor, args);
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
