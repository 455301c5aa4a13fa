"""Writes points, images and the map to a file for the Rerun viewer."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import rerun as rr

from tussock import (
    HIGHEST_FREE_COST,
    OBSERVED_MOVING_OBJECT,
    POSSIBLE_MOVING_OBJECT,
    Error,
    Label,
    Map,
    Result,
    _native,
    is_free,
)
from tussock.replay.recording import Matrix, Scan

_JPEG_QUALITY = 85


class RerunFile:
    """Writes to a temporary file, which replaces `path` only if `close` succeeds."""

    def __init__(self, path: Path) -> None:
        _check_replaceable(path)
        self._path = path
        self._temporary_path = path.with_name(f"{path.name}.{os.getpid()}.part")
        try:
            self._temporary_path.touch()
        except OSError as error:
            raise self._make_write_error(error) from error
        # Rerun can hang after a failed write. It therefore writes to a pipe, and only the copy thread gets disk errors.
        read_fd, write_fd = os.pipe()
        self._copy_executor = ThreadPoolExecutor(1)
        self._copy_future = self._copy_executor.submit(_copy_pipe_to_file, read_fd, self._temporary_path)
        self._stream = rr.RecordingStream("tussock")
        try:
            self._stream.save(f"/dev/fd/{write_fd}")
        finally:
            os.close(write_fd)
        classes = [(int(label), label.name.lower(), tuple(_native.get_label_color(label))) for label in Label]
        self._stream.log("world", rr.ViewCoordinates.RIGHT_HAND_Z_UP, rr.AnnotationContext(classes), static=True)
        self._first_time_s: float | None = None
        self._origin_m: Matrix | None = None

    def add_scan(self, scan: Scan, T_robot_lidar: Matrix, result: Result) -> None:
        if self._first_time_s is None:
            self._first_time_s = scan.time_s
        self._stream.set_time("time", duration=scan.time_s - self._first_time_s)
        origin_m: Matrix
        if scan.T_world_lidar is None:
            T_map_lidar, origin_m = T_robot_lidar, np.zeros(3)
        else:
            if self._origin_m is None:  # The viewer uses float32, which resolves a UTM coordinate to only 0.5 m.
                self._origin_m = scan.T_world_lidar[:3, 3]
            # Everything is logged in the map frame, because the viewer is told that z points up.
            T_map_world = np.eye(4) if result.map is None else result.map.T_map_world
            T_map_lidar, origin_m = T_map_world @ scan.T_world_lidar, T_map_world[:3, :3] @ self._origin_m

        xyz = np.stack([scan.points[axis] for axis in "xyz"], axis=-1)
        has_return = np.isfinite(xyz).all(axis=1) & xyz.any(axis=1)
        self._stream.log(
            f"world/lidar{scan.lidar_index}",
            rr.Transform3D(translation=T_map_lidar[:3, 3] - origin_m, mat3x3=T_map_lidar[:3, :3]),
            rr.Points3D(xyz[has_return], class_ids=result.label[has_return], show_labels=False),
        )
        for camera_index, pixels in enumerate(scan.images):
            if pixels is not None:
                self._stream.log(f"camera{camera_index}", rr.Image(pixels).compress(jpeg_quality=_JPEG_QUALITY))
        if result.map is not None:
            self._stream.log("world/map", _make_map_points(result.map, T_map_lidar[2, 3], origin_m))

    def close(self) -> None:
        try:
            self._stream.flush()
            self._stream.disconnect()
            self._copy_executor.shutdown()
            self._copy_future.result()
            self._temporary_path.replace(self._path)
        except OSError as error:
            raise self._make_write_error(error) from error
        finally:
            self._temporary_path.unlink(missing_ok=True)

    def _make_write_error(self, error: OSError) -> Error:
        return Error(f"{self._path}: cannot write the file: {error.strerror}")


def _copy_pipe_to_file(read_fd: int, path: Path) -> None:
    """Drains the pipe even after a write error, so that its writer never blocks."""
    with open(read_fd, "rb") as pipe:
        try:
            with path.open("wb") as file:
                shutil.copyfileobj(pipe, file)
        finally:
            while pipe.read1():
                pass


def _check_replaceable(path: Path) -> None:
    if path.exists() and not (path.is_file() and path.suffix == ".rrd"):
        raise Error(f"{path}: the existing path is not an .rrd file and is not replaced; change --rerun")


def _make_map_points(grid: Map, lidar_z_m: float, origin_m: Matrix) -> rr.Points3D:
    """Returns a point per known cell. Free cells are grey and darker for a higher cost; static obstacles are red."""
    rows, columns = np.nonzero(grid.cost >= 0)
    cost = grid.cost[rows, columns]
    x_m = grid.origin_x_m + (columns + 0.5) * grid.cell_size_m
    y_m = grid.origin_y_m + (rows + 0.5) * grid.cell_size_m
    z_m = np.nan_to_num(grid.ground_z_m[rows, columns], nan=lidar_z_m)
    grey = 220 - 160 * (cost / HIGHEST_FREE_COST)
    colors = np.where(is_free(cost)[:, np.newaxis], grey[:, np.newaxis], (200, 0, 0)).astype(np.uint8)
    for moving in (OBSERVED_MOVING_OBJECT, POSSIBLE_MOVING_OBJECT):
        colors[grid.moving[rows, columns] == moving] = _native.get_moving_object_color(moving)
    return rr.Points3D(np.c_[x_m, y_m, z_m] - origin_m, colors=colors, radii=grid.cell_size_m / 2)
