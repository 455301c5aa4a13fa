// The output of the scatter stage, as later stages read it.
#pragma once

#include "kernels/obstacles/cell_evidence.h"

namespace tussock {

struct ScatterView {
  /// Per seed. Scatter does not distinguish shapes, so all evidence is for the class "curved or other obstacle".
  const CellEvidence* evidence;
};

}  // namespace tussock
