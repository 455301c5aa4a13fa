"""A synthetic scan of flat ground with a wall, generated without the library."""

import numpy as np

ROW_COUNT, COLUMN_COUNT = 32, 720
LIDAR_HEIGHT_M = 1.2
WALL_X_M = 8.1


def make_wall_scan(lidar_x_m=0.0):
    """Returns ROW_COUNT x COLUMN_COUNT x 4 values for a lidar at world x `lidar_x_m`. The wall is 6 m x 2 m."""
    elevation, azimuth = np.meshgrid(
        np.radians(np.linspace(8, -30, ROW_COUNT)),
        np.linspace(-np.pi, np.pi, COLUMN_COUNT, endpoint=False) + 1e-3,
        indexing="ij",
    )
    rays = np.dstack([np.cos(elevation) * np.cos(azimuth), np.cos(elevation) * np.sin(azimuth), np.sin(elevation)])
    ground_range_m = np.where(rays[..., 2] < -0.02, -LIDAR_HEIGHT_M / rays[..., 2], np.inf)
    wall_range_m = (WALL_X_M - lidar_x_m) / rays[..., 0]
    hits_wall = (
        (wall_range_m > 0)
        & (np.abs(wall_range_m * rays[..., 1]) < 3)
        & (wall_range_m * rays[..., 2] + LIDAR_HEIGHT_M < 2)
    )
    ranges_m = np.minimum(ground_range_m, np.where(hits_wall, wall_range_m, np.inf))
    ranges_m = np.nan_to_num(ranges_m + np.random.default_rng(1).normal(0, 0.003, ranges_m.shape), posinf=0)
    return np.dstack([rays * ranges_m[..., None], np.full(ranges_m.shape, 0.25)]).astype(np.float32)


def is_on_wall(points):
    return (np.abs(points[:, 0] - WALL_X_M) < 0.05) & (points[:, 2] > 0.4 - LIDAR_HEIGHT_M)


def make_records(points, fields, **values):
    """Returns a structured array of dtype `fields`, filled from the columns of `points` and from `values`."""
    records = np.zeros(points.shape[:-1], fields)
    for name, column in zip(("x", "y", "z", "intensity"), np.moveaxis(points, -1, 0), strict=True):
        if name in records.dtype.names:
            records[name] = column
    for name, value in values.items():
        records[name] = value
    return records


CAMERA = {
    "width": 160,
    "height": 120,
    "fx": 100,
    "fy": 100,
    "cx": 79.5,
    "cy": 59.5,
    "T_camera_lidar": [[0, -1, 0, 0], [0, 0, -1, 0], [1, 0, 0, 0]],
}


def make_green_image():
    return np.random.default_rng(2).integers((20, 90, 10), (90, 200, 60), (120, 160, 3)).astype(np.uint8)
