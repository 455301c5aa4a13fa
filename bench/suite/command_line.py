"""Times entire processes: `tussock run` on a long sequence, start-up, and training."""

import contextlib
import json
import subprocess
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from suite.client import BenchmarkClient, Samples
from suite.group import ALL_THREADS, CASE_BACKENDS, CUDA, ONE_THREAD, BenchmarkGroup, Measurement, measure_wall_time_ms
from suite.results import BenchError
from suite.sequences import KittiSequence, list_sensor_sets

BACKEND_ARGUMENTS = {
    ONE_THREAD: ("--backend", "cpu", "--threads", "1"),
    ALL_THREADS: ("--backend", "cpu"),
    CUDA: ("--backend", "cuda"),
}
TERRAIN_CLASSES = Path(__file__).parents[2] / "models/terrain-classes.yaml"


def run_tussock(program_directory: Path, *arguments: object) -> None:
    process = subprocess.run([program_directory / "tussock", *map(str, arguments)], capture_output=True, text=True)
    if process.returncode != 0:
        message = process.stderr.strip()[-300:]
        raise BenchError(f"tussock {arguments[0]} exited with status {process.returncode}: {message}")


def read_pipeline_times_ms(output_directory: Path, expected_count: int) -> list[float]:
    """Return the pipeline's time for each frame, from the summary of a run or a replay."""
    frames = json.loads((output_directory / "summary.json").read_text())["frames"]
    times_ms = [frame["times_ms"]["total"] for frame in frames if "times_ms" in frame]
    if len(times_ms) != expected_count:
        raise BenchError(f"{len(times_ms)} of {expected_count} frames were processed")
    return times_ms


def sample_run_command(group: BenchmarkGroup, input_directory: Path, backend: str, frame_count: int) -> Samples:
    with tempfile.TemporaryDirectory() as output_directory:
        arguments = ("run", input_directory, "--out", output_directory, "--no-pictures", *BACKEND_ARGUMENTS[backend])
        total_ms = measure_wall_time_ms(lambda: run_tussock(group.context.program_directory, *arguments))
        return {
            "frame_ms": [total_ms / frame_count],
            "pipeline_ms": read_pipeline_times_ms(Path(output_directory), frame_count),
        }


def sample_api_startup(group: BenchmarkGroup, sequence: KittiSequence, sensors: str, backend: str) -> Samples:
    with contextlib.closing(BenchmarkClient(group.context.program_directory, [sequence])) as client:
        return client.run_case(f"start/{CASE_BACKENDS[backend]}/{sequence.get_workload_name(sensors)}", 1)


def list_configurations(group: BenchmarkGroup, sequences: Sequence[KittiSequence]) -> list[tuple[str, str]]:
    """Return each available pair of sensor set and back end."""
    backends = [backend for backend in BACKEND_ARGUMENTS if backend != CUDA or "cuda" in group.context.library_info]
    return [(sensors, backend) for sensors in list_sensor_sets(sequences) for backend in backends]


def time_run_command(group: BenchmarkGroup, sequences: Sequence[KittiSequence]) -> None:
    """Time the process from start to exit. The reference is the C++ frame, which runs without the I/O threads."""
    run_length = group.context.run_length
    frame_count = run_length.drive_frame_count
    for sequence in sequences:
        for sensors, backend in list_configurations(group, sequences):
            reference = group.make_cpp_measurement(sequence, sensors, backend)
            label, reference_label = f"{sensors}, {backend}", reference.rows["total_ms"].label
            rows = {
                "frame_ms": group.ensure_row(label, reference_label),
                "pipeline_ms": group.ensure_row(f"{label}/pipeline within", reference_label),
            }
            with tempfile.TemporaryDirectory() as directory:
                input_directory = sequence.write_repeated(Path(directory), sensors, frame_count)
                command = Measurement(partial(sample_run_command, group, input_directory, backend, frame_count), rows)
                group.run_interleaved(sequence.name, [reference, command], run_length.slow_round_count)


def time_startup(group: BenchmarkGroup, sequences: Sequence[KittiSequence]) -> None:
    """Time the first result, in a new process for each sample."""
    for sequence in sequences:
        for sensors, backend in list_configurations(group, sequences):
            reference = group.make_cpp_measurement(sequence, sensors, backend)
            label, reference_label = f"{sensors}, {backend}", reference.rows["total_ms"].label
            with tempfile.TemporaryDirectory() as directory:
                input_directory = sequence.write_repeated(Path(directory), sensors, 1)
                sample_api = partial(sample_api_startup, group, sequence, sensors, backend)
                sample_process = partial(sample_run_command, group, input_directory, backend, 1)
                measurements = [
                    reference,
                    Measurement(sample_api, {"total_ms": group.ensure_row(f"{label}, C++ API", reference_label)}),
                    Measurement(sample_process, {"frame_ms": group.ensure_row(f"{label}, process", reference_label)}),
                ]
                group.run_interleaved(sequence.name, measurements, 3 * group.context.run_length.slow_round_count)


def time_training(group: BenchmarkGroup, sequences: Sequence[KittiSequence], model_kind: str) -> None:
    context = group.context
    scan_count = context.run_length.training_scan_count
    options: tuple[object, ...]
    if model_kind == "obstacles":
        label = f"scans: {scan_count} labelled, {scan_count} simulated"
        options = ("--scans", scan_count, "--simulated", scan_count)
    else:
        label = f"up to {250 * scan_count} cells a class"
        options = ("--samples", 250 * scan_count, "--classes", TERRAIN_CLASSES)
    paths = [sequence.path for sequence in sequences if (sequence.path / "labels").is_dir()]

    def collect_samples() -> Samples:
        with tempfile.TemporaryDirectory() as directory:
            model_path = Path(directory, "trained.model")
            arguments = ("train", model_kind, *paths, *options, "--folds", "none", "--out", model_path)
            return {"total_ms": [measure_wall_time_ms(lambda: run_tussock(context.program_directory, *arguments))]}

    row = group.ensure_row(label, unavailable_reason=None if paths else "no sequence has a labels/ directory")
    names = " ".join(sequence.name for sequence in sequences)
    group.run_interleaved(names, [Measurement(collect_samples, {"total_ms": row})], context.run_length.slow_round_count)
