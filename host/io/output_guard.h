#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace tussock::io {

/// Prevents a command from overwriting one of its inputs, or the output of another input.
class OutputGuard {
 public:
  void protect_input(const std::filesystem::path& input);

  /// Reserves `output` for a result computed from `source`, and returns it. Throws `Error` if `output` is a protected
  /// input or is already reserved.
  std::filesystem::path reserve_path(const std::filesystem::path& output, const std::filesystem::path& source);

 private:
  std::set<std::string> inputs_;
  std::map<std::string, std::string> output_to_source_;
};

}  // namespace tussock::io
