// tussock run
#include <print>

#include "cli/commands.h"
#include "tussock/error.h"

namespace tussock::cli {

int execute_run(const report::RunOptions& options) {
  const report::RunOutcome outcome = report::run_sequence(options);
  std::print("{}", outcome.totals_text);
  if (!outcome.no_labels_error.empty()) throw Error(outcome.no_labels_error);
  return outcome.has_errors ? kExitFailure : kExitSuccess;
}

}  // namespace tussock::cli
