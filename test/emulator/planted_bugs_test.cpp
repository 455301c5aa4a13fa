// Each kind of bug that the emulator must detect, planted in a small program that is otherwise correct.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <cub/util_type.cuh>

#include "backend/cuda_executor.h"
#include "runtime/handles.h"

namespace tussock::gpu {
namespace {

#ifdef TUSSOCK_ADDRESS_SANITIZER
constexpr bool kAddressSanitizer = true;
#else
constexpr bool kAddressSanitizer = false;
#endif
#ifdef TUSSOCK_THREAD_SANITIZER
constexpr bool kThreadSanitizer = true;
#else
constexpr bool kThreadSanitizer = false;
#endif

enum class Bug {
  kNone,
  kUnclearedShared,
  kNonAtomicIncrement,
  kNoBarrier,
  kWarpBarrier,
  kDivergentBarrier,
  kSharedOverrun,
  kGlobalOverrun,
  kMissingDependency,
};

constexpr int kThreadCount = 64;
constexpr int kBinCount = 8;
using Histogram = std::array<int, kBinCount>;
constexpr Histogram kExpectedHistogram{8, 8, 8, 8, 8, 8, 8, 8};

/// Each thread increments a bin in shared memory.
__global__ void compute_histogram(int* histogram, Bug bug) {
  __shared__ cub::Uninitialized<Histogram> storage;
  int* bins = storage.Alias().data();
  const int thread = static_cast<int>(threadIdx.x);

  if (thread < kBinCount + (bug == Bug::kSharedOverrun ? 1 : 0) && bug != Bug::kUnclearedShared) bins[thread] = 0;
  __syncthreads();

  if (bug == Bug::kNonAtomicIncrement) {
    ++bins[thread % kBinCount];
  } else {
    atomicAdd(&bins[thread % kBinCount], 1);
  }

  if (bug == Bug::kWarpBarrier) {
    __syncwarp();
  } else if (bug != Bug::kNoBarrier && (bug != Bug::kDivergentBarrier || thread < kBinCount)) {
    __syncthreads();
  }
  if (thread < kBinCount) histogram[thread + (bug == Bug::kGlobalOverrun ? 1 : 0)] = bins[thread];
}

__global__ void double_bins(int* histogram) {
  if (threadIdx.x < kBinCount) histogram[threadIdx.x] *= 2;
}

class PlantedBug : public testing::Test {
 protected:
  PlantedBug() { testing::GTEST_FLAG(death_test_style) = "threadsafe"; }

  int* get_device_histogram() const { return reinterpret_cast<int*>(memory_.get()); }
  cudaStream_t stream() const { return stream_.get(); }
  void launch_kernel(int* histogram, Bug bug) const {
    CudaExecutor(1, stream()).launch(compute_histogram, 1, kThreadCount, histogram, bug);
  }

  void queue_download(Histogram& histogram) const {
    check_cuda(cudaMemcpyAsync(&histogram, get_device_histogram(), sizeof histogram, cudaMemcpyDeviceToHost, stream()),
               "download");
  }

  Histogram run_kernel(Bug bug) const {
    Histogram histogram{};
    launch_kernel(get_device_histogram(), bug);
    queue_download(histogram);
    check_cuda(cudaStreamSynchronize(stream()), "wait");
    return histogram;
  }

  /// Captures a graph that computes the histogram and then doubles it. Returns the results of its first two launches.
  std::array<Histogram, 2> run_graph_twice(Bug bug) const {
    CudaExecutor executor(1, stream());
    const auto produce = [&] {
      executor.launch(compute_histogram, 1, kThreadCount, get_device_histogram(), Bug::kNone);
    };
    const auto consume = [&] { executor.launch(double_bins, 1, kThreadCount, get_device_histogram()); };
    check_cuda(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeThreadLocal), "begin a capture");
    if (bug == Bug::kMissingDependency) {
      executor.run_concurrently(produce, consume);
    } else {
      produce();
      consume();
    }
    cudaGraph_t graph = nullptr;
    check_cuda(cudaStreamEndCapture(stream(), &graph), "end a capture");
    const Graph graph_handle(graph);
    cudaGraphExec_t executable = nullptr;
    check_cuda(cudaGraphInstantiateWithFlags(&executable, graph, 0), "instantiate a graph");
    const GraphExec executable_handle(executable);

    std::array<Histogram, 2> histograms{};
    for (Histogram& histogram : histograms) {
      check_cuda(cudaGraphLaunch(executable, stream()), "launch a graph");
      queue_download(histogram);
    }
    check_cuda(cudaStreamSynchronize(stream()), "wait");
    return histograms;
  }

  /// A race changes the result in one of the two thread orders, and ThreadSanitizer reports it.
  void expect_race(Bug bug) const {
    if (kThreadSanitizer) {
      expect_race_report(bug);
    } else {
      EXPECT_FALSE(run_kernel(bug) == kExpectedHistogram && run_kernel(bug) == kExpectedHistogram);
    }
  }

