// A fixture that exposes the range image stage's buffers.
#pragma once

#include <memory>
#include <string>

#include "backend/compute_backend.h"
#include "core/beam_layout/clouds.h"
#include "core/beam_layout/estimate.h"

namespace tussock::test {

/// Runs the CPU back end with the beam layout estimated from the cloud `first`.
class RangeImageRig {
 public:
  explicit RangeImageRig(const CloudView& first, const Config& config = make_config());
  static Config make_config();

  void run(const CloudView& cloud);

  const BeamLayoutEstimate& estimate() const { return estimate_; }
  const RangeImageView& image() const { return image_; }
  const RangeImageCounters& counters() const { return counters_; }
  double compute_fit_fraction() const { return 1.0 * counters_.fitting_count / counters_.return_count; }
  int get_row(std::size_t point) const {
    return (image().point_to_pixel[point] - image().shape.origin) / image().shape.stride;
  }

  /// Returns the fraction of the returns that lose their pixel to a nearer point.
  double compute_collision_fraction() const;
  /// Returns the number of holes per filled pixel. A hole is one empty pixel between two filled pixels of a row.
  double compute_hole_fraction() const;
  /// Returns the bytes of the x, y, z and range channels.
  std::string get_channel_bytes() const;

  /// Checks the last frame's pixels against the reference, and that each pixel holds the nearest of its points.
  void expect_image_matches(const Cloud& cloud) const;

 private:
  int count_filled_pixels() const;

  BeamLayoutEstimate estimate_;
  std::unique_ptr<ComputeBackend> backend_;
  Levelling levelling_;
  FrameWorkspace workspace_{};
  RangeImageCounters counters_{};
  RangeImageView image_{};
};

}  // namespace tussock::test
