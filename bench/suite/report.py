"""Formats a run as tables."""

import itertools
from collections.abc import Iterator

from suite.frames import TERRAIN_STAGES
from suite.results import MIN_P99_SAMPLE_COUNT, MIN_STABLE_P99_SAMPLE_COUNT, Row, Run, compute_ratio
from suite.sequences import COMMAND_LINE_DATA_SET
from suite.tables import Table, format_number
from suite.targets import evaluate_targets

# Table II of Laible, Khan and Zell (2013), in the order of TERRAIN_STAGES.
PUBLISHED_TERRAIN_TIMES_MS = (5.0, 123.4, 8.2, 11.4)


def make_environment_table(run: Run) -> Table:
    properties = {**run.machine, **run.build}
    properties["run"] = f"{run.run_length}, {run.duration_s:.0f} s; load average {run.load_average:.1f} at the start"
    return Table("Machine and build", ["property", "value"], "<<", [list(item) for item in properties.items()])


def format_p99(row: Row) -> str:
    if row.p99_ms is None:
        return "too few"
    return ("~" if row.sample_count < MIN_STABLE_P99_SAMPLE_COUNT else "") + format_number(row.p99_ms)


def format_statistics(run: Run, row: Row) -> list[str]:
    if not row.sample_count:
        return ["", "", "", "not available" if row.unavailable_reason else "FAILED", "", "", ""]
    ratio = compute_ratio(row, run.find_row(row.group, row.reference_label))
    common_prefix = row.label.partition("/")[0] + ", "
    reference_name = "" if ratio is None else (row.reference_label or "").removeprefix(common_prefix)
    return [
        str(len(row.sequence_medians_ms)),
        str(row.sample_count),
        format_number(row.throughput_per_s),
        format_number(row.median_ms),
        format_p99(row),
        format_number(ratio) if reference_name else "",
        reference_name,
    ]


def make_times_table(run: Run, show_details: bool) -> Table:
    headings = ["group", "row", "sequences", "samples", "per second", "median ms", "p99 ms", "ratio", "relative to"]
    table = Table("Times", headings, "<<>>>>>><")
    for group, rows in itertools.groupby(run.rows, lambda row: row.group):
        for index, row in enumerate(row for row in rows if show_details or not row.is_detail):
            part = row.label.partition("/")[2]
            label = f"- {part}" if part else row.label
            table.lines.append(["" if index else group, label, *format_statistics(run, row)])
    table.note = (
        f"A 99th percentile requires {MIN_P99_SAMPLE_COUNT} samples; ~ marks one from fewer than "
        f"{MIN_STABLE_P99_SAMPLE_COUNT:,}.\nPatchwork++ only segments the ground. "
        f"Groups that are not named after a data set or `{COMMAND_LINE_DATA_SET}` use simulated input."
    )
    for reason in dict.fromkeys(row.unavailable_reason for row in run.rows if row.unavailable_reason):
        table.note += f"\nNot available: {reason}."
    for row in run.rows:
        if row.failure_reason:
            table.note += f"\n{row.group} FAILED: {row.failure_reason}"
    for group, fraction in run.agreement.items():
        table.note += f"\nIn {group}, the baseline agrees with the library on {fraction:.0%} of the cells."
    return table


def make_terrain_table(run: Run) -> Table:
    groups = list(run.agreement)
    headings = ["stage", "published", *(group.partition("/")[2] for group in groups)]
    table = Table("Terrain stages and Table II of Laible, Khan and Zell (2013)", headings, "<>" + ">" * len(groups))
    suffixes = [*(f"/{stage}" for stage in TERRAIN_STAGES), ""]
    published_times_ms = (*PUBLISHED_TERRAIN_TIMES_MS, sum(PUBLISHED_TERRAIN_TIMES_MS))
    for suffix, published_ms in zip(suffixes, published_times_ms, strict=True):
        rows = (run.find_measured_row(group, f"library beside own_walk{suffix}") for group in groups)
        measured_times = (format_number(row.median_ms if row else None) for row in rows)
        table.lines.append([suffix[1:] or "total", f"{published_ms:.1f}", *measured_times])
    table.note = "Milliseconds on one thread. The published times are from a 3.2 GHz CPU."
    return table


def make_targets_table(run: Run) -> Table:
    table = Table("Targets", ["metric", "measured", "target", "status"], "<><<")
    for target in evaluate_targets(run):
        requirement = f"{'at least' if target.is_lower_bound else 'at most'} {target.limit:,g} {target.unit}"
        status = {True: "met", False: "MISSED", None: "not measured"}[target.is_met]
        table.lines.append([target.metric, format_number(target.measured), requirement, status])
    table.note = f"Medians over the sequences of `{run.primary_data_set}`. The targets are set for KITTI."
    if run.run_length == "quick":
        table.note += " A quick run is too short to evaluate them."
    return table


def make_tables(run: Run, *, show_details: bool = False) -> Iterator[Table]:
    yield make_environment_table(run)
    yield make_times_table(run, show_details)
    if run.agreement:
        yield make_terrain_table(run)
    yield make_targets_table(run)
