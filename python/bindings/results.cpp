// Binds the results. Each array is a view that shares ownership of the result's memory block.
#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <type_traits>

#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "bindings.h"
#include "owned_result.h"

namespace tussock::python {
namespace {

/// A map or a terrain grid, with the memory block that holds its layers.
template <class Grid>
struct OwnedGrid : Grid {
  MemoryBlock block;
};

template <class Grid>
std::optional<OwnedGrid<Grid>> make_owned_grid(const Grid& grid, const MemoryBlock& block) {
  return grid.rows > 0 ? std::optional(OwnedGrid<Grid>{grid, block}) : std::nullopt;
}

nb::object make_array_view(const MemoryBlock& block, const void* data, nb::dlpack::dtype type,
                           std::initializer_list<std::size_t> shape) {
  const nb::capsule owner(new MemoryBlock(block),
                          [](void* pointer) noexcept { delete static_cast<MemoryBlock*>(pointer); });
  // The arrays are writeable, because the block is the user's copy. An empty array also needs a non-null address.
  void* address = data != nullptr ? const_cast<void*>(data) : block.data.get();
  if (!block.device_index) return nb::ndarray<nb::numpy>(address, shape, owner, {}, type).cast();
  return nb::ndarray<nb::array_api>(address, shape, owner, {}, type, nb::device::cuda::value, *block.device_index)
      .cast();
}

template <class T>
constexpr nb::dlpack::dtype kElementType = nb::dtype<std::conditional_t<std::is_same_v<T, Label>, std::uint8_t, T>>();

template <class T>
auto make_point_array_getter(Span<T> ResultArrays::* member) {
  return [member](const OwnedResult& result) {
    return make_array_view(result.block, (result.*member).data(), kElementType<T>, {(result.*member).size()});
  };
}

template <class Grid, class T>
auto make_layer_getter(Span<T> Grid::* member) {
  return [member](const OwnedGrid<Grid>& grid) {
    return make_array_view(grid.block, (grid.*member).data(), kElementType<T>,
                           {static_cast<std::size_t>(grid.rows), static_cast<std::size_t>(grid.columns)});
  };
}

/// Returns a new 4 x 4 NumPy array. It is on the host even if the layers are on a GPU.
nb::object copy_to_matrix(const WorldPose& pose) {
  double matrix[4][4] = {};
  for (int row = 0; row < 3; ++row) std::ranges::copy(pose.rows[row], matrix[row]);
  matrix[3][3] = 1;
  return nb::ndarray<nb::numpy, double>(matrix, {4, 4}).cast(nb::rv_policy::copy);
}

void bind_map(nb::module_& module) {
  nb::class_<OwnedGrid<Map>>(module, "Map", "A square grid around the robot. Layers are indexed [y, x].")
      .def_ro("cell_size_m", &Map::cell_size_m)
      .def_ro("origin_x_m", &Map::origin_x_m)
      .def_ro("origin_y_m", &Map::origin_y_m)
      .def_prop_ro("T_map_world", [](const OwnedGrid<Map>& map) { return copy_to_matrix(map.T_map_world); })
      .def_prop_ro("cost", make_layer_getter(&Map::cost))
      .def_prop_ro("ground_z_m", make_layer_getter(&Map::ground_z_m))
      .def_prop_ro("slope_deg", make_layer_getter(&Map::slope_deg))
      .def_prop_ro("step_cm", make_layer_getter(&Map::step_cm))
      .def_prop_ro("solid", make_layer_getter(&Map::solid))
      .def_prop_ro("foliage_height_cm", make_layer_getter(&Map::foliage_height_cm))
      .def_prop_ro("terrain", make_layer_getter(&Map::terrain))
      .def_prop_ro("confidence", make_layer_getter(&Map::confidence))
      .def_prop_ro("age_s", make_layer_getter(&Map::age_s))
      .def_prop_ro("moving", make_layer_getter(&Map::moving))
      .def(
          "index_at",
          [](const OwnedGrid<Map>& map, double x_m, double y_m) -> nb::object {
            const std::optional<std::size_t> index = map.index_at(x_m, y_m);
            return index ? nb::object(nb::make_tuple(*index / map.columns, *index % map.columns)) : nb::none();
          },
          nb::arg("x_m"), nb::arg("y_m"));
}

void bind_terrain_grid(nb::module_& module) {
  nb::class_<OwnedGrid<TerrainGrid>>(module, "TerrainGrid",
                                     "The terrain class of each grid cell. Layers are indexed [y, x].")
      .def_ro("cell_size", &TerrainGrid::cell_size)
      .def_ro("origin_x", &TerrainGrid::origin_x)
      .def_ro("origin_y", &TerrainGrid::origin_y)
      .def_prop_ro("terrain", make_layer_getter(&TerrainGrid::terrain))
      .def_prop_ro("confidence", make_layer_getter(&TerrainGrid::confidence))
      .def_prop_ro("obstacle", make_layer_getter(&TerrainGrid::obstacle));
}

void bind_mounting(nb::module_& module) {
  nb::class_<Mounting>(module, "Mounting", "A lidar's pose in the cloud's frame, without the unobservable yaw.")
      .def_ro("position_m", &Mounting::position_m)
      .def_ro("roll_deg", &Mounting::roll_deg)
      .def_ro("pitch_deg", &Mounting::pitch_deg)
      .def("__repr__", [](const Mounting& self) {
        return nb::str("<tussock.Mounting: at ({:.2f}, {:.2f}, {:.2f}) m, roll {:.2f} and pitch {:.2f} degrees>")
            .format(self.position_m[0], self.position_m[1], self.position_m[2], self.roll_deg, self.pitch_deg);
      });
}

void bind_pose_correction(nb::module_& module) {
  nb::class_<PoseCorrection>(module, "PoseCorrection", "The change to a pose that aligned its ground with the map.")
      .def_ro("height_m", &PoseCorrection::height_m)
      .def_ro("roll_deg", &PoseCorrection::roll_deg)
      .def_ro("pitch_deg", &PoseCorrection::pitch_deg)
      .def_ro("residual_m", &PoseCorrection::residual_m)
      .def("__repr__", [](const PoseCorrection& self) {
        return nb::str(
                   "<tussock.PoseCorrection: height {:.3f} m, roll {:.2f} and pitch {:.2f} degrees, residual {:.3f} m>")
            .format(self.height_m, self.roll_deg, self.pitch_deg, self.residual_m);
      });
}

nb::dict get_stage_times_ms(const OwnedResult& result) {
  nb::dict times;
  for (int stage = 0; stage < kStageCount; ++stage) times[kStageNames[stage]] = result.stage_ms[stage];
  return times;
}

nb::list get_camera_status_names(const OwnedResult& result) {
  nb::list names;
  for (const CameraStatus status : result.cameras) names.append(name_of(status));
  return names;
}

}  // namespace

void bind_results(nb::module_& module) {
  bind_map(module);
  bind_terrain_grid(module);
  bind_mounting(module);
  bind_pose_correction(module);
  nb::class_<OwnedResult>(module, "Result", "The results of one frame. Later frames do not modify its arrays.")
      .def_prop_ro("label", make_point_array_getter(&Result::label))
      .def_prop_ro("score", make_point_array_getter(&Result::score))
      .def_prop_ro("terrain", make_point_array_getter(&Result::terrain))
      .def_prop_ro("terrain_grid",
                   [](const OwnedResult& self) { return make_owned_grid(self.terrain_grid, self.block); })
      .def_prop_ro("map", [](const OwnedResult& self) { return make_owned_grid(self.map, self.block); })
      .def_prop_ro("status", [](const OwnedResult& self) { return name_of(self.status); })
      .def_prop_ro("status_text", [](const OwnedResult& self) { return describe(self.status); })
      .def_prop_ro("map_status", [](const OwnedResult& self) { return name_of(self.map_status); })
      .def_prop_ro("map_status_text", [](const OwnedResult& self) { return describe(self.map_status); })
      .def_prop_ro("pose_correction", [](const OwnedResult& self) { return self.pose_correction; })
      .def_prop_ro("camera_statuses", get_camera_status_names)
      .def_prop_ro("stage_ms", get_stage_times_ms)
      .def_prop_ro("beam_elevations_deg", [](const OwnedResult& self) { return self.beams.elevations_deg; })
      .def_prop_ro("found_mounting", [](const OwnedResult& self) { return self.found_mounting; })
      .def_ro("library_ms", &OwnedResult::library_ms)
      .def_ro("label_counts", &Result::label_counts)
      .def_ro("lidar_height_m", &Result::lidar_height_m)
      .def_ro("ground_intensity", &Result::ground_intensity)
      .def_ro("range_noise_m", &Result::range_noise_m)
      .def_ro("score_odds_factor", &Result::score_odds_factor)
      .def("__repr__", [](const OwnedResult& self) {
        return nb::str("<tussock.Result: {} points, {}>").format(self.label.size(), name_of(self.status));
      });
}

}  // namespace tussock::python
