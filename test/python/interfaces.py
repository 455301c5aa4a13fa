"""Runs frames through `tussock.Pipeline` or the `tussock` program, and returns the results in one format."""

import json
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
import tussock
from numpy.lib.recfunctions import unstructured_to_structured
from synthetic_bags import read_cost_map, read_labelled_points

PROGRAM = Path(os.environ.get("TUSSOCK_PROGRAM", Path(__file__).parents[2] / "build/local/bin/tussock"))
XYZI_FIELDS = [(name, "f4") for name in ("x", "y", "z", "intensity")]


@dataclass
class Frame:
    points: np.ndarray
    image: np.ndarray | None = None
    pose: np.ndarray = field(default_factory=lambda: np.eye(4))
    time_s: float | None = None  # By default, frames are 0.1 s apart.


@dataclass
class FrameResult:
    label: np.ndarray
    terrain: np.ndarray
    status: str
    message: str
    map_status: str
    cameras: list[str]
    used_intensity: bool
    range_noise_m: float | None


@dataclass
class RunResult:
    frames: list[FrameResult]
    backend: str
    cost: np.ndarray  # The final map.
    x_m: np.ndarray  # The centre of each cell.
    y_m: np.ndarray

    def get_costs(self, x_m, y_m):
        """Returns the costs of the cells within the (min, max) intervals `x_m` and `y_m`."""
        rows = (self.y_m[:, 0] > y_m[0]) & (self.y_m[:, 0] < y_m[1])
        return self.cost[rows][:, (self.x_m[0] > x_m[0]) & (self.x_m[0] < x_m[1])]


def get_times_s(frames):
    return [0.1 * i if frame.time_s is None else frame.time_s for i, frame in enumerate(frames)]


def run_python_api(frames, config, _directory):
    pipeline = tussock.Pipeline(config)
    frame_results = []
    for frame, time_s in zip(frames, get_times_s(frames), strict=True):
        images = [frame.image] if "cameras" in config else []
        result = pipeline.process(frame.points, images=images, pose=frame.pose, time=time_s)
        statuses = result.status, result.status_text, result.map_status, result.camera_statuses[: len(images)]
        measurements = result.ground_intensity is not None, result.range_noise_m
        frame_results.append(FrameResult(result.label, result.terrain, *statuses, *measurements))
    y_m, x_m = (np.indices(result.map.cost.shape) + 0.5) * result.map.cell_size_m
    return RunResult(
        frame_results,
        pipeline.backend_description,
        result.map.cost,
        x_m + result.map.origin_x_m,
        y_m + result.map.origin_y_m,
    )


def write_pcd(path, points):
    records = (
        points if points.dtype.names else unstructured_to_structured(points, np.dtype(XYZI_FIELDS[: points.shape[-1]]))
    )
    types = [records.dtype[name] for name in records.dtype.names]
    height, width = np.atleast_2d(records).shape
    header = (
        f"VERSION 0.7\nFIELDS {' '.join(records.dtype.names)}\nSIZE {' '.join(str(t.itemsize) for t in types)}\n"
        f"TYPE {' '.join(t.kind.upper() for t in types)}\nWIDTH {width}\nHEIGHT {height}\nPOINTS {records.size}\n"
    )
    path.write_bytes(f"{header}DATA binary\n".encode() + records.tobytes())


def run_program(frames, config, directory):
    """Raises `tussock.Error` with the program's stderr if a frame fails, to match the Python API."""
    sequence, output_directory = directory / "sequence", directory / "output"
    (sequence / "velodyne").mkdir(parents=True)
    (sequence / "image_2").mkdir()
    for i, frame in enumerate(frames):
        write_pcd(sequence / f"velodyne/{i}.pcd", frame.points)
        if frame.image is not None:
            cv2.imwrite(
                str(sequence / f"image_2/{i}.png"), frame.image[..., ::-1] if frame.image.ndim == 3 else frame.image
            )
    np.savetxt(sequence / "poses.txt", [(frame.pose @ make_lidar_pose(config))[:3].ravel() for frame in frames])
    np.savetxt(sequence / "times.txt", get_times_s(frames))
    (directory / "robot.yaml").write_text(json.dumps(config))
    command = [
        PROGRAM,
        "run",
        sequence,
        "--out",
        output_directory,
        "--config",
        directory / "robot.yaml",
        "--no-pictures",
    ]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    reports_no_labels = "error: no frame got labels" in process.stderr
    if not reports_no_labels:
        if process.returncode == 1:
            raise tussock.Error(process.stderr)
        process.check_returncode()

    summary = json.loads((output_directory / "summary.json").read_text())
    frame_results = []
    for frame_summary in summary["frames"]:
        points = read_labelled_points(output_directory / f"{frame_summary['name']}.pcd")
        cameras = [camera["status"] for camera in frame_summary["cameras"]]
        statuses = frame_summary["status"], frame_summary.get("message", ""), frame_summary["map"]["status"], cameras
        measurements = frame_summary["ground_intensity"] is not None, frame_summary["range_noise_m"]
        frame_results.append(FrameResult(points["label"], points["terrain"], *statuses, *measurements))
    assert reports_no_labels != any(result.label.any() for result in frame_results)
    return RunResult(frame_results, summary["backend_description"], *read_cost_map(output_directory))


def make_pose(position_m=(0, 0, 0), roll_deg=0, pitch_deg=0, yaw_deg=0):
    pose = np.eye(4)
    for rotation_deg in np.diag([roll_deg, pitch_deg, yaw_deg]):
        pose[:3, :3] = cv2.Rodrigues(np.radians(rotation_deg))[0] @ pose[:3, :3]
    pose[:3, 3] = position_m
    return pose


def make_lidar_pose(config):
    return make_pose(
        **{key: value for key, value in config.get("lidar", {}).items() if key.endswith(("position_m", "_deg"))}
    )
