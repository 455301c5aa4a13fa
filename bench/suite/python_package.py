"""Times `Pipeline.process` from Python, and the replay of a recording."""

import importlib
import importlib.util
import itertools
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from suite.client import Samples, Scan
from suite.command_line import read_pipeline_times_ms
from suite.group import ALL_THREADS, CUDA, ONE_THREAD, BenchmarkGroup, Measurement, measure_wall_time_ms
from suite.sequences import STEP_M, KittiSequence

SCAN_RATE_HZ = 10
TRANSFORMS_PER_SCAN = 10
MAX_RECORDING_FRAME_COUNT = 100  # The recording is built in memory.
BACKEND_OPTIONS: dict[str, dict[str, Any]] = {
    ONE_THREAD: {"backend": "cpu", "threads": 1},
    ALL_THREADS: {"backend": "cpu"},
    CUDA: {"backend": "cuda"},
}


def make_timestamped_records(scan: Scan) -> NDArray[Any]:
    names = ("x", "y", "z", "intensity")
    records = np.zeros(len(scan), [*((name, "f4") for name in names), ("t", "u4")])
    for column, name in enumerate(names):
        records[name] = scan[:, column]
    records["t"] = np.linspace(0, 1e8, len(scan))
    return records


# The name of a memory layout, the conversion to that layout, and the back end.
CALL_VARIANTS: list[tuple[str, Callable[[Scan], NDArray[Any]], str]] = [
    ("N x 4", np.asarray, ONE_THREAD),
    ("records with times", make_timestamped_records, ONE_THREAD),
    ("column-major", np.asfortranarray, ONE_THREAD),
    ("N x 4", np.asarray, ALL_THREADS),
    ("N x 4", np.asarray, CUDA),
]


def check_modules(group: BenchmarkGroup, modules: Sequence[str], install_command: str) -> bool:
    """Return whether all `modules` are installed. If not, add an unavailable row to `group`."""
    missing = [module for module in modules if importlib.util.find_spec(module) is None]
    if missing:
        group.ensure_row("all", unavailable_reason=f"{missing[0]} is not installed; run `{install_command}`")
    return not missing


def make_call_measurement(
    group: BenchmarkGroup, label: str, scans: Sequence[NDArray[Any]], backend: str
) -> Measurement:
    """The reference for each call is the time that the library reports for the same frame."""
    import tussock

    try:
        pipeline = tussock.Pipeline(**BACKEND_OPTIONS[backend])
    except tussock.Error as error:
        if backend != CUDA:
            raise
        return Measurement(dict, {"call_ms": group.ensure_row(label, unavailable_reason=str(error))})
    pose = np.eye(4)
    scan_cycle = itertools.cycle(scans)

    def time_next_call(samples: Samples) -> None:
        pose[0, 3] += STEP_M
        start_s = time.perf_counter()
        result = pipeline.process(next(scan_cycle), pose=pose)
        _ = result.label, result.score, result.terrain, result.map and result.map.cost
        samples["call_ms"].append(1000 * (time.perf_counter() - start_s))
        samples["library_ms"].append(result.library_ms)

    def collect_samples() -> Samples:
        samples: Samples = defaultdict(list)
        time_next_call(defaultdict(list))  # Warm-up.
        for _ in range(max(group.context.run_length.frames_per_round * 2 // 5, 1)):
            time_next_call(samples)
        return samples

    reference_label = f"{label}, library within"
    rows = {
        "call_ms": group.ensure_row(label, reference_label),
        "library_ms": group.ensure_row(reference_label, is_detail=True),
    }
    return Measurement(collect_samples, rows)


def time_python_calls(group: BenchmarkGroup, sequences: Sequence[KittiSequence]) -> None:
    if not check_modules(group, ["tussock"], "pip install ."):
        return
    for sequence in sequences:
        scans = group.context.client.read_scans(sequence.name)
        measurements = [
            make_call_measurement(group, f"{layout}, {backend}", [*map(convert_scan, scans)], backend)
            for layout, convert_scan, backend in CALL_VARIANTS
        ]
        group.run_interleaved(sequence.name, measurements, group.context.run_length.round_count)


def write_recording(
    synthetic_bags: ModuleType, container: str, scans: Sequence[Scan], frame_count: int, directory: Path
) -> Path:
    bag = synthetic_bags.BagBuilder(container)
    for index, scan in zip(range(frame_count), itertools.cycle(scans)):
        records = scan.view(synthetic_bags.POINT_FIELDS[:4]).reshape(1, -1)
        bag.add_cloud(index / SCAN_RATE_HZ, records, frame="base_link")
    for index in range(TRANSFORMS_PER_SCAN * frame_count):
        scan_position = (index - 0.5) / TRANSFORMS_PER_SCAN  # The offset makes every scan's pose an interpolation.
        bag.add_transform(scan_position / SCAN_RATE_HZ, "odom", "base_link", (STEP_M * scan_position, 0, 0))
    return Path(bag.write(directory))


def time_replay(group: BenchmarkGroup, sequence: KittiSequence, container: str) -> None:
    if not check_modules(group, ["tussock", "cv2", "mcap", "rosbags"], "pip install '.[bags]'"):
        return
    from tussock.replay import Options, replay

    sys.path.append(str(Path(__file__).parents[2] / "test/python"))
    synthetic_bags = importlib.import_module("synthetic_bags")
    if container == "mcap" and not synthetic_bags.CAN_WRITE_MCAP:
        group.ensure_row("all", unavailable_reason="the installed version of rosbags cannot write MCAP")
        return
    run_length = group.context.run_length
    frame_count = min(run_length.drive_frame_count, MAX_RECORDING_FRAME_COUNT)

    with tempfile.TemporaryDirectory() as directory:
        scans = group.context.client.read_scans(sequence.name)
        recording = write_recording(synthetic_bags, container, scans, frame_count, Path(directory))

        def collect_samples() -> Samples:
            with tempfile.TemporaryDirectory() as output_directory:
                thread_start_s, process_start_s = time.thread_time(), time.process_time()
                options = Options(no_pictures=True, **BACKEND_OPTIONS[ONE_THREAD])
                total_ms = measure_wall_time_ms(lambda: replay(recording, output_directory, options))
                return {
                    "frame_ms": [total_ms / frame_count],
                    "thread_ms": [1000 * (time.thread_time() - thread_start_s) / frame_count],
                    "process_ms": [1000 * (time.process_time() - process_start_s) / frame_count],
                    "pipeline_ms": read_pipeline_times_ms(Path(output_directory), frame_count),
                }

        reference = group.make_cpp_measurement(sequence, "lidar", ONE_THREAD)
        label, reference_label = f"lidar, {ONE_THREAD}", reference.rows["total_ms"].label
        rows = {
            "frame_ms": group.ensure_row(label, reference_label),
            "pipeline_ms": group.ensure_row(f"{label}/pipeline within", reference_label),
            "thread_ms": group.ensure_row(f"{label}/CPU time on its thread", reference_label),
            "process_ms": group.ensure_row(f"{label}/CPU time on all threads", reference_label),
        }
        group.run_interleaved(
            sequence.name, [reference, Measurement(collect_samples, rows)], run_length.slow_round_count
        )
