#pragma once

#include <string>

namespace tussock {

/// Returns the name of the instruction set that the stages use on this processor.
std::string get_active_simd_target();
/// Returns the names of all instruction sets in this build, separated by spaces.
std::string get_compiled_simd_targets();

}  // namespace tussock
