"""Class probabilities from the caller's own network."""

import numpy as np
import pytest
import tussock
from synthetic_scans import CAMERA, make_green_image, make_wall_scan

SNOW, SAND = 7, 8


def make_probabilities():
    """Returns snow on the left and sand on the right."""
    probabilities = np.zeros((6, 10, 8), np.float32)
    probabilities[:, :5, SNOW - 1] = probabilities[:, 5:, SAND - 1] = 1
    return probabilities


@pytest.mark.parametrize(
    "convert",
    [
        np.asarray,
        lambda values: np.ascontiguousarray(values.transpose(2, 0, 1)).transpose(1, 2, 0),
        lambda values: values.astype(np.float16),
        lambda values: values[:, ::-1].copy()[:, ::-1],
    ],
    ids=["interleaved", "planar", "float16", "negative stride"],
)
def test_probabilities_classify_the_ground(convert):
    pipeline = tussock.Pipeline({"cameras": [CAMERA]}, threads=1)
    points, image, probabilities = make_wall_scan(), make_green_image(), convert(make_probabilities())
    terrain = pipeline.process(points, images=[image], class_probabilities=[probabilities]).terrain
    y_m = points.reshape(len(terrain), -1)[:, 1]
    assert y_m[terrain == SNOW].min() > -0.3
    assert y_m[terrain == SAND].max() < 0.3

    tiles = pipeline.classify_image(image, class_probabilities=probabilities).terrain
    assert (tiles[:, 0] == SNOW).all()
    assert (tiles[:, -1] == SAND).all()


@pytest.mark.parametrize(
    ("probabilities", "message"),
    [
        (make_probabilities().transpose(2, 0, 1), "10 classes, but the terrain model has 8"),
        (make_probabilities() - 1, "softmax"),
        (make_probabilities().argmax(axis=2), "must be floats, H x W x classes"),
    ],
)
def test_invalid_probabilities_are_rejected(probabilities, message):
    with pytest.raises(tussock.Error, match=message):
        tussock.Pipeline(threads=1).classify_image(make_green_image(), class_probabilities=probabilities)
