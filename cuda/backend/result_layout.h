#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/frame_workspace.h"
#include "runtime/block_layout.h"
#include "tussock/result.h"

namespace tussock {

/// The offsets of a frame's results in one block, which reaches the host in one copy. It starts with `FrameCounters`.
class ResultLayout {
 public:
  ResultLayout() = default;
  explicit ResultLayout(const FrameWorkspace& workspace) : grid_(workspace.terrain.shape), map_(workspace.rolling_map) {
    BlockLayout block;
    block.append(sizeof(FrameCounters));
    for (std::size_t* offset : {&cell_terrain_, &cell_confidence_, &cell_obstacle_}) {
      *offset = block.append(round_up_to_vector_size(grid_.cell_count));
    }
    for (std::size_t* offset :
         {&cost_, &slope_, &step_, &solid_, &foliage_height_, &map_terrain_, &map_confidence_, &moving_}) {
      *offset = block.append(get_map_cell_count());
    }
    for (std::size_t* offset : {&ground_z_, &age_}) *offset = block.append(get_map_cell_count() * sizeof(float));
    point_labels_ = block.append(workspace.max_point_count);
    point_terrain_ = block.append(workspace.max_point_count);
    point_scores_ = block.append(workspace.max_point_count * sizeof(float));
  }

  /// Returns the size of the block without the unused end of its last array.
  std::size_t get_byte_count(std::size_t point_count) const { return point_scores_ + point_count * sizeof(float); }

  /// Returns the arrays in a block that the kernels write.
  ResultBuffers get_buffers(std::byte* block) const {
    const auto as_bytes = [&](std::size_t offset) { return reinterpret_cast<std::uint8_t*>(block + offset); };
    const auto as_floats = [&](std::size_t offset) { return reinterpret_cast<float*>(block + offset); };
    return {.point_labels = as_bytes(point_labels_),
            .point_scores = as_floats(point_scores_),
            .point_terrain = as_bytes(point_terrain_),
            .cell_terrain = as_bytes(cell_terrain_),
            .cell_confidence = as_bytes(cell_confidence_),
            .cell_obstacle = as_bytes(cell_obstacle_),
            .map = {as_bytes(cost_), as_floats(ground_z_), as_bytes(slope_), as_bytes(step_), as_bytes(solid_),
                    as_bytes(foliage_height_), as_bytes(map_terrain_), as_bytes(map_confidence_), as_floats(age_),
                    as_bytes(moving_)}};
  }

  /// Returns the arrays in a block that the caller reads. The map lacks its origin, which only the pipeline knows.
  ResultArrays get_result_arrays(const std::byte* block, Memory memory, std::size_t point_count) const {
    const auto as_cells = [&](std::size_t offset) { return make_span<std::uint8_t>(block + offset, grid_.cell_count); };
    return {.label = make_span<Label>(block + point_labels_, point_count),
            .score = make_span<float>(block + point_scores_, point_count),
            .terrain = make_span<std::uint8_t>(block + point_terrain_, point_count),
            .terrain_grid = {grid_.row_count, grid_.column_count, grid_.cell_size, grid_.origin_x, grid_.origin_y,
                             as_cells(cell_terrain_), as_cells(cell_confidence_), as_cells(cell_obstacle_)},
            .memory = memory,
            .map = map_.is_enabled ? get_map(block) : Map{}};
  }

 private:
  template <class T>
  static Span<T> make_span(const std::byte* first, std::size_t size) {
    return {reinterpret_cast<const T*>(first), size};
  }

  std::size_t get_map_cell_count() const { return static_cast<std::size_t>(map_.side) * map_.side; }

  Map get_map(const std::byte* block) const {
    const auto as_bytes = [&](std::size_t offset) {
      return make_span<std::uint8_t>(block + offset, get_map_cell_count());
    };
    const auto as_floats = [&](std::size_t offset) { return make_span<float>(block + offset, get_map_cell_count()); };
    return {.rows = map_.side,
            .columns = map_.side,
            .cell_size_m = map_.cell_size_m,
            .cost = make_span<std::int8_t>(block + cost_, get_map_cell_count()),
            .ground_z_m = as_floats(ground_z_),
            .slope_deg = as_bytes(slope_),
            .step_cm = as_bytes(step_),
            .solid = as_bytes(solid_),
            .foliage_height_cm = as_bytes(foliage_height_),
            .terrain = as_bytes(map_terrain_),
            .confidence = as_bytes(map_confidence_),
            .age_s = as_floats(age_),
            .moving = as_bytes(moving_)};
  }

  GridShape grid_{};
  RollingMap map_{};

  // Offsets in bytes.
  std::size_t cell_terrain_ = 0;
  std::size_t cell_confidence_ = 0;
  std::size_t cell_obstacle_ = 0;
  std::size_t cost_ = 0;
  std::size_t slope_ = 0;
  std::size_t step_ = 0;
  std::size_t solid_ = 0;
  std::size_t foliage_height_ = 0;
  std::size_t map_terrain_ = 0;
  std::size_t map_confidence_ = 0;
  std::size_t ground_z_ = 0;
  std::size_t age_ = 0;
  std::size_t moving_ = 0;
  std::size_t point_labels_ = 0;
  std::size_t point_terrain_ = 0;
  std::size_t point_scores_ = 0;
};

}  // namespace tussock
