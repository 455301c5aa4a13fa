#include <chrono>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.h"
#include "io/config_writer.h"
#include "io/pipeline_options.h"
#include "owned_result.h"
#include "shared_pipeline.h"

namespace tussock::python {
namespace {

void construct_pipeline(SharedPipeline* self, const std::optional<std::filesystem::path>& file, const std::string& yaml,
                        std::optional<int> threads, const std::optional<std::string>& backend,
                        const std::optional<std::string>& method) {
  const nb::gil_scoped_release gil_release;
  io::ConfigPaths paths;
  Config config = file ? io::read_config(*file, &paths) : io::parse_config(yaml, "config", &paths);
  io::PipelineOptions overrides;
  overrides.backend = backend;
  overrides.method = method;
  overrides.threads = threads;
  config = io::apply_overrides(std::move(config), overrides);
  new (self) SharedPipeline(std::move(config), std::move(paths));
}

/// Calls `operation` with exclusive access to the pipeline, and without the GIL.
auto call_locked(SharedPipeline& self, const auto& operation) {
  const nb::gil_scoped_release gil_release;
  const std::scoped_lock lock(self.mutex);
  return operation(self.pipeline);
}

SubmitOptions make_submit_options(bool inputs_on_device, bool results_on_device) {
  // The value is `cudaStreamLegacy`, the stream that _arrays.py passes to the `__dlpack__` method of each input.
  auto* const legacy_stream = reinterpret_cast<CudaStream>(1);  // NOLINT(performance-no-int-to-ptr)
  return {.stream = inputs_on_device ? legacy_stream : nullptr,
          .results = results_on_device ? Memory::kDevice : Memory::kHost};
}

OwnedResult process_frame(SharedPipeline& self, const Frame& frame, bool inputs_on_device, bool results_on_device) {
  return call_locked(self, [&](Pipeline& pipeline) {
    const auto start = std::chrono::steady_clock::now();
    pipeline.submit(frame, make_submit_options(inputs_on_device, results_on_device));
    const Result& borrowed = pipeline.wait();
    const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
    OwnedResult result(borrowed);
    result.library_ms = elapsed.count();
    return result;
  });
}

OwnedResult classify_image(SharedPipeline& self, const ImageView& image,
                           const std::optional<ClassProbabilityView>& class_probabilities, bool results_on_device) {
  const ClassProbabilityView probabilities = class_probabilities.value_or(ClassProbabilityView{});
  const bool inputs_on_device = image.memory == Memory::kDevice || probabilities.memory == Memory::kDevice;
  return call_locked(self, [&](Pipeline& pipeline) {
    return OwnedResult(
        pipeline.classify_image(image, probabilities, make_submit_options(inputs_on_device, results_on_device)));
  });
}

}  // namespace

void bind_pipeline(nb::module_& module) {
  nb::class_<SharedPipeline>(module, "Pipeline")
      .def("__init__", construct_pipeline, nb::arg("file").none(), nb::arg("yaml"), nb::arg("threads").none(),
           nb::arg("backend").none(), nb::arg("method").none())
      .def("process", process_frame)
      .def("classify_image", classify_image, nb::arg("image"), nb::arg("class_probabilities").none(),
           nb::arg("results_on_device"))
      .def("reset_map", [](SharedPipeline& self) { call_locked(self, std::mem_fn(&Pipeline::reset_map)); })
      .def("get_memory_bytes",
           [](SharedPipeline& self) { return call_locked(self, std::mem_fn(&Pipeline::memory_bytes)); })
      .def("get_config_yaml", [](const SharedPipeline& self) { return io::config_to_yaml(self.config, self.paths); })
      .def("get_terrain_classes", [](const SharedPipeline& self) { return self.pipeline.terrain_classes(); })
      .def("get_backend_description", [](const SharedPipeline& self) { return self.pipeline.backend_description(); });
}

}  // namespace tussock::python
