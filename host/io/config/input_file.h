// Reads files. Every failure throws an `Error` whose message starts with the path.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

#include "tussock/error.h"

namespace tussock::io {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;

/// Returns an error with the message "PATH: MESSAGE".
Error make_file_error(const std::filesystem::path& path, const std::string& message);

std::size_t get_file_size_bytes(const std::filesystem::path& path);

/// Fills `destination` from the start of the file. Throws `Error` if the file is shorter.
void read_bytes(const std::filesystem::path& path, std::span<std::byte> destination);

/// Reads a file or pipe to its end. Throws `Error` as soon as the size exceeds `max_size_bytes`.
std::string read_text(const std::filesystem::path& path, std::size_t max_size_bytes = 256 * kMebibyte);

}  // namespace tussock::io
