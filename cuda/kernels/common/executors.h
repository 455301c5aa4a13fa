// The executors that a stage's entry function accepts. Each has `begin_stage(Stage)`, which ends the previous stage
// for timing and profiling, and `run_concurrently(branches...)`, whose branches must not depend on each other.
#pragma once

namespace tussock {

class CpuExecutor;
class CudaExecutor;

}  // namespace tussock
