#include "core/frame_executor.h"

#include <algorithm>
#include <utility>

#include "core/beam_layout/cloud_sample.h"
#include "core/create_workspace.h"
#include "core/introspection/read_details.h"
#include "core/introspection/read_obstacle_samples.h"
#include "core/introspection/read_terrain_samples.h"

namespace tussock {
namespace {

/// Returns a minimal layout for frames without an estimate. They still run, to write unknown labels into the memory
/// that the caller requested.
BeamLayoutEstimate make_placeholder_estimate() {
  BeamLayoutEstimate estimate;
  estimate.status = Status::kOk;
  estimate.layout = {.row_source = RowSource::kElevation, .elevations_deg = {1, -1}, .columns = 2 * kHaloColumnCount};
  return estimate;
}

/// Returns the size of a point's record up to the end of its last field.
std::size_t get_record_bytes(CloudView cloud) {
  cloud.size = 1;
  return bytes_of(cloud);
}

}  // namespace

FrameExecutor::FrameExecutor(std::unique_ptr<ComputeBackend> backend, const RollingMap& map)
    : backend_(std::move(backend)), map_(map) {}

bool FrameExecutor::ensure_workspace(const Config& config, const BeamLayoutEstimate* estimate,
                                     std::size_t point_count) {
  const bool needs_placeholder = estimate == nullptr;
  if (workspace_ && has_placeholder_layout_ == needs_placeholder &&
      std::max(point_count, reserved_point_count_) <= static_cast<std::size_t>(workspace_->max_point_count)) {
    return false;
  }
  const BeamLayoutEstimate beams = needs_placeholder ? make_placeholder_estimate() : *estimate;
  const std::size_t pixel_count = beams.layout.elevations_deg.size() * beams.layout.columns;
  // The 25% margin avoids a reallocation for each slightly larger cloud.
  const std::size_t capacity =
      std::min(kMaxPoints, std::max({point_count + point_count / 4, pixel_count, reserved_point_count_}));
  workspace_.reset();
  backend_->release_workspace();
  FrameWorkspace workspace =
      create_frame_workspace(config, beams, static_cast<int>(capacity), backend_->get_workspace_memory(), map_);
  backend_->bind_workspace(workspace);
  workspace_ = workspace;
  has_placeholder_layout_ = needs_placeholder;
  return true;
}

ResultArrays FrameExecutor::launch_frame(const FrameInput& input, const SubmitOptions& options) {
  ensure_sample_capacity(input.scan.cloud);  // Otherwise the first degraded frame would allocate.
  return backend_->submit_frame(input, options);
}

CloudView FrameExecutor::get_host_cloud(CloudView cloud, CudaStream stream, std::vector<char>& buffer) const {
  if (cloud.memory == Memory::kDevice) {
    buffer.resize(bytes_of(cloud));
    backend_->download(buffer.data(), cloud.data, buffer.size(), stream);
    cloud.data = buffer.data();
    cloud.memory = Memory::kHost;
  }
  return cloud;
}

CloudView FrameExecutor::get_host_sample(const CloudView& cloud, CudaStream stream) {
  CloudView sample = subsample_cloud(cloud);
  if (sample.memory == Memory::kDevice) {
    ensure_sample_capacity(cloud);
    const std::size_t record_bytes = get_record_bytes(sample);
    backend_->download_records(sample_buffer_.data(), sample.data, record_bytes, sample.stride_bytes, sample.size,
                               stream);
    sample.data = sample_buffer_.data();
    sample.stride_bytes = record_bytes;
    sample.memory = Memory::kHost;
  }
  return sample;
}

void FrameExecutor::ensure_sample_capacity(const CloudView& cloud) {
  if (cloud.memory != Memory::kDevice || cloud.size == 0) return;
  // Records may be gigabytes wide, so capacity for a larger sample is reserved only for ordinary ones.
  constexpr std::size_t kMaxReservedRecordBytes = 256;
  const std::size_t record_bytes = get_record_bytes(cloud);
  const std::size_t record_count =
      record_bytes <= kMaxReservedRecordBytes ? kMaxCloudSampleSize : subsample_cloud(cloud).size;
  sample_buffer_.resize(std::max(sample_buffer_.size(), record_count * record_bytes));
}

Details FrameExecutor::copy_details() const { return read_details(*backend_, workspace_.value(), counters_); }

ObstacleSamples FrameExecutor::copy_obstacle_samples() const {
  return read_obstacle_samples(*backend_, workspace_.value(), counters_);
}

TerrainSamples FrameExecutor::copy_terrain_samples(std::size_t point_count) const {
  return read_terrain_samples(*backend_, workspace_.value(), counters_, point_count);
}

}  // namespace tussock
