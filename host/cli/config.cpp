// tussock config: prints the configuration that any other command would use with the same options.
#include <print>

#include "cli/commands.h"
#include "io/config_writer.h"

namespace tussock::cli {

int execute_config(const io::PipelineOptions& options) {
  io::ConfigPaths paths;
  const Config config = io::load_config(options, &paths);
  std::print("{}", io::config_to_yaml(config, paths));
  return kExitSuccess;
}

}  // namespace tussock::cli
