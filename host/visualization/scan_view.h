#pragma once

#include "tussock/details.h"
#include "tussock/result.h"
#include "visualization/canvas.h"

namespace tussock::visualization {

/// Draws a labelled scan: a legend, two top views, of which the wider extends to `max_range_m`, and the range image.
/// `result` must be in host memory.
Canvas draw_scan(const Details& details, const Result& result, float max_range_m);

}  // namespace tussock::visualization
