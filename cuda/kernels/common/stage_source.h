// The first include of a stage.cu. It has no guard, because the CPU back end includes each stage once per instruction
// set, through host/core/cpu/stages.cpp.in.
#include "kernels/common/target.h"

// TUSSOCK_EXPORT_ENTRY(entry, Args) defines the function `tussock::entry` that a stage's header declares, for this
// back end. It calls `tussock::TUSSOCK_TARGET::entry(executor, args)`, with the best instruction set on a CPU.
#undef TUSSOCK_EXPORT_ENTRY
#ifdef TUSSOCK_TARGET_GPU
#define TUSSOCK_EXPORT_ENTRY(entry, Args)                                              \
  namespace tussock {                                                                  \
  void entry(CudaExecutor& executor, const Args& args) { gpu::entry(executor, args); } \
  }
#elif HWY_ONCE
#define TUSSOCK_EXPORT_ENTRY(entry, Args)                                                              \
  namespace tussock {                                                                                  \
  HWY_EXPORT(entry);                                                                                   \
  void entry(CpuExecutor& executor, const Args& args) { HWY_DYNAMIC_DISPATCH(entry)(executor, args); } \
  }
#else
#define TUSSOCK_EXPORT_ENTRY(entry, Args)
#endif
