#pragma once

#include <filesystem>

#include "tussock/cloud.h"
#include "tussock/result.h"

namespace tussock::io {

/// Writes a binary PCD file: every point of `cloud` in order, as `x y z intensity label score terrain`.
void write_pcd(const std::filesystem::path& path, const CloudView& cloud, const ResultArrays& results);

/// Returns whether the file at `path` has the fields that `write_pcd` writes.
bool is_labelled_pcd(const std::filesystem::path& path);

}  // namespace tussock::io
