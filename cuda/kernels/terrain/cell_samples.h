#pragma once

#include <cstdint>

namespace tussock {

/// The feature vectors of the cells that one sensor observed in this frame, in no fixed order.
struct CellSamplesView {
  int capacity;  ///< A multiple of `kTileSampleCount`.
  int feature_count;
  const int* sample_count;
  const std::uint8_t* values;  ///< Laid out like `SampleBuffers::values`.
  /// 1 + the sample's index, or 0 for a cell that the sensor did not observe. It is padded by one vector.
  const int* cell_to_sample;
};

}  // namespace tussock
