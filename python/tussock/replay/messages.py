"""Extracts timestamps, frame names and pixels from ROS messages."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tussock._raw_images import RAW_FORMATS
from tussock.replay.recording import Pixels

# Maps an encoding without its bit depth to the channel count and OpenCV's code for the conversion to RGB.
_LAYOUTS = {
    "rgb": (3, None),
    "bgr": (3, cv2.COLOR_BGR2RGB),
    "rgba": (4, cv2.COLOR_RGBA2RGB),
    "bgra": (4, cv2.COLOR_BGRA2RGB),
    "mono": (1, cv2.COLOR_GRAY2RGB),
    **{name: (channel_count, getattr(cv2, conversion)) for name, (channel_count, conversion) in RAW_FORMATS.items()},
}
_LAYOUTS |= {"yuv422": _LAYOUTS["uyvy"], "yuv422_yuy2": _LAYOUTS["yuyv"]}


def get_stamp_ns(message: Any) -> int:
    return int(message.header.stamp.sec) * 10**9 + int(message.header.stamp.nanosec)


def normalize_frame_id(frame_id: str) -> str:
    """Removes the leading slash that ROS 1 allows and ignores."""
    return frame_id.lstrip("/")


def decode_rgb(image: Any) -> Pixels:
    """Decodes an Image or a CompressedImage. Raises ValueError if it is corrupt or its encoding is unsupported."""
    try:
        return _decode_raw_image(image) if hasattr(image, "encoding") else _decode_compressed_image(image)
    except cv2.error as error:
        raise ValueError(f"the image cannot be decoded: {error.err}") from error


def _get_layout_name(encoding: str) -> str:
    return encoding.strip().lower().removesuffix("8").removesuffix("16")


def _convert_to_rgb(pixels: NDArray[Any], layout: str) -> Pixels:
    if pixels.itemsize == 2:
        pixels = (pixels >> 8).astype(np.uint8)
    conversion = _LAYOUTS[layout][1]
    return np.ascontiguousarray(pixels if conversion is None else cv2.cvtColor(pixels, conversion), np.uint8)


def _decode_raw_image(image: Any) -> Pixels:
    layout = _get_layout_name(image.encoding)
    if layout not in _LAYOUTS:
        raise ValueError(f"the image encoding {image.encoding} is not supported")
    channel_count = _LAYOUTS[layout][0]
    sample_dtype = np.dtype("<>"[image.is_bigendian] + ("u2" if image.encoding.endswith("16") else "u1"))
    row_count = (
        image.height * 3 // 2 if layout in ("nv12", "nv21", "i420") else image.height
    )  # Includes the chroma rows.
    strides = (image.step, channel_count * sample_dtype.itemsize, sample_dtype.itemsize)
    if image.step < image.width * strides[1] or len(image.data) < row_count * image.step:
        raise ValueError(
            f"{len(image.data)} bytes with step {image.step} cannot hold {image.width} x {image.height} pixels"
        )
    return _convert_to_rgb(
        np.ndarray((row_count, image.width, channel_count), sample_dtype, image.data, strides=strides), layout
    )


def _decode_compressed_image(image: Any) -> Pixels:
    """`image.format` is "jpeg", or in the notation of image_transport, "rgb8; jpeg compressed bgr8"."""
    layout = _get_layout_name(image.format.partition(";")[0])
    is_bayer = layout.startswith("bayer") and layout in _LAYOUTS
    flags = cv2.IMREAD_GRAYSCALE if is_bayer else cv2.IMREAD_COLOR
    pixels = cv2.imdecode(image.data, flags | cv2.IMREAD_IGNORE_ORIENTATION)
    if pixels is None:
        raise ValueError(f"the image is corrupt, or its format, '{image.format}', is neither JPEG nor PNG")
    return _convert_to_rgb(pixels, layout if is_bayer else "rgb" if "compressed rgb" in image.format else "bgr")
