#!/usr/bin/env python3
"""Checks the dependency direction.

A component may include only itself and its ALLOWED_DEPENDENCIES. A stage may include only the views of other stages.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SEARCH_PATH = ("include", "cuda", "host", "test", "bench", ".")
SOURCE_SUFFIXES = (".h", ".cpp", ".cu", ".cuh")
API, ADAPTERS, COMMON = "include/tussock", "include/tussock/adapters", "host/common"
KERNEL_COMMON = "cuda/kernels/common"
IO = ["host/io", "host/io/config"]

# A component is a directory and those of its subdirectories that are not components. A dependency is a component or a
# single directory. Tests and benchmarks may include anything.
ALLOWED_DEPENDENCIES = {
    API: [],
    ADAPTERS: [API],
    "cuda": [API, COMMON, KERNEL_COMMON],
    KERNEL_COMMON: [API, COMMON, "cuda", "host/core/cpu"],  # It selects the lane types and launchers of a back end.
    COMMON: [],
    "host/core": [API, COMMON, "cuda", KERNEL_COMMON],
    "host/sim": [API, COMMON],
    "host/io/config": [API, COMMON],
    "host/io": [API, ADAPTERS, COMMON, "host/io/config"],
    "host/visualization": [API, COMMON, *IO],
    "host/report": [API, COMMON, *IO, "host/visualization"],
    "host/eval": [API, COMMON, *IO, KERNEL_COMMON, "cuda/kernels/obstacles"],  # The scene prior.
    "host/train": [API, COMMON, *IO, "host/eval", "host/sim", "cuda/kernels/obstacles/network"],  # The layer sizes.
    "host/cli": [API, COMMON, *IO, "host/eval", "host/report", "host/sim", "host/train", "host/visualization"],
    "python": [API, COMMON, *IO, "cuda/runtime", "host/report", "host/visualization"],
    "examples": [API, ADAPTERS],  # Only installed headers.
}

# Patterns for the third-party headers of the code that robots link. Other components may use any library.
ALLOWED_LIBRARIES = {
    API: r"Eigen/.*",
    ADAPTERS: r"(Eigen|opencv2|pcl)/.*",
    "cuda": r"(cub|cuda|hwy|nvtx3|Random123|thrust)/.*|cuda_\w+\.h",
    KERNEL_COMMON: r"(hwy|Random123)/.*|cuda_runtime\.h",
    COMMON: r"",
    "host/core": r"(Eigen|hwy|Random123|sys)/.*|omp\.h",
    "host/io/config": r"yaml-cpp/.*",
}
STANDARD_HEADER = r"[a-z_]+"

# The headers of a stage that other stages may include, and the headers that expose the buffers of several stages.
STAGE_INTERFACE_HEADERS = ("view.h", "view-inl.h", "body-inl.h", "points-inl.h")
WORKSPACE_HEADERS = ("stages.h", "frame_workspace.h", "frame_schedule.h")


def get_component(file: Path) -> str:
    """Returns the innermost component that contains the file, or the file's directory if there is none."""
    directories = [directory.as_posix() for directory in file.relative_to(ROOT).parents]
    return next((directory for directory in directories if directory in ALLOWED_DEPENDENCIES), directories[0])


def is_in_stage(file: Path) -> bool:
    return (file.parent / "stage.cu").is_file()


def breaks_stage_isolation(file: Path, header: Path) -> bool:
    if not is_in_stage(file) or header.parent == file.parent:
        return False
    return header.name in WORKSPACE_HEADERS or (is_in_stage(header) and header.name not in STAGE_INTERFACE_HEADERS)


def is_include_allowed(file: Path, name: str) -> bool:
    component = get_component(file)
    candidates = [directory / name for directory in (file.parent, *(ROOT / entry for entry in SEARCH_PATH))]
    if header := next((path.resolve() for path in candidates if path.is_file()), None):
        if breaks_stage_isolation(file, header):
            return False
        header_locations = {get_component(header), header.parent.relative_to(ROOT).as_posix()}
        return not header_locations.isdisjoint({component, *ALLOWED_DEPENDENCIES[component]})
    return re.fullmatch(f"{STANDARD_HEADER}|{ALLOWED_LIBRARIES.get(component, '.*')}", name) is not None


def find_violations() -> Iterator[str]:
    for top_directory in sorted({component.split("/")[0] for component in ALLOWED_DEPENDENCIES}):
        for file in sorted(path for path in (ROOT / top_directory).rglob("*") if path.suffix in SOURCE_SUFFIXES):
            component = get_component(file)
            if component not in ALLOWED_DEPENDENCIES:
                yield f"{file.relative_to(ROOT)}: {component} is not in ALLOWED_DEPENDENCIES"
                continue
            for name in re.findall(r'^# *include ["<](.+?)[">]', file.read_text(encoding="utf-8"), re.MULTILINE):
                if not is_include_allowed(file, name):
                    yield f"{file.relative_to(ROOT)}: {component} may not include {name}"


if __name__ == "__main__":
    sys.exit("\n".join(find_violations()) or None)
