#include "core/introspection/read_details.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "common/angles.h"

namespace tussock {
namespace {

class DetailsReader {
 public:
  DetailsReader(const MemoryResource& memory, const FrameWorkspace& workspace)
      : memory_(memory), workspace_(workspace), shape_(workspace.range_image.params.shape) {
    details_.rows = shape_.row_count;
    details_.columns = shape_.column_count;
    details_.pixels.resize(static_cast<std::size_t>(shape_.row_count) * shape_.column_count);
  }

  Details read(int seed_count) && {
    read_range_image();
    read_edges();
    read_cells(seed_count);
    return std::move(details_);
  }

 private:
  template <class T>
  std::vector<T> copy_channel(const T* channel) const {
    return memory_.copy_to_host(channel, shape_.channel_size);
  }

  Details::Pixel& get_output_pixel(int channel_index) {
    const int offset = channel_index - shape_.origin;
    return details_.pixels[offset / shape_.stride * shape_.column_count + offset % shape_.stride];
  }

  /// Calls `visit` with the channel index of each pixel.
  template <class Visitor>
  void for_each_pixel(const Visitor& visit) const {
    for (int row = 0; row < shape_.row_count; ++row) {
      for (int column = 0; column < shape_.column_count; ++column) visit(get_pixel(shape_, row, column).index);
    }
  }

  void read_range_image() {
    const RangeImageBuffers& image = workspace_.range_image.buffers;
    const auto x = copy_channel(image.x);
    const auto y = copy_channel(image.y);
    const auto z = copy_channel(image.z);
    const auto range = copy_channel(image.range);
    const auto pixel_to_point = copy_channel(image.pixel_to_point);
    const auto height = copy_channel(workspace_.ground.buffers.height);
    const auto is_ground = copy_channel(workspace_.ground.buffers.is_ground);
    for_each_pixel([&](int i) {
      if (range[i] == 0) return;
      Details::Pixel& pixel = get_output_pixel(i);
      pixel.kind = is_ground[i] != 0 ? Details::PixelKind::kGround : Details::PixelKind::kDistant;
      pixel.point = pixel_to_point[i];
      pixel.position_m = {x[i], y[i], z[i]};
      pixel.range_m = range[i];
      pixel.height_m = height[i];
    });
  }

  /// Also reads the connectivity, and marks the object pixels.
  void read_edges() {
    const EdgeBuffers& edges = workspace_.obstacles.edges.buffers;
    const auto flags = copy_channel(workspace_.obstacles.connectivity.buffers.flags);
    const auto packed_edges = copy_channel(edges.packed);
    const auto steepness_sine = copy_channel(edges.steepness_sine);
    const auto normal_x = copy_channel(edges.normal_x);
    const auto normal_y = copy_channel(edges.normal_y);
    const auto normal_z = copy_channel(edges.normal_z);
    const int stride = shape_.stride;
    const auto is_connected = [&](int index, int step, int connection_flag) {
      return (flags[index] & connection_flag) != 0 && (flags[index + step] & kObjectPixelFlag) != 0;
    };
    for_each_pixel([&](int i) {
      if ((flags[i] & kObjectPixelFlag) == 0) return;
      const auto get_length = [&](int shift) {
        return static_cast<std::uint8_t>(packed_edges[i] >> shift & kMaxEdgeLength);
      };
      Details::Pixel& pixel = get_output_pixel(i);
      pixel.kind = Details::PixelKind::kObject;
      pixel.connected = {is_connected(i - 1, 1, kConnectsRightFlag), is_connected(i, 1, kConnectsRightFlag),
                         is_connected(i - stride, stride, kConnectsDownFlag),
                         is_connected(i, stride, kConnectsDownFlag)};
      pixel.edge_pixels = {get_length(kLeftEdgeShift), get_length(kRightEdgeShift), get_length(kUpEdgeShift),
                           get_length(kDownEdgeShift)};
      pixel.normal = Eigen::Vector3f(normal_x[i], normal_y[i], normal_z[i]).normalized();
      if (pixel.normal.dot(pixel.position_m) > 0) pixel.normal = -pixel.normal;
      pixel.steepness_deg = static_cast<float>(degrees(std::asin(steepness_sine[i])));
    });
  }

  void read_cells(std::size_t seed_count) {
    const ObstacleStages& stages = workspace_.obstacles;
    const bool is_scatter = stages.method == Method::kScatter;
    const auto seeds = memory_.copy_to_host(stages.cells.buffers.seeds, seed_count);
    const auto evidence =
        memory_.copy_to_host(is_scatter ? stages.scatter.buffers.evidence : stages.hough.buffers.evidence, seed_count);
    const auto measurements = is_scatter
                                  ? memory_.copy_to_host(stages.scatter.buffers.scatter, seed_count)
                                  : memory_.copy_to_host(stages.hough.buffers.responses, kDetectorCount * seed_count);

    std::vector<std::size_t> cell_seeds;
    for (std::size_t i = 0; i < seed_count; ++i) {
      if (evidence[i].member_count > 0) cell_seeds.push_back(i);
    }
    std::ranges::sort(cell_seeds, {}, [&](std::size_t i) { return seeds[i].pixel; });
    for (const std::size_t i : cell_seeds) {
      const CellSeed& seed = seeds[i];
      Details::Cell& cell = details_.cells.emplace_back();
      cell.point = get_output_pixel(seed.pixel).point;
      cell.centre_m = {seed.x, seed.y, seed.z};
      cell.pixels = evidence[i].member_count;
      cell.evidence = static_cast<float>(std::max(evidence[i].curved, evidence[i].flat)) / kEvidenceStepCount;
      if (is_scatter) {
        cell.scatter = measurements[i];
      } else {
        std::copy_n(&measurements[i * kDetectorCount], kDetectorCount, cell.response.begin());
      }
    }
  }

  const MemoryResource& memory_;
  const FrameWorkspace& workspace_;
  const ImageShape& shape_;
  Details details_;
};

}  // namespace

Details read_details(const ComputeBackend& backend, const FrameWorkspace& workspace, const FrameCounters& counters) {
  if (!workspace.obstacles.uses_edges) backend.complete_details();
  return DetailsReader(backend.get_workspace_memory(), workspace).read(counters.cells.seed_count);
}

}  // namespace tussock
