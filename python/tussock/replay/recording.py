"""The types and helpers that the readers of all recording formats share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tussock import Error, _native

Matrix: TypeAlias = NDArray[np.float64]
Pixels: TypeAlias = NDArray[np.uint8]


class ChoiceError(Error):
    """A topic or frame is ambiguous, or the requested one does not exist. The message lists the candidates."""

    def __init__(self, error_message: str, choices: Sequence[str] = ()) -> None:
        super().__init__("\n  ".join([error_message, *choices]))


@dataclass
class Scan:
    """One lidar sweep, with the images and the pose at its timestamp."""

    lidar_index: int
    time_s: float
    points: NDArray[Any]
    images: Sequence[Pixels | None] = ()  # RGB
    T_world_lidar: Matrix | None = None


@dataclass
class CorruptScan:
    """A sweep that cannot be decoded. Later sweeps can still be valid."""

    lidar_index: int
    error_message: str


@dataclass
class Recording:
    files: Sequence[Path]
    scans: Iterator[Scan | CorruptScan]
    summary_lines: Sequence[tuple[str, str]]  # A label and a description of each detected input.
    scan_count: int = 0  # 0 if it is unknown.
    mountings: Sequence[Matrix | None] = (None,)  # Each lidar's T_robot_lidar, if it is known.
    cameras: list[_native.Camera] = field(default_factory=list)
    has_poses: bool = False


def print_warning(message: str) -> None:
    _native.print_notice("warning", message)
