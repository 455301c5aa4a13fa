"""Runs the pipeline on the scans of a recording."""

import os
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tussock import Error, _native
from tussock._extras import describe_error, require_extra
from tussock._frames import make_frame_view
from tussock.replay.mounting import resolve_mounting
from tussock.replay.options import Options
from tussock.replay.pcaps import open_pcap
from tussock.replay.recording import CorruptScan, Matrix, Recording, Scan

if TYPE_CHECKING:
    from tussock.replay.rerun_file import RerunFile
    from tussock.vision import TerrainNetwork

_DEFAULT_OPTIONS = Options()


@dataclass(frozen=True)
class Outcome:
    frames: int  # The frame count, including the failed frames.
    failed_frames: int  # Each failure is reported on stderr and in summary.json.
    text: str  # A report of the detected inputs and the totals.
    no_labels_error: str = ""  # If no frame got labels, a message with the cause.


def replay(
    recording: str | os.PathLike[str], out: str | os.PathLike[str], options: Options = _DEFAULT_OPTIONS
) -> Outcome:
    """Labels every scan of a recording, and writes to the directory `out`. Warnings and progress go to stderr.

    Raises `tussock.Error` if it cannot start. After that, a corrupt scan is a failed frame, and the replay continues.
    """
    path = Path(recording)
    if not os.fspath(out):
        raise Error("--out is empty; it must name a directory")
    settings = _make_settings(options)
    with ExitStack() as stack:
        # One thread opens, reads and closes the recording, because a SQLite connection is bound to its thread.
        reader, open_files = stack.enter_context(ThreadPoolExecutor(1)), ExitStack()
        stack.callback(reader.submit, open_files.close)
        with _translate_reader_errors(path):
            source = reader.submit(_open_recording, path, options, settings, open_files).result()
            # An unreadable recording fails here, before any output is written.
            first_scan = reader.submit(lambda: next(source.scans)).result()
        settings.cameras = source.cameras
        mountings = [resolve_mounting(settings.get_lidar(i), recorded) for i, recorded in enumerate(source.mountings)]
        if options.rerun:
            with require_extra("rerun", "--rerun"):
                from tussock.replay.rerun_file import RerunFile
        network = _load_network(options, settings)
        run = _native.Run(
            settings,
            input=path,
            files=source.files,
            output_directory=Path(out),
            write_visualizations=not options.no_pictures,
            has_poses=source.has_poses,
            scan_count=source.scan_count,
        )
        rerun_file = None
        if options.rerun:
            rerun_file = stack.enter_context(closing(RerunFile(Path(run.reserve_path(options.rerun)))))
        try:
            scans = _prefetch_scans(first_scan, _stop_at_read_error(source.scans), reader)
            frame_count = _label_scans(scans, mountings, run, rerun_file, network)
        finally:
            totals = run.finish()  # After Ctrl-C, this writes the summary and the map of the completed frames.
    summary = "".join(_native.format_labelled_line(*line) for line in source.summary_lines)
    return Outcome(frame_count, run.failed_frame_count, summary + totals, run.format_no_labels_error())


def _make_settings(options: Options) -> _native.Settings:
    return _native.Settings(
        config=options.config,
        backend=options.backend or None,
        method=options.method or None,
        threads=options.threads,
        obstacle_model=options.obstacle_model,
        terrain_model=options.terrain_model,
        no_crf=options.no_crf,
    )


def _load_network(options: Options, settings: _native.Settings) -> "TerrainNetwork | None":
    if not options.terrain_network and not options.network_model:
        return None
    if not settings.cameras:
        raise Error("--terrain-network needs a calibrated camera, and terrain.enabled; this replay uses no camera")
    from tussock.vision import TerrainNetwork

    return TerrainNetwork(options.network_model)


@contextmanager
def _translate_reader_errors(path: Path) -> Iterator[None]:
    """Converts any exception from a reader to an `Error` that names the recording."""
    try:
        yield
    except Error:
        raise
    except StopIteration:
        raise Error(f"{path}: the recording contains no scans") from None
    except Exception as error:
        raise Error(f"{path}: {describe_error(error)}") from error


def _open_recording(path: Path, options: Options, settings: _native.Settings, stack: ExitStack) -> Recording:
    if not path.exists():
        raise Error(f"{path}: no such file or directory")
    if path.suffix.lower() in (".pcap", ".pcapng"):
        return open_pcap(path, options.metadata)
    with require_extra("bags", "a ROS recording"):
        from tussock.replay.bags import open_bag
    return open_bag(path.parent if path.name == "metadata.yaml" else path, options, settings, stack)


def _stop_at_read_error(scans: Iterator[Scan | CorruptScan]) -> Iterator[Scan | CorruptScan]:
    try:
        yield from scans
    except Exception as error:
        yield CorruptScan(0, f"the recording cannot be read beyond this point: {describe_error(error)}")


def _prefetch_scans(
    first_scan: Scan | CorruptScan, remaining_scans: Iterator[Scan | CorruptScan], reader: ThreadPoolExecutor
) -> Iterator[Scan | CorruptScan]:
    """Reads and decodes the next scan while the current scan is labelled with the GIL released."""
    scan: Scan | CorruptScan | None = first_scan
    while scan is not None:
        next_scan = reader.submit(lambda: next(remaining_scans, None))
        yield scan
        scan = next_scan.result()


def _label_scans(
    scans: Iterator[Scan | CorruptScan],
    mountings: list[Matrix],
    run: _native.Run,
    rerun_file: "RerunFile | None",
    network: "TerrainNetwork | None",
) -> int:
    inverse_mountings = [np.linalg.inv(T_robot_lidar) for T_robot_lidar in mountings]
    scan_counts: Counter[int] = Counter()
    for scan in scans:
        stem = f"{scan_counts[scan.lidar_index]:06}" + (f".lidar{scan.lidar_index}" if scan.lidar_index else "")
        scan_counts[scan.lidar_index] += 1
        if isinstance(scan, CorruptScan):
            run.record_failure(stem, scan.error_message)
            continue
        pose = None if scan.T_world_lidar is None else scan.T_world_lidar @ inverse_mountings[scan.lidar_index]
        try:
            probabilities = network.segment_images(scan.images, run.terrain_classes) if network else ()
            borrowed = make_frame_view(
                scan.points, scan.images, pose, scan.time_s, lidar=scan.lidar_index, class_probabilities=probabilities
            )
            result = run.label_frame(stem, borrowed.frame, borrowed.buffers, keep_result=rerun_file is not None)
        except Error as error:
            run.record_failure(stem, str(error))
            continue
        if rerun_file and result:
            rerun_file.add_scan(scan, mountings[scan.lidar_index], result)
    return scan_counts.total()
