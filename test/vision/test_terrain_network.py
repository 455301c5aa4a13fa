"""The terrain network, and the commands that use it."""

import json
import shutil

import numpy as np
import PIL.Image
import pytest
import tussock
from synthetic_bags import LIDAR_POSITION_M, make_drive_bag, make_image, make_scan, read_labelled_points
from synthetic_scans import CAMERA
from tussock import segment
from tussock.replay import cli as replay_cli
from tussock.vision import TerrainNetwork


@pytest.fixture(scope="module")
def network():
    return TerrainNetwork()


def test_classes_are_selected_by_name(network):
    assert network.classes == tussock.Pipeline().terrain_classes
    probabilities = network.segment_image(make_image(0))
    np.testing.assert_allclose(probabilities.sum(axis=2), 1, atol=1e-5)
    selected = network.segment_image(tussock.Image(make_image(0)[:, :, ::-1], "bgr"), ["grass", "lava", "asphalt"])
    np.testing.assert_allclose(selected, probabilities[:, :, [2, 0, 0]] * [1, 0, 1], atol=1e-5)
    with pytest.raises(tussock.Error, match="none of the classes"):
        network.segment_image(make_image(0), ["lava"])


def test_segment_recognizes_a_road_that_the_head_was_not_trained_on(data_directory, tmp_path):
    shutil.copy(min((data_directory / "kitti/04/image_2").iterdir()), tmp_path / "road.png")
    assert segment.main([str(tmp_path / "road.png"), "--out", str(tmp_path / "output")]) == 0
    classes = json.loads((tmp_path / "output/summary.json").read_text())["terrain_classes"]
    lane = np.asarray(PIL.Image.open(tmp_path / "output/road.terrain.png"))[290:, 520:700]
    assert (lane == 1 + classes.index("asphalt")).mean() > 0.95


def test_segment_names_a_directory_without_the_model(tmp_path, capfd):
    assert segment.main([str(tmp_path), "--out", str(tmp_path / "output"), "--network-model", str(tmp_path)]) == 1
    assert f"{tmp_path}: the terrain network cannot be loaded" in capfd.readouterr().err
    assert not (tmp_path / "output").exists()


def test_replay_passes_the_probabilities_to_the_pipeline(network, tmp_path):
    bag = make_drive_bag(times_s=(0,), odometry=False).write(tmp_path)
    assert replay_cli.main([str(bag), "--out", str(tmp_path / "output"), "--no-pictures", "--terrain-network"]) == 0
    written = read_labelled_points(tmp_path / "output/000000.pcd")["terrain"]

    pipeline = tussock.Pipeline({"lidar": {"position_m": LIDAR_POSITION_M}, "cameras": [CAMERA]})
    points, images = make_scan(0).ravel(), [make_image(0)]
    expected = pipeline.process(points, images=images, class_probabilities=network.segment_images(images))
    np.testing.assert_array_equal(written, expected.terrain)
    assert (expected.terrain_grid.confidence != pipeline.process(points, images=images).terrain_grid.confidence).any()
