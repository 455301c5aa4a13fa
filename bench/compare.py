#!/usr/bin/env python3
"""Compare two runs of bench/measure.py. The exit status is 1 on a regression, and 2 if they cannot be compared."""

import argparse
import math
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from suite.comparison import RULE_DESCRIPTION, Change, ChangeKind, compare_runs
from suite.results import BenchError, Run, load_run
from suite.tables import Table, format_number


def describe_environment_changes(old: Run, new: Run) -> Iterator[str]:
    """Yield each difference that affects the times, other than the library's version."""
    before, after = ({**run.machine, **run.build, "run length": run.run_length} for run in (old, new))
    for key in before:
        if key not in ("version", "commit") and before[key] != after.get(key):
            yield f"{key} changed from {before[key]} to {after.get(key)}"


def format_change(change: Change) -> list[str]:
    old_ms, new_ms = (row.median_ms if row and row.sample_count else None for row in (change.old, change.new))
    relative_change = f"{new_ms / old_ms - 1:+.0%}" if old_ms and new_ms else "-"
    row = change.old or change.new
    assert row
    return [row.name, format_number(old_ms), format_number(new_ms), relative_change, change.kind.value]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog=RULE_DESCRIPTION)
    add = parser.add_argument
    add("old", type=Path, help="the JSON file of the earlier run")
    add("new", type=Path, help="the JSON file of the later run")
    add(
        "--tolerance",
        type=float,
        default=10,
        metavar="PERCENT",
        help="largest change of a median to ignore (default: 10)",
    )
    add("--all", action="store_true", help="also print the rows that did not change")
    options = parser.parse_args()
    if not 0 <= options.tolerance < math.inf:
        parser.error(f"--tolerance is {options.tolerance:g}, but must be a finite percentage of 0 or more")
    try:
        old, new = load_run(options.old), load_run(options.new)
    except BenchError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2

    for description in describe_environment_changes(old, new):
        print(f"warning: {description}", file=sys.stderr)
    changes = compare_runs(old, new, options.tolerance / 100)
    counts = Counter(change.kind for change in changes)
    if counts.keys() <= {ChangeKind.NOT_MEASURED, ChangeKind.DIFFERENT_SEQUENCES}:
        print("error: the runs measured no row on the same sequences", file=sys.stderr)
        return 2

    hidden_kinds = () if options.all else (ChangeKind.SAME, ChangeKind.NOT_MEASURED)
    lines = [format_change(change) for change in changes if change.kind not in hidden_kinds]
    note = "Rows: " + ", ".join(f"{counts[kind]} {kind.value}" for kind in ChangeKind if counts[kind]) + "."
    if counts[ChangeKind.PEER_CHANGED]:
        note += "\nA peer runs the same code in both runs, so its change indicates that the machine's speed changed."
    print(Table("Changes", ["row", "old ms", "new ms", "change", ""], "<>>><", lines, note).format_text(), end="")
    return int(counts[ChangeKind.REGRESSION] + counts[ChangeKind.FAILED] > 0)


if __name__ == "__main__":
    sys.exit(main())
