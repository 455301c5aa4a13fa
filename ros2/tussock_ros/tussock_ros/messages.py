"""Converts between ROS messages and arrays, without a Python loop over points."""

import array
from typing import Any

import numpy as np
import tussock
from geometry_msgs.msg import Pose, Transform
from nav_msgs.msg import MapMetaData, OccupancyGrid
from numpy.typing import NDArray
from sensor_msgs.msg import Image, PointCloud2, PointField
from std_msgs.msg import Header
from tussock import ros_messages

_LABELLED_POINT_DTYPE = np.dtype(
    [*((name, "f4") for name in ("x", "y", "z", "intensity", "score")), ("label", "u1"), ("terrain", "u1")], align=True
)
_ENCODINGS: dict[str, tuple[Any, int]] = {
    "mono8": ("grey", 1),
    "rgb8": ("rgb", 3),
    "bgr8": ("bgr", 3),
    "rgba8": ("rgba", 4),
    "bgra8": ("bgra", 4),
}
_MOVING_OCCUPANCIES = {tussock.OBSERVED_MOVING_OBJECT: 100, tussock.POSSIBLE_MOVING_OBJECT: 50}


def get_stamp_s(header: Header) -> float:
    return float(header.stamp.sec + 1e-9 * header.stamp.nanosec)


def convert_transform(transform: Transform) -> NDArray[np.float64]:
    t, q = transform.translation, transform.rotation
    return ros_messages.make_transform_matrix((t.x, t.y, t.z), (q.x, q.y, q.z, q.w))


def convert_image(image: Image) -> tussock.Image:
    """Returns a zero-copy view of the message's pixels."""
    if image.encoding not in _ENCODINGS:
        raise tussock.Error(
            f"unsupported encoding {image.encoding}; use image_proc to convert to one of {', '.join(_ENCODINGS)}"
        )
    pixel_format, channel_count = _ENCODINGS[image.encoding]
    pixels = ros_messages.make_array_view(
        "the image", image.data, (image.height, image.width, channel_count), "u1", (image.step, channel_count, 1)
    )
    return tussock.Image(pixels, pixel_format)


def make_labelled_points(
    points: NDArray[Any], result: tussock.Result, selection: NDArray[np.intp] | slice
) -> NDArray[Any]:
    """Returns the selected `points` and their results as a one-dimensional structured array."""
    labelled = np.zeros(len(result.label[selection]), _LABELLED_POINT_DTYPE)
    for name in {"x", "y", "z", "intensity"}.intersection(points.dtype.names or ()):
        labelled[name] = points[name].reshape(-1)[selection]
    for name in ("score", "label", "terrain"):
        labelled[name] = getattr(result, name)[selection]
    return labelled


def make_cloud_message(header: Header, points: NDArray[Any]) -> PointCloud2:
    """`points` is a structured array with one or two dimensions."""
    height, width = np.atleast_2d(points).shape
    layout: Any = points.dtype.fields
    return PointCloud2(
        header=header,
        height=height,
        width=width,
        fields=[
            PointField(name=name, offset=offset, datatype=1 + ros_messages.FIELD_TYPES.index(dtype.str[1:]), count=1)
            for name, (dtype, offset) in layout.items()
        ],
        point_step=points.itemsize,
        row_step=width * points.itemsize,
        data=array.array("B", points.tobytes()),  # rclpy checks any other sequence element by element.
    )


def make_grid_messages(
    header: Header, grid: tussock.Map, robot_position_m: NDArray[np.float64], *, expire_free_cells: bool
) -> tuple[OccupancyGrid, OccupancyGrid]:
    """Returns the cost layer and the moving layer. `robot_position_m`, in the world frame, gives their height."""
    cost = grid.cost
    if expire_free_cells:
        cost = np.where(tussock.is_free(cost), np.int8(tussock.UNKNOWN_COST), cost)
    moving = np.minimum(cost, np.int8(0))  # An unknown cell is unknown in both layers.
    for value, occupancy in _MOVING_OCCUPANCIES.items():
        moving[grid.moving == value] = occupancy
    info = MapMetaData(
        map_load_time=header.stamp, resolution=grid.cell_size_m, origin=_make_grid_origin(grid, robot_position_m)
    )
    info.height, info.width = cost.shape
    return (
        OccupancyGrid(header=header, info=info, data=array.array("b", cost.tobytes())),
        OccupancyGrid(header=header, info=info, data=array.array("b", moving.tobytes())),
    )


def _make_grid_origin(grid: tussock.Map, robot_position_m: NDArray[np.float64]) -> Pose:
    """Returns the pose of the grid's corner in the world frame."""
    world_to_map = grid.T_map_world[:3, :3]
    corner_m = (grid.origin_x_m, grid.origin_y_m, world_to_map[2] @ robot_position_m)
    origin = Pose()
    origin.position.x, origin.position.y, origin.position.z = (world_to_map.T @ corner_m).tolist()
    q = origin.orientation
    q.x, q.y, q.z, q.w = ros_messages.compute_quaternion(world_to_map.T)
    return origin
