// A test fixture and helpers for tests that read and write files.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "io/file.h"

namespace tussock::test {

namespace fs = std::filesystem;

/// Runs each test with a new, empty temporary directory as its working directory. The name contains spaces, which
/// exposes missing quotes.
class TemporaryDirectoryTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(mkdtemp(directory_.data()), nullptr);
    fs::current_path(directory_);
  }

  void TearDown() override {
    fs::current_path(previous_directory_);
    fs::remove_all(directory_);
  }

 private:
  fs::path previous_directory_ = fs::current_path();
  std::string directory_ = fs::absolute(fs::temp_directory_path() / "tussock test XXXXXX").string();
};

/// Returns the object representation of `values`.
template <class T>
std::string to_bytes(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// Writes `bytes` to `path`, and creates its parent directories.
inline void write_test_file(const fs::path& path, const std::string& bytes) {
  io::ensure_directory(fs::absolute(path).parent_path());
  io::write_file(path, bytes);
}

inline std::set<std::string> list_file_names(const fs::path& directory) {
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) names.insert(entry.path().filename());
  return names;
}

}  // namespace tussock::test
