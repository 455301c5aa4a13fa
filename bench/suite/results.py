"""The statistics of a benchmark run, and its JSON file.

bench/compare.py runs on any Python installation, so this module uses only the standard library.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean, median
from typing import Any

FORMAT_VERSION = 1  # Increment it when a reader of the current version would reject or misread the file.
MIN_P99_SAMPLE_COUNT = 100  # With fewer samples, the 99th percentile is the maximum.
MIN_STABLE_P99_SAMPLE_COUNT = 1000  # With fewer samples, fewer than ten exceed the 99th percentile.

# The JSON key of each attribute of `Row` and `Run` whose key differs from its name.
JSON_KEYS = {
    "group": "job",
    "reference_label": "against",
    "unavailable_reason": "unavailable",
    "failure_reason": "failure",
    "sample_count": "samples",
    "throughput_per_s": "per_s",
    "sequence_medians_ms": "places_ms",
    "round_medians_ms": "rounds_ms",
    "start_time": "started",
    "run_length": "effort",
    "primary_data_set": "headline",
    "load_average": "load",
    "duration_s": "took_s",
}
# Optional keys of a run that Tussock 0.1 wrote. The reader skips them.
IGNORED_JSON_KEYS = ("operations_per_ms", "bytes_per_ms", "sizes")

Rounds = Sequence[Sequence[float]]  # The samples of each round.


class BenchError(Exception):
    """A measurement failed or a file is unreadable. The message is shown to the user."""


@dataclass
class Row:
    """One timed quantity. Runs are compared by `group` and `label`, so changing either breaks that comparison."""

    group: str
    label: str  # A label of the form TOTAL/PART is a part of the row TOTAL, such as one stage.
    reference_label: str | None = None  # The row of the same group that is the denominator of this row's ratio.
    is_peer: bool = False  # Whether it times code other than the library.
    is_detail: bool = False  # Whether the report omits it without --details.
    unavailable_reason: str | None = None
    failure_reason: str | None = None

    sample_count: int = 0
    throughput_per_s: float = 0
    median_ms: float = 0  # The median of `sequence_medians_ms`.
    p99_ms: float | None = None  # Over all samples.
    sequence_medians_ms: dict[str, float] = field(default_factory=dict)
    round_medians_ms: list[float] = field(default_factory=list)

    @property
    def name(self) -> str:
        return f"{self.group}: {self.label}"

    def update_statistics(self, times_ms: Mapping[str, Rounds], periods_ms: Sequence[float] = ()) -> None:
        """Compute the statistics from `times_ms`, which is keyed by sequence name.

        If frames overlap, `periods_ms` holds the times between completions, which then determine the throughput.
        """
        sequence_times_ms = {name: [ms for samples in rounds for ms in samples] for name, rounds in times_ms.items()}
        all_times_ms = [ms for samples in sequence_times_ms.values() for ms in samples]
        period_ms = fmean(periods_ms or all_times_ms)
        self.sample_count = len(all_times_ms)
        self.throughput_per_s = 1000 / period_ms if period_ms > 0 else 0
        self.sequence_medians_ms = {name: median(samples) for name, samples in sequence_times_ms.items()}
        self.median_ms = median(self.sequence_medians_ms.values())
        self.p99_ms = compute_p99(all_times_ms)
        self.round_medians_ms = [median(map(median, samples)) for samples in zip(*times_ms.values(), strict=True)]


def compute_p99(samples: Sequence[float]) -> float | None:
    """Return the 99th percentile by nearest rank, which `statistics.quantiles` lacks, or None for too few samples."""
    if len(samples) < MIN_P99_SAMPLE_COUNT:
        return None
    return sorted(samples)[math.ceil(99 * len(samples) / 100) - 1]


def compute_ratio(row: Row | None, reference: Row | None) -> float | None:
    """Return the median over sequences of `row` divided by `reference`. Dividing per sequence cancels speed drift."""
    if row is None or reference is None:
        return None
    reference_ms = reference.sequence_medians_ms
    ratios = [ms / reference_ms[name] for name, ms in row.sequence_medians_ms.items() if reference_ms.get(name)]
    return median(ratios) if ratios else None


@dataclass
class Run:
    start_time: str = ""
    run_length: str = ""
    primary_data_set: str = ""  # The data set on which the targets are evaluated.
    machine: dict[str, str] = field(default_factory=dict)
    build: dict[str, str] = field(default_factory=dict)
    load_average: float = 0  # At the start of the run.
    duration_s: float = 0
    rows: list[Row] = field(default_factory=list)
    # By group, the fraction of cells in which the OpenCV baseline gives the library's class.
    agreement: dict[str, float] = field(default_factory=dict)

    def find_row(self, group: str, label: str | None) -> Row | None:
        return next((row for row in self.rows if (row.group, row.label) == (group, label)), None)

    def find_measured_row(self, group: str, label: str) -> Row | None:
        row = self.find_row(group, label)
        return row if row and row.sample_count else None


def save_run(run: Run, path: Path) -> None:
    document = asdict(run, dict_factory=lambda items: {JSON_KEYS.get(name, name): value for name, value in items})
    partial_path = path.with_name(path.name + ".part")
    partial_path.write_text(json.dumps({"version": FORMAT_VERSION, **document}, indent=1) + "\n")
    partial_path.replace(path)


def convert_to_attributes(json_object: Mapping[str, Any]) -> dict[str, Any]:
    names = {key: name for name, key in JSON_KEYS.items()}
    return {names.get(key, key): value for key, value in json_object.items() if key not in IGNORED_JSON_KEYS}


def load_run(path: Path) -> Run:
    try:
        document = json.loads(path.read_bytes())
        if (version := document.pop("version")) != FORMAT_VERSION:
            raise BenchError(f"{path} has format version {version}, but this release reads version {FORMAT_VERSION}")
        rows = [Row(**convert_to_attributes(row)) for row in document.pop("rows")]
        return Run(rows=rows, **convert_to_attributes(document))
    except OSError as error:
        raise BenchError(f"{path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise BenchError(f"{path} is not a run that bench/measure.py saved ({error!r})") from None