  void expect_race_report(Bug bug) const {
    const auto run_and_exit = [&] {
      run_kernel(bug);
      std::exit(0);  // ThreadSanitizer changes the exit status if it has reported a race.
    };
    EXPECT_DEATH(run_and_exit(), "ThreadSanitizer: data race");
  }

 private:
  Stream stream_ = make_stream();
  DeviceBytes memory_ = make_device_bytes(sizeof(Histogram), stream());
};

TEST_F(PlantedBug, CorrectKernelPassesInBothThreadOrders) {
  EXPECT_EQ(run_kernel(Bug::kNone), kExpectedHistogram);
  EXPECT_EQ(run_kernel(Bug::kNone), kExpectedHistogram);
}

TEST_F(PlantedBug, MissingBarrierIsDetected) { expect_race(Bug::kNoBarrier); }

TEST_F(PlantedBug, WarpBarrierInsteadOfBlockBarrierIsDetected) { expect_race(Bug::kWarpBarrier); }

TEST_F(PlantedBug, DivergentBarrierAborts) { EXPECT_DEATH(run_kernel(Bug::kDivergentBarrier), "divergent barrier"); }

TEST_F(PlantedBug, NonAtomicIncrementIsDetected) {
  if (!kThreadSanitizer) GTEST_SKIP() << "needs TUSSOCK_SANITIZE=thread";
  expect_race_report(Bug::kNonAtomicIncrement);
}

TEST_F(PlantedBug, SharedOverrunIsDetected) {
  if (!kAddressSanitizer) GTEST_SKIP() << "needs TUSSOCK_SANITIZE=address";
  EXPECT_DEATH(run_kernel(Bug::kSharedOverrun), "global-buffer-overflow|insufficient space");  // ASan, or UBSan first.
}

TEST_F(PlantedBug, GlobalOverrunIsDetected) {
  if (!kAddressSanitizer) GTEST_SKIP() << "needs TUSSOCK_SANITIZE=address";
  EXPECT_DEATH(run_kernel(Bug::kGlobalOverrun), "use-after-poison");
}

TEST_F(PlantedBug, UninitializedSharedMemoryChangesTheResult) {
  EXPECT_NE(run_kernel(Bug::kUnclearedShared), kExpectedHistogram);
  EXPECT_NE(run_kernel(Bug::kUnclearedShared), kExpectedHistogram);
}

TEST_F(PlantedBug, HostPointerPassedToAKernelAborts) {
  Histogram host_histogram{};
  EXPECT_DEATH(launch_kernel(host_histogram.data(), Bug::kNone), "host pointer");
}

TEST_F(PlantedBug, DevicePointerReadOnTheHostCrashes) {
  const volatile int* first = get_device_histogram();
  EXPECT_DEATH(static_cast<void>(*first + 1), "");
}

TEST_F(PlantedBug, CopyInTheWrongDirectionAborts) {
  Histogram host_histogram{};
  EXPECT_DEATH(
      cudaMemcpyAsync(&host_histogram, get_device_histogram(), sizeof host_histogram, cudaMemcpyHostToDevice, stream()),
      "direction");
}

TEST_F(PlantedBug, MissingStreamSynchronizeReadsStaleData) {
  Histogram histogram{};
  launch_kernel(get_device_histogram(), Bug::kNone);
  queue_download(histogram);
  ASSERT_EQ(cudaStreamSynchronize(make_stream().get()), cudaSuccess);
  EXPECT_NE(histogram, kExpectedHistogram);
  ASSERT_EQ(cudaStreamSynchronize(stream()), cudaSuccess);
  EXPECT_EQ(histogram, kExpectedHistogram);
}

TEST_F(PlantedBug, MissingGraphDependencyChangesTheFirstLaunch) {
  constexpr Histogram kDoubled{16, 16, 16, 16, 16, 16, 16, 16};
  EXPECT_EQ(run_graph_twice(Bug::kNone), (std::array{kDoubled, kDoubled}));
  const auto [latest_first, earliest_first] = run_graph_twice(Bug::kMissingDependency);
  EXPECT_NE(latest_first, kDoubled);
  EXPECT_EQ(earliest_first, kDoubled) << "the capture order must hide this bug";
}

TEST_F(PlantedBug, AllocationInvalidatesACapture) {
  ASSERT_EQ(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeThreadLocal), cudaSuccess);
  EXPECT_THROW(make_device_bytes(4, stream()), Error);
  cudaGraph_t graph = nullptr;
  EXPECT_EQ(cudaStreamEndCapture(stream(), &graph), cudaErrorStreamCaptureInvalidated);
}

TEST_F(PlantedBug, NullStreamAborts) {
  EXPECT_DEATH(cudaMemsetAsync(get_device_histogram(), 0, 4, nullptr), "default stream");
}

}  // namespace
}  // namespace tussock::gpu
