// Conversion between forests and samples on the host and their tiled layout in the kernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/common/forest.h"
#include "kernels/common/memory_resource.h"
#include "tussock/forest.h"

namespace tussock {

/// Copies a validated forest into `memory`, in the layout that the kernels evaluate.
ForestView upload_forest(const Forest& forest, MemoryResource& memory);

/// Allocates the inputs and outputs of a forest for `capacity` samples, rounded up to a multiple of the tile size.
SampleBuffers allocate_samples(int capacity, int feature_count, int output_count, MemoryResource& memory);

/// Returns the size of the tiles that hold the first `sample_count` samples.
std::size_t get_tile_byte_count(const SampleBuffers& samples, int sample_count);

/// Appends the features of the sample `sample_index` to `values`, from a host copy of the tiles.
void append_sample_features(std::span<const std::uint8_t> tiles, int feature_count, int sample_index,
                            std::vector<std::uint8_t>& values);

}  // namespace tussock
