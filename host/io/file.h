// Reads files, and writes them atomically. Every failure throws an `Error` whose message starts with the path.
#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>
#include <system_error>

#include "io/config/input_file.h"  // IWYU pragma: export

namespace tussock::io {

/// An output file that is written under a temporary name and renamed by `commit()`, so that no reader observes a
/// partial file. The destructor removes an uncommitted file.
class PendingFile {
 public:
  explicit PendingFile(std::filesystem::path path);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  const std::filesystem::path& path() const { return path_; }
  /// Does not throw: `close()` or `commit()` reports the first write error.
  void append(std::string_view bytes);
  /// Throws unless every byte was written. To replace several files consistently, close all before committing any.
  void close();
  void commit();

 private:
  void record_failure();
  void throw_if_failed() const;

  std::filesystem::path path_;
  std::filesystem::path temporary_path_;
  std::ofstream stream_;
  std::error_code error_;
};

/// Removes the temporary file of every `PendingFile`. Call it only when the process is about to terminate: it keeps a
/// lock, so a thread that constructs or destroys a `PendingFile` afterwards blocks indefinitely.
void remove_pending_files_at_exit();

/// Writes `bytes` atomically, through a `PendingFile`.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Creates the directory `path` and its parents, unless they exist.
void ensure_directory(const std::filesystem::path& path);

}  // namespace tussock::io
