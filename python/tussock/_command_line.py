"""The exit codes and the options that the package's commands share."""

import argparse
from collections.abc import Collection
from pathlib import Path
from typing import Any

EXIT_SUCCESS, EXIT_FAILURE, EXIT_USAGE, EXIT_INTERRUPTED = 0, 1, 2, 130


def parse_path(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(text)


def add_pipeline_options(parser: argparse.ArgumentParser, omitted_names: Collection[str] = ()) -> None:
    group = parser.add_argument_group("pipeline options, as for `tussock run`")

    def add(name: str, **settings: Any) -> None:
        if name not in omitted_names:
            group.add_argument(name, **settings)

    add("--config", metavar="FILE", type=parse_path, help="configuration file; the options below override it")
    add("--backend", choices=["auto", "cpu", "cuda"], help="compute back end")
    add("--method", choices=["learned", "paper", "scatter"], help="obstacle classification method")
    add("--threads", metavar="N", type=int, help="thread count of the CPU back end; 0 uses one per core, up to 8")
    add("--obstacle-model", metavar="FILE", type=parse_path, help="obstacle model that replaces the built-in one")
    add("--terrain-model", metavar="FILE", type=parse_path, help="terrain model that replaces the built-in one")
    add("--no-crf", action="store_true", help="classify each terrain cell without CRF smoothing")
