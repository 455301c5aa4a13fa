// The geometry and the validation of the class probabilities that a frame carries. fusion_test.cpp covers their weight.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "support/camera_frames.h"
#include "support/scans.h"
#include "support/terrain_models.h"

namespace tussock::test {
namespace {

class ClassProbabilities : public testing::Test {
 protected:
  ClassProbabilities() {
    config_.cameras = {sim::pinhole_camera(320, 200, 80), sim::pinhole_camera(320, 200, 80, {{}, 0, 20, 180})};
    config_.terrain.grid.reach_m = 10;
    config_.terrain.field.smoothing = Smoothing::kNone;
    config_.terrain.model = make_placeholder_model(4);
  }

  /// Returns height x width x class values with one class per quadrant: 0 and 1 in the upper half, and 2 and 3 in the
  /// lower.
  static std::vector<float> make_quadrants(int width, int height) {
    std::vector<float> values(4 * static_cast<std::size_t>(width) * height);
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) values[4 * (y * width + x) + 2 * (2 * y / height) + 2 * x / width] = 1;
    }
    return values;
  }

  Frame get_frame() const {
    static const CameraFrame kFrame(sim::make_uniform_lidar(32, 10, -25, 720), config_.cameras);
    return kFrame.view();
  }

  Config config_ = make_cpu_config();
};

TEST_F(ClassProbabilities, AreProjectedIntoTheGridAtAnyResolution) {
  Pipeline pipeline(config_);
  for (const int width : {10, 320, 700}) {
    const int height = width * 3 / 5;
    const std::vector<float> values = make_quadrants(width, height);
    Frame frame = get_frame();
    frame.class_probabilities[0] = ClassProbabilityView::interleaved(values.data(), width, height, 4);
    const TerrainGrid& grid = pipeline.process(frame).terrain_grid;
    const TerrainSamples samples = pipeline.terrain_samples();
    int checked_count = 0;
    for (const int cell : samples.image.cells) {
      const int row = cell / grid.columns;
      const Position center{grid.origin_x + (static_cast<float>(cell % grid.columns) + 0.5F) * grid.cell_size,
                            grid.origin_y + (static_cast<float>(row) + 0.5F) * grid.cell_size,
                            samples.ground_z_m[cell]};
      if (center[0] < 0) {
        ASSERT_EQ(grid.terrain[cell], 0) << "the rear camera has neither probabilities nor a forest";
        continue;
      }
      const ImagePoint pixel = project(config_.cameras[0], center).value();
      if (std::abs(pixel.x - 160) < 12 || std::abs(pixel.y - 100) < 6) continue;
      ASSERT_EQ(grid.terrain[cell], 1 + (pixel.y > 100 ? 2 : 0) + (pixel.x > 160 ? 1 : 0)) << "width " << width;
      ++checked_count;
    }
    EXPECT_GT(checked_count, 200);
  }
  EXPECT_EQ(std::ranges::max(pipeline.process(get_frame()).terrain_grid.terrain), 0) << "in a frame without them";
}

TEST_F(ClassProbabilities, ClassifyAnImageWithoutAScanInEitherLayout) {
  constexpr int kSide = 8;
  const std::vector<float> interleaved = make_quadrants(kSide, kSide);
  std::vector<float> planar(interleaved.size());
  for (std::size_t i = 0; i < planar.size(); ++i) planar[i % 4 * kSide * kSide + i / 4] = interleaved[i];
  const sim::Photo photo = make_textured_photo(64, 32);
  Pipeline pipeline(config_);
  for (const ClassProbabilityView& view : {ClassProbabilityView::interleaved(interleaved.data(), kSide, kSide, 4),
                                           ClassProbabilityView::planar(planar.data(), kSide, kSide, 4)}) {
    const Span<std::uint8_t> terrain = pipeline.classify_image(photo.view(), view, {}).terrain_grid.terrain;
    EXPECT_THAT(std::vector<int>(terrain.begin(), terrain.end()), testing::ElementsAre(1, 1, 2, 2, 3, 3, 4, 4));
  }
}

TEST_F(ClassProbabilities, InvalidOnesGetAnErrorThatNamesTheCause) {
  const std::vector<float> values = make_quadrants(4, 4);
  const std::vector<float> logits(values.size(), -2);
  Pipeline pipeline(config_);
  const auto expect_rejection = [&](const char* cause,
                                    const std::function<void(Frame&, ClassProbabilityView&)>& modify) {
    Frame frame = get_frame();
    modify(frame, frame.class_probabilities[0] = ClassProbabilityView::interleaved(values.data(), 4, 4, 4));
    EXPECT_THAT([&] { pipeline.process(frame); }, testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
  };
  expect_rejection("need the image", [](Frame& frame, auto&) { frame.images[0] = {}; });
  expect_rejection("3 classes, but the terrain model has 4", [](Frame&, auto& view) { view.class_count = 3; });
  expect_rejection("0 x 4", [](Frame&, auto& view) { view.width = 0; });
  expect_rejection("multiples of 4", [](Frame&, auto& view) { view.row_stride_bytes = 6; });
  expect_rejection("softmax", [&](Frame&, auto& view) { view.data = logits.data(); });
  expect_rejection("CUDA", [](Frame&, auto& view) { view.memory = Memory::kDevice; });
}

}  // namespace
}  // namespace tussock::test
