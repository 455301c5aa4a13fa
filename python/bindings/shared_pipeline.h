#pragma once

#include <mutex>
#include <utility>

#include "io/config/config_reader.h"
#include "tussock/pipeline.h"

namespace tussock::python {

/// A pipeline that Python threads share. To avoid deadlock, lock `mutex` only while the GIL is released.
struct SharedPipeline {
  SharedPipeline(Config initial_config, io::ConfigPaths config_paths)
      : config(std::move(initial_config)), paths(std::move(config_paths)), pipeline(config) {}

  const Config config;
  const io::ConfigPaths paths;
  Pipeline pipeline;
  std::mutex mutex;
};

}  // namespace tussock::python
