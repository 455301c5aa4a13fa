#pragma once

#include <cstddef>
#include <functional>

#include "tussock/cloud.h"

namespace tussock {

/// The maximum size of a view from `subsample_cloud`.
inline constexpr std::size_t kMaxCloudSampleSize = 8192;

/// Returns a view of evenly spaced points of `cloud`, in the same memory. Checks that repeat on every frame read only
/// these points, so that a cloud in device memory need not be downloaded.
inline CloudView subsample_cloud(CloudView cloud) {
  // An odd step visits every beam of a scan in firing order.
  const std::size_t step = cloud.size / (kMaxCloudSampleSize / 2) | 1;
  cloud.size /= step;
  cloud.stride_bytes *= step;
  return cloud;
}

/// A cloud in any memory, as the layout estimation reads it.
struct SampledCloud {
  CloudView host_sample;    ///< The points of `subsample_cloud`, in host memory.
  std::size_t point_count;  ///< Of the entire cloud.
  /// Returns the entire cloud in host memory, which may need an allocation and a download.
  std::function<CloudView()> get_host_cloud;
};

}  // namespace tussock
