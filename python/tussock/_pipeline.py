"""The Python interface of the pipeline."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tussock import _native
from tussock._arrays import AnyArray
from tussock._frames import make_frame_view
from tussock._images import Image, make_image_view
from tussock._native import Error, Result, TerrainGrid
from tussock._probabilities import make_probability_view


class Pipeline:
    """Labels lidar and camera frames, and accumulates them in a map. Calls from several threads are serialized.

    `config` is the path of a YAML file, or a dict with the same keys. The other arguments override it: `backend` is
    "auto", "cpu" or "cuda", and `method` is "learned", "paper" or "scatter".
    """

    def __init__(
        self,
        config: str | os.PathLike[str] | Mapping[str, Any] | None = None,
        *,
        threads: int | None = None,
        backend: str | None = None,
        method: str | None = None,
    ) -> None:
        if isinstance(config, str | os.PathLike):
            self._native = _native.Pipeline(config, "", threads, backend, method)
            return
        if not isinstance(config, Mapping | None):
            raise Error(f"config must be a path or a dict, not {type(config).__name__}")
        yaml = json.dumps(config or {}, default=_convert_to_json, ensure_ascii=False)  # JSON is a subset of YAML.
        try:
            self._native = _native.Pipeline(None, yaml, threads, backend, method)
        except Error as error:
            raise Error(re.sub(r"^config:1:", "config:", str(error))) from None  # A dict has no line numbers.

    def process(
        self,
        points: AnyArray,
        *,
        images: Sequence[Image | AnyArray | None] = (),
        class_probabilities: Sequence[AnyArray | None] = (),
        pose: ArrayLike | None = None,
        time: float | None = None,
        velocity: ArrayLike | None = None,
        lidar: int = 0,
        device_results: bool = False,
    ) -> Result:
        """Labels a frame with the GIL released. The inputs are read in place, and must not change during the call.

        points: N x 3, N x 4, H x W x 3 or H x W x 4, in metres in the lidar's frame. Or a structured array with the
            fields x, y and z, and any of intensity, ring and time (or t, or timestamp).
        images: One per configured camera, or None for a camera without an image.
        class_probabilities: Per image, a segmentation as H x W x `terrain_classes` at any resolution, or None.
        pose: T_world_robot, 4 x 4. Without it, the map contains only this frame.
        time: The time of the pose, in seconds.
        velocity: Linear in m/s, then angular in rad/s, in the robot's frame. By default it is derived from poses.
        lidar: 0, or k for the k-th of `more_lidars`.
        device_results: Leaves the arrays on the GPU, for DLPack consumers such as `torch.from_dlpack`.
        """
        frame, buffers = make_frame_view(points, images, pose, time, velocity, lidar, class_probabilities)
        return self._native.process(frame, any(buffer.on_device for buffer in buffers), bool(device_results))

    def classify_image(
        self, image: Image | AnyArray, *, class_probabilities: AnyArray | None = None, device_results: bool = False
    ) -> TerrainGrid:
        """Classifies the terrain in square cells of an image, without a scan or a calibration."""
        view, _image_buffer = make_image_view(image, "image")
        probability_view = None
        if class_probabilities is not None:
            probability_view, _probability_buffer = make_probability_view(class_probabilities, "class_probabilities")
        grid = self._native.classify_image(view, probability_view, bool(device_results)).terrain_grid
        if grid is None:
            raise Error(f"the image of {view.width} x {view.height} pixels is too small for one cell")
        return grid

    def reset_map(self) -> None:
        """Clears the map and the history of poses and times."""
        self._native.reset_map()

    @property
    def terrain_classes(self) -> list[str]:
        """The names of the terrain ids, starting at id 1. Empty if terrain classification is disabled."""
        return self._native.get_terrain_classes()

    @property
    def backend_description(self) -> str:
        """The GPU's name, or the instruction set and thread count, with the reason for any fallback from CUDA."""
        return self._native.get_backend_description()

    @property
    def config_yaml(self) -> str:
        """The effective value of every setting, with its description and range."""
        return self._native.get_config_yaml()

    @property
    def memory_bytes(self) -> int:
        """The host and device memory that the pipeline has allocated."""
        return self._native.get_memory_bytes()


def _convert_to_json(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise Error(f"config may hold numbers, strings, paths, lists, arrays and dicts, but not {type(value).__name__}")
