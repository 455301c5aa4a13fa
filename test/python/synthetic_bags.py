"""Writes synthetic ROS recordings with rosbags, and reads the outputs of a replay."""

import json

import cv2
import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from ruamel.yaml import YAML
from synthetic_scans import CAMERA, make_green_image, make_records, make_wall_scan

START_S = 1_700_000_000
LIDAR_POSITION_M = (0.5, 0.0, 1.25)
SPEED_M_PER_S = 2.0
OPTICAL_FRAME_QUATERNION = (-0.5, 0.5, -0.5, 0.5)  # A camera's optical frame, in a frame with x forward.
POINT_FIELDS = [("x", "f4"), ("y", "f4"), ("z", "f4"), ("intensity", "f4"), ("ring", "u2")]
LABELLED_POINT_FIELDS = [("xyzi", "4f4"), ("label", "u1"), ("score", "f4"), ("terrain", "u1")]
# rosbags writes MCAP since 0.10, but ouster-sdk pins it to 0.9. scripts/test-python tests both versions.
CAN_WRITE_MCAP = hasattr(rosbag2, "StoragePlugin")

ROS1 = get_typestore(Stores.ROS1_NOETIC)
ROS1.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", "tf2_msgs/msg/TFMessage"))
ROS2 = get_typestore(Stores.ROS2_HUMBLE)


