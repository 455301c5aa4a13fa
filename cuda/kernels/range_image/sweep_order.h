// The order of the points in a scan that is stored ring after ring.
#pragma once

namespace tussock {

struct SweepOrder {
  int seam_azimuth;  ///< Where each ring starts, in azimuth steps.
  int direction;     ///< 1 if the azimuth rises from point to point, else -1.
  int is_top_first;  ///< 0 or 1.
  int pass_count;    ///< 2 if a complete scan of second returns follows the first, else 1.
};

}  // namespace tussock
