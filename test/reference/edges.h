// Connectivity, edges and steepness, pixel by pixel as Morris (2016) defines them in sections 4.2 to 4.4.
#pragma once

#include "tussock/config.h"
#include "tussock/details.h"

namespace tussock::reference {

/// Returns the range image and the ground of `details`, without the results of later stages.
Details copy_range_image(const Details& details);

/// Returns the pixel `step_count` away in a `Details::Direction`, or an empty pixel beyond the top and bottom rows.
const Details::Pixel& get_neighbor(const Details& image, int row, int column, int direction, int step_count);

void connect_pixels(Details& image, const ConnectivityConfig& config);
void extend_edges(Details& image, float roughness_m, int max_column_span, int max_row_span);
void measure_steepness(Details& image);

}  // namespace tussock::reference
