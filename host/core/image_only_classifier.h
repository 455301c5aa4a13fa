#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

#include "backend/compute_backend.h"
#include "tussock/terrain_samples.h"

namespace tussock {

/// Classifies the terrain in images that have no scan. It has a separate back end, so lidar frames between two images
/// keep their workspace.
class ImageOnlyClassifier {
 public:
  explicit ImageOnlyClassifier(std::unique_ptr<ComputeBackend> backend) : backend_(std::move(backend)) {}

  /// Returns when the result is complete. It allocates only if the image size changes.
  const Result& classify_image(const Config& config, const Frame& frame, const SubmitOptions& options);

  /// Returns the features of the last image, or nothing if its classification failed.
  TerrainSamples copy_terrain_samples() const;

  std::size_t get_allocated_bytes() const { return backend_->get_allocated_bytes(); }

 private:
  std::unique_ptr<ComputeBackend> backend_;
  std::optional<FrameWorkspace> workspace_;
  std::pair<int, int> image_size_;  ///< The width and height for which the workspace was allocated.
  FrameCounters counters_{};
  Result result_;
};

}  // namespace tussock
