"""Converts an array of pixels to an `ImageView`."""

import dataclasses

import numpy as np
from numpy.typing import NDArray

from tussock._arrays import AnyArray, Buffer, make_buffer
from tussock._native import Error, ImageView, PixelFormat
from tussock._raw_images import RAW_FORMATS, convert_raw_to_rgb

_CHANNEL_COUNTS = {"grey": 1, "rgb": 3, "bgr": 3, "rgba": 4, "bgra": 4} | {
    name: raw.channel_count for name, raw in RAW_FORMATS.items()
}
_DEFAULT_FORMATS = {1: "grey", 3: "rgb", 4: "rgba"}


@dataclasses.dataclass(frozen=True)
class Image:
    """A pixel array and its format. An array without a format is read as grey, RGB or RGBA; OpenCV uses "bgr".

    "grey", "rgb", "bgr", "rgba" and "bgra" are read in place. OpenCV first converts "bayer_rggb", "bayer_bggr",
    "bayer_gbrg", "bayer_grbg", "yuv444", "uyvy", "yuyv", "nv12", "nv21" and "i420".
    """

    array: AnyArray
    format: str = "rgb"


def make_image_view(image: Image | AnyArray, name: str) -> tuple[ImageView, Buffer]:
    """Returns the view and the buffer that must outlive it. `name` identifies the image in error messages."""
    pixels = make_buffer(image.array if isinstance(image, Image) else image, name)
    channel_count = 1 if len(pixels.shape) == 2 else pixels.shape[2] if len(pixels.shape) == 3 else 0
    allowed_counts = _CHANNEL_COUNTS.values() if isinstance(image, Image) else _DEFAULT_FORMATS
    if pixels.dtype != np.uint8 or channel_count not in allowed_counts or 0 in pixels.shape:
        raise Error(f"{name} must be uint8, H x W or H x W x 1, 3 or 4, not {pixels.dtype} of shape {pixels.shape}")
    pixel_format = image.format if isinstance(image, Image) else _DEFAULT_FORMATS[channel_count]
    if pixel_format not in _CHANNEL_COUNTS:
        raise Error(f"the format of {name} must be one of {', '.join(_CHANNEL_COUNTS)}, not {pixel_format!r}")
    if _CHANNEL_COUNTS[pixel_format] != channel_count:
        raise Error(f"{name} has {channel_count} channel(s), but {pixel_format} has {_CHANNEL_COUNTS[pixel_format]}")
    if pixel_format in RAW_FORMATS:
        return make_image_view(convert_raw_to_rgb(pixels.require_host_array(name), pixel_format, name), name)

    height, width = pixels.shape[:2]
    row_stride_bytes, pixel_stride_bytes = pixels.strides_bytes[:2]
    if (
        row_stride_bytes < width * channel_count
        or pixel_stride_bytes != channel_count
        or (channel_count > 1 and pixels.strides_bytes[2] != 1)
    ):
        pixels = make_buffer(pixels.require_host_array(name).copy(order="C"), name)
        row_stride_bytes = width * channel_count
    view = ImageView(pixels.address, row_stride_bytes, pixels.on_device)
    view.width, view.height, view.format = width, height, PixelFormat[pixel_format]
    return view, pixels


def convert_to_rgb(image: Image | AnyArray, name: str) -> NDArray[np.uint8]:
    """Returns an H x W x 3 array of an image in host memory."""
    view, buffer = make_image_view(image, name)
    if buffer.on_device:
        raise Error(f"{name} must be in host memory")
    pixels = np.atleast_3d(buffer.require_host_array(name))
    channels = {"grey": [0, 0, 0], "bgr": [2, 1, 0], "bgra": [2, 1, 0]}.get(view.format.name, [0, 1, 2])
    return pixels[:, :, channels]
