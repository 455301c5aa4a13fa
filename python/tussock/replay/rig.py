"""Detects the lidars, cameras and coordinate frames of a bag."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tussock import Error, _native
from tussock.replay.bag_files import Bag
from tussock.replay.messages import decode_rgb, get_stamp_ns, normalize_frame_id
from tussock.replay.options import Options
from tussock.replay.recording import ChoiceError, print_warning
from tussock.replay.transforms import TransformTree
from tussock.ros_rig import is_rectified, make_camera_config

_DEFAULT_ROBOT_FRAMES = ("base_link", "base_footprint")
_SETTLING_TIME_NS = 2 * 10**9  # TF is read for this long after the first motion, to include low-rate publishers.


@dataclass
class Rig:
    lidar_frames: dict[str, str]  # Keyed by topic.
    cameras: dict[str, _native.Camera]  # Keyed by topic.
    tree: TransformTree
    robot_frame: str
    world_frame: str | None
    dynamic_tf_topics: list[str]


def detect_rig(bag: Bag, options: Options, settings: _native.Settings) -> Rig:
    lidar_frames = {
        topic: normalize_frame_id(bag.read_first_message(topic).header.frame_id)
        for topic in _select_lidar_topics(bag, options.lidars)
    }
    first_lidar_frame, *other_lidar_frames = lidar_frames.values()
    tf_topics = bag.find_topics("tf2_msgs/msg/TFMessage", "tf/msg/tfMessage")
    static_topics = [topic for topic in tf_topics if topic.endswith("tf_static")]
    dynamic_topics = [topic for topic in tf_topics if topic not in static_topics]
    tree = _read_transform_tree(bag, static_topics, dynamic_topics, first_lidar_frame, options)

    robot_frame = _select_robot_frame(tree, first_lidar_frame, options.robot_frame)
    world_frame = None
    if settings.has_map and not options.no_poses:
        world_frame = _select_world_frame(tree, robot_frame, options.world_frame)
    for frame in other_lidar_frames:
        if world_frame is not None and not tree.are_connected(frame, robot_frame):
            raise Error(
                f"TF does not connect the lidar frames {first_lidar_frame} and {frame}, so they cannot share a map; "
                "pass --no-poses"
            )
    cameras = {}
    if settings.has_terrain and not options.no_camera:
        cameras = _select_cameras(bag, tree, first_lidar_frame, options.cameras, settings.cameras)
    return Rig(lidar_frames, cameras, tree, robot_frame, world_frame, dynamic_topics)


def _describe_topics(bag: Bag, topics: Sequence[str]) -> list[str]:
    return [f"{topic} ({bag.topics[topic].type}, {bag.topics[topic].message_count} messages)" for topic in topics]


def _resolve_topics(bag: Bag, requested: Sequence[str], candidates: Sequence[str], option: str) -> list[str]:
    """Returns the candidates that `requested` names, with or without a leading slash, and without duplicates."""
    topics_by_name = {topic.lstrip("/"): topic for topic in candidates}
    for name in requested:
        if name.lstrip("/") not in topics_by_name:
            message = f"{option} {name} is not one of these {len(candidates)} topics:"
            raise ChoiceError(message, _describe_topics(bag, candidates))
    return list(dict.fromkeys(topics_by_name[name.lstrip("/")] for name in requested))


def _select_lidar_topics(bag: Bag, requested: Sequence[str]) -> list[str]:
    topics = bag.find_topics("sensor_msgs/msg/PointCloud2")
    if not topics:
        message = "no PointCloud2 messages found; raw packets must first be converted by the driver. The bag contains:"
        raise ValueError("\n  ".join([message, *(_describe_topics(bag, sorted(bag.topics)) or ["no messages"])]))
    if not requested and len(topics) > 1:
        message = "there are several cloud topics; select one or more with --lidar:"
        raise ChoiceError(message, _describe_topics(bag, topics))
    return _resolve_topics(bag, requested, topics, "--lidar") or topics


def _read_transform_tree(
    bag: Bag, static_topics: list[str], dynamic_topics: list[str], lidar_frame: str, options: Options
) -> TransformTree:
    """Reads all static transforms, and the dynamic ones until `_SETTLING_TIME_NS` after the robot's first motion."""
    tree = TransformTree()
    for _, message in bag.read_decoded_messages(static_topics):
        for stamped in message.transforms:
            tree.add_transform(stamped, 0, is_static=True)
    end_ns = None
    for received_ns, message in bag.read_decoded_messages(dynamic_topics):
        for stamped in message.transforms:
            tree.add_transform(stamped, get_stamp_ns(stamped), is_static=False)
        if end_ns is None:
            world_frames = tree.find_world_frames(options.robot_frame or _find_default_robot_frame(tree, lidar_frame))
            if options.world_frame in world_frames if options.world_frame else world_frames:
                end_ns = received_ns + _SETTLING_TIME_NS
        elif received_ns > end_ns:
            break
    return tree


