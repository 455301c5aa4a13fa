"""Converts the arguments of `Pipeline.process` to a native `Frame`."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from tussock._arrays import AnyArray, Buffer
from tussock._clouds import make_cloud_view
from tussock._images import Image, make_image_view
from tussock._native import Error, Frame, max_camera_count
from tussock._probabilities import make_probability_view

_View = TypeVar("_View")


class BorrowedFrame(NamedTuple):
    """`frame` is valid during the lifetime of `buffers`."""

    frame: Frame
    buffers: list[Buffer]


def make_frame_view(
    points: AnyArray,
    images: Sequence[Image | AnyArray | None] = (),
    pose: ArrayLike | None = None,
    time: float | None = None,
    velocity: ArrayLike | None = None,
    lidar: int = 0,
    class_probabilities: Sequence[AnyArray | None] = (),
) -> BorrowedFrame:
    time_s = None if time is None else _convert_numbers(time, "time", "a number of seconds", ())
    cloud, cloud_buffer = make_cloud_view(points, time_s)
    buffers = [cloud_buffer]
    image_views = _make_camera_views(images, "images", "image", make_image_view, buffers)
    probability_views = _make_camera_views(
        class_probabilities, "class_probabilities", "array", make_probability_view, buffers
    )
    frame = Frame(
        cloud, image_views, _convert_pose(pose), time_s, _convert_velocity(velocity), lidar, probability_views
    )
    return BorrowedFrame(frame, buffers)


def _make_camera_views(
    arrays: Sequence[Any],
    name: str,
    example: str,
    make_view: Callable[[Any, str], tuple[_View, Buffer]],
    buffers: list[Buffer],
) -> list[_View | None]:
    """Returns a view or None for every possible camera, and appends the views' buffers to `buffers`."""
    if not isinstance(arrays, Sequence) or len(arrays) > max_camera_count:
        raise Error(
            f"{name} must be a list of up to {max_camera_count} entries, one per camera, such as {name}=[{example}]"
        )
    views: list[_View | None] = [None] * max_camera_count
    for i, array in enumerate(arrays):
        if array is not None:
            views[i], buffer = make_view(array, f"{name}[{i}]")
            buffers.append(buffer)
    return views


def _convert_pose(pose: ArrayLike | None) -> list[list[float]] | None:
    if pose is None:
        return None
    rows: list[list[float]] = _convert_numbers(pose, "pose", "a 4 x 4 matrix", (4, 4), (3, 4))
    if len(rows) == 4 and not all(abs(a - b) < 1e-6 for a, b in zip(rows[3], (0, 0, 0, 1), strict=True)):
        raise Error(f"the last row of pose must be 0 0 0 1, not {rows[3]}; is it transposed?")
    return rows[:3]


def _convert_velocity(velocity: ArrayLike | None) -> list[list[float]] | None:
    if velocity is None:
        return None
    values = _convert_numbers(velocity, "velocity", "six numbers: linear in m/s, then angular in rad/s", (6,), (2, 3))
    return [values[:3], values[3:]] if len(values) == 6 else list(values)


def _convert_numbers(values: ArrayLike, name: str, expected: str, *shapes: tuple[int, ...]) -> Any:
    """Returns `values` as nested lists of floats. Raises `Error` unless their shape is one of `shapes`."""
    try:
        array = np.asarray(values, np.float64)
    except (TypeError, ValueError) as error:
        raise Error(f"{name} must be {expected}: {error}") from error
    if array.shape not in shapes:
        raise Error(f"{name} must be {expected}, not of shape {array.shape}")
    return array.tolist()
