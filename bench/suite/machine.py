"""Describes the machine and the build of a run."""

import os
import platform
import re
import subprocess
from pathlib import Path


def describe_machine(library_info: dict[str, str]) -> dict[str, str]:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return {
        "processor": model[1] if model else platform.machine(),
        "cores": str(len(os.sched_getaffinity(0))),
        "memory": f"{os.sysconf('SC_PHYS_PAGES') * os.sysconf('SC_PAGE_SIZE') / 2**30:.0f} GiB",
        "CPU back end": library_info["cpu"],
        "GPU": library_info.get("cuda", "none"),
    }


def describe_build(program_directory: Path, library_info: dict[str, str]) -> dict[str, str]:
    cache_text = (program_directory.parent / "CMakeCache.txt").read_text()
    cache = dict(re.findall(r"^(\w+):\w+=(.*)", cache_text, re.MULTILINE))
    flag_variables = ("CMAKE_CXX_FLAGS", f"CMAKE_CXX_FLAGS_{cache['CMAKE_BUILD_TYPE'].upper()}")
    return {
        "version": library_info["version"],
        "commit": read_first_output_line("git", "-C", cache["CMAKE_HOME_DIRECTORY"], "describe", "--always", "--dirty"),
        "compiler": read_first_output_line(cache["CMAKE_CXX_COMPILER"], "--version"),
        "flags": " ".join(cache.get(name, "") for name in flag_variables).strip(),
        "Python": platform.python_version(),
    }


def read_first_output_line(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.partition("\n")[0]
    except (OSError, subprocess.CalledProcessError):
        return "unknown"
