// Reading the packed edges.
#if defined(TUSSOCK_OBSTACLES_EDGES_VIEW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TUSSOCK_OBSTACLES_EDGES_VIEW_INL_H
#undef TUSSOCK_OBSTACLES_EDGES_VIEW_INL_H
#else
#define TUSSOCK_OBSTACLES_EDGES_VIEW_INL_H
#endif

#include "kernels/common/lanes-inl.h"
#include "kernels/obstacles/edges/view.h"

TUSSOCK_BEGIN_TARGET
namespace tussock::TUSSOCK_TARGET {

/// `shift` selects the direction, as `kLeftEdgeShift` does.
TUSSOCK_DEVICE_INLINE Ints get_edge_length(Ints packed_edges, int shift) {
  return packed_edges >> shift & kMaxEdgeLength;
}

}  // namespace tussock::TUSSOCK_TARGET
TUSSOCK_END_TARGET

#endif
