// One libFuzzer executable for all targets. TUSSOCK_FUZZ_TARGET selects one; if it is unset, the targets are listed.
#include <cstdint>
#include <cstdlib>
#include <format>
#include <print>

#include "fuzz/targets.h"
#include "io/file.h"

namespace {

tussock::fuzz::Target selected_target;

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  tussock::fuzz::Targets targets = tussock::fuzz::make_file_targets();
  targets.merge(tussock::fuzz::make_pipeline_targets());
  const char* name = std::getenv("TUSSOCK_FUZZ_TARGET");
  if (name == nullptr) {
    for (const auto& entry : targets) std::println("{}", entry.first);
    std::exit(0);
  }
  selected_target = targets.at(name);
  tussock::io::ensure_directory("corpus");
  int seed_index = 0;
  for (const std::string& seed : selected_target.make_seeds()) {
    // A rejected seed would cover only the first checks of the parser, so its error terminates the program.
    selected_target.run(seed);
    tussock::io::write_file(std::format("corpus/seed{}", seed_index++), seed);
  }
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    selected_target.run({data, data + size});
  } catch (const tussock::Error&) {  // Rejecting an input is correct behaviour.
  }
  return 0;
}
