#include "io/config/input_file.h"

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace tussock::io {
namespace {

namespace fs = std::filesystem;

constexpr const char* kIncompleteReadMessage = "read failed before the end of the file";

std::ifstream open_input_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw make_file_error(path, "cannot read the file: " + std::generic_category().message(errno));
  if (fs::is_directory(path)) throw make_file_error(path, "cannot read the file: the path is a directory");
  return file;
}

}  // namespace

Error make_file_error(const fs::path& path, const std::string& message) {
  return Error{path.string() + ": " + message};
}

std::size_t get_file_size_bytes(const fs::path& path) {
  std::error_code error;
  const std::size_t size_bytes = fs::file_size(path, error);
  if (error) throw make_file_error(path, "cannot read the file: " + error.message());
  return size_bytes;
}

void read_bytes(const fs::path& path, std::span<std::byte> destination) {
  if (!open_input_file(path).read(reinterpret_cast<char*>(destination.data()), std::ssize(destination))) {
    throw make_file_error(path, kIncompleteReadMessage);
  }
}

std::string read_text(const fs::path& path, std::size_t max_size_bytes) {
  const auto check_size = [&](std::size_t size_bytes) {
    if (size_bytes <= max_size_bytes) return;
    throw make_file_error(path,
                          "file size exceeds the limit of " + std::to_string(max_size_bytes / kMebibyte) + " MiB");
  };
  std::ifstream file = open_input_file(path);
  std::string text;
  if (fs::is_regular_file(path)) {
    const std::size_t size_bytes = get_file_size_bytes(path);
    check_size(size_bytes);
    text.reserve(size_bytes);
  }
  std::array<char, 1 << 16> block;
  while (const std::size_t block_bytes = file.read(block.data(), block.size()).gcount()) {
    check_size(text.size() + block_bytes);
    text.append(block.data(), block_bytes);
  }
  if (file.bad()) throw make_file_error(path, kIncompleteReadMessage);
  return text;
}

}  // namespace tussock::io
