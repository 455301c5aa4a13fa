// Binds the input views, which hold raw addresses. The Python code computes their layout and keeps their arrays alive.
#include <algorithm>
#include <array>
#include <cstdint>
#include <format>
#include <optional>
#include <string>
#include <vector>

#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.h"
#include "tussock/frame.h"
#include "tussock/point_times.h"

namespace tussock::python {
namespace {

template <class View>
nb::class_<View> bind_view(nb::module_& module, const char* name) {
  return nb::class_<View>(module, name)
      .def("__init__", [](View* view, std::uintptr_t address, std::size_t stride_bytes, bool on_device) {
        new (view) View;
        view->data = reinterpret_cast<const void*>(address);  // NOLINT(performance-no-int-to-ptr)
        view->stride_bytes = stride_bytes;
        view->memory = on_device ? Memory::kDevice : Memory::kHost;
      });
}

void bind_cloud(nb::module_& module) {
  nb::enum_<FieldType>(module, "FieldType")
      .value("uint8", FieldType::kUint8)
      .value("uint16", FieldType::kUint16)
      .value("uint32", FieldType::kUint32)
      .value("uint64", FieldType::kUint64)
      .value("int8", FieldType::kInt8)
      .value("int16", FieldType::kInt16)
      .value("int32", FieldType::kInt32)
      .value("int64", FieldType::kInt64)
      .value("float32", FieldType::kFloat32)
      .value("float64", FieldType::kFloat64);
  nb::class_<Field>(module, "Field").def(nb::init<FieldType, std::uint32_t>());
  bind_view<CloudView>(module, "CloudView")
      .def_rw("size", &CloudView::size)
      .def_rw("x", &CloudView::x)
      .def_rw("y", &CloudView::y)
      .def_rw("z", &CloudView::z)
      .def_rw("intensity", &CloudView::intensity)
      .def_rw("ring", &CloudView::ring)
      .def_rw("time", &CloudView::time)
      .def_rw("time_origin", &CloudView::time_origin)
      .def_rw("time_unit_s", &CloudView::time_unit_s)
      .def("infer_time_base", infer_time_base, nb::arg("pose_time_s").none());
}

void bind_image(nb::module_& module) {
  nb::enum_<PixelFormat>(module, "PixelFormat")
      .value("grey", PixelFormat::kGrey)
      .value("rgb", PixelFormat::kRgb)
      .value("bgr", PixelFormat::kBgr)
      .value("rgba", PixelFormat::kRgba)
      .value("bgra", PixelFormat::kBgra);
  bind_view<ImageView>(module, "ImageView")
      .def_rw("width", &ImageView::width)
      .def_rw("height", &ImageView::height)
      .def_rw("format", &ImageView::format);
}

/// `shape` and `strides_bytes` are those of a height x width x class array.
void construct_probability_view(ClassProbabilityView* view, std::uintptr_t address, const std::array<int, 3>& shape,
                                const std::array<std::size_t, 3>& strides_bytes, bool on_device) {
  const auto* data = reinterpret_cast<const void*>(address);  // NOLINT(performance-no-int-to-ptr)
  new (view) ClassProbabilityView{data,
                                  shape[1],
                                  shape[0],
                                  shape[2],
                                  strides_bytes[0],
                                  strides_bytes[1],
                                  strides_bytes[2],
                                  on_device ? Memory::kDevice : Memory::kHost};
}

using PoseRows = std::array<std::array<double, 4>, 3>;

void construct_frame(Frame* frame, const CloudView& cloud,
                     const std::array<std::optional<ImageView>, kMaxCameras>& images,
                     const std::optional<PoseRows>& pose, std::optional<double> time_s,
                     const std::optional<std::array<std::array<float, 3>, 2>>& velocity, int lidar,
                     const std::array<std::optional<ClassProbabilityView>, kMaxCameras>& class_probabilities) {
  new (frame) Frame;
  frame->cloud = cloud;
  for (int i = 0; i < kMaxCameras; ++i) {
    frame->images[i] = images[i].value_or(ImageView{});
    frame->class_probabilities[i] = class_probabilities[i].value_or(ClassProbabilityView{});
  }
  if (pose) {
    WorldPose& T_world_robot = frame->T_world_robot.emplace();
    for (int row = 0; row < 3; ++row) std::ranges::copy((*pose)[row], T_world_robot.rows[row]);
  }
  frame->time_s = time_s;
  if (velocity) frame->velocity = Twist{(*velocity)[0], (*velocity)[1]};
  frame->lidar = lidar;
}

/// Keeps the memory of a DLPack capsule alive, and describes it in NumPy's terms.
struct Tensor {
  nb::ndarray<nb::ro> array;

  std::vector<std::int64_t> collect_per_axis(const auto& get_value) const {
    std::vector<std::int64_t> values(array.ndim());
    for (std::size_t axis = 0; axis < values.size(); ++axis) values[axis] = static_cast<std::int64_t>(get_value(axis));
    return values;
  }
  std::vector<std::int64_t> shape() const {
    return collect_per_axis([&](std::size_t axis) { return array.shape(axis); });
  }
  std::vector<std::int64_t> strides_bytes() const {
    return collect_per_axis(
        [&](std::size_t axis) { return array.stride(axis) * static_cast<std::int64_t>(array.itemsize()); });
  }
  /// Returns a NumPy type code such as "f4". A DLPack type that NumPy lacks becomes raw bytes, "V".
  std::string type_code() const {
    const std::uint8_t kind = array.dtype().code;
    return std::format("{}{}", kind < 3 ? "iuf"[kind] : 'V', array.itemsize());
  }
};

}  // namespace

void bind_inputs(nb::module_& module) {
  bind_cloud(module);
  bind_image(module);
  nb::class_<ClassProbabilityView>(module, "ClassProbabilityView").def("__init__", construct_probability_view);
  module.attr("max_camera_count") = kMaxCameras;
  nb::class_<Frame>(module, "Frame")
      .def("__init__", construct_frame, nb::arg("cloud"), nb::arg("images"), nb::arg("pose").none(),
           nb::arg("time_s").none(), nb::arg("velocity").none(), nb::arg("lidar"), nb::arg("class_probabilities"));
  nb::class_<Tensor>(module, "Tensor")
      .def(nb::init<nb::ndarray<nb::ro>>())
      .def_prop_ro("address", [](const Tensor& self) { return reinterpret_cast<std::uintptr_t>(self.array.data()); })
      .def_prop_ro("shape", &Tensor::shape)
      .def_prop_ro("strides_bytes", &Tensor::strides_bytes)
      .def_prop_ro("type_code", &Tensor::type_code);
}

}  // namespace tussock::python
