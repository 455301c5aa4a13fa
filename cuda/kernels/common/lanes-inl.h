// Provides `Floats`, `Ints`, `Mask`, `Bytes`, `Shorts`, `Block` and their operations for the current target.
// core/cpu/ documents each operation. This header has no guard, since those that it includes have their own.
#include "kernels/common/target.h"

#if defined(TUSSOCK_TARGET_GPU)
#include "backend/block-inl.h"
#include "kernels/common/scalar_byte_lanes-inl.h"
#include "kernels/common/scalar_lanes-inl.h"
#include "kernels/common/scalar_short_lanes-inl.h"
#elif defined(TUSSOCK_TARGET_SCALAR)
#include "kernels/common/scalar_byte_lanes-inl.h"
#include "kernels/common/scalar_lanes-inl.h"
#else
#include "core/cpu/block-inl.h"
#include "core/cpu/byte_lanes-inl.h"
#include "core/cpu/short_lanes-inl.h"
#endif
