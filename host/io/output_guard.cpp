#include "io/output_guard.h"

#include <format>
#include <system_error>

#include "io/config/text.h"
#include "io/file.h"

namespace tussock::io {
namespace {

namespace fs = std::filesystem;

/// Returns a key that is equal for all paths to one file. It ignores case, as exFAT does, which is common on recording
/// drives.
std::string get_path_key(const fs::path& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(path, error);
  return to_lower_case((error ? path : resolved).string());
}

}  // namespace

void OutputGuard::protect_input(const fs::path& input) { inputs_.insert(get_path_key(input)); }

fs::path OutputGuard::reserve_path(const fs::path& output, const fs::path& source) {
  const std::string key = get_path_key(output);
  if (inputs_.contains(key)) {
    throw make_file_error(output, "writing this output would overwrite an input; choose another --out");
  }
  if (const auto [first, is_new] = output_to_source_.emplace(key, source.string()); !is_new) {
    throw make_file_error(source, std::format("its output {} collides with the output of {}; rename one of the inputs",
                                              output.string(), first->second));
  }
  return output;
}

}  // namespace tussock::io
