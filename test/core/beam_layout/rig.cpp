#include "core/beam_layout/rig.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <stdexcept>

#include "core/cpu/cpu_backend.h"
#include "core/create_workspace.h"
#include "core/map/poses.h"

namespace tussock::test {

Config RangeImageRig::make_config() {
  Config config;
  config.threads = 1;
  config.obstacles.max_range_m = 2;  // Minimises the work of the later stages.
  return config;
}

RangeImageRig::RangeImageRig(const CloudView& first, const Config& config)
    : estimate_(estimate_beam_layout(first, config.lidar)),
      backend_(make_cpu_backend(config)),
      levelling_(compute_levelling(config.lidar)) {
  if (estimate_.status != Status::kOk) throw std::runtime_error(describe(estimate_.status));
  Config hough_config = config;
  hough_config.obstacles.method = Method::kPaper;  // This method needs no model, which only a `Pipeline` would load.
  workspace_ =
      create_frame_workspace(hough_config, estimate_, static_cast<int>(std::max<std::size_t>(first.size, 1 << 17)),
                             backend_->get_workspace_memory());
  backend_->bind_workspace(workspace_);
  image_ = tussock::make_view(workspace_.range_image, nullptr, &counters_);
  run(first);
}

void RangeImageRig::run(const CloudView& cloud) {
  ASSERT_LE(cloud.size, static_cast<std::size_t>(workspace_.max_point_count));
  FrameInput input{};
  input.scan = {.cloud = cloud, .levelling = levelling_, .fit_range = {0, 1}};
  backend_->submit_frame(input, {});
  StageTimes times{};
  counters_ = backend_->wait_for_frame(times).range_image;
}

int RangeImageRig::count_filled_pixels() const {
  const ImageShape& shape = image().shape;
  int filled_count = 0;
  for (int row = 0; row < shape.row_count; ++row) {
    const float* ranges = image().range + shape.origin + std::ptrdiff_t{row} * shape.stride;
    filled_count +=
        static_cast<int>(std::count_if(ranges, ranges + shape.column_count, [](float range) { return range > 0; }));
  }
  return filled_count;
}

double RangeImageRig::compute_collision_fraction() const {
  return 1 - 1.0 * count_filled_pixels() / counters_.return_count;
}

double RangeImageRig::compute_hole_fraction() const {
  const ImageShape& shape = image().shape;
  int count = 0;
  for (int row = 0; row < shape.row_count; ++row) {
    const float* ranges = image().range + shape.origin + std::ptrdiff_t{row} * shape.stride;
    for (int i = 0; i < shape.column_count; ++i)
      count += ranges[i] == 0 && ranges[i - 1] > 0 && ranges[i + 1] > 0 ? 1 : 0;
  }
  return 1.0 * count / count_filled_pixels();
}

std::string RangeImageRig::get_channel_bytes() const {
  std::string bytes;
  for (const float* channel : {image().x, image().y, image().z, image().range}) {
    bytes.append(reinterpret_cast<const char*>(channel), image().shape.channel_size * sizeof(float));
  }
  return bytes;
}

void RangeImageRig::expect_image_matches(const Cloud& cloud) const {
  const ImageShape& shape = image().shape;
  const std::vector<reference::ImageCoordinates> expected = reference::project_points(cloud, estimate_);
  const float* ranges = image().point_ranges;
  std::vector<int> nearest(shape.channel_size, kNoPoint);
  std::size_t other_row_count = 0;
  for (std::size_t i = 0; i < (cloud.size() + kMaxLaneCount - 1) / kMaxLaneCount * kMaxLaneCount; ++i) {
    const int pixel = image().point_to_pixel[i];
    if (i >= cloud.size() || expected[i].row < 0) {
      ASSERT_TRUE(pixel == 0 && ranges[i] == 0) << "no-return " << i;
      continue;
    }
    ASSERT_NEAR(ranges[i], expected[i].range_m, 1e-6 * expected[i].range_m) << "point " << i;
    ASSERT_LE(std::abs(get_row(i) - expected[i].row), 1) << "point " << i;
    const int column = (pixel - shape.origin) % shape.stride;
    if (get_row(i) == expected[i].row) {
      ASSERT_NEAR(std::remainder(expected[i].column - column - 0.5, shape.column_count), 0, 0.51) << "point " << i;
    } else {
      ++other_row_count;
    }
    if (nearest[pixel] == kNoPoint || ranges[i] < ranges[nearest[pixel]]) nearest[pixel] = static_cast<int>(i);
  }
  EXPECT_LE(other_row_count, cloud.size() / 100) << "only points on the border of two rows may round differently";

  for (int index = 0; index < shape.channel_size; ++index) {
    const int row = index / shape.stride - kHaloRowCount;
    const int column = (index % shape.stride - kHaloColumnCount + shape.column_count) % shape.column_count;
    const int pixel = shape.origin + row * shape.stride + column;
    const int point = nearest[pixel];
    const std::array<float, 3> position{image().x[index], image().y[index], image().z[index]};
    ASSERT_EQ(position, (point == kNoPoint ? std::array<float, 3>{} : cloud[point].position_m)) << "index " << index;
    ASSERT_EQ(image().range[index], point == kNoPoint ? 0 : ranges[point]) << "index " << index;
    if (row >= 0 && row < shape.row_count) {
      ASSERT_EQ(image().pixel_to_point[pixel], point) << "pixel " << pixel;
    }
  }
}

}  // namespace tussock::test
