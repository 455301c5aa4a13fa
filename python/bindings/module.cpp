#include <nanobind/stl/string.h>

#include "bindings.h"
#include "tussock/build_info.h"
#include "tussock/error.h"

NB_MODULE(_native, module) {
  using namespace tussock;
  using namespace tussock::python;
  // Daemon threads, such as those of Dask and ROS, can legitimately hold objects when the interpreter exits.
  nb::set_leak_warnings(false);

  const nb::exception<Error> error(module, "Error", PyExc_RuntimeError);
  error.attr("__module__") = "tussock";
  error.attr("__doc__") = "Invalid configuration or malformed input. A degraded frame sets `Result.status` instead.";

  const BuildInfo build = build_info();
  module.attr("version") = build.version;
  module.attr("cuda_version") = build.cuda_version;

  bind_inputs(module);
  bind_results(module);
  bind_pipeline(module);
  bind_replay(module);
  bind_segment(module);
}
