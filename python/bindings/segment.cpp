// Binds the job of `tussock run` for tussock-segment, which supplies the class probabilities from Python.
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "bindings.h"
#include "report/run_sequence.h"

namespace tussock::python {
namespace {

using RgbArray = nb::ndarray<nb::numpy, const std::uint8_t, nb::ndim<3>>;
using ProbabilityArray = nb::ndarray<const float, nb::ndim<3>, nb::c_contig, nb::device::cpu>;

/// `segment` takes an RGB array and the class names, and returns a height x width x class array. The GIL is retained,
/// since the other threads of the run do not use Python.
std::tuple<std::string, std::string, bool> segment_sequence(
    const std::filesystem::path& input, const std::filesystem::path& output_directory, bool skip_visualizations,
    std::optional<std::filesystem::path> config, std::optional<std::string> backend, std::optional<int> threads,
    std::optional<std::filesystem::path> terrain_model, bool no_crf, const nb::callable& segment) {
  io::PipelineOptions pipeline_options;
  pipeline_options.config_file = std::move(config);
  pipeline_options.backend = std::move(backend);
  pipeline_options.threads = threads;
  pipeline_options.terrain_model = std::move(terrain_model);
  pipeline_options.no_crf = no_crf;
  std::array<ProbabilityArray, kMaxCameras> arrays;
  const auto segment_image = [&](int camera, const ImageView& image, std::span<const std::string> classes) {
    // Without an owner, nanobind passes a copy.
    RgbArray pixels(image.data, {static_cast<std::size_t>(image.height), static_cast<std::size_t>(image.width), 3}, {},
                    {static_cast<std::int64_t>(image.stride_bytes), 3, 1});
    const ProbabilityArray& array = arrays.at(camera) =
        nb::cast<ProbabilityArray>(segment(pixels.cast(), std::vector(classes.begin(), classes.end())));
    const auto get_size = [&](int axis) { return static_cast<int>(array.shape(axis)); };
    return ClassProbabilityView::interleaved(array.data(), get_size(1), get_size(0), get_size(2));
  };
  const report::RunOutcome outcome =
      report::run_sequence({input, output_directory, skip_visualizations, pipeline_options}, segment_image);
  return {outcome.totals_text, outcome.no_labels_error, outcome.has_errors};
}

}  // namespace

void bind_segment(nb::module_& module) {
  using namespace nb::literals;
  module.def("segment_sequence", segment_sequence, "input"_a, "output_directory"_a, "skip_visualizations"_a,
             "config"_a.none(), "backend"_a.none(), "threads"_a.none(), "terrain_model"_a.none(), "no_crf"_a,
             "segment"_a);
}

}  // namespace tussock::python
