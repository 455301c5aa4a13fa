import ast
import gc
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import tussock
from interfaces import make_pose
from synthetic_scans import CAMERA, LIDAR_HEIGHT_M, WALL_X_M, is_on_wall, make_green_image, make_wall_scan

ROOT = Path(__file__).parents[2]
POINTS = make_wall_scan().reshape(-1, 4)


def get_result_arrays(result):
    parts = (result, result.map, result.terrain_grid)
    values = [getattr(part, name) for part in parts for name in dir(part)]
    return [value for value in values if isinstance(value, np.ndarray)]


def to_bytes(arrays):
    return [array.tobytes() for array in arrays]


def test_wall_is_solid_and_lethal_at_its_world_position():
    pose = np.array([[0, -1, 0, 500_000], [1, 0, 0, 4_000_000], [0, 0, 1, 0], [0, 0, 0, 1]])
    result = tussock.Pipeline(threads=1).process(POINTS, pose=pose)
    assert (result.status, result.map_status) == ("ok", "started")
    assert (result.label.dtype, result.score.dtype, result.terrain.dtype) == (np.uint8, np.float32, np.uint8)
    assert tussock.is_obstacle(result.label[is_on_wall(POINTS)]).mean() > 0.95
    assert (result.label[POINTS[:, 0] < 0] == tussock.Label.GROUND).mean() > 0.95
    assert result.label_counts == np.bincount(result.label, minlength=len(tussock.Label)).tolist()
    assert result.lidar_height_m == pytest.approx(LIDAR_HEIGHT_M, abs=0.02)
    cost, index_at = result.map.cost, result.map.index_at
    assert cost[index_at(500_000, 4_000_000 + WALL_X_M)] == tussock.LETHAL_COST
    assert cost[index_at(500_000, 4_000_012)] == tussock.UNKNOWN_COST
    assert tussock.is_free(cost)[index_at(500_000, 4_000_003)]
    assert not tussock.is_free(cost)[index_at(500_000, 4_000_012)]
    assert index_at(0, 0) is None


def test_mounting_is_estimated_for_cloud_in_vehicle_frame():
    assert tussock.Pipeline(threads=1).process(POINTS).found_mounting is None
    returns = POINTS[POINTS[:, :3].any(axis=1), :3]
    mounting = tussock.Pipeline(threads=1).process(returns + np.array([1, 0, LIDAR_HEIGHT_M])).found_mounting
    assert mounting.position_m == pytest.approx([1, 0, LIDAR_HEIGHT_M], abs=0.05)
    assert (mounting.roll_deg, mounting.pitch_deg) == pytest.approx((0, 0), abs=0.1)


def test_result_arrays_outlive_later_frames_and_the_pipeline():
    pipeline = tussock.Pipeline(threads=1)
    arrays = get_result_arrays(pipeline.process(POINTS))
    expected = to_bytes(arrays)
    assert len(arrays) == 17
    pipeline.process(np.tile(make_wall_scan(3).reshape(-1, 4), (3, 1)))
    del pipeline
    gc.collect()
    tussock.Pipeline(threads=1).process(make_wall_scan(5))
    assert to_bytes(arrays) == expected


def test_results_export_to_dlpack_without_a_copy():
    result = tussock.Pipeline(threads=1).process(POINTS)
    assert np.shares_memory(np.from_dlpack(result.score), result.score)


def test_shared_pipeline_is_thread_safe():
    scans = [make_wall_scan(x_m) for x_m in range(4)]
    pipeline = tussock.Pipeline(threads=1)

    def process_scan(scan):
        pipeline.reset_map()
        return to_bytes(get_result_arrays(pipeline.process(scan)))

    expected = [process_scan(scan) for scan in scans]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(process_scan, scans * 8)) == expected * 8


def test_process_releases_the_gil():
    pipeline, frame = tussock.Pipeline(threads=1), tussock._frames.make_frame_view(POINTS)
    started, stop, frames = threading.Event(), threading.Event(), []

    def process_frames():
        started.set()
        while not stop.is_set() and len(frames) < 200:
            frames.append(pipeline._native.process(frame.frame, False, False).status)

    interval_s = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Threads now switch only when a call releases the GIL.
    try:
        worker = threading.Thread(target=process_frames)
        worker.start()
        started.wait()
        stop.set()
        worker.join()
    finally:
        sys.setswitchinterval(interval_s)
    assert 0 < len(frames) < 200


def test_reset_map_restarts_the_map():
    pipeline = tussock.Pipeline(threads=1)
    assert [pipeline.process(POINTS, pose=np.eye(4)).map_status for _ in range(2)] == ["started", "updated"]
    pipeline.reset_map()
    assert pipeline.process(POINTS, pose=np.eye(4)).map_status == "started"


def test_static_scene_with_level_pose_has_no_moving_object_and_no_rotation():
    result = tussock.Pipeline(threads=1).process(POINTS, pose=np.eye(4))
    np.testing.assert_array_equal(result.map.T_map_world, np.eye(4), strict=True)
    expected = np.full(result.map.cost.shape, tussock.NO_MOVING_OBJECT, np.uint8)
    np.testing.assert_array_equal(result.map.moving, expected, strict=True)
    assert result.pose_correction is None
    assert result.map_status_text == "The map started with this frame."


