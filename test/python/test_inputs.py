"""Checks that every memory layout gives the same result, and that the supported layouts are not copied."""

import ctypes

import numpy as np
import pytest
import tussock
from synthetic_scans import CAMERA, COLUMN_COUNT, ROW_COUNT, make_green_image, make_records, make_wall_scan
from tussock._clouds import make_cloud_view
from tussock._images import make_image_view

SCAN = make_wall_scan()
POINTS = SCAN.reshape(-1, 4)
XYZI_FIELDS = [(name, "f4") for name in ("x", "y", "z", "intensity")]
RINGS = np.arange(ROW_COUNT)[:, None]


def process_points(points, config=None, **arguments):
    return tussock.Pipeline(config, threads=1).process(points, **arguments)


class DLPackOnlyArray:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **arguments):
        return self.array.__dlpack__(**arguments)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


class FakeGpuArray(DLPackOnlyArray):
    """Host memory in a DLPack capsule whose device type is patched to CUDA."""

    def __dlpack__(self, *, stream):
        self.stream = stream
        capsule = self.array.__dlpack__()
        get_pointer_type = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        tensor = get_pointer_type(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        ctypes.c_int32.from_address(tensor + ctypes.sizeof(ctypes.c_void_p)).value = 2
        return capsule

    def __dlpack_device__(self):
        return 2, 0


ZERO_COPY_LAYOUTS = {
    "organised": SCAN,
    "three columns of four": POINTS[:, :3],
    "every other row": np.repeat(POINTS, 2, axis=0)[::2],
    "every other column": np.repeat(POINTS, 2, axis=1)[:, ::2],
    "float64": POINTS.astype("f8"),
    "read-only": np.frombuffer(POINTS.tobytes(), "f4").reshape(-1, 4),
    "records": make_records(SCAN, XYZI_FIELDS),
    "unaligned records": make_records(POINTS, [("tag", "u1"), ("z", "f8"), ("y", "f4"), ("x", "f4")]),
}
COPIED_LAYOUTS = {
    "column-major": np.asfortranarray(POINTS),
    "reversed": POINTS[::-1].copy()[::-1],
    "padded rows": np.pad(SCAN, ((0, 0), (0, 5), (0, 0)))[:, :COLUMN_COUNT],
    "big-endian": POINTS.astype(">f4"),
    "big-endian records": make_records(POINTS, [(name, ">f4") for name in "xyz"]),
    "column-major records": np.asfortranarray(make_records(SCAN, XYZI_FIELDS)),
    "lists": POINTS.tolist(),
}


@pytest.mark.parametrize("name", [*ZERO_COPY_LAYOUTS, *COPIED_LAYOUTS, "dlpack"])
def test_point_layouts_give_identical_results(name):
    result, expected = (
        process_points((ZERO_COPY_LAYOUTS | COPIED_LAYOUTS | {"dlpack": DLPackOnlyArray(POINTS)})[name]),
        process_points(POINTS),
    )
    assert result.status == "ok"
    np.testing.assert_array_equal(result.label, expected.label)
    np.testing.assert_array_equal(result.score, expected.score)


@pytest.mark.parametrize("name", ZERO_COPY_LAYOUTS)
def test_supported_layouts_are_not_copied(name):
    assert make_cloud_view(ZERO_COPY_LAYOUTS[name], None)[1].owner is ZERO_COPY_LAYOUTS[name]


@pytest.mark.parametrize("dtype", ["u1", "i2", "i8", "f4"])
def test_ring_types_give_identical_results(dtype):
    records, uint16_records = (
        make_records(SCAN, [*XYZI_FIELDS, ("ring", ring_dtype)], ring=RINGS) for ring_dtype in (dtype, "u2")
    )
    assert make_cloud_view(records, None)[1].owner is records
    np.testing.assert_array_equal(process_points(records).score, process_points(uint16_records).score)


@pytest.mark.parametrize(
    "points", [POINTS[:0], POINTS[:1], SCAN[:0], make_records(POINTS[:0], [*XYZI_FIELDS, ("t", "u4")])]
)
def test_too_few_points_set_status(points):
    result = process_points(points)
    assert result.status in ("empty", "too_few_points")
    assert result.label.shape == (len(points),)


NOW_S = 1_700_000_000.25
SWEEP_S = np.arange(COLUMN_COUNT) / 8192  # Exactly representable in float32.


@pytest.mark.parametrize(
    ("name", "dtype", "times"),
    [
        ("t", "u4", np.round(SWEEP_S * 1e9)),
        ("time", "f8", SWEEP_S * 1e3),
        ("offset_time", "i4", np.round(SWEEP_S * 1e6)),
        ("timestamp", "f8", NOW_S + SWEEP_S),
        ("timestamp", "f8", (NOW_S + SWEEP_S) * 1e9),
        ("timestamp", "u8", (NOW_S + SWEEP_S) * 1e9),
        ("timestamp", "i8", (NOW_S + SWEEP_S) * 1e9),
        ("timestamp", "f8", 5000 + SWEEP_S),  # The lidar's clock differs from the pose's.
    ],
)
def test_point_times_in_any_unit_deskew_the_map(name, dtype, times):
    def compute_lethal_mask(points):
        return process_points(points, pose=np.eye(4), time=NOW_S, velocity=[10, 0, 0, 0, 0, 0]).map.cost == 100

    records = make_records(SCAN, [*XYZI_FIELDS, (name, dtype)], **{name: times})
    expected = compute_lethal_mask(make_records(SCAN, [*XYZI_FIELDS, ("time", "f4")], time=SWEEP_S))
    assert make_cloud_view(records, NOW_S)[1].owner is records
    assert not (expected & compute_lethal_mask(SCAN)).any()  # The wall has moved by two cells.
    assert (compute_lethal_mask(records) & expected).sum() > 0.9 * expected.sum() > 20


def test_cropped_sweep_keeps_its_point_times():
    times_ms = np.linspace(66, 100, COLUMN_COUNT)
    view, _ = make_cloud_view(make_records(SCAN, [*XYZI_FIELDS, ("time", "f4")], time=times_ms), NOW_S)
    assert (view.time_origin, view.time_unit_s) == (0, 1e-3)


@pytest.mark.parametrize("times", [0, 0.05, np.nan, NOW_S + SWEEP_S])
def test_uninformative_point_times_are_ignored(times):
    motion_arguments = {"pose": np.eye(4), "time": NOW_S, "velocity": [10, 0, 0, 0, 0, 0]}
    records = make_records(SCAN, [*XYZI_FIELDS, ("time", "f4")], time=times)
    np.testing.assert_array_equal(
        process_points(records, **motion_arguments).map.cost, process_points(SCAN, **motion_arguments).map.cost
    )


def test_image_layouts_give_identical_results():
    def classify_terrain(image):
        result = process_points(POINTS, {"cameras": [CAMERA]}, images=[image])
        return result.camera_statuses[0], result.terrain_grid.confidence.tobytes()

    rgb = make_green_image()
    padded = np.pad(rgb, ((0, 0), (0, 7), (0, 0)))[:, :160]
    expected = classify_terrain(rgb)
    assert expected[0] == "ok"
    assert classify_terrain(None)[0] == "missing"
    assert classify_terrain(None)[1] != expected[1]
    assert make_image_view(padded, "image")[1].owner is padded
    for image in (padded, tussock.Image(rgb[..., ::-1], "bgr"), np.dstack([rgb, rgb[..., 0]]), np.asfortranarray(rgb)):
        assert classify_terrain(image) == expected


def test_device_arrays_are_read_in_place_on_the_legacy_stream():
    points = FakeGpuArray(np.repeat(POINTS, 2, axis=0)[::2, :3])
    view, buffer = make_cloud_view(points, None)
    assert (buffer.on_device, buffer.address, buffer.strides_bytes) == (True, points.array.ctypes.data, (32, 4))
    assert (view.size, points.stream) == (len(POINTS), 1)


def test_device_results_outlive_the_pipeline():
    torch = pytest.importorskip("torch")
    if not (tussock.cuda_version and torch.cuda.is_available()):
        pytest.skip("needs a GPU and a build with CUDA")
    pipeline = tussock.Pipeline(backend="cuda")
    label = torch.from_dlpack(pipeline.process(torch.from_numpy(POINTS).cuda(), device_results=True).label)
    pipeline.process(np.zeros_like(POINTS), device_results=True)
    del pipeline
    assert label.is_cuda
    np.testing.assert_array_equal(label.cpu(), process_points(POINTS, {"backend": "cpu"}).label)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"points": POINTS.T}, r"N x 3.*not of shape \(4, "),
        ({"points": POINTS.ravel()}, "N x 3"),
        ({"points": None}, "N x 3"),
        ({"points": [[1, 2, 3], [4]]}, "points must be an array"),
        ({"points": POINTS.astype("i4")}, "in metres, not int32"),
        ({"points": np.ma.masked_array(POINTS)}, "mask"),
        ({"points": np.zeros(3, XYZI_FIELDS[:2])}, "no field 'z'; its fields are x, y"),
        ({"points": np.zeros(3, [*XYZI_FIELDS, ("t", "f4", 2)])}, "one number per point"),
        ({"points": FakeGpuArray(POINTS)}, "needs the CUDA back end"),
        ({"points": FakeGpuArray(np.asfortranarray(POINTS))}, "on the GPU.*contiguous"),
        ({"device_results": True}, "needs the CUDA back end"),
        ({"images": make_green_image()}, r"images=\[image\]"),
        ({"images": [None] * 7}, "up to 6"),
        ({"images": [make_green_image() / 255]}, r"images\[0\] must be uint8"),
        ({"images": [make_green_image()[:0]]}, "of shape"),
        ({"images": [make_green_image()[:60]]}, "calibrated for 160 x 120"),
        ({"images": [None, make_green_image()]}, "image 1 has no calibration"),
        ({"images": [tussock.Image(make_green_image(), "yuv")]}, "one of grey, rgb"),
        ({"images": [tussock.Image(make_green_image(), "bgra")]}, "3 channel"),
        ({"pose": np.eye(3)}, "4 x 4"),
        ({"pose": np.eye(4) + np.eye(4, k=-3)}, "transposed"),
        ({"pose": np.diag([2, 2, 2, 1])}, "T_world_robot"),
        ({"time": np.nan}, "finite"),
        ({"time": "noon"}, "seconds"),
        ({"velocity": [1, 0, 0]}, "six numbers"),
        ({"lidar": 1}, "more_lidars"),
    ],
)
def test_invalid_input_raises_error_and_next_frame_succeeds(arguments, message):
    pipeline = tussock.Pipeline({"cameras": [CAMERA]}, backend="cpu", threads=1)
    with pytest.raises(tussock.Error, match=message):
        pipeline.process(**{"points": POINTS} | arguments)
    assert pipeline.process(POINTS).status == "ok"
