#include "io/file.h"

#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <mutex>
#include <set>
#include <system_error>
#include <utility>

namespace tussock::io {
namespace {

namespace fs = std::filesystem;

std::error_code get_last_error() { return {errno, std::generic_category()}; }

struct TemporaryFileRegistry {
  std::mutex mutex;
  std::multiset<fs::path> paths;
};

/// The registry is never destroyed, because a signal may arrive during static destruction.
TemporaryFileRegistry& get_registry() {
  static auto* const registry = new TemporaryFileRegistry;
  return *registry;
}

}  // namespace

PendingFile::PendingFile(fs::path path)
    : path_(std::move(path)), temporary_path_(path_.string() + "." + std::to_string(getpid()) + ".part") {
  // Renaming onto a device or a pipe would replace it instead of writing to it.
  std::error_code ignored;
  if (fs::is_other(fs::status(path_, ignored))) {
    throw make_file_error(path_, "cannot write the file: the path is not a regular file");
  }
  const std::scoped_lock lock(get_registry().mutex);
  get_registry().paths.insert(temporary_path_);
  stream_.open(temporary_path_, std::ios::binary);
  record_failure();
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  fs::remove(temporary_path_, ignored);
  const std::scoped_lock lock(get_registry().mutex);
  get_registry().paths.erase(get_registry().paths.find(temporary_path_));
}

void PendingFile::record_failure() {
  if (!stream_ && !error_) error_ = get_last_error();
}

void PendingFile::append(std::string_view bytes) {
  stream_.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  record_failure();
}

void PendingFile::throw_if_failed() const {
  if (error_) throw make_file_error(path_, "cannot write the file: " + error_.message());
}

void PendingFile::close() {
  if (stream_.is_open()) stream_.close();
  record_failure();
  throw_if_failed();
}

void PendingFile::commit() {
  close();
  fs::rename(temporary_path_, path_, error_);
  throw_if_failed();
}

void remove_pending_files_at_exit() {
  get_registry().mutex.lock();
  std::error_code ignored;
  for (const fs::path& path : get_registry().paths) fs::remove(path, ignored);
}

void write_file(const fs::path& path, std::string_view bytes) {
  PendingFile file(path);
  file.append(bytes);
  file.commit();
}

void ensure_directory(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw make_file_error(path, "cannot create the directory: " + error.message());
}

}  // namespace tussock::io
