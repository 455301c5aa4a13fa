"""The project's speed targets for the default settings, and their values in a run."""

from collections.abc import Iterator
from dataclasses import dataclass

from suite.frames import FROM_HOST, ON_DEVICE, PATCHWORK, STREAMS
from suite.group import ALL_THREADS, ONE_THREAD, TWO_THREADS
from suite.results import Row, Run, compute_ratio


@dataclass(frozen=True)
class Target:
    metric: str
    measured: float | None
    limit: float
    unit: str
    is_lower_bound: bool = False

    @property
    def is_met(self) -> bool | None:
        if self.measured is None:
            return None
        return self.measured >= self.limit if self.is_lower_bound else self.measured <= self.limit


def evaluate_targets(run: Run) -> Iterator[Target]:
    def find_frame_row(label: str) -> Row | None:
        return run.find_measured_row(f"frames/{run.primary_data_set}", label)

    def compute_reference_ratio(group_prefix: str, label: str) -> float | None:
        row = run.find_row(f"{group_prefix}/{run.primary_data_set}", label)
        return compute_ratio(row, run.find_row(row.group, row.reference_label)) if row else None

    camera_row = find_frame_row(f"camera, {ONE_THREAD}")
    for metric, row, limit in (
        ("Lidar frame with its map, one thread", find_frame_row(f"lidar, {ONE_THREAD}"), 1 / 2),
        ("Ground stage", find_frame_row(f"lidar, {ONE_THREAD}/ground"), 1 / 8),
        ("Lidar and camera frame, one thread", camera_row, 1),
    ):
        yield Target(metric, compute_ratio(row, find_frame_row(PATCHWORK)), limit, "of Patchwork++'s time")
    speedup = compute_ratio(camera_row, find_frame_row(f"camera, {TWO_THREADS}"))
    yield Target("Two threads", speedup, 1.7, "times as fast as one", is_lower_bound=True)

    for sensors, description in (("lidar", "lidar"), ("camera", "lidar and camera")):
        label = f"{sensors}, {ALL_THREADS}"
        ratio = compute_reference_ratio("run", label)
        yield Target(f"`tussock run --no-pictures`, {description}", ratio, 1.5, "times the pipeline's time")
        for interface in ("C++ API", "process"):
            ratio = compute_reference_ratio("start", f"{label}, {interface}")
            yield Target(f"Start-up to first result, {interface}, {description}", ratio, 10, "frames")

    for label, limit_ms in ((ON_DEVICE, 0.25), (FROM_HOST, 0.8)):
        row = find_frame_row(f"camera, {label}")
        yield Target(f"Lidar and camera frame, {label}", row.median_ms if row else None, limit_ms, "ms on an H100")
    row = find_frame_row(f"camera, {STREAMS}")
    throughput = row.throughput_per_s if row else None
    yield Target(
        f"Lidar and camera frames, {STREAMS}", throughput, 10_000, "per second on an H100", is_lower_bound=True
    )