def _filter_frames(frames: Sequence[str], base_name: str) -> list[str]:
    """Returns the frames that are called `base_name` in any namespace."""
    return [frame for frame in frames if frame.rpartition("/")[2] == base_name]


def _find_default_robot_frame(tree: TransformTree, lidar_frame: str) -> str:
    ancestors = tree.get_ancestor_frames(lidar_frame)
    return next((frame for name in _DEFAULT_ROBOT_FRAMES for frame in _filter_frames(ancestors, name)), lidar_frame)


def _resolve_connected_frame(tree: TransformTree, requested: str, reference_frame: str, option: str) -> str:
    if not tree.are_connected(normalize_frame_id(requested), reference_frame):
        frames = [frame for frame in tree.list_frames() if tree.are_connected(frame, reference_frame)]
        message = f"{option} {requested} is not one of the {len(frames)} frames that TF connects to {reference_frame}:"
        raise ChoiceError(message, frames)
    return normalize_frame_id(requested)


def _select_robot_frame(tree: TransformTree, lidar_frame: str, requested: str | None) -> str:
    if requested:
        return _resolve_connected_frame(tree, requested, lidar_frame, "--robot-frame")
    return _find_default_robot_frame(tree, lidar_frame)


def _select_world_frame(tree: TransformTree, robot_frame: str, requested: str | None) -> str | None:
    if requested:
        return _resolve_connected_frame(tree, requested, robot_frame, "--world-frame")
    frames = tree.find_world_frames(robot_frame)
    frames = _filter_frames(frames, "odom") or frames  # REP 105 makes odom continuous, whereas map can jump.
    if len(frames) > 1:
        message = "the robot moves in several frames; select one with --world-frame, or pass --no-poses:"
        raise ChoiceError(message, frames)
    return frames[0] if frames else None


def _select_cameras(
    bag: Bag, tree: TransformTree, lidar_frame: str, requested: Sequence[str], configured: list[_native.Camera]
) -> dict[str, _native.Camera]:
    topics = bag.find_topics("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
    selected = _resolve_topics(bag, requested, topics, "--camera")
    if configured:
        if len(selected or topics) != len(configured):
            message = f"pass --camera once for each of the {len(configured)} configured cameras, or pass --no-camera:"
            raise ChoiceError(message, _describe_topics(bag, topics))
        return dict(zip(selected or topics, configured, strict=True))

    cameras = {}
    for topic in selected or topics:
        try:
            cameras[topic] = _read_camera(bag, tree, lidar_frame, topic)
        except (ValueError, Error) as error:
            if selected:
                raise Error(f"{topic} cannot be used as a camera: {error}") from error
            print_warning(f"{topic} is not used as a camera: {error}")
    if not selected and len(cameras) > 1:
        message = "there are several cameras; select one or more with --camera, or pass --no-camera:"
        raise ChoiceError(message, _describe_topics(bag, list(cameras)))
    return cameras


def _read_camera(bag: Bag, tree: TransformTree, lidar_frame: str, topic: str) -> _native.Camera:
    image = bag.read_first_message(topic)
    namespace, _, name = topic.removesuffix("/compressed").rpartition("/")
    if "depth" in f"{name} {getattr(image, 'format', '')}".lower():
        raise ValueError("the topic contains depth images")
    info = _find_camera_info(bag, namespace, normalize_frame_id(image.header.frame_id))
    frame = normalize_frame_id(info.header.frame_id or image.header.frame_id)
    T_camera_lidar = tree.lookup_transform(frame, lidar_frame)
    if frame == lidar_frame:
        raise ValueError(f"the images are in the lidar's frame, '{frame}'")
    if T_camera_lidar is None or tree.has_dynamic_link(frame, lidar_frame):
        raise ValueError(f"TF has no constant transform between '{frame}' and '{lidar_frame}'")
    camera = _native.Camera(**make_camera_config(info, T_camera_lidar, rectified=is_rectified(topic)))
    height, width, _ = decode_rgb(image).shape
    if (width, height) != (camera.width, camera.height):
        raise ValueError(
            f"image size {width} x {height} differs from the calibrated size, {camera.width} x {camera.height}"
        )
    return camera


def _find_camera_info(bag: Bag, namespace: str, frame: str) -> Any:
    """Returns the CameraInfo in `namespace`, where image_transport publishes it, or else the only one in `frame`."""
    topics = bag.find_topics("sensor_msgs/msg/CameraInfo")
    if f"{namespace}/camera_info" in topics:
        return bag.read_first_message(f"{namespace}/camera_info")
    infos = [info for info in map(bag.read_first_message, topics) if normalize_frame_id(info.header.frame_id) == frame]
    if len(infos) != 1:
        raise ValueError(f"{namespace}/camera_info is missing, and {len(infos)} CameraInfo topics have frame '{frame}'")
    return infos[0]
