"""A bounded queue of scans that wait for their pose. It drops the scans that are older than `max_age_s`."""

import threading
from collections.abc import Callable

from sensor_msgs.msg import PointCloud2

from tussock_ros.messages import get_stamp_s

_MAX_QUEUE_LENGTH = 16


class ScanQueue:
    def __init__(self, max_age_s: float, get_time_s: Callable[[], float], report_error: Callable[[str], None]) -> None:
        self._max_age_s = max_age_s
        self._get_time_s = get_time_s
        self._report_error = report_error
        self._scans: list[PointCloud2] = []
        self._condition = threading.Condition()
        self.received_count = 0

    def put_scan(self, scan: PointCloud2) -> None:
        age_s = self._compute_age_s(scan)
        with self._condition:
            self.received_count += 1
            if abs(age_s) <= self._max_age_s:
                self._scans = [*self._scans[1 - _MAX_QUEUE_LENGTH :], scan]
                self._condition.notify()
                return
        self._report_error(f"stale scan: its age is {age_s:.2f} s; check the lidar's clock, use_sim_time and max_age_s")

    def take_scan(self, is_ready: Callable[[PointCloud2], bool], timeout_s: float) -> PointCloud2 | None:
        """Removes and returns the newest ready scan, and drops the older scans.

        If no scan is ready, waits up to `timeout_s` for a new scan and returns None.
        """
        with self._condition:
            self._scans = [scan for scan in self._scans if abs(self._compute_age_s(scan)) <= self._max_age_s]
            for index in reversed(range(len(self._scans))):
                if is_ready(scan := self._scans[index]):
                    del self._scans[: index + 1]
                    return scan
            self._condition.wait(timeout_s)
            return None

    def is_overdue(self, scan: PointCloud2) -> bool:
        """Returns whether `scan` has waited for its pose for more than half of `max_age_s`."""
        return self._compute_age_s(scan) > self._max_age_s / 2

    def _compute_age_s(self, scan: PointCloud2) -> float:
        return self._get_time_s() - get_stamp_s(scan.header)
