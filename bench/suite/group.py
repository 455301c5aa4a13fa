"""A benchmark group interleaves its measurements, so that drift in the machine's speed affects them equally."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from suite.client import BenchmarkClient, Samples
from suite.results import Row, Run
from suite.sequences import KittiSequence

# The back ends' names in row labels, and in the case names of tussock_benchmarks.
ONE_THREAD = "1 thread"
TWO_THREADS = "2 threads"
ALL_THREADS = "all threads"
CUDA = "CUDA"
CASE_BACKENDS = {ONE_THREAD: "cpu_1_thread", TWO_THREADS: "cpu_2_threads", ALL_THREADS: "cpu_all_threads", CUDA: "cuda"}


@dataclass(frozen=True, kw_only=True)
class RunLength:
    """How much to measure. The slow groups are those that take seconds per sequence, such as `run/`."""

    name: str
    round_count: int
    frames_per_round: int  # For a group with one sequence. With several sequences, each gets half as many frames.
    max_sequence_count: int
    slow_sequence_count: int
    slow_round_count: int
    drive_frame_count: int  # The length of the input of `tussock run` and of a replay.
    training_scan_count: int


QUICK = RunLength(
    name="quick",
    round_count=3,
    frames_per_round=2,
    max_sequence_count=2,
    slow_sequence_count=1,
    slow_round_count=1,
    drive_frame_count=10,
    training_scan_count=1,
)
DEFAULT = RunLength(
    name="default",
    round_count=5,
    frames_per_round=20,
    max_sequence_count=16,
    slow_sequence_count=3,
    slow_round_count=1,
    drive_frame_count=150,
    training_scan_count=4,
)
LONG = RunLength(
    name="long",
    round_count=10,
    frames_per_round=100,
    max_sequence_count=16,
    slow_sequence_count=16,
    slow_round_count=3,
    drive_frame_count=500,
    training_scan_count=20,
)


@dataclass(frozen=True)
class BenchmarkContext:
    """The state that all groups share."""

    program_directory: Path
    client: BenchmarkClient
    library_info: dict[str, str]  # The response to the request `describe`.
    run_length: RunLength
    run: Run

    def make_case_sampler(self, case: str, step_count: int, *, warm_up: bool = True) -> Callable[[], Samples]:
        def collect_samples() -> Samples:
            if warm_up:
                self.client.run_case(case, 1)
            return self.client.run_case(case, step_count)

        return collect_samples


@dataclass
class Measurement:
    """A function that is called once per round, and the row that receives each of its metrics."""

    collect_samples: Callable[[], Samples]
    rows: dict[str, Row]  # Keyed by metric name.


@dataclass
class BenchmarkGroup:
    name: str
    context: BenchmarkContext
    # Indexed by row label, sequence name and round.
    _times_ms: dict[str, dict[str, list[list[float]]]] = field(default_factory=lambda: defaultdict(dict))
    _periods_ms: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    def ensure_row(
        self,
        label: str,
        reference_label: str | None = None,
        *,
        is_peer: bool = False,
        is_detail: bool = False,
        unavailable_reason: str | None = None,
    ) -> Row:
        """Return this group's row `label`. The first call adds it to the run."""
        if (row := self.context.run.find_row(self.name, label)) is None:
            row = Row(self.name, label, reference_label, is_peer, is_detail, unavailable_reason)
            self.context.run.rows.append(row)
        return row

    def make_cpp_measurement(self, sequence: KittiSequence, sensors: str, backend: str) -> Measurement:
        """Time frames through the C++ API, as the reference for another interface."""
        case = f"frame/{CASE_BACKENDS[backend]}/{sequence.get_workload_name(sensors)}"
        collect_samples = self.context.make_case_sampler(case, self.context.run_length.frames_per_round // 2)
        row = self.ensure_row(f"{sensors}, {backend}, C++ frame", is_detail=True)
        return Measurement(collect_samples, {"total_ms": row})

    def run_interleaved(self, sequence_name: str, measurements: Sequence[Measurement], round_count: int) -> None:
        """Run each measurement once per round, and update its rows. Skip those that have an unavailable row."""
        available = [item for item in measurements if not any(row.unavailable_reason for row in item.rows.values())]
        for _ in range(round_count):
            for measurement in available:
                samples = measurement.collect_samples()
                for metric, row in measurement.rows.items():
                    self._times_ms[row.label].setdefault(sequence_name, []).append(samples[metric])
                    self._periods_ms[row.label] += samples.get("period_ms", [])
        for measurement in available:
            for row in measurement.rows.values():
                row.update_statistics(self._times_ms[row.label], self._periods_ms[row.label])
        self.context.client.send_request("close")


def measure_wall_time_ms(function: Callable[[], object]) -> float:
    start_s = time.perf_counter()
    function()
    return 1000 * (time.perf_counter() - start_s)
