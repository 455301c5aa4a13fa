"""Converts ROS clouds and transforms to arrays. It accepts the messages of any ROS library, and imports none."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tussock._native import Error

FIELD_TYPES = ("i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8", "i8", "u8")
"""The NumPy type code of each `PointField.datatype`, starting at datatype 1."""


def make_point_array(cloud: Any) -> NDArray[Any]:
    """Returns a zero-copy view of a PointCloud2 as a structured array of shape (height, width)."""
    fields = {
        field.name: field
        for field in cloud.fields
        if field.count <= 1 and field.name not in ("", "_") and 1 <= field.datatype <= len(FIELD_TYPES)
    }
    record: Any = {
        "names": list(fields),
        "formats": ["<>"[cloud.is_bigendian] + FIELD_TYPES[field.datatype - 1] for field in fields.values()],
        "offsets": [field.offset for field in fields.values()],
        "itemsize": cloud.point_step,
    }
    row_stride_bytes = max(cloud.row_step, cloud.width * cloud.point_step)  # Some drivers leave row_step at 0.
    return make_array_view(
        "the cloud", cloud.data, (cloud.height, cloud.width), record, (row_stride_bytes, cloud.point_step)
    )


def make_array_view(name: str, data: Any, shape: tuple[int, ...], dtype: Any, strides: tuple[int, ...]) -> NDArray[Any]:
    try:
        return np.ndarray(shape, dtype, np.frombuffer(data, np.uint8), strides=strides)
    except (TypeError, ValueError) as error:
        raise Error(f"the layout of {name} does not fit its {len(data)} bytes: {error}") from error


def make_transform_matrix(position: Sequence[float], quaternion_xyzw: Sequence[float]) -> NDArray[np.float64]:
    """Returns the 4 x 4 rigid transform that applies the rotation and then the translation."""
    x, y, z, w = np.divide(quaternion_xyzw, np.linalg.norm(quaternion_xyzw))
    skew_matrix = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] += 2 * (w * skew_matrix + skew_matrix @ skew_matrix)
    matrix[:3, 3] = position
    return matrix


def compute_quaternion(rotation: NDArray[np.float64]) -> list[float]:
    """Returns x, y, z and w of the unit quaternion of a 3 x 3 rotation matrix."""
    # The matrix is 4 q q^T. Its row with the largest diagonal element is well conditioned, also at 180 degrees.
    trace = np.trace(rotation)
    products = np.empty((4, 4))
    products[:3, :3] = rotation + rotation.T + (1 - trace) * np.eye(3)
    products[3, :3] = products[:3, 3] = (rotation - rotation.T)[[2, 0, 1], [1, 2, 0]]
    products[3, 3] = 1 + trace
    row = products[products.diagonal().argmax()]
    return [float(value) for value in row / np.linalg.norm(row)]
