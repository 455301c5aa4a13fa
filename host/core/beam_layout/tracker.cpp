#include "core/beam_layout/tracker.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace tussock {
namespace {

bool has_ring_field(const CloudView& cloud) { return cloud.ring.type != FieldType::kAbsent; }

}  // namespace

FitRange BeamLayoutTracker::get_fit_range() const {
  return state_ == State::kTracking ? tracking_fit_range_ : FitRange{0, std::numeric_limits<float>::max()};
}

BeamLayoutTracker::Update BeamLayoutTracker::update_layout(const SampledCloud& cloud, const LidarConfig& lidar,
                                                           bool has_cameras) {
  BeamLayoutEstimate estimate = estimator_.estimate(cloud, lidar, has_cameras);
  const Update update{.status = estimate.status, .mounting = estimate.mounting};
  if (update.status != Status::kOk) return update;
  detected_lidar_ = update.mounting ? std::optional(apply_mounting(*update.mounting, lidar)) : std::nullopt;
  estimate_ = std::move(estimate);
  had_ring_field_ = has_ring_field(cloud.host_sample);
  state_ = State::kProvisional;
  return update;
}

void BeamLayoutTracker::discard_if_ring_field_changed(const CloudView& cloud) {
  if (has_ring_field(cloud) != had_ring_field_) state_ = State::kNoLayout;
}

void BeamLayoutTracker::confirm_layout(const RangeImageCounters& counters) {
  constexpr float kTolerance = 0.75F;
  constexpr float kMinFitFraction = 1e-6F;  // A frame in which no return fits is never accepted.
  if (state_ != State::kProvisional) return;
  const float fit_fraction = static_cast<float>(counters.fitting_count) / static_cast<float>(counters.return_count);
  tracking_fit_range_ = {std::max(fit_fraction * kTolerance, kMinFitFraction), fit_fraction / kTolerance};
  state_ = State::kTracking;
}

void BeamLayoutTracker::discard_if_provisional() {
  if (state_ == State::kProvisional) state_ = State::kNoLayout;
}

}  // namespace tussock
