"""A stub of tf2_ros, which has no wheel. It receives one transform per message over the real middleware.

It resolves only directly published frame pairs, and returns the transform nearest in time. Like tf2, it rejects a time
outside the buffered interval. A transform with a zero stamp is static.
"""

from geometry_msgs.msg import TransformStamped
from rclpy.time import Time


class TransformException(Exception):  # noqa: N818
    pass


class Buffer:
    def __init__(self):
        self.history = {}

    def add_transform(self, stamped):
        transforms_by_time = self.history.setdefault((stamped.header.frame_id, stamped.child_frame_id), {})
        transforms_by_time[Time.from_msg(stamped.header.stamp).nanoseconds] = stamped

    def can_transform(self, target_frame, source_frame, time):
        transforms_by_time = self.history.get((target_frame, source_frame), {}).copy()
        return 0 in transforms_by_time or bool(
            transforms_by_time and min(transforms_by_time) <= time.nanoseconds <= max(transforms_by_time)
        )

    def lookup_transform(self, target_frame, source_frame, time):
        if not self.can_transform(target_frame, source_frame, time):
            raise TransformException(f"no transform from {source_frame} to {target_frame}")
        transforms_by_time = self.history[target_frame, source_frame].copy()
        return transforms_by_time[min(transforms_by_time, key=lambda stamp_ns: abs(stamp_ns - time.nanoseconds))]


class TransformListener:
    def __init__(self, buffer, node):
        node.create_subscription(TransformStamped, "/tf", buffer.add_transform, 100)
