#pragma once

#include <memory>

#include "backend/compute_backend.h"
#include "tussock/config.h"

namespace tussock {

std::unique_ptr<ComputeBackend> make_cpu_backend(const Config& config);

}  // namespace tussock
