#!/usr/bin/env python3
"""A compiler launcher that avoids recompiling Tussock for each linking method.

It copies an object from build/local if that was compiled from the same file with the same options, and otherwise runs
the compiler. scripts/test-package updates build/local first.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LOCAL_BUILD_DIRECTORY = ROOT / "build/local"


def normalize_paths(text: str, build_directory: Path) -> str:
    """Maps the paths of a FetchContent clone and of its build to those of this checkout and of build/local."""
    text = text.replace(f"{build_directory}/_deps/tussock-src", str(ROOT))
    return re.sub(rf"{re.escape(str(build_directory))}(/_deps/tussock-build)?", str(LOCAL_BUILD_DIRECTORY), text)


def describe_compilation(command: list[str], build_directory: Path) -> tuple[str, str]:
    """Returns the command without its output paths, and the text of its source file, which CMake can have generated."""
    text = re.sub(r"\0-MD(?=\0)|\0-(MT|MF|o)\0[^\0]*", "", "\0".join(command))
    source_text = Path(command[command.index("-c") + 1]).read_text(encoding="utf-8")
    return normalize_paths(text, build_directory), normalize_paths(source_text, build_directory)


def get_output_path(command: list[str]) -> str:
    return command[command.index("-o") + 1]


def main(command: list[str]) -> int:
    requested = describe_compilation(command, Path.cwd())
    source = command[command.index("-c") + 1].split("/")[-1]
    for entry in json.loads((LOCAL_BUILD_DIRECTORY / "compile_commands.json").read_text()):
        if entry["file"].endswith(source):
            local_command = shlex.split(entry["command"])
            local_object = Path(entry["directory"], get_output_path(local_command))
            if local_object.exists() and describe_compilation(local_command, LOCAL_BUILD_DIRECTORY) == requested:
                shutil.copyfile(local_object, get_output_path(command))
                return 0
    print("Compiling", get_output_path(command))
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
