// Parses scan formats from memory. Each function throws `Error` for invalid input; the caller adds the path.
#pragma once

#include <string_view>

#include "io/scan.h"

namespace tussock::io {

/// Parses the floats `x y z intensity` per point, with no header.
void parse_kitti(std::string_view bytes, Scan& scan);
/// Parses the floats `x y z intensity ring` per point, with no header.
void parse_nuscenes(std::string_view bytes, Scan& scan);
/// Parses PCL's format, in the encodings `ascii`, `binary` and `binary_compressed`.
void parse_pcd(std::string_view bytes, Scan& scan);
/// Parses the vertices of a PLY file, in ASCII or in binary of either byte order.
void parse_ply(std::string_view bytes, Scan& scan);

}  // namespace tussock::io
