// A viewpoint for a cloud without beams whose origin is near the ground, as in a vehicle's frame.
#pragma once

#include <optional>

#include "tussock/beam_layout.h"
#include "tussock/cloud.h"

namespace tussock::beam_layout {

/// If level ground passes close to the origin of `cloud`, returns the position above the origin from which its surfaces
/// overlap least. Returns nothing if the origin is itself a good viewpoint.
std::optional<Mounting> find_viewpoint(const CloudView& cloud);

}  // namespace tussock::beam_layout
