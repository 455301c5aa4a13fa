#pragma once

namespace tussock {

/// The kind of processor that a translation unit is compiled for. Kernels read it as `kProcessor`.
enum class Processor { kCpu, kGpu };

/// The tuning of one stage on one kind of processor: block sizes, tile sizes and loop shapes. No value in it may change
/// a result. Each stage specializes it in its own policy.h, so that tuning one stage recompiles only that stage.
template <class Stage, Processor kProcessor>
struct KernelPolicy;

}  // namespace tussock
