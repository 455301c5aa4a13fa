#pragma once

#include <optional>

#include "core/beam_layout/estimator.h"
#include "kernels/range_image/view.h"

namespace tussock {

/// Holds the current beam layout of one lidar, and detects when its frames stop fitting that layout.
class BeamLayoutTracker {
 public:
  enum class State {
    kNoLayout,     ///< No scan has been usable, or the layout was discarded.
    kProvisional,  ///< A layout was estimated, but no frame has measured its fit fraction. Every frame fits.
    kTracking,     ///< A frame fits if its fit fraction is close to that of the layout's first frame.
  };

  /// The outcome of `update_layout()`.
  struct Update {
    Status status;
    std::optional<Mounting> mounting;  ///< As `BeamLayoutEstimate::mounting`.
  };

  State state() const { return state_; }
  /// Null in `State::kNoLayout`.
  const BeamLayoutEstimate* estimate() const { return state_ == State::kNoLayout ? nullptr : &estimate_; }
  /// The lidar's configuration with the detected mounting applied, if the last successful estimate detected one.
  const std::optional<LidarConfig>& detected_lidar() const { return detected_lidar_; }

  /// Returns the fit fractions that a frame may have without a new estimate.
  FitRange get_fit_range() const;

  /// Estimates the layout from `cloud`, and enters `State::kProvisional`. With any status but
  /// `Status::kOk`, the layout and the state do not change. `lidar` and `has_cameras` must be the same in every call.
  Update update_layout(const SampledCloud& cloud, const LidarConfig& lidar, bool has_cameras);

  /// Discards the layout if `cloud` has a ring field and the estimate's cloud had none, or vice versa.
  void discard_if_ring_field_changed(const CloudView& cloud);

  /// In `State::kProvisional`, takes the fit fraction of a labelled frame as the reference, and enters
  /// `State::kTracking`.
  void confirm_layout(const RangeImageCounters& counters);

  /// Discards a layout that no frame has confirmed. Otherwise a later, different frame would set its reference.
  void discard_if_provisional();

 private:
  State state_ = State::kNoLayout;
  BeamLayoutEstimator estimator_;
  BeamLayoutEstimate estimate_;
  std::optional<LidarConfig> detected_lidar_;
  bool had_ring_field_ = false;
  FitRange tracking_fit_range_{};
};

}  // namespace tussock
