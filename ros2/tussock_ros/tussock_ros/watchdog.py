"""Publishes the map's layers, and marks free cells as unknown when no usable scan arrives within a timeout."""

import math
import threading
import time

import numpy as np
import tussock
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from nav_msgs.msg import OccupancyGrid
from numpy.typing import NDArray
from rclpy.clock import Clock, ClockType
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import Header

from tussock_ros.messages import make_grid_messages

_GRID_TOPICS = ("~/costmap", "~/moving")
_CHECKS_PER_TIMEOUT = 5
_DIAGNOSTICS_PERIOD_S = 1.0


class Watchdog:
    """A thread-safe watchdog. It uses the steady clock, so it also fires when simulated time stops."""

    def __init__(self, node: Node, timeout_s: float, world_frame: str) -> None:
        self._node = node
        self._timeout_s = timeout_s
        self._world_frame = world_frame
        latched_qos = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._grid_publishers = [node.create_publisher(OccupancyGrid, topic, latched_qos) for topic in _GRID_TOPICS]
        self._diagnostics_publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)

        self._lock = threading.Lock()
        self._last_usable_time_s = self._last_error_time_s = self._last_report_time_s = -math.inf
        self._error_message = ""
        self._last_report_level: bytes | None = None
        self._metrics: dict[str, object] = {}
        self._unexpired_map: tuple[tussock.Map, NDArray[np.float64]] | None = None
        node.create_timer(
            timeout_s / _CHECKS_PER_TIMEOUT, self._check_timeout, clock=Clock(clock_type=ClockType.STEADY_TIME)
        )

    def report_error(self, error_message: str) -> None:
        """The message is published as a warning, or as the cause of the error after the timeout."""
        with self._lock:
            self._error_message, self._last_error_time_s = error_message, time.monotonic()

    def publish_map(
        self,
        result: tussock.Result,
        scan_header: Header,
        robot_position_m: NDArray[np.float64],
        metrics: dict[str, object],
    ) -> None:
        assert result.map is not None
        with self._lock:
            self._metrics = metrics
            if result.status == "ok":
                self._last_usable_time_s = time.monotonic()
            expired = self._has_expired()
            self._unexpired_map = None if expired else (result.map, robot_position_m)
            header = Header(stamp=scan_header.stamp, frame_id=self._world_frame)
            self._publish_grids(make_grid_messages(header, result.map, robot_position_m, expire_free_cells=expired))

    def close(self) -> None:
        """Expires the free cells, and waits up to 1 s per layer for the subscribers to acknowledge it."""
        with self._lock:
            self._expire_free_cells()
        for publisher in self._grid_publishers:
            publisher.wait_for_all_acked(Duration(seconds=1))

    def _publish_grids(self, messages: tuple[OccupancyGrid, ...]) -> None:
        for publisher, message in zip(self._grid_publishers, messages, strict=True):
            publisher.publish(message)

    def _has_expired(self) -> bool:
        return time.monotonic() - self._last_usable_time_s > self._timeout_s

    def _expire_free_cells(self) -> None:
        if self._unexpired_map:
            self._publish_grids(
                make_grid_messages(self._make_current_header(), *self._unexpired_map, expire_free_cells=True)
            )
            self._unexpired_map = None

    def _check_timeout(self) -> None:
        with self._lock:
            error_message = self._error_message if time.monotonic() - self._last_error_time_s <= self._timeout_s else ""
            if self._has_expired():
                self._expire_free_cells()
                cause = error_message or f"no scan on {self._node.resolve_topic_name('points')}"
                self._publish_diagnostics(DiagnosticStatus.ERROR, f"No cell is free: {cause}")
            else:
                self._publish_diagnostics(
                    DiagnosticStatus.WARN if error_message else DiagnosticStatus.OK, error_message or "ok"
                )

    def _publish_diagnostics(self, level: bytes, message: str) -> None:
        if level == self._last_report_level and time.monotonic() - self._last_report_time_s < _DIAGNOSTICS_PERIOD_S:
            return
        self._last_report_level, self._last_report_time_s = level, time.monotonic()
        if level != DiagnosticStatus.OK:
            self._node.get_logger().warning(message, throttle_duration_sec=5)
        values = [KeyValue(key=key, value=str(value)) for key, value in self._metrics.items()]
        status = DiagnosticStatus(level=level, name=self._node.get_name(), message=message, values=values)
        self._diagnostics_publisher.publish(DiagnosticArray(header=self._make_current_header(), status=[status]))

    def _make_current_header(self) -> Header:
        return Header(stamp=self._node.get_clock().now().to_msg(), frame_id=self._world_frame)
