"""Converts Bayer and YUV images to RGB with OpenCV."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tussock._native import Error


class RawFormat(NamedTuple):
    channel_count: int
    conversion_name: str  # The name of OpenCV's colour conversion code.


RAW_FORMATS = {
    "bayer_rggb": RawFormat(1, "COLOR_BayerRGGB2RGB"),
    "bayer_bggr": RawFormat(1, "COLOR_BayerBGGR2RGB"),
    "bayer_gbrg": RawFormat(1, "COLOR_BayerGBRG2RGB"),
    "bayer_grbg": RawFormat(1, "COLOR_BayerGRBG2RGB"),
    "yuv444": RawFormat(3, "COLOR_YUV2RGB"),
    "uyvy": RawFormat(2, "COLOR_YUV2RGB_UYVY"),
    "yuyv": RawFormat(2, "COLOR_YUV2RGB_YUY2"),
    "nv12": RawFormat(1, "COLOR_YUV2RGB_NV12"),
    "nv21": RawFormat(1, "COLOR_YUV2RGB_NV21"),
    "i420": RawFormat(1, "COLOR_YUV2RGB_I420"),
}


def convert_raw_to_rgb(pixels: NDArray[Any], raw_format: str, name: str) -> NDArray[np.uint8]:
    try:
        import cv2
    except ModuleNotFoundError as error:
        raise Error(f"{name} is {raw_format}, which needs OpenCV: pip install opencv-python-headless") from error
    try:
        return np.asarray(cv2.cvtColor(pixels, getattr(cv2, RAW_FORMATS[raw_format].conversion_name)), np.uint8)
    except cv2.error as error:
        raise Error(f"{name} has the shape {pixels.shape}, which is invalid for the format {raw_format}") from error
