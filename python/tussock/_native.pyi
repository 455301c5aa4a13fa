"""Type stubs of the compiled module, whose source is in python/bindings."""

import enum
import os
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

version: str
cuda_version: str
"""The version of the CUDA toolkit. Empty in a build without CUDA."""
max_camera_count: int

class Error(RuntimeError):
    """Invalid configuration or malformed input. A degraded frame sets `Result.status` instead."""

class Map:
    """A square grid around the robot. Layers are indexed [y, x].

    Positions and heights are in the map frame. That is the world frame, unless its z axis does not point up.
    """

    @property
    def cell_size_m(self) -> float: ...
    @property
    def origin_x_m(self) -> float:
        """The minimum corner of cell [0, 0]."""
    @property
    def origin_y_m(self) -> float: ...
    @property
    def T_map_world(self) -> NDArray[np.float64]:
        """The 4 x 4 rotation that levels a tilted or inverted world frame, and otherwise the identity."""
    @property
    def cost(self) -> NDArray[np.int8]:
        """-1 is unknown, 0 to 98 is free, and 100 is lethal."""
    @property
    def ground_z_m(self) -> NDArray[np.float32]:
        """The ground height. NaN where it is unknown."""
    @property
    def slope_deg(self) -> NDArray[np.uint8]: ...
    @property
    def step_cm(self) -> NDArray[np.uint8]: ...
    @property
    def solid(self) -> NDArray[np.uint8]:
        """The accumulated evidence of a solid obstacle in the cell."""
    @property
    def foliage_height_cm(self) -> NDArray[np.uint8]: ...
    @property
    def terrain(self) -> NDArray[np.uint8]: ...
    @property
    def confidence(self) -> NDArray[np.uint8]:
        """The confidence in the terrain class, from 0 to 255."""
    @property
    def age_s(self) -> NDArray[np.float32]:
        """The time since the cell was last observed. Infinite if it was never observed."""
    @property
    def moving(self) -> NDArray[np.uint8]:
        """`NO_MOVING_OBJECT`, `OBSERVED_MOVING_OBJECT` or `POSSIBLE_MOVING_OBJECT`. The last two are lethal."""
    def index_at(self, x_m: float, y_m: float) -> tuple[int, int] | None:
        """Returns the row and column of a position in the map frame, or None outside the map."""

class TerrainGrid:
    """The terrain class of each grid cell. Layers are indexed [y, x]. Units are metres, or pixels for an image."""

    @property
    def cell_size(self) -> float: ...
    @property
    def origin_x(self) -> float: ...
    @property
    def origin_y(self) -> float: ...
    @property
    def terrain(self) -> NDArray[np.uint8]: ...
    @property
    def confidence(self) -> NDArray[np.uint8]: ...
    @property
    def obstacle(self) -> NDArray[np.uint8]: ...

class Mounting:
    """A lidar's pose in the cloud's frame, without the unobservable yaw."""

    @property
    def position_m(self) -> list[float]: ...
    @property
    def roll_deg(self) -> float: ...
    @property
    def pitch_deg(self) -> float: ...

class PoseCorrection:
    """The change to a pose that aligned its ground with the map."""

    @property
    def height_m(self) -> float: ...
    @property
    def roll_deg(self) -> float: ...
    @property
    def pitch_deg(self) -> float: ...
    @property
    def residual_m(self) -> float:
        """The mean absolute height difference between the aligned ground and the map."""

class Result:
    """The results of one frame. Later frames do not modify its arrays."""

    @property
    def label(self) -> NDArray[np.uint8]:
        """A `Label` per point, in input order."""
    @property
    def score(self) -> NDArray[np.float32]:
        """The confidence that each point is solid, from 0 to 1."""
    @property
    def terrain(self) -> NDArray[np.uint8]:
        """A terrain id per point: 0 is unknown, and k is `Pipeline.terrain_classes[k - 1]`."""
    @property
    def terrain_grid(self) -> TerrainGrid | None: ...
    @property
    def map(self) -> Map | None: ...
    @property
    def status(self) -> str:
        """The name of the frame's status, such as "ok" or "no_ground"."""
    @property
    def status_text(self) -> str:
        """A description of the status, with its likely cause and fix."""
    @property
    def map_status(self) -> str:
        """How the frame changed the map, such as "updated" or "pose_mismatch"."""
    @property
    def map_status_text(self) -> str:
        """A description of the map status, with the likely fix for a reset."""
    @property
    def pose_correction(self) -> PoseCorrection | None:
        """None if the scan shares too little ground with the map."""
    @property
    def camera_statuses(self) -> list[str]: ...
    @property
    def stage_ms(self) -> dict[str, float]: ...
    @property
    def library_ms(self) -> float:
        """The frame time without the overhead of the bindings."""
    @property
    def beam_elevations_deg(self) -> list[float]: ...
    @property
    def label_counts(self) -> list[int]:
        """The point count of each label, indexed by `Label`."""
    @property
    def found_mounting(self) -> Mounting | None:
        """The lidar's pose, estimated from the beam geometry, if the cloud is in a vehicle's frame."""
    @property
    def lidar_height_m(self) -> float | None: ...
    @property
    def ground_intensity(self) -> float | None: ...
    @property
    def range_noise_m(self) -> float | None: ...
    @property
    def score_odds_factor(self) -> float: ...

