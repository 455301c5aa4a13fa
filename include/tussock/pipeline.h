/// @mainpage
/// Give a tussock::Frame to a tussock::Pipeline, and read its tussock::Result. tussock::Config holds every setting.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "tussock/config.h"
#include "tussock/error.h"
#include "tussock/frame.h"
#include "tussock/result.h"

struct CUstream_st;

namespace tussock {

struct Details;
struct ObstacleSamples;
struct TerrainSamples;

/// A `cudaStream_t`, without the CUDA headers.
using CudaStream = CUstream_st*;

/// The stream that runs a frame, and the memory that receives its results.
struct SubmitOptions {
  /// Null selects the pipeline's stream. For the default stream, pass `cudaStreamLegacy`.
  CudaStream stream = nullptr;
  Memory results = Memory::kHost;  ///< `Memory::kDevice` needs the CUDA back end.
};

/// Labels the frames of lidars and their cameras, and accumulates them in a map.
/// Results are bit-identical across back ends, thread counts and runs.
///
/// Only one thread at a time may use a pipeline. Separate pipelines share no state.
class Pipeline {
 public:
  /// Throws `Error` for a setting out of range, or for a back end that cannot run here.
  explicit Pipeline(const Config& config = {});
  Pipeline(Pipeline&& other) noexcept;
  Pipeline& operator=(Pipeline&& other) noexcept;
  ~Pipeline();

  /// Labels a frame. It allocates only for the first frame, a much larger one, or a changed beam layout.
  const Result& process(const Frame& frame);

  /// Queues a frame, and returns the arrays that will hold its results when the stream has executed it.
  /// The frame's buffers and the stream are borrowed until `wait()`. The CPU back end runs synchronously.
  const ResultArrays& submit(const Frame& frame, const SubmitOptions& options = {});

  /// Completes the submitted frame. If the frame does not fit the current beam layout, the queued pass has labelled
  /// every point unknown; this call then re-estimates the layout and labels the frame again, into new arrays.
  const Result& wait();

  /// Classifies the terrain in square cells of an image that comes without a scan. It needs no calibration.
  /// It returns when the result is complete, and allocates only when the image's size changes.
  const Result& classify_image(const ImageView& image, const SubmitOptions& options = {});
  /// As above, with a segmentation of the image, as in `Frame::class_probabilities`.
  const Result& classify_image(const ImageView& image, const ClassProbabilityView& class_probabilities,
                               const SubmitOptions& options);

  /// Preallocates for scans with the layout of `sample` and up to `max_points` points, so that later frames do not
  /// allocate. It applies to the lidar `sample.lidar`, and does not change the map.
  void reserve(const Frame& sample, std::size_t max_points = 0);

  /// Clears the map and the history of poses and timestamps. It first completes any frame in flight.
  void reset_map();

  /// Returns a copy of the last frame's intermediate results. Include "tussock/details.h" to use it.
  Details details() const;
  /// Returns a copy of the learned classifier's features in the last frame. Requires `ObstacleConfig::keep_samples`.
  ObstacleSamples obstacle_samples() const;
  /// Returns a copy of the terrain features of the last frame or image. Include "tussock/terrain_samples.h" to use it.
  TerrainSamples terrain_samples() const;

  /// Returns the class names of the terrain ids 1, 2, and so on. Empty if terrain is disabled.
  const std::vector<std::string>& terrain_classes() const;

  /// Returns the back end in use: `Backend::kCpu` or `Backend::kCuda`.
  Backend backend() const;
  /// Returns the GPU's name, or the instruction set and thread count. If `Backend::kAuto` fell back to the CPU, the
  /// text includes the reason.
  const std::string& backend_description() const;
  /// Returns the total size of the pipeline's host and device buffers.
  std::size_t memory_bytes() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace tussock
