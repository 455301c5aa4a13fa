"""Reads the files of a ROS recording as one stream of messages.

ouster-sdk pins rosbags to 0.9, which cannot open a standalone .db3 or .mcap file, or a bag directory from ROS 2 Jazzy
or later. No release of rosbags opens MCAP with ROS 1 encoding. These two containers are therefore read with sqlite3 and
mcap. rosbags deserializes all messages.
"""

import re
import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from mcap.reader import make_reader
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from ruamel.yaml import YAML

from tussock import Error
from tussock._extras import describe_error


class Topic(NamedTuple):
    type: str  # In ROS 2 notation, such as "sensor_msgs/msg/Image".
    is_ros1: bool
    message_count: int


class Message(NamedTuple):
    topic: str
    received_ns: int
    data: bytes


@dataclass
class _BagPart:
    topics: list[tuple[str, Topic]]
    read_messages: Callable[[Collection[str]], Iterator[Message]]


class Bag:
    """A .bag, .db3 or .mcap file, or a directory with the parts of one recording. `stack` closes the files."""

    def __init__(self, path: Path, stack: ExitStack) -> None:
        self.files = sorted(path.iterdir(), key=_get_natural_sort_key) if path.is_dir() else [path]
        if _is_compressed_directory(path):
            self._parts = [_make_rosbags_part(stack.enter_context(rosbag2.Reader(path)), is_ros1=False)]
        else:
            self._parts = [_open_part(file, stack) for file in self.files if file.suffix.lower() in _OPENERS]
        if not self._parts:
            raise Error(f"{path}: not a recording; expected a .bag, .db3, .mcap or .pcap file, or a bag directory")
        self.topics: dict[str, Topic] = {}
        for name, topic in (entry for part in self._parts for entry in part.topics if entry[1].message_count > 0):
            previous_count = self.topics[name].message_count if name in self.topics else 0
            self.topics[name] = topic._replace(message_count=previous_count + topic.message_count)

    def find_topics(self, *types: str) -> list[str]:
        return sorted(name for name, topic in self.topics.items() if topic.type in types)

    def read_messages(self, topics: Collection[str]) -> Iterator[Message]:
        """Yields the serialized messages of `topics` in the order in which they were received."""
        for part in self._parts:
            if any(name in topics for name, _ in part.topics):
                yield from part.read_messages(topics)

    def decode_message(self, message: Message) -> Any:
        topic = self.topics[message.topic]
        return _get_deserializer(topic.is_ros1)(message.data, topic.type)

    def read_decoded_messages(self, topics: Collection[str]) -> Iterator[tuple[int, Any]]:
        """Yields the receive time in nanoseconds and the content of each message. Corrupt messages are skipped."""
        for message in self.read_messages(topics):
            with suppress(Exception):
                yield message.received_ns, self.decode_message(message)

    def read_first_message(self, topic: str) -> Any:
        for _, content in self.read_decoded_messages([topic]):
            return content
        raise ValueError(f"every message of {topic} is corrupt")


@cache
def _get_deserializer(is_ros1: bool) -> Any:
    """The message types in use are identical in all ROS distributions, so a bag need not contain their definitions."""
    if not is_ros1:
        return get_typestore(Stores.ROS2_HUMBLE).deserialize_cdr
    store = get_typestore(Stores.ROS1_NOETIC)
    for name in ("tf/msg/tfMessage", "tf2_msgs/msg/TFMessage"):
        store.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", name))
    return store.deserialize_ros1


def _get_natural_sort_key(path: Path) -> str:
    return re.sub(r"\d+", lambda match: match[0].zfill(20), path.name)


def _is_compressed_directory(path: Path) -> bool:
    metadata = path / "metadata.yaml"
    if not metadata.is_file():
        return False
    return bool(YAML(typ="safe").load(metadata)["rosbag2_bagfile_information"].get("compression_format"))


def _make_rosbags_part(reader: Any, *, is_ros1: bool) -> _BagPart:
    def read_messages(topics: Collection[str]) -> Iterator[Message]:
        for connection, received_ns, data in reader.messages(
            [connection for connection in reader.connections if connection.topic in topics]
        ):
            yield Message(connection.topic, received_ns, data)

    return _BagPart(
        [
            (connection.topic, Topic(connection.msgtype, is_ros1, connection.msgcount))
            for connection in reader.connections
        ],
        read_messages,
    )


def _open_ros1(path: Path, stack: ExitStack) -> _BagPart:
    return _make_rosbags_part(stack.enter_context(rosbag1.Reader(path)), is_ros1=True)


def _open_db3(path: Path, stack: ExitStack) -> _BagPart:
    # Without `immutable`, SQLite creates files beside the database. With it, SQLite ignores the write-ahead log, which
    # holds the last messages after a crash.
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    database = stack.enter_context(closing(sqlite3.connect(f"{path.resolve().as_uri()}?{mode}", uri=True)))
    message_counts = dict(database.execute("SELECT topic_id, count(*) FROM messages GROUP BY topic_id"))
    rows = database.execute("SELECT id, name, type FROM topics").fetchall()
    names = {topic_id: name for topic_id, name, _ in rows}

    def read_messages(topics: Collection[str]) -> Iterator[Message]:
        topic_ids = ",".join(str(int(topic_id)) for topic_id, name in names.items() if name in topics)
        query = f"SELECT topic_id, timestamp, data FROM messages WHERE topic_id IN ({topic_ids}) ORDER BY timestamp"
        for topic_id, received_ns, data in database.execute(query):
            yield Message(names[topic_id], received_ns, data)

    return _BagPart(
        [(name, Topic(message_type, False, message_counts.get(topic_id, 0))) for topic_id, name, message_type in rows],
        read_messages,
    )


def _open_mcap(path: Path, stack: ExitStack) -> _BagPart:
    reader = make_reader(stack.enter_context(path.open("rb")))
    summary = reader.get_summary()
    if summary is None or summary.statistics is None:
        raise ValueError("the MCAP summary section is missing")
    topics = []
    for channel in summary.channels.values():
        if channel.message_encoding in ("ros1", "cdr"):
            package, *_, name = summary.schemas[channel.schema_id].name.split("/")
            count = summary.statistics.channel_message_counts.get(channel.id, 0)
            topics.append((channel.topic, Topic(f"{package}/msg/{name}", channel.message_encoding == "ros1", count)))
    is_indexed = bool(summary.chunk_indexes)  # Without an index, sorting would load all messages into memory.

    def read_messages(names: Collection[str]) -> Iterator[Message]:
        for _, channel, message in reader.iter_messages(names, log_time_order=is_indexed):
            yield Message(channel.topic, message.log_time, message.data)

    return _BagPart(topics, read_messages)


_OPENERS = {
    ".bag": (_open_ros1, "rosbag reindex"),
    ".db3": (_open_db3, "sqlite3 FILE .recover"),
    ".mcap": (_open_mcap, "mcap recover"),
}


def _open_part(path: Path, stack: ExitStack) -> _BagPart:
    opener, repair_command = _OPENERS[path.suffix.lower()]
    try:
        return opener(path, stack)
    except Exception as error:
        cause = describe_error(error)
        raise Error(f"{path}: cannot read the file ({cause}); if it is truncated, try `{repair_command}`") from error