class FieldType(enum.Enum):
    uint8 = ...
    uint16 = ...
    uint32 = ...
    uint64 = ...
    int8 = ...
    int16 = ...
    int32 = ...
    int64 = ...
    float32 = ...
    float64 = ...

class Field:
    def __init__(self, type: FieldType, offset_bytes: int, /) -> None: ...

class CloudView:
    size: int
    x: Field
    y: Field
    z: Field
    intensity: Field
    ring: Field
    time: Field
    time_origin: float
    time_unit_s: float
    def __init__(self, address: int, stride_bytes: int, on_device: bool, /) -> None: ...
    def infer_time_base(self, pose_time_s: float | None) -> None: ...

class PixelFormat(enum.Enum):
    grey = ...
    rgb = ...
    bgr = ...
    rgba = ...
    bgra = ...

class ImageView:
    width: int
    height: int
    format: PixelFormat
    def __init__(self, address: int, stride_bytes: int, on_device: bool, /) -> None: ...

class ClassProbabilityView:
    def __init__(
        self, address: int, shape: Sequence[int], strides_bytes: Sequence[int], on_device: bool, /
    ) -> None: ...

class Frame:
    def __init__(
        self,
        cloud: CloudView,
        images: Sequence[ImageView | None],
        pose: Sequence[Sequence[float]] | None,
        time_s: float | None,
        velocity: Sequence[Sequence[float]] | None,
        lidar: int,
        class_probabilities: Sequence[ClassProbabilityView | None],
    ) -> None: ...

class Tensor:
    def __init__(self, capsule: object, /) -> None: ...
    @property
    def address(self) -> int: ...
    @property
    def shape(self) -> list[int]: ...
    @property
    def strides_bytes(self) -> list[int]: ...
    @property
    def type_code(self) -> str: ...

class Pipeline:
    def __init__(
        self,
        file: str | os.PathLike[str] | None,
        yaml: str,
        threads: int | None,
        backend: str | None,
        method: str | None,
    ) -> None: ...
    def process(self, frame: Frame, inputs_on_device: bool, results_on_device: bool, /) -> Result: ...
    def classify_image(
        self, image: ImageView, class_probabilities: ClassProbabilityView | None, results_on_device: bool
    ) -> Result: ...
    def reset_map(self) -> None: ...
    def get_memory_bytes(self) -> int: ...
    def get_config_yaml(self) -> str: ...
    def get_terrain_classes(self) -> list[str]: ...
    def get_backend_description(self) -> str: ...

# Only tussock.replay and tussock.segment use the following definitions.

class Camera:
    def __init__(
        self,
        width: int,
        height: int,
        fx: float,
        fy: float,
        cx: float,
        cy: float,
        lens: str,
        distortion: Sequence[float],
        T_camera_lidar: Sequence[Sequence[float]],
    ) -> None: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    @property
    def lidar(self) -> int: ...

class Lidar:
    position_m: list[float]
    roll_deg: float
    pitch_deg: float
    yaw_deg: float

class Settings:
    cameras: list[Camera]
    def __init__(
        self,
        config: os.PathLike[str] | None,
        backend: str | None,
        method: str | None,
        threads: int | None,
        obstacle_model: os.PathLike[str] | None,
        terrain_model: os.PathLike[str] | None,
        no_crf: bool,
    ) -> None: ...
    def get_lidar(self, index: int, /) -> Lidar:
        """Adds the lidar if it is not configured. Adding a lidar invalidates earlier references."""
    @property
    def has_map(self) -> bool: ...
    @property
    def has_terrain(self) -> bool: ...

class Run:
    def __init__(
        self,
        settings: Settings,
        input: os.PathLike[str],
        files: Sequence[os.PathLike[str]],
        output_directory: os.PathLike[str],
        write_visualizations: bool,
        has_poses: bool,
        scan_count: int,
    ) -> None: ...
    def reserve_path(self, path: os.PathLike[str], /) -> os.PathLike[str]: ...
    def label_frame(self, stem: str, frame: Frame, buffers: object, keep_result: bool) -> Result | None: ...
    def record_failure(self, stem: str, error_message: str, /) -> None: ...
    def finish(self) -> str: ...
    def format_no_labels_error(self) -> str: ...
    @property
    def failed_frame_count(self) -> int: ...
    @property
    def terrain_classes(self) -> list[str]: ...

def segment_sequence(
    input: os.PathLike[str],
    output_directory: os.PathLike[str],
    skip_visualizations: bool,
    config: os.PathLike[str] | None,
    backend: str | None,
    threads: int | None,
    terrain_model: os.PathLike[str] | None,
    no_crf: bool,
    segment: Callable[[NDArray[np.uint8], list[str]], NDArray[np.float32]],
) -> tuple[str, str, bool]:
    """Returns the totals as text, an error message if no scan got labels, and whether any other error was printed."""

def print_notice(severity: str, message: str, /) -> None: ...
def format_labelled_line(label: str, text: str, /) -> str: ...
def get_label_color(label: int, /) -> list[int]: ...
def get_moving_object_color(moving: int, /) -> list[int]: ...
