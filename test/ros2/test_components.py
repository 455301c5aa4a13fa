from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
import tussock
from builtin_interfaces.msg import Time
from sensor_msgs.msg import CameraInfo, PointCloud2
from std_msgs.msg import Header
from tussock.ros_messages import make_transform_matrix
from tussock_ros.cameras import CameraSubscriber
from tussock_ros.messages import make_grid_messages
from tussock_ros.node import TussockNode
from tussock_ros.scan_queue import ScanQueue


def test_queue_returns_newest_scan_with_pose_and_drops_older_scans():
    now_s, error_messages = [10], []
    queue = ScanQueue(5, lambda: now_s[0], error_messages.append)
    for second in (1, 7, 8, 9, 10, 20):
        queue.put_scan(PointCloud2(header=Header(stamp=Time(sec=second))))
    assert len(error_messages) == 2

    def take_stamp_s(newest_pose_s):
        scan = queue.take_scan(lambda queued: queued.header.stamp.sec <= newest_pose_s, 0)
        return scan and scan.header.stamp.sec

    assert [take_stamp_s(6), take_stamp_s(9), take_stamp_s(9)] == [None, 9, None]
    now_s[0] = 16
    assert take_stamp_s(20) is None


def test_stereo_baseline_and_binning_are_applied():
    node = Mock()
    camera = CameraSubscriber(node, "/right/image_rect")
    _, _, info_callback, _ = node.create_subscription.call_args.args
    projection = [100.0, 0.0, 79.5, -12.0, 0.0, 100.0, 59.5, 0.0, 0.0, 0.0, 1.0, 0.0]
    info_callback(CameraInfo(width=160, height=120, binning_x=2, binning_y=2, p=projection))
    calibration = camera.make_config(np.eye(4))
    assert [calibration[key] for key in ("width", "fx", "cx")] == [80, 50, 39.5]
    assert calibration["T_camera_lidar"][0] == pytest.approx([1, 0, 0, -0.12])


def make_map(quaternion_xyzw=(0, 0, 0, 1)):
    """Returns a stub of `tussock.Map` with an unknown cell, a free cell and one lethal cell per moving value."""
    return SimpleNamespace(
        cell_size_m=0.5,
        origin_x_m=500_000.0,
        origin_y_m=-30.0,
        T_map_world=make_transform_matrix((0, 0, 0), quaternion_xyzw),
        cost=np.int8([[-1, 30, 100, 100, 100]]),
        moving=np.uint8([[0, 0, 0, tussock.OBSERVED_MOVING_OBJECT, tussock.POSSIBLE_MOVING_OBJECT]]),
    )


def make_result(**values):
    defaults = {"status": "ok", "map_status": "updated", "map": make_map(), "camera_statuses": [], "library_ms": 1}
    return SimpleNamespace(**defaults | values)


@pytest.mark.parametrize(("expired", "expected"), [(False, [-1, 0, 0, 100, 50]), (True, [-1, -1, 0, 100, 50])])
def test_moving_grid_is_unknown_where_cost_is_unknown(expired, expected):
    _, moving = make_grid_messages(Header(), make_map(), np.zeros(3), expire_free_cells=expired)
    assert list(moving.data) == expected


@pytest.mark.parametrize("quaternion_xyzw", [(0, 0, 0, 1), (0.1, -0.2, 0, 1), (0.6, 0.8, 0, 0), (3, -1, 2, 0.5)])
def test_grid_origin_is_in_world_frame_at_height_of_robot(quaternion_xyzw):
    grid = make_map(quaternion_xyzw)
    robot_position_m = grid.T_map_world[:3, :3].T @ (500_001, -29, 7)
    for message in make_grid_messages(Header(), grid, robot_position_m, expire_free_cells=False):
        t, q = message.info.origin.position, message.info.origin.orientation
        T_map_grid = grid.T_map_world @ make_transform_matrix((t.x, t.y, t.z), (q.x, q.y, q.z, q.w))
        np.testing.assert_allclose(T_map_grid, make_transform_matrix((500_000, -30, 7), (0, 0, 0, 1)), atol=1e-6)


@pytest.mark.parametrize("map_status", ["pose_jumped", "pose_mismatch", "time_ran_back"])
def test_map_reset_is_reported_with_its_description(map_status):
    node = Mock(_cameras=[])
    TussockNode._report_statuses(node, make_result(map_status=map_status, map_status_text="description"))
    node._watchdog.report_error.assert_called_once_with(f"{map_status}: description")


@pytest.mark.parametrize(("quaternion_xyzw", "warning_count"), [((0, 0, 0, 1), 0), ((1, 0, 0, 0), 1)])
def test_levelled_map_frame_is_logged(quaternion_xyzw, warning_count):
    node = Mock(_cameras=[])
    TussockNode._report_statuses(node, make_result(map=make_map(quaternion_xyzw)))
    assert node.get_logger().warning.call_count == warning_count


@pytest.mark.parametrize(("correction", "expected"), [(None, ""), (SimpleNamespace(residual_m=0.0123), "0.012")])
def test_diagnostics_contain_pose_residual(correction, expected):
    node, pipeline = Mock(_cameras=[]), Mock(terrain_classes=[])
    metrics = TussockNode._collect_metrics(node, pipeline, make_result(pose_correction=correction, range_noise_m=None))
    assert metrics["pose_residual_m"] == expected


def test_terrain_network_needs_a_camera():
    node = Mock(**{"_declare_read_only.side_effect": [True, ""]})
    with pytest.raises(tussock.Error, match="needs an image topic"):
        TussockNode._load_network(node, has_cameras=False)
