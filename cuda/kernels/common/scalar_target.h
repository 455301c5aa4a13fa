// Include this before any kernel header to compile it for single numbers, in `tussock::scalar`. Host code then gets
// exactly the values that the kernels compute.
#pragma once

#define TUSSOCK_TARGET_SCALAR
#include "kernels/common/target.h"
