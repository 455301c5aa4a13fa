"""The tree of coordinate frames that TF messages describe."""

import math
from bisect import bisect_left, insort
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from tussock.replay.messages import normalize_frame_id
from tussock.replay.recording import Matrix
from tussock.ros_messages import make_transform_matrix

_HISTORY_NS = 10 * 10**9
_MAX_INTERPOLATION_GAP_NS = 10**9  # Poses are not interpolated across a longer interval.
_get_time_ns = attrgetter("time_ns")


class _Sample(NamedTuple):
    time_ns: int
    position: tuple[float, float, float]
    quaternion: tuple[float, float, float, float]  # x y z w


@dataclass
class _Link:
    parent: str
    samples: list[_Sample] = field(default_factory=list)
    # Whether the transform has ever changed. /tf also carries constant ones, such as mountings and dummy odometry.
    is_dynamic: bool = False


class TransformTree:
    def __init__(self) -> None:
        self._links: dict[str, _Link] = {}

    def add_transform(self, stamped: Any, time_ns: int, *, is_static: bool) -> None:
        """Adds a TransformStamped. Like tf2, it ignores one that is not a finite rigid transform."""
        t, q = stamped.transform.translation, stamped.transform.rotation
        sample = _Sample(time_ns, (t.x, t.y, t.z), (q.x, q.y, q.z, q.w))
        if not (math.isfinite(sum(sample.position)) and abs(math.hypot(*sample.quaternion) - 1) < 0.01):
            return
        child, parent = normalize_frame_id(stamped.child_frame_id), normalize_frame_id(stamped.header.frame_id)
        link = self._links.get(child)
        if link is None or link.parent != parent or is_static:
            link = self._links[child] = _Link(parent)
        samples = link.samples
        link.is_dynamic = link.is_dynamic or bool(samples and samples[-1][1:] != sample[1:])
        if samples and time_ns < samples[-1].time_ns - _HISTORY_NS:  # The clock jumped backwards.
            samples.clear()
        insort(samples, sample, key=_get_time_ns)
        if samples[-1].time_ns - samples[0].time_ns > 2 * _HISTORY_NS:
            del samples[: bisect_left(samples, time_ns - _HISTORY_NS, key=_get_time_ns)]

    def clear_history(self) -> None:
        """Removes the samples of the dynamic links. Constant transforms and the `is_dynamic` flags are retained."""
        for link in self._links.values():
            del link.samples[0 if link.is_dynamic else 1 :]

    def list_frames(self) -> list[str]:
        return sorted({*self._links, *(link.parent for link in self._links.values())})

    def get_ancestor_frames(self, frame: str) -> list[str]:
        """Returns `frame` followed by its ancestors, up to the root."""
        frames = [frame]
        while (link := self._links.get(frames[-1])) and link.parent not in frames:
            frames.append(link.parent)
        return frames

    def are_connected(self, first: str, second: str) -> bool:
        return self.get_ancestor_frames(first)[-1] == self.get_ancestor_frames(second)[-1]

    def find_world_frames(self, frame: str) -> list[str]:
        """Returns the ancestors relative to which `frame` has moved, nearest first."""
        chain = self.get_ancestor_frames(frame)
        return next((chain[i + 1 :] for i, child in enumerate(chain[:-1]) if self._links[child].is_dynamic), [])

    def has_dynamic_link(self, first: str, second: str) -> bool:
        path_frames = {*self.get_ancestor_frames(first)[:-1]} ^ {*self.get_ancestor_frames(second)[:-1]}
        return any(self._links[child].is_dynamic for child in path_frames)

    def lookup_transform(self, target: str, source: str, time_ns: int | None = None) -> Matrix | None:
        """Returns T_target_source at `time_ns` (default: the latest), or None if unknown. It never extrapolates."""
        target_ancestors = self.get_ancestor_frames(target)
        ancestor = next((frame for frame in self.get_ancestor_frames(source) if frame in target_ancestors), None)
        if ancestor is None:
            return None
        T_ancestor_target = self._compose_to_ancestor(target, ancestor, time_ns)
        T_ancestor_source = self._compose_to_ancestor(source, ancestor, time_ns)
        if T_ancestor_target is None or T_ancestor_source is None:
            return None
        return np.linalg.inv(T_ancestor_target) @ T_ancestor_source

    def _compose_to_ancestor(self, frame: str, ancestor: str, time_ns: int | None) -> Matrix | None:
        T_frame_start = np.eye(4)
        while frame != ancestor:
            link = self._links[frame]
            sample = (
                _interpolate_sample(link.samples, time_ns)
                if link.is_dynamic and time_ns is not None
                else link.samples[-1]
            )
            if sample is None:
                return None
            T_frame_start = make_transform_matrix(sample.position, sample.quaternion) @ T_frame_start
            frame = link.parent
        return T_frame_start


def _interpolate_sample(samples: list[_Sample], time_ns: int) -> _Sample | None:
    index = bisect_left(samples, time_ns, key=_get_time_ns)
    if index < len(samples) and samples[index].time_ns == time_ns:
        return samples[index]
    if index in (0, len(samples)) or samples[index].time_ns - samples[index - 1].time_ns > _MAX_INTERPOLATION_GAP_NS:
        return None
    before, after = samples[index - 1 : index + 1]
    fraction = (time_ns - before.time_ns) / (after.time_ns - before.time_ns)
    position = (1 - fraction) * np.array(before.position) + fraction * np.array(after.position)
    # Slerp along the shorter arc. `sinc` avoids a division by zero as the angle approaches 0.
    start, end = np.array(before.quaternion), np.array(after.quaternion)
    cosine = float(start @ end)
    angle_over_pi = math.acos(min(abs(cosine), 1)) / math.pi
    weights = np.array([1 - fraction, math.copysign(fraction, cosine)])
    quaternion = weights * np.sinc(weights * angle_over_pi) @ np.array([start, end])
    return _Sample(time_ns, tuple(position), tuple(quaternion))
