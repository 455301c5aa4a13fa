#pragma once

#include <cstdint>

#include "eval/labelled_sequence.h"

namespace tussock::train {

/// Returns a randomly augmented copy of `frame` that imitates other sensors. Images get a different exposure, white
/// balance and blur. An image without a scan is also scaled and possibly mirrored, together with its mask. A scan
/// loses its intensities with probability 0.5.
eval::LabelledFrame augment_frame(eval::LabelledFrame frame, std::uint64_t seed);

}  // namespace tussock::train
