#pragma once

#include <set>

#include "tussock/map.h"

namespace tussock::eval {

/// Returns the total length of the 8-connected components of `cells`. The length of a component is that of the shortest
/// path within it between its two ends, plus one cell, so it follows curves and hardly depends on the width.
double measure_trail_length_m(const Map& map, std::set<int> cells);

}  // namespace tussock::eval
