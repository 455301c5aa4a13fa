#!/usr/bin/env python3
"""Checks that each header under include/, cuda/ and host/ compiles as the only include of a translation unit.

scripts/check_headers.py [PATH...]     PATH selects headers or directories

Each header is parsed with the oldest compiler and standard that must support it.
"""

import os
import platform
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOP_DIRECTORIES = ("include", "cuda", "host")

# The first entry whose directory contains a header gives its compiler and standard.
COMPILERS = (
    ("include", ["g++-11", "-std=c++17"]),
    ("cuda", ["g++-11", "-std=c++20"]),
    ("host/common", ["g++-11", "-std=c++20"]),
    ("host/core", ["g++-11", "-std=c++20"]),
    ("host/io/config", ["g++-11", "-std=c++20"]),
    ("host", ["c++", "-std=c++23"]),
)


def get_include_options(header: Path) -> list[str]:
    """Public headers see only each other. The emulator's headers replace the CUDA toolkit, which can be absent."""
    directories = ["include"]
    if not header.is_relative_to("include"):
        directories += ["cuda", "host", "test/emulator/include", "test"]
    library_directories = ["/usr/include/eigen3", "/usr/include/opencv4"]
    library_directories += map(str, ROOT.glob("build/adapter-headers/pcl/usr/include/pcl-*"))
    return [*(f"-I{path}" for path in directories), *(f"-isystem{path}" for path in library_directories)]


def get_target_options(header: Path) -> list[str]:
    """Selects the target of kernel headers: the emulated GPU in the CUDA back end, and otherwise one SIMD target."""
    if header.is_relative_to("cuda/backend"):
        return ["-DTUSSOCK_TARGET_GPU"]
    return ["-DHWY_COMPILE_ONLY_STATIC", *(["-march=haswell", "-maes"] if platform.machine() == "x86_64" else [])]


def list_headers(paths: list[Path]) -> list[Path]:
    files = (file.relative_to(ROOT) for directory in TOP_DIRECTORIES for file in (ROOT / directory).rglob("*"))
    headers = {file for file in files if file.suffix in (".h", ".cuh")}
    return sorted(header for header in headers if not paths or any(map(header.is_relative_to, paths)))


def check_header(header: Path) -> str:
    """Returns the compiler's errors, or an empty string if the header compiles."""
    compiler = next(command for directory, command in COMPILERS if header.is_relative_to(directory))
    options = ["-fsyntax-only", "-fopenmp", "-w", "-fmax-errors=3"]
    command = [*compiler, *options, *get_include_options(header), *get_target_options(header), "-x", "c++", "-"]
    source = f'#include "{header}"\n'
    result = subprocess.run(command, input=source, cwd=ROOT, capture_output=True, text=True, check=False)
    return f"{header} is not self-contained ({' '.join(compiler)}):\n{result.stderr}" if result.returncode else ""


def main() -> int:
    headers = list_headers([Path(argument) for argument in sys.argv[1:]])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as executor:
        errors = [error for error in executor.map(check_header, headers) if error]
    print(*errors, f"{len(headers) - len(errors)} of {len(headers)} headers are self-contained.", sep="\n")
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
