// The functions that populate the module `tussock._native`. Its type stubs are in tussock/_native.pyi.
#pragma once

#include <nanobind/nanobind.h>

namespace tussock::python {

namespace nb = nanobind;

void bind_inputs(nb::module_& module);
void bind_results(nb::module_& module);
void bind_pipeline(nb::module_& module);
void bind_replay(nb::module_& module);
void bind_segment(nb::module_& module);

}  // namespace tussock::python
