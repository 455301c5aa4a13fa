"""Finds sequences in KITTI's layout, and extends them to any length by repeating their frames."""

import itertools
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from suite.results import BenchError

DATA_SETS = ("kitti", "beams32", "rellis")
COMMAND_LINE_DATA_SET = "places"  # The name, in group names and saved runs, of the SEQUENCE arguments.
STEP_M = 0.2  # Equals FrameSource::kStepM in bench/workloads.h.
MAX_SCAN_COUNT = 6  # Equals kMaxFrameCount in bench/sequence_workloads.cpp.


@dataclass(frozen=True)
class KittiSequence:
    name: str
    path: Path

    @property
    def has_camera(self) -> bool:
        return (self.path / "image_2").is_dir() and (self.path / "calib.txt").is_file()

    def get_workload_name(self, sensors: str) -> str:
        """Return its workload in tussock_benchmarks. `sensors` is "lidar" or "camera"."""
        return f"{self.name}_camera" if sensors == "camera" else self.name

    def write_repeated(self, directory: Path, sensors: str, frame_count: int) -> Path:
        """Fill `directory` with links that cycle through the first frames, and with poses that advance by STEP_M."""
        scans = sorted(self.path.glob("velodyne/[!.]*"))[:MAX_SCAN_COUNT]
        (directory / "velodyne").mkdir(parents=True)
        for index, scan in zip(range(frame_count), itertools.cycle(scans)):
            stem = scan.name.partition(".")[0]
            images = self.path.glob(f"image_[2-7]/{stem}.*") if sensors == "camera" else ()
            for file in (scan, *images):
                link = directory / file.parent.name / file.name.replace(stem, f"{index:06}", 1)
                link.parent.mkdir(exist_ok=True)
                link.symlink_to(file)

        forward_axis = [1.0, 0.0, 0.0]
        if sensors == "camera":
            (directory / "calib.txt").symlink_to(self.path / "calib.txt")
            if T_camera_lidar := re.search(r"\bTr:(.*)", (directory / "calib.txt").read_text()):
                # With Tr, the poses are those of the camera, in whose frame the lidar's x axis is Tr's first column.
                forward_axis = [float(value) for value in T_camera_lidar[1].split()[0:12:4]]
        positions_m = ([STEP_M * index * component for component in forward_axis] for index in range(frame_count))
        (directory / "poses.txt").write_text("".join(f"1 0 0 {x} 0 1 0 {y} 0 0 1 {z}\n" for x, y, z in positions_m))
        return directory


def make_data_set(data_set_name: str, paths: Sequence[Path]) -> list[KittiSequence]:
    """Return a sequence for each path, with a unique name that starts with `data_set_name`."""
    sequences: list[KittiSequence] = []
    for path in (path.resolve() for path in paths):
        if not any(path.glob("velodyne/[!.]*")):
            raise BenchError(f"{path} has no scans in velodyne/; a sequence must be a directory in KITTI's layout")
        name = re.sub(r"\W", "_", f"{data_set_name}_{path.name}", flags=re.ASCII)
        while any(sequence.name == name for sequence in sequences):
            name += "_"
        sequences.append(KittiSequence(name, path))
    return sequences


def find_data_sets() -> dict[str, list[KittiSequence]]:
    """Return the DATA_SETS in the directory TUSSOCK_DATA. NAME-lidar-only repeats the site of NAME, and is skipped."""
    if not (data_directory := os.environ.get("TUSSOCK_DATA")):
        return {}
    data_sets = {}
    for name in DATA_SETS:
        paths = sorted(scan_directory.parent for scan_directory in Path(data_directory, name).glob("*/velodyne"))
        if paths := [path for path in paths if not path.name.endswith("-lidar-only")]:
            data_sets[name] = make_data_set(name, paths)
    if not data_sets:
        raise BenchError(f"TUSSOCK_DATA ({data_directory}) has no sequences in {', '.join(DATA_SETS)}")
    return data_sets


def subsample_sequences(sequences: Sequence[KittiSequence], max_count: int) -> list[KittiSequence]:
    """Return at most `max_count` sequences, at evenly spaced indices."""
    count = min(max_count, len(sequences))
    return [sequences[index * len(sequences) // count] for index in range(count)]


def list_sensor_sets(sequences: Sequence[KittiSequence]) -> list[str]:
    """Return the inputs that all sequences provide: "lidar" for a scan, and "camera" for a scan with its images."""
    return ["lidar", "camera"] if all(sequence.has_camera for sequence in sequences) else ["lidar"]
