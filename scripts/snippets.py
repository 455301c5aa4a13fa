#!/usr/bin/env python3
"""Checks the code blocks in the README and in docs/.

scripts/snippets.py compare    each paragraph of a `cpp` or `cmake` block must occur in a file of examples/ or test/
scripts/snippets.py run        runs the `sh ci` blocks, with the `tussock` that is on PATH
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCE_DIRECTORIES = (ROOT / "examples", ROOT / "test")
FROZEN_DIRECTORY = ROOT / "test/released"  # The current docs must not rely on an earlier release's sources.
PATTERNS_BY_LANGUAGE = {"cpp": ["*.cpp", "*.cu"], "cmake": ["CMakeLists.txt"]}


def find_blocks(info_string: str) -> Iterator[tuple[str, str]]:
    """Yields the location, as FILE:LINE, and the text of each fenced block that has this info string."""
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]:
        text = page.read_text(encoding="utf-8")
        for block in re.finditer(rf"^ *```{info_string}\n(.*?)^ *```", text, re.MULTILINE | re.DOTALL):
            line = text.count("\n", 0, block.start()) + 1
            yield f"{page.relative_to(ROOT)}:{line}", block[1]


def normalize_whitespace(code: str) -> str:
    return f" {' '.join(code.split())} "


def read_sources(patterns: list[str]) -> list[str]:
    files = (file for directory in SOURCE_DIRECTORIES for pattern in patterns for file in directory.rglob(pattern))
    return [normalize_whitespace(file.read_text(encoding="utf-8")) for file in files if file.parent != FROZEN_DIRECTORY]


def compare_snippets() -> Iterator[str]:
    """Yields an error message for each paragraph that no source file contains."""
    for language, patterns in PATTERNS_BY_LANGUAGE.items():
        sources = read_sources(patterns)
        for location, code in find_blocks(language):
            for paragraph in code.split("\n\n"):
                if not any(normalize_whitespace(paragraph) in source for source in sources):
                    yield f"{location}: no source file in examples/ or test/ contains this code:\n{paragraph}"


def run_snippets() -> Iterator[str]:
    """Yields an error message for each block that fails."""
    for location, code in find_blocks("sh ci"):
        print(location, flush=True)
        with tempfile.TemporaryDirectory() as directory:
            script = f"tussock simulate --out recording --lidar vlp16\n{code}"  # The docs' name for a user's data.
            if subprocess.call(["bash", "-euo", "pipefail", "-c", script], cwd=directory, stdout=subprocess.DEVNULL):
                yield f"{location}: this block failed:\n{code}"


if __name__ == "__main__":
    commands = {"compare": compare_snippets, "run": run_snippets}
    if len(sys.argv) != 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    sys.exit("\n".join(commands[sys.argv[1]]()) or None)
