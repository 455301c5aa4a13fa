// Random copies of a labelled scan that imitate other lidars, drivers and filters.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/random.h"
#include "train/training_scan.h"

namespace tussock::train {

class ScanAugmenter {
 public:
  /// Returns nothing if the pipeline cannot label `scan`. Unlabelled returns within 2 m may be relabelled as solid.
  static std::optional<ScanAugmenter> create(TrainingScan scan);

  const TrainingScan& get_original() const { return original_; }

  /// The copy is mirrored, rotated, scaled, shifted and tilted. It may have fewer beams, more noise, dropouts or dust,
  /// and it may be thinned, voxel-filtered or doubled so that it has no rings.
  TrainingScan make_copy(std::uint64_t seed) const;

 private:
  /// A point that has a pixel in the range image.
  struct RingPoint {
    int index;
    int row;
    int column;
  };

  TrainingScan original_;
  std::vector<RingPoint> ring_points_;  ///< Empty if the scan has no rings.
  int row_count_ = 0;
  int column_count_ = 0;

  void decimate_rings(TrainingScan& copy, sim::RandomGenerator& rng) const;
};

}  // namespace tussock::train
