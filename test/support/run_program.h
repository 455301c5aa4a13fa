// Runs the `tussock` executable. The CMake function tussock_test_starts_program() defines its path.
#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "io/file.h"

namespace tussock::test {

struct ProgramResult {
  int exit_code;  ///< -1 if a signal terminated the shell.
  std::string standard_output;
  std::string standard_error;
};

/// Runs `tussock ARGUMENTS` in a shell, after `shell_prefix` (such as "ulimit -f 1; "). It captures the output in the
/// files `stdout` and `stderr` of the working directory.
inline ProgramResult run_tussock(const std::string& arguments, const std::string& shell_prefix = "") {
  const std::string command =
      shell_prefix + TUSSOCK_EMULATOR " '" TUSSOCK_PROGRAM "' " + arguments + " >stdout 2>stderr";
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, io::read_text("stdout"), io::read_text("stderr")};
}

}  // namespace tussock::test
