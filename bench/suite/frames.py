"""Times frames and their stages through the C++ API, interleaved with Patchwork++ and the baselines."""

import contextlib
import importlib.util
import itertools
import math
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from suite.client import Samples, Scan
from suite.group import ALL_THREADS, CASE_BACKENDS, CUDA, ONE_THREAD, TWO_THREADS, BenchmarkGroup, Measurement

PATCHWORK = "Patchwork++"
FROM_HOST = "CUDA, from host memory and back"
ON_DEVICE = "CUDA, data on the device"
STREAMS = "CUDA, 8 streams"
# For each sensor set, the case name prefix of each CUDA row.
CUDA_CASES = {
    "image": {FROM_HOST: "frame"},
    "lidar": {FROM_HOST: "frame", ON_DEVICE: "on_device"},
    "camera": {FROM_HOST: "frame", ON_DEVICE: "on_device", STREAMS: "streams"},
}
TERRAIN_STAGES = ("grid", "image_features", "forests", "crf")

# Workload names by sequence, and then by sensor set: "lidar", "camera" (a scan with images) or "image" (no scan).
Workloads = Mapping[str, Mapping[str, str]]


@contextlib.contextmanager
def suppress_native_stdout() -> Iterator[None]:
    sys.stdout.flush()
    with os.fdopen(os.dup(1), "w") as saved_stdout, Path(os.devnull).open("w") as null_device:
        os.dup2(null_device.fileno(), 1)
        try:
            yield
        finally:
            os.dup2(saved_stdout.fileno(), 1)


def make_patchwork_measurement(group: BenchmarkGroup, scans: Sequence[Scan], step_count: int) -> Measurement:
    """Use the time that Patchwork++ reports, which excludes the conversion of the scan from Python."""
    if importlib.util.find_spec("pypatchworkpp") is None:
        reason = "pypatchworkpp is not installed; run `pip install -r bench/requirements.txt`"
        return Measurement(dict, {"total_ms": group.ensure_row(PATCHWORK, unavailable_reason=reason)})
    import pypatchworkpp

    with suppress_native_stdout():  # The constructor prints a banner.
        estimator = pypatchworkpp.patchworkpp(pypatchworkpp.Parameters())
    scan_cycle = itertools.cycle(scans)

    def time_next_scan_ms() -> float:
        estimator.estimateGround(next(scan_cycle))
        return float(estimator.getTimeTaken()) / 1000

    def collect_samples() -> Samples:
        time_next_scan_ms()  # Warm-up.
        return {"total_ms": [time_next_scan_ms() for _ in range(step_count)]}

    return Measurement(collect_samples, {"total_ms": group.ensure_row(PATCHWORK, is_peer=True)})


def make_frame_measurements(
    group: BenchmarkGroup, sensors: str, workload: str, step_count: int, is_primary: bool
) -> Iterator[Measurement]:
    context = group.context
    reference_label = PATCHWORK if context.run.find_row(group.name, PATCHWORK) else None

    def make_stage_measurement(backend: str) -> Measurement:
        label = f"{sensors}, {backend}"
        rows = {"total_ms": group.ensure_row(label, reference_label, is_detail=backend == CUDA)}
        is_detail = not is_primary or backend in (TWO_THREADS, ALL_THREADS)
        for stage in context.library_info["stages"].split():
            rows[f"{stage}_ms"] = group.ensure_row(f"{label}/{stage}", reference_label, is_detail=is_detail)
        return Measurement(context.make_case_sampler(f"stages/{CASE_BACKENDS[backend]}/{workload}", step_count), rows)

    for backend in (ONE_THREAD, TWO_THREADS, ALL_THREADS) if is_primary else (ONE_THREAD, ALL_THREADS):
        yield make_stage_measurement(backend)

    cuda_error = context.library_info.get("no_cuda")
    if cuda_error and not is_primary:
        return
    for label, prefix in CUDA_CASES[sensors].items():
        row = group.ensure_row(f"{sensors}, {label}", reference_label, unavailable_reason=cuda_error)
        yield Measurement(context.make_case_sampler(f"{prefix}/cuda/{workload}", step_count), {"total_ms": row})
    if not cuda_error:  # Stages are timed in a separate pipeline, because the events between them slow the frame.
        yield make_stage_measurement(CUDA)


def time_frames(group: BenchmarkGroup, workloads: Workloads, *, is_primary: bool = False) -> None:
    run_length = group.context.run_length
    for sequence_name, sensor_workloads in workloads.items():
        *_, (largest_sensor_set, largest_workload) = sensor_workloads.items()
        scans = group.context.client.read_scans(largest_workload)
        cycle_length = max(len(scans), 1)  # The step count is a multiple of it, so every scan has the same weight.
        step_count = cycle_length * math.ceil(run_length.frames_per_round / min(len(workloads), 2) / cycle_length)
        measurements = [make_patchwork_measurement(group, scans, step_count)] if "lidar" in sensor_workloads else []
        for sensors, workload in sensor_workloads.items():
            is_primary_workload = is_primary and sensors == largest_sensor_set
            measurements += make_frame_measurements(group, sensors, workload, step_count, is_primary_workload)
        group.run_interleaved(sequence_name, measurements, run_length.round_count)


def make_baseline_measurement(group: BenchmarkGroup, case: str, label: str, stages: Sequence[str] = ()) -> Measurement:
    """Each step of `case` runs the baseline and then the library."""
    library_label = f"library beside {label}"
    rows = {
        "library_total_ms": group.ensure_row(library_label),
        "total_ms": group.ensure_row(label, library_label, is_peer=True),
    }
    for stage in stages:
        reference_label = f"{library_label}/{stage}"
        rows[f"library_{stage}_ms"] = group.ensure_row(reference_label, is_detail=True)
        rows[f"{stage}_ms"] = group.ensure_row(f"{label}/{stage}", reference_label, is_peer=True, is_detail=True)
    step_count = max(group.context.run_length.frames_per_round // 10, 1)
    return Measurement(group.context.make_case_sampler(case, step_count, warm_up=False), rows)


def time_hough_baseline(group: BenchmarkGroup, workload: str) -> None:
    measurement = make_baseline_measurement(group, f"plain_paper/{workload}", "plain version")
    group.run_interleaved(workload, [measurement], group.context.run_length.round_count)


def time_terrain_baselines(group: BenchmarkGroup, workload: str) -> None:
    context = group.context
    cases = {variant: f"opencv_terrain/{variant}/{workload}" for variant in ("get_votes", "own_walk")}
    context.run.agreement[group.name] = context.client.run_case(cases["own_walk"], 1)["agreement"][0]
    measurements = [make_baseline_measurement(group, case, variant, TERRAIN_STAGES) for variant, case in cases.items()]
    group.run_interleaved(workload, measurements, context.run_length.round_count)
