// The contents of the model files embedded in the library. Each is empty if the build excludes that model.
#pragma once

#include <string_view>

namespace tussock {

std::string_view get_built_in_terrain_bytes();
std::string_view get_built_in_obstacles_bytes();
std::string_view get_built_in_obstacles_simulated_bytes();

}  // namespace tussock
