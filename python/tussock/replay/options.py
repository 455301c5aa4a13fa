from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    """The options of `tussock-replay`. An omitted option is detected from the recording or has its default."""

    lidars: Sequence[str] = ()
    cameras: Sequence[str] = ()
    no_camera: bool = False
    robot_frame: str | None = None
    world_frame: str | None = None
    no_poses: bool = False
    receive_time: bool = False
    metadata: Path | None = None

    no_pictures: bool = False
    rerun: Path | None = None

    config: Path | None = None
    backend: str | None = None
    method: str | None = None
    threads: int | None = None
    obstacle_model: Path | None = None
    terrain_model: Path | None = None
    no_crf: bool = False
    terrain_network: bool = False
    network_model: Path | None = None
