#!/usr/bin/env python3
"""Time Tussock through every interface, interleaved with its peers, and check the results against the speed targets.

Without a SEQUENCE, it uses the sequences in TUSSOCK_DATA or, if that is not set, simulates one.
"""

import argparse
import contextlib
import os
import re
import sys
import tempfile
import time
from datetime import datetime, timezone
from pathlib import Path

from suite.client import BenchmarkClient
from suite.command_line import run_tussock
from suite.group import DEFAULT, LONG, QUICK, BenchmarkContext, BenchmarkGroup
from suite.machine import describe_build, describe_machine
from suite.registry import GroupFunction, list_groups
from suite.report import make_tables
from suite.results import BenchError, Row, Run, load_run, save_run
from suite.sequences import COMMAND_LINE_DATA_SET, KittiSequence, find_data_sets, make_data_set

ROOT = Path(__file__).resolve().parents[1]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("sequences", nargs="*", type=Path, metavar="SEQUENCE", help="a directory in KITTI's layout")
    add(
        "--build", type=Path, default=ROOT / "build/local", metavar="DIR", help="build directory (default: build/local)"
    )
    add_length = parser.add_mutually_exclusive_group().add_argument
    add_length(
        "--quick", dest="run_length", action="store_const", const=QUICK, help="time a few frames, as a smoke test"
    )
    add_length("--long", dest="run_length", action="store_const", const=LONG, help="time 1,000 frames per row")
    add("--filter", default="", metavar="REGEX", help="run only the benchmark groups whose names match")
    add("--list", action="store_true", help="print the names of the benchmark groups, and exit")
    add("--out", type=Path, metavar="FILE", help="the JSON file for the run (default: a new file in out/bench)")
    add("--show", type=Path, metavar="FILE", help="print a saved run instead of measuring")
    add("--details", action="store_true", help="print every row, including the stages of every frame")
    add("--markdown", action="store_true", help="print the tables in Markdown")
    parser.set_defaults(run_length=DEFAULT)
    options = parser.parse_args()
    try:
        re.compile(options.filter)
    except re.error as error:
        parser.error(f"--filter {options.filter} is not a valid regular expression: {error}")
    if options.out and options.out.is_dir():
        parser.error(f"--out must name a file, but {options.out} is a directory")
    return options


def select_data_sets(
    sequence_paths: list[Path], program_directory: Path, temporary_directory: Path
) -> dict[str, list[KittiSequence]]:
    """Return the sequences by data set name. The first data set is the primary one."""
    if sequence_paths:
        return {COMMAND_LINE_DATA_SET: make_data_set(COMMAND_LINE_DATA_SET, sequence_paths)}
    if data_sets := find_data_sets():
        return data_sets
    path = temporary_directory / "demo"
    run_tussock(program_directory, "simulate", "--out", path, "--frames", 2, "--image-width", 960)
    return {"simulated": make_data_set("simulated", [path])}


def run_groups(context: BenchmarkContext, groups: dict[str, GroupFunction]) -> None:
    for number, (name, time_group) in enumerate(groups.items(), 1):
        print(f"[{number}/{len(groups)}] {name}", file=sys.stderr)
        try:
            time_group(BenchmarkGroup(name, context))
        except Exception as error:  # One failure must not discard the measurements of the other groups.
            reason = str(error) if isinstance(error, BenchError) else repr(error)
            context.run.rows.append(Row(name, "all", failure_reason=reason))


def measure_run(options: argparse.Namespace) -> Run | None:
    """Measure and save a run. With --list, print the group names and return None."""
    program_directory = options.build.resolve() / "bin"
    for program in (program_directory / "tussock", program_directory / "tussock_benchmarks"):
        if not program.is_file():
            raise BenchError(f"{program} does not exist; run scripts/bench, or set --build")
    start_s = time.monotonic()
    now = datetime.now(timezone.utc)
    run = Run(now.isoformat(timespec="seconds"), options.run_length.name, load_average=os.getloadavg()[0])

    with contextlib.ExitStack() as stack:
        temporary_directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        data_sets = select_data_sets(options.sequences, program_directory, temporary_directory)
        client = BenchmarkClient(program_directory, (sequence for items in data_sets.values() for sequence in items))
        stack.callback(client.close)
        library_info = client.send_request("describe")
        context = BenchmarkContext(program_directory, client, library_info, options.run_length, run)
        run.primary_data_set = next(iter(data_sets))
        run.machine, run.build = describe_machine(library_info), describe_build(program_directory, library_info)

        all_groups = list_groups(context, data_sets)
        groups = {name: function for name, function in all_groups.items() if re.search(options.filter, name)}
        if not groups:
            raise BenchError(f"no benchmark group matches --filter {options.filter}; --list prints their names")
        if options.list:
            print(*groups, sep="\n")
            return None
        output_path = options.out or ROOT / f"out/bench/{now:%Y%m%d-%H%M%S}.json"
        output_path.parent.mkdir(parents=True, exist_ok=True)
        run_groups(context, groups)

    run.duration_s = time.monotonic() - start_s
    save_run(run, output_path)
    print(f"Saved {output_path}\n", file=sys.stderr)
    return run


def main() -> int:
    options = parse_options()
    try:
        run = load_run(options.show) if options.show else measure_run(options)
        if run is None:
            return 0
        tables = make_tables(run, show_details=options.details)
        print(
            "\n".join(table.format_markdown() if options.markdown else table.format_text() for table in tables), end=""
        )
    except (BenchError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return int(any(row.failure_reason for row in run.rows))


if __name__ == "__main__":
    sys.exit(main())
