#include "core/image_only_classifier.h"

#include "core/create_workspace.h"
#include "core/introspection/read_terrain_samples.h"

namespace tussock {

const Result& ImageOnlyClassifier::classify_image(const Config& config, const Frame& frame,
                                                  const SubmitOptions& options) {
  const ImageView& image = frame.images[0];
  // The workspace is stored again only on success, because its contents are undefined after an exception.
  std::optional<FrameWorkspace> workspace = std::exchange(workspace_, std::nullopt);
  result_ = {};
  if (!workspace || image_size_ != std::pair(image.width, image.height)) {
    backend_->release_workspace();
    workspace = create_image_workspace(config, image.width, image.height, backend_->get_workspace_memory());
    backend_->bind_workspace(*workspace);
    image_size_ = {image.width, image.height};
  }
  FrameInput input{};
  input.cameras.set_images(0, frame, 0);
  const ResultArrays arrays = backend_->submit_frame(input, options);
  counters_ = backend_->wait_for_frame(result_.stage_ms);
  static_cast<ResultArrays&>(result_) = arrays;
  result_.status = Status::kOk;
  result_.cameras[0] = counters_.camera.statuses[0];
  workspace_ = workspace;
  return result_;
}

TerrainSamples ImageOnlyClassifier::copy_terrain_samples() const {
  return workspace_ ? read_terrain_samples(*backend_, *workspace_, counters_, 0) : TerrainSamples{};
}

}  // namespace tussock
