"""The node, end to end over DDS. Run it with scripts/test-ros2."""

import signal
import socket
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
import rclpy
import tussock
import yaml
from diagnostic_msgs.msg import DiagnosticStatus
from mock_robot import INSTALL_DIRECTORY, NODE_COMMAND, SCAN, TIMEOUT_S, UPRIGHT_POINTS, MockRobot
from rcl_interfaces.srv import ListParameters
from std_srvs.srv import Trigger
from synthetic_scans import WALL_X_M, is_on_wall
from tussock.ros_messages import make_point_array

SHARE_DIRECTORY = INSTALL_DIRECTORY / "share/tussock_ros"
GROUND_COST = 30


@pytest.fixture(scope="module")
def robot(tmp_path_factory):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "DDS must not reach a network"
    config = tmp_path_factory.mktemp("ros2") / "robot.yaml"
    costs = dict.fromkeys(tussock.Pipeline().terrain_classes, GROUND_COST)
    config.write_text(yaml.safe_dump({"threads": 1, "map": {"size_m": 32}, "robot": {"terrain_costs": costs}}))
    rclpy.init()
    robot = MockRobot(f"config:={config}", "cameras:=/front/image_raw")
    yield robot
    robot.close()
    rclpy.shutdown()


def call_service(robot, service_type, name):
    client = robot.node.create_client(service_type, name)
    robot.run_until(client.service_is_ready)
    future = client.call_async(service_type.Request())
    robot.run_until(future.done)
    return future.result()


def test_node_publishes_labels_solid_points_and_graded_costs(robot):
    robot.run_until_healthy()
    labelled, solid = (make_point_array(robot.received_messages[name]) for name in ("labelled", "solid"))
    for name in SCAN.dtype.names:
        np.testing.assert_array_equal(labelled[name], SCAN[name])
    assert tussock.is_obstacle(labelled["label"].ravel()[is_on_wall(UPRIGHT_POINTS.reshape(-1, 4))]).mean() > 0.95
    assert solid.size > 100
    assert np.abs(solid["x"] - WALL_X_M).max() < 0.5
    assert [robot.received_messages[name].header.frame_id for name in ("labelled", "solid", "costmap")] == [
        "lidar",
        "lidar",
        "odom",
    ]
    assert [robot.get_cost_ahead(distance_m) for distance_m in (3.1, WALL_X_M, 11)] == [GROUND_COST, 100, -1]
    diagnostics = {entry.key: entry.value for entry in robot.diagnostic_status.values}
    assert diagnostics["cameras"] == "ok"
    assert "range_noise_m" in diagnostics


def test_node_publishes_moving_layer_of_static_scene(robot):
    robot.run_until_healthy()
    moving, cost = (robot.received_messages[name] for name in ("moving", "costmap"))
    assert (moving.header.frame_id, moving.info.origin, len(moving.data)) == ("odom", cost.info.origin, len(cost.data))
    assert set(moving.data) == {-1, 0}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"scan": None}, "no scan on /lidar/points"),
        ({"pose": False}, "no TF from odom to base_link"),
        ({"age_s": 2.0}, "stale scan"),
        ({"scan": np.zeros_like(SCAN)}, "no returns"),
        ({"truncated_byte_count": 100}, "does not fit"),
        ({"scan": SCAN[["x", "y"]]}, "no field 'z'"),
    ],
)
def test_free_cells_expire_during_fault_and_recover_afterwards(robot, fault, cause):
    robot.run_until_healthy()
    robot.run_until(
        lambda: (
            robot.diagnostic_message.startswith("No cell")
            and cause in robot.diagnostic_message
            and not robot.free_cell_count
        ),
        **fault,
    )
    assert robot.diagnostic_status.level == DiagnosticStatus.ERROR
    assert robot.get_cost_ahead(WALL_X_M) == 100
    robot.run_until_healthy()


def test_invalid_image_warns_and_scans_are_still_processed(robot):
    robot.run_until_healthy()
    robot.run_until(
        lambda: robot.diagnostic_message.startswith("/front/image_raw: unsupported encoding yuv422"), encoding="yuv422"
    )
    assert robot.diagnostic_status.level == DiagnosticStatus.WARN
    del robot.received_messages["costmap"]
    robot.run_until(lambda: robot.free_cell_count, encoding="yuv422")


def test_reset_map_service_clears_the_map(robot):
    robot.run_until_healthy()
    robot.run_until(lambda: not robot.free_cell_count, scan=None)
    client = robot.node.create_client(Trigger, "/tussock/reset_map")
    robot.run_until(client.service_is_ready, scan=None)
    robot.run_until(client.call_async(Trigger.Request()).done, scan=None)
    robot.run_until(lambda: robot.get_cost_ahead(WALL_X_M) == -1, scan=np.zeros_like(SCAN))


def test_launch_rviz_and_nav2_files_match_the_node(robot):
    launch = ElementTree.parse(SHARE_DIRECTORY / "launch/tussock.launch.xml").find("node")
    parameters = call_service(robot, ListParameters, "/tussock/list_parameters").result.names
    assert {element.get("name") for element in launch.iter("param")} == set(parameters) - {
        "start_type_description_service"
    }
    assert (INSTALL_DIRECTORY / "lib" / launch.get("pkg") / launch.get("exec")).exists()

    topics = dict(robot.node.get_publisher_names_and_types_by_node("tussock", "/"))
    rviz = yaml.safe_load((SHARE_DIRECTORY / "config/tussock.rviz").read_text())
    assert all(display["Topic"]["Value"] in topics for display in rviz["Visualization Manager"]["Displays"])
    nav2 = yaml.safe_load((SHARE_DIRECTORY / "config/nav2.yaml").read_text())
    for name in ("local_costmap", "global_costmap"):
        costmap = nav2[name][name]["ros__parameters"]
        assert topics[costmap["tussock"]["map_topic"]] == ["nav_msgs/msg/OccupancyGrid"]
        assert topics[costmap["heartbeat"]["solid"]["topic"]] == ["sensor_msgs/msg/PointCloud2"]
        assert not costmap["trinary_costmap"]
        assert tussock.HIGHEST_FREE_COST < costmap["lethal_cost_threshold"] < costmap["unknown_cost_value"] < 255


def test_free_cells_expire_on_shutdown(robot):
    robot.run_until_healthy()
    robot.process.send_signal(signal.SIGTERM)
    robot.run_until(lambda: robot.process.poll() is not None and not robot.free_cell_count)
    assert robot.process.returncode == 0


@pytest.mark.usefixtures("robot")
def test_invalid_configuration_exits_with_error_message(tmp_path):
    (tmp_path / "invalid.yaml").write_text("map:\n  size: 3\n")
    command = [*NODE_COMMAND, "-p", f"config:={tmp_path}/invalid.yaml"]
    process = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_S, check=False)
    assert process.returncode == 1
    assert "invalid.yaml:2: unknown setting 'map.size'" in process.stderr
