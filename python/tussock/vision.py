"""A ready terrain network: DINOv2 with a linear head. It needs the extra `tussock[vision]`."""

import importlib.resources
import math
import os
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tussock._arrays import AnyArray
from tussock._extras import describe_error, require_extra
from tussock._images import Image, convert_to_rgb
from tussock._native import Error

with require_extra("vision", "the terrain network"):
    import torch
    import transformers

DEFAULT_MODEL = "facebook/dinov2-small"

_PATCH_COUNT = 560  # Per image, whatever its shape. This is about 392 x 280 pixels.
_CONTEXT_PATCH_COUNT = 5
_IMAGENET_MEAN, _IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class PatchEncoder:
    """Computes the head's input. `model` is a name on the Hugging Face hub, or a directory with the model's files."""

    def __init__(self, model: str | os.PathLike[str] = DEFAULT_MODEL, device: str | None = None) -> None:
        self.device = torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu"))
        transformers.utils.logging.disable_progress_bar()
        try:
            backbone, loading_info = transformers.Dinov2Model.from_pretrained(
                model, use_safetensors=True, output_loading_info=True
            )
        except (OSError, ValueError, RuntimeError) as error:
            raise Error(f"{model}: the terrain network cannot be loaded: {describe_error(error)}") from error
        if loading_info["missing_keys"]:
            raise Error(f"{model} is not {DEFAULT_MODEL}: it lacks {len(loading_info['missing_keys'])} of its tensors")
        self._backbone = backbone.to(self.device).eval()

    @torch.inference_mode()
    def encode_image(self, rgb: NDArray[np.uint8]) -> torch.Tensor:
        """Returns rows x columns x features: each patch's embedding, and the mean of those around it."""
        scale = math.sqrt(_PATCH_COUNT / (rgb.shape[0] * rgb.shape[1]))
        row_count, column_count = (min(max(round(side * scale), 1), _PATCH_COUNT) for side in rgb.shape[:2])
        patch_side = self._backbone.config.patch_size
        pixels = torch.tensor(np.ascontiguousarray(rgb), device=self.device).permute(2, 0, 1)[None] / 255
        pixels = torch.nn.functional.interpolate(
            pixels, (row_count * patch_side, column_count * patch_side), mode="bilinear", antialias=True
        )
        mean, deviation = (pixels.new_tensor(values)[:, None, None] for values in (_IMAGENET_MEAN, _IMAGENET_DEVIATION))
        tokens = self._backbone((pixels - mean) / deviation).last_hidden_state[0, 1:]  # Without the class token.
        return append_context(tokens.reshape(row_count, column_count, -1))


def append_context(embeddings: torch.Tensor) -> torch.Tensor:
    """Appends to each embedding of a rows x columns x features tensor the mean of the square around it."""
    context = torch.nn.functional.avg_pool2d(
        embeddings.permute(2, 0, 1), _CONTEXT_PATCH_COUNT, 1, _CONTEXT_PATCH_COUNT // 2, count_include_pad=False
    )
    return torch.cat([embeddings, context.permute(1, 2, 0)], dim=2)


class TerrainNetwork:
    """Segments images into the built-in terrain classes, for `class_probabilities` in `Pipeline.process`.

    `model` is a name on the Hugging Face hub or a directory, and must be facebook/dinov2-small, which is the default.
    `device` is PyTorch's; the default is a GPU if there is one.
    """

    def __init__(self, model: str | os.PathLike[str] | None = None, device: str | None = None) -> None:
        self._model = model or DEFAULT_MODEL
        self._encoder = PatchEncoder(self._model, device)
        with (importlib.resources.files("tussock") / "vision_head.npz").open("rb") as file, np.load(file) as head:
            self.classes: list[str] = head["classes"].tolist()
            self._weights, self._biases = (
                torch.tensor(head[name], device=self._encoder.device) for name in ("weights", "biases")
            )

    def segment_image(self, image: Image | AnyArray, classes: Sequence[str] | None = None) -> NDArray[np.float32]:
        """Returns rows x columns x classes, at the resolution of the network's patches.

        `classes` selects and orders the classes by name, as in `Pipeline.terrain_classes`. A name that the network does
        not know gets the probability 0.
        """
        names = self.classes if classes is None else classes
        selection = np.array([[name == own_name for name in names] for own_name in self.classes], np.float32)
        if not selection.any():
            raise Error(f"the terrain network has none of the classes {list(names)}; its classes are {self.classes}")
        features = self._encoder.encode_image(convert_to_rgb(image, "image"))
        if features.shape[2] != self._weights.shape[1]:
            raise Error(f"{self._model} is not {DEFAULT_MODEL}: its embeddings have another size")
        probabilities = torch.nn.functional.linear(features, self._weights, self._biases).softmax(dim=2)
        return np.asarray(probabilities.cpu().numpy() @ selection, np.float32)

    def segment_images(
        self, images: Sequence[Image | AnyArray | None], classes: Sequence[str] | None = None
    ) -> list[NDArray[np.float32] | None]:
        """Applies `segment_image` to the images of a frame, any of which may be None."""
        return [None if image is None else self.segment_image(image, classes) for image in images]
