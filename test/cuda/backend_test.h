// The fixture and helpers for the tests of the CUDA back end.
#pragma once

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstring>
#include <functional>
#include <string>

#include "cuda/call_spy.h"
#include "runtime/handles.h"
#include "sim/scan.h"
#include "tussock/pipeline.h"

namespace tussock::test {

#ifdef TUSSOCK_EMULATED
inline constexpr bool kIsEmulated = true;
#else
inline constexpr bool kIsEmulated = false;
#endif

/// How often a large frame is compared. A race on a GPU may not show in the first run.
inline constexpr int kRepeatCount = kIsEmulated ? 1 : 3;

/// Skips the test if there is no usable GPU, or fails it if TUSSOCK_REQUIRE_GPU is 1.
class BackendTest : public testing::Test {
 protected:
  void SetUp() override;
};

/// Returns a scan from `x_m` along the demo scene's track. It has 12 beams, 2 degrees apart: few enough points to
/// emulate, and enough for every label.
sim::Scan make_small_scan(const sim::ScanOptions& options = {}, double x_m = 0);

Config make_backend_config(Backend backend, Config config = {});

/// A CPU and a CUDA pipeline with the same configuration.
struct BackendPair {
  Pipeline cpu;
  Pipeline gpu;
  bool keeps_samples;

  explicit BackendPair(const Config& config = {})
      : cpu(make_backend_config(Backend::kCpu, config)),
        gpu(make_backend_config(Backend::kCuda, config)),
        keeps_samples(config.obstacles.keep_samples) {}

  /// Expects bit-identical results, details and samples from both pipelines. Returns the CUDA pipeline's result.
  const Result& process_and_compare(const Frame& frame);
  const Result& process_and_compare(const CloudView& cloud) { return process_and_compare(Frame{cloud}); }
};

/// The result arrays may be in host or device memory.
void expect_same_results(const Result& actual, const Result& expected);
void expect_same_details(const Details& actual, const Details& expected);
void expect_same_samples(const ObstacleSamples& actual, const ObstacleSamples& expected);
void expect_same_samples(const TerrainSamples& actual, const TerrainSamples& expected);

/// Expects a frame's graph to have branches, and to stay within the limits on its critical path and its node count.
void expect_graph_within_limits(const GraphShape& graph);

/// Expects `action` to throw an `Error` whose message contains `substring`.
void expect_error(const std::function<void()>& action, const std::string& substring);

/// A copy of a cloud or an image in device memory. The allocation has no padding, so that an overrun is detected.
template <class View>
class DeviceCopy {
 public:
  /// Queues the copy on `stream`, and does not wait for it.
  DeviceCopy(const View& host_view, cudaStream_t stream)
      : pinned_(gpu::make_pinned_bytes(bytes_of(host_view))),
        device_(gpu::make_device_bytes(bytes_of(host_view), stream)),
        view_(host_view) {
    std::memcpy(pinned_.get(), host_view.data, bytes_of(host_view));
    gpu::check_cuda(cudaMemcpyAsync(device_.get(), pinned_.get(), bytes_of(host_view), cudaMemcpyHostToDevice, stream),
                    "copy an input");
    view_.data = device_.get();
    view_.memory = Memory::kDevice;
  }

  const View& view() const { return view_; }

 private:
  gpu::PinnedBytes pinned_;
  gpu::DeviceBytes device_;
  View view_;
};
using DeviceCloud = DeviceCopy<CloudView>;

}  // namespace tussock::test
