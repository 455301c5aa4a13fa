// The GPU's collectives, from one warp to the largest block.
#include <gtest/gtest.h>

#include <algorithm>
#include <cub/util_type.cuh>
#include <iterator>
#include <numeric>
#include <vector>

#include "backend/block-inl.h"
#include "backend/cuda_executor.h"
#include "runtime/handles.h"

namespace tussock::gpu {
namespace {

constexpr int kMaxThreadCount = 1024;

struct CollectiveResults {
  struct {
    int sum, max_value, min_value, list_size;
  } per_thread[kMaxThreadCount];
  int list[2 * kMaxThreadCount];
};

/// All values are negative, so that a zero from a nonexistent warp changes the maximum.
TUSSOCK_DEVICE_INLINE int get_thread_value(int thread) { return -1 - (thread + 5) * 37 % 1009; }

__global__ void run_collectives(CollectiveResults* results) {
  __shared__ cub::Uninitialized<Block::Scratch> scratch;
  const Block block(static_cast<int>(blockDim.x), scratch.Alias());
  const int value = get_thread_value(block.thread_index());
  const int size = block.append(results->list, 0, value % 3 == 0, value);
  results->per_thread[block.thread_index()] = {block.reduce_sum(value), block.reduce_max(value),
                                               block.reduce_min(-value),
                                               block.append(results->list, size, value % 2 == 0, value)};
}

class Collectives : public testing::TestWithParam<int> {};

TEST_P(Collectives, ReturnTheResultToEveryThread) {
  const int thread_count = GetParam();
  const Stream stream = make_stream();
  const PinnedBytes memory = make_pinned_bytes(sizeof(CollectiveResults));
  auto* results = reinterpret_cast<CollectiveResults*>(memory.get());
  CudaExecutor(1, stream.get()).launch(run_collectives, 1, thread_count, results);
  ASSERT_EQ(cudaStreamSynchronize(stream.get()), cudaSuccess);

  std::vector<int> values(thread_count);
  for (int thread = 0; thread < thread_count; ++thread) values[thread] = get_thread_value(thread);
  std::vector<int> expected_list;
  for (const int factor : {3, 2}) {
    std::ranges::copy_if(values, std::back_inserter(expected_list), [&](int value) { return value % factor == 0; });
  }
  EXPECT_EQ(std::vector<int>(results->list, results->list + expected_list.size()), expected_list);

  const int sum = std::accumulate(values.begin(), values.end(), 0);
  const int max_value = std::ranges::max(values);
  for (int thread = 0; thread < thread_count; ++thread) {
    const auto& actual = results->per_thread[thread];
    ASSERT_EQ(actual.sum, sum);
    ASSERT_EQ(actual.max_value, max_value);
    ASSERT_EQ(actual.min_value, -max_value);
    ASSERT_EQ(actual.list_size, static_cast<int>(expected_list.size()));
  }
}

INSTANTIATE_TEST_SUITE_P(Threads, Collectives, testing::Values(32, 96, kMaxThreadCount));

}  // namespace
}  // namespace tussock::gpu