class BagBuilder:
    """Times are seconds after START_S. A message is received `delay_s` after its stamp."""

    def __init__(self, container="bag"):
        self.container = container
        self.typestore = ROS1 if container == "bag" else ROS2
        self.entries = []

    def make_message(self, name, *values, **named_values):
        return self.typestore.types[name.replace("/", "/msg/")](*values, **named_values)

    def make_header(self, time_s, frame):
        stamp = self.make_message("builtin_interfaces/Time", *divmod(to_stamp_ns(time_s), 10**9))
        return self.make_message("std_msgs/Header", *([0] if self.container == "bag" else []), stamp, frame)

    def add_message(self, topic, time_s, message, truncated_size=None):
        serialize = self.typestore.serialize_ros1 if self.container == "bag" else self.typestore.serialize_cdr
        data = bytes(serialize(message, message.__msgtype__))[:truncated_size]
        self.entries.append((to_stamp_ns(time_s), topic, message.__msgtype__, data))

    def make_cloud_message(self, time_s, records, frame="lidar"):
        datatypes = {"u1": 2, "u2": 4, "u4": 6, "f4": 7, "f8": 8}
        fields = [
            self.make_message("sensor_msgs/PointField", name, offset, datatypes[dtype.str[1:]], 1)
            for name, (dtype, offset) in records.dtype.fields.items()
        ]
        height, width = records.shape
        layout = (records.dtype["x"].str[0] == ">", records.itemsize, width * records.itemsize)
        data = np.frombuffer(records.tobytes(), np.uint8)
        return self.make_message(
            "sensor_msgs/PointCloud2", self.make_header(time_s, frame), height, width, fields, *layout, data, False
        )

    def add_cloud(self, time_s, records, topic="/points", frame="lidar", delay_s=0.1, truncated_size=None):
        self.add_message(topic, time_s + delay_s, self.make_cloud_message(time_s, records, frame), truncated_size)

    def make_image_message(self, time_s, pixels, encoding, size=None):
        height, width = size or pixels.shape[:2]
        data = np.frombuffer(pixels.tobytes(), np.uint8)
        layout = (encoding, int(pixels.dtype.str[0] == ">"), pixels[0].nbytes)
        return self.make_message("sensor_msgs/Image", self.make_header(time_s, "optical"), height, width, *layout, data)

    def make_compressed_message(self, time_s, data, description):
        return self.make_message(
            "sensor_msgs/CompressedImage", self.make_header(time_s, "optical"), description, data.ravel()
        )

    def add_camera_info(self, namespace="/front", distortion=(0, 0, 0, 0, 0), raw_zoom=1, binning=0):
        scale = max(binning, 1)
        fx, fy = (scale * CAMERA[key] for key in ("fx", "fy"))
        cx, cy = (scale * (CAMERA[key] + 0.5) - 0.5 for key in ("cx", "cy"))
        k = [raw_zoom * fx, 0, cx, 0, raw_zoom * fy, cy, 0, 0, 1]
        matrices = [
            np.array(m, float) for m in (distortion, k, np.eye(3).ravel(), [fx, 0, cx, 0, 0, fy, cy, 0, 0, 0, 1, 0])
        ]
        roi = self.make_message("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
        size = (scale * CAMERA["height"], scale * CAMERA["width"])
        info = (self.make_header(0, "optical"), *size, "plumb_bob", *matrices, binning, binning, roi)
        self.add_message(f"{namespace}/camera_info", 0, self.make_message("sensor_msgs/CameraInfo", *info))

    def make_transform_message(self, time_s, parent, child, position, quaternion=(0, 0, 0, 1)):
        motion = (
            self.make_message("geometry_msgs/Vector3", *position),
            self.make_message("geometry_msgs/Quaternion", *quaternion),
        )
        transform = self.make_message("geometry_msgs/Transform", *motion)
        return self.make_message("geometry_msgs/TransformStamped", self.make_header(time_s, parent), child, transform)

    def add_transform(self, time_s, *link, topic="/tf", delay_s=0):
        self.add_message(
            topic,
            time_s + delay_s,
            self.make_message("tf2_msgs/TFMessage", [self.make_transform_message(time_s, *link)]),
        )

    def add_static_transform(self, *link):
        self.add_transform(0, *link, topic="/tf_static")

    def add_odometry(self, end_s=1, world="odom"):
        """The poses are stamped between the scans and received after them, to test buffering and interpolation."""
        for time_s in np.arange(-1 / 16, end_s, 1 / 8):
            self.add_transform(time_s, world, "base_link", (SPEED_M_PER_S * time_s, 0, 0), delay_s=0.2)

    def write(self, directory, name="drive", compression=None):
        path = directory / (f"{name}.bag" if self.container == "bag" else name)
        if self.container == "bag":
            writer = rosbag1.Writer(path)
        elif CAN_WRITE_MCAP:
            plugin = rosbag2.StoragePlugin["MCAP" if self.container == "mcap" else "SQLITE3"]
            writer = rosbag2.Writer(path, version=9, storage_plugin=plugin)
        else:
            writer = rosbag2.Writer(path)
        if compression:
            enum_scope = rosbag2 if CAN_WRITE_MCAP else writer
            writer.set_compression(enum_scope.CompressionMode[compression], enum_scope.CompressionFormat.ZSTD)
        with writer:
            connections = {}
            for time_ns, topic, message_type, data in sorted(self.entries, key=lambda entry: entry[0]):
                if topic not in connections:
                    connections[topic] = writer.add_connection(topic, message_type, typestore=self.typestore)
                writer.write(connections[topic], time_ns, data)
        return path


def to_stamp_ns(time_s):
    return START_S * 10**9 + round(time_s * 1e9)


def make_scan(time_s):
    points = make_wall_scan(LIDAR_POSITION_M[0] + SPEED_M_PER_S * time_s)
    return make_records(points, POINT_FIELDS, ring=np.arange(len(points))[:, np.newaxis])


def make_image(time_s):
    """Returns an image whose channel order depends on `time_s`."""
    return np.roll(make_green_image(), round(time_s * 8), axis=2)


def make_drive_bag(container="bag", times_s=(0, 0.125, 0.25), *, camera=True, odometry=True):
    """Returns the recording of a robot with a lidar and a camera that drives towards the wall."""
    bag = BagBuilder(container)
    bag.add_static_transform("base_link", "lidar", LIDAR_POSITION_M)
    bag.add_static_transform("base_link", "optical", LIDAR_POSITION_M, OPTICAL_FRAME_QUATERNION)
    if odometry:
        bag.add_odometry()
    for time_s in times_s:
        bag.add_cloud(time_s, make_scan(time_s))
    if camera:
        bag.add_camera_info()
        for time_s in times_s:
            bag.add_message(
                "/front/image_raw", time_s + 0.3, bag.make_image_message(time_s + 0.01, make_image(time_s), "rgb8")
            )
    return bag


def read_labelled_points(path):
    return np.frombuffer(path.read_bytes().partition(b"DATA binary\n")[2], LABELLED_POINT_FIELDS)


def read_frame_summaries(output_directory):
    return json.loads((output_directory / "summary.json").read_text())["frames"]


def read_cost_map(output_directory):
    """Returns the cost, indexed [y, x], and the x and y coordinates of each cell's centre."""
    cost = cv2.imread(str(output_directory / "map.pgm"), cv2.IMREAD_GRAYSCALE)[::-1].view(np.int8)
    metadata = YAML(typ="safe").load(output_directory / "map.yaml")
    y_m, x_m = (np.indices(cost.shape) + 0.5) * metadata["resolution"]
    return cost, x_m + metadata["origin"][0], y_m + metadata["origin"][1]