def test_pose_correction_undoes_a_height_and_pitch_error():
    pipeline = tussock.Pipeline(threads=1)
    pipeline.process(POINTS, pose=make_pose((0, 0, LIDAR_HEIGHT_M)))
    correction = pipeline.process(POINTS, pose=make_pose((0, 0, LIDAR_HEIGHT_M + 0.05), pitch_deg=1)).pose_correction
    assert correction is not None
    assert correction.height_m == pytest.approx(-0.05, abs=0.01)
    assert (correction.roll_deg, correction.pitch_deg) == pytest.approx((0, -1), abs=0.1)
    assert 0 <= correction.residual_m < 0.02


def test_upside_down_world_is_levelled():
    pose = make_pose((2, 3, -LIDAR_HEIGHT_M), roll_deg=180)
    result = tussock.Pipeline(threads=1).process(POINTS, pose=pose)
    assert result.status == "ok"
    np.testing.assert_allclose(result.map.T_map_world, np.diag([1, -1, -1, 1]), atol=1e-9)
    ground_cell, wall_cell = (
        result.map.index_at(*(result.map.T_map_world @ pose @ (x_m, 0.1, 0, 1))[:2]) for x_m in (3.1, WALL_X_M)
    )
    assert tussock.is_free(result.map.cost)[ground_cell]
    assert result.map.ground_z_m[ground_cell] == pytest.approx(0, abs=0.03)
    assert result.map.cost[wall_cell] == tussock.LETHAL_COST


def test_moving_object_constants_match_cpp_header():
    values = re.findall(r"k(\w+)MovingObject = (\d+);", (ROOT / "include/tussock/map.h").read_text())
    assert {f"{name.upper()}_MOVING_OBJECT": int(value) for name, value in values} == {
        name: value for name, value in vars(tussock).items() if name.endswith("_MOVING_OBJECT")
    }


def test_image_without_scan_is_classified():
    pipeline = tussock.Pipeline(threads=1)
    terrain = pipeline.classify_image(make_green_image()).terrain
    assert pipeline.terrain_classes[np.bincount(terrain.ravel()).argmax() - 1] == "grass"


def test_disabled_stages_return_none():
    result = tussock.Pipeline({"map": {"enabled": False}, "terrain": {"enabled": False}}).process(POINTS)
    assert (result.map, result.terrain_grid, result.map_status) == (None, None, "off")


def test_dict_and_file_give_identical_settings(tmp_path):
    camera = CAMERA | {"T_camera_lidar": np.array(CAMERA["T_camera_lidar"])}
    config = {
        "map": {"size_m": np.float32(16), "free_lasts_s": None},
        "cameras": (camera,),
        "terrain": {"model": ROOT / "models/terrain.model"},
    }
    pipeline = tussock.Pipeline(config, method="paper", threads=1, backend="cpu")
    assert pipeline.process(POINTS).map.cost.shape == (80, 80)
    assert "method: paper" in pipeline.config_yaml
    file = tmp_path / "robot é.yaml"
    file.write_text(pipeline.config_yaml, encoding="utf-8-sig", newline="\r\n")
    for path in (file, str(file)):
        assert tussock.Pipeline(path).config_yaml == pipeline.config_yaml


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"config": {"map": {"size": 3}}}, r"^config: unknown setting 'map.size'; did you mean 'map.size_m'"),
        ({"config": {"map": {"size_m": float("nan")}}}, "map.size_m must be"),
        ({"config": {"map": {1, 2}}}, "not set"),
        ({"config": [1]}, "a path or a dict"),
        ({"config": "absent.yaml"}, "absent.yaml"),
        ({"backend": "gpu"}, "one of auto, cpu, cuda, not 'gpu'"),
        ({"method": "best"}, "one of learned"),
        ({"threads": -1}, "threads"),
    ],
)
def test_invalid_configuration_raises_descriptive_error(arguments, message):
    with pytest.raises(tussock.Error, match=message):
        tussock.Pipeline(**arguments)


def test_type_stubs_match_native_module():
    def check_members(stub, native_object):
        members = {getattr(node, "name", None): node for node in stub.body}
        targets = [getattr(node, "target", None) or getattr(node, "targets", [None])[0] for node in stub.body]
        names = {*members, *(target.id for target in targets if target)}
        assert {name for name in names if name and name[0] != "_"} == {
            name for name in vars(native_object) if name[0] != "_"
        }
        for name, node in members.items():
            if isinstance(node, ast.ClassDef):
                check_members(node, getattr(native_object, name))

    check_members(ast.parse(Path(tussock.__file__).with_name("_native.pyi").read_text()), tussock._native)


def test_documentation_snippets_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    POINTS.tofile("scan.bin")
    page = ROOT / "docs/guides/python.md"
    snippets = re.findall(r"^```python\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    assert len(snippets) >= 3
    namespace = {"bgr": make_green_image()[..., ::-1]}
    for snippet in snippets:
        if "import torch" in snippet:
            compile(snippet, page, "exec")  # test_inputs.py runs equivalent code on a GPU.
        else:
            exec(snippet, namespace)
    assert namespace["result"].camera_statuses[0] == "ok"
