"""Checks that a uniform image decodes to the same colour in every encoding."""

import cv2
import numpy as np
import pytest
import tussock
from synthetic_bags import BagBuilder
from tussock._images import make_image_view
from tussock.replay.messages import decode_rgb

RED, GREEN, BLUE = COLOR = (200, 120, 40)
Y, U, V = 132, 81, 169  # COLOR in BT.601.
BAG = BagBuilder()


def make_tiled_image(*rows, dtype="u1"):
    return np.tile(np.array(rows, dtype), (8 // len(rows), 8 // len(rows[0])) + (1,) * (np.ndim(rows) - 2))


def make_semi_planar_image(first_chroma, second_chroma):
    return np.vstack([make_tiled_image([Y]), make_tiled_image([first_chroma, second_chroma])[:4]])


RAW_IMAGES = {
    "rgb8": make_tiled_image([COLOR]),
    "bgr8": make_tiled_image([COLOR[::-1]]),
    "rgba8": make_tiled_image([(*COLOR, 9)]),
    "bgra8": make_tiled_image([(*COLOR[::-1], 9)]),
    "rgb16": make_tiled_image([np.multiply(COLOR, 256)], dtype=">u2"),
    "bayer_rggb8": make_tiled_image([RED, GREEN], [GREEN, BLUE]),
    "bayer_bggr8": make_tiled_image([BLUE, GREEN], [GREEN, RED]),
    "bayer_gbrg8": make_tiled_image([GREEN, BLUE], [RED, GREEN]),
    "bayer_grbg16": make_tiled_image([GREEN, RED], [BLUE, GREEN], dtype="u2") * 256,
    "yuv422": make_tiled_image([(U, Y), (V, Y)]),
    "yuv422_yuy2": make_tiled_image([(Y, U), (Y, V)]),
    "nv12": make_semi_planar_image(U, V),
    "nv21": make_semi_planar_image(V, U),
}


def assert_uniform_color(pixels, color):
    assert pixels.shape == (8, 8, 3)
    np.testing.assert_allclose(pixels.astype(int), np.broadcast_to(color, pixels.shape), atol=3)


@pytest.mark.parametrize("encoding", RAW_IMAGES)
def test_raw_message_decodes_to_rgb(encoding):
    assert_uniform_color(decode_rgb(BAG.make_image_message(0, RAW_IMAGES[encoding], encoding, size=(8, 8))), COLOR)


@pytest.mark.parametrize("encoding", ["bayer_rggb", "bayer_bggr", "bayer_gbrg", "bayer_grbg", "yuyv", "nv12", "i420"])
def test_pipeline_converts_raw_formats_to_rgb(encoding):
    images = {
        "bayer_grbg": RAW_IMAGES["bayer_grbg16"] >> 8,
        "yuyv": RAW_IMAGES["yuv422_yuy2"],
        "i420": make_tiled_image([Y])[[0] * 12],
    }
    images["i420"][8:10], images["i420"][10:] = U, V
    raw = (RAW_IMAGES.get(encoding, RAW_IMAGES.get(encoding + "8", images.get(encoding)))).astype("u1")
    view, pixels = make_image_view(tussock.Image(raw, encoding), "image")
    assert (view.width, view.height, view.format.name) == (8, 8, "rgb")
    assert_uniform_color(pixels.require_host_array("image"), COLOR)


def test_raw_image_with_invalid_shape_is_rejected():
    with pytest.raises(tussock.Error, match="invalid for the format nv12"):
        tussock.Pipeline().classify_image(tussock.Image(make_tiled_image([Y]), "nv12"))


def test_grey_image_with_padded_rows_decodes_to_rgb():
    assert_uniform_color(
        decode_rgb(BAG.make_image_message(0, np.pad(make_tiled_image([77]), ((0, 0), (0, 3))), "mono8", size=(8, 8))),
        77,
    )


@pytest.mark.parametrize(
    ("description", "extension", "stored_encoding"),
    [
        ("jpeg", ".jpg", "bgr8"),
        ("rgb8; png compressed bgr8", ".png", "bgr8"),
        ("rgb8; png compressed rgb8", ".png", "rgb8"),
        ("bayer_rggb8; png compressed ", ".png", "bayer_rggb8"),
    ],
)
def test_compressed_message_decodes_to_rgb(description, extension, stored_encoding):
    assert_uniform_color(
        decode_rgb(
            BAG.make_compressed_message(0, cv2.imencode(extension, RAW_IMAGES[stored_encoding])[1], description)
        ),
        COLOR,
    )


def test_unsupported_encodings_are_rejected():
    with pytest.raises(ValueError, match="32FC1"):
        decode_rgb(BAG.make_image_message(0, make_tiled_image([1], dtype="f4"), "32FC1"))
    with pytest.raises(ValueError, match="h264"):
        decode_rgb(BAG.make_compressed_message(0, make_tiled_image([1]), "h264"))
