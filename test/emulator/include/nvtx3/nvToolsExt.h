#pragma once

// NOLINTBEGIN: NVTX prescribes these names.
inline int nvtxRangePushA(const char*) { return 0; }
inline int nvtxRangePop() { return 0; }
// NOLINTEND
