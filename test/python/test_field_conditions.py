"""Each field condition of docs/guides/limits.md, through the Python API and through the program."""

import functools
import itertools

import cv2
import numpy as np
import pytest
import tussock
from interfaces import PROGRAM, XYZI_FIELDS, Frame, make_pose, run_program, run_python_api
from synthetic_scans import CAMERA, make_green_image, make_records
from tussock import LETHAL_COST, UNKNOWN_COST, Label, is_free, is_obstacle

ROW_COUNT, COLUMN_COUNT, LIDAR_HEIGHT_M = 32, 512, 1.2
UNIFORM_ELEVATIONS_DEG = tuple(np.linspace(8, -30, ROW_COUNT))
WIDE_ELEVATIONS_DEG = tuple(np.linspace(25, -25, 48))
RINGS = np.repeat(np.arange(ROW_COUNT), COLUMN_COUNT).reshape(ROW_COUNT, COLUMN_COUNT)
SLOPE = np.tan(np.radians(25))
CAMERA_ONLY_TERRAIN = {"field": {"smoothing": "none", "lidar_weight": 0}}


def get_yard_height(x, y):
    """Returns the height in metres of flat ground with a wall."""
    return 2.0 * ((x > 6) & (x < 6.6) & (np.abs(y) < 3))


@functools.cache
def simulate_scan(
    height_function=get_yard_height, elevations_deg=UNIFORM_ELEVATIONS_DEG, offsets_deg=(0,), **rotation_deg
):
    """Returns rows x COLUMN_COUNT x 4 values within 20 m of a lidar at LIDAR_HEIGHT_M. Missing returns are zeros."""
    elevation = np.radians(elevations_deg)[:, None]
    azimuth = np.radians((np.arange(COLUMN_COUNT) + 0.5) * 360 / COLUMN_COUNT + np.resize(offsets_deg, elevation.shape))
    return cast_rays(height_function, elevation + 0 * azimuth, azimuth, **rotation_deg)


def cast_rays(height_function, elevation, azimuth, **rotation_deg):
    rays = np.stack([np.cos(elevation) * np.cos(azimuth), np.cos(elevation) * np.sin(azimuth), np.sin(elevation)], -1)
    x, y, z = np.moveaxis(rays @ make_pose(**rotation_deg)[:3, :3].T, -1, 0)
    ranges = np.zeros(x.shape)
    for step_m in [0.2] * 100 + [0.2 / 2**k for k in range(1, 8)]:
        advanced = ranges + step_m
        ranges = np.where(LIDAR_HEIGHT_M + advanced * z > height_function(advanced * x, advanced * y), advanced, ranges)
    rng = np.random.default_rng(1)
    ranges = np.where(ranges < 20, ranges + rng.normal(0, 0.003, ranges.shape), 0)
    points = np.dstack([rays * ranges[..., None], rng.uniform(0.2, 0.3, ranges.shape)]).astype(np.float32)
    points.flags.writeable = False
    return points


def transform_points(points, pose):
    positions = np.where(points[..., :3].any(-1, keepdims=True), points[..., :3] @ pose[:3, :3].T + pose[:3, 3], 0)
    return np.concatenate([positions, points[..., 3:]], -1).astype(np.float32)


def assert_yard_labels(result, points):
    """`points` must be in a gravity-aligned frame with its origin at the lidar."""
    x, y, z = points.reshape(-1, 4)[:, :3].T
    assert result.status == "ok"
    assert is_obstacle(result.label[z > 0.4 - LIDAR_HEIGHT_M][x[z > 0.4 - LIDAR_HEIGHT_M] > 5]).mean() > 0.97
    assert (result.label[(z < 0.05 - LIDAR_HEIGHT_M) & ((x < 5) | (np.abs(y) > 4))] == Label.GROUND).mean() > 0.99


@functools.cache
def get_reference_result():
    return tussock.Pipeline(threads=1).process(simulate_scan())


@pytest.fixture(params=[run_python_api, run_program], ids=["python", "program"])
def run_frames(request, tmp_path):
    if request.param is run_program and not PROGRAM.exists():
        pytest.skip("run scripts/build, or set TUSSOCK_PROGRAM")
    run_indices = itertools.count()

    def run(*frames, **config):
        frames = [frame if isinstance(frame, Frame) else Frame(frame) for frame in frames]
        return request.param(frames, {"threads": 1} | config, tmp_path / str(next(run_indices)))

    return run


@pytest.fixture
def run_frame(run_frames):
    return lambda frame, **config: run_frames(frame, **config).frames[0]


# Clouds


@pytest.mark.parametrize(
    ("fields", "rings"),
    [
        (XYZI_FIELDS[:3], None),
        ([*XYZI_FIELDS, ("ring", "u1")], RINGS),
        ([("ring", "u2"), ("pad", "u1"), *XYZI_FIELDS[::-1]], RINGS),
        ([("x", "f8"), ("y", "f8"), ("z", "f8"), ("ring", "f4")], RINGS),
        ([*XYZI_FIELDS, ("ring", "u2")], 4 * RINGS + 3),
        ([*XYZI_FIELDS, ("ring", "u2")], RINGS // 2 + RINGS % 2 * ROW_COUNT // 2),
    ],
    ids=["no ring", "uint8", "reordered and padded", "doubles", "ids with gaps", "ids in firing order"],
)
def test_field_layout_and_ring_ids_do_not_change_labels(run_frame, fields, rings):
    records = make_records(simulate_scan(), fields, **({} if rings is None else {"ring": rings}))
    np.testing.assert_array_equal(run_frame(records).label, get_reference_result().label)


def test_point_order_and_count_can_change_between_frames(run_frames):
    points = simulate_scan().reshape(-1, 4)
    returns = np.flatnonzero(points[:, 2])
    column_order = returns[np.argsort(returns % COLUMN_COUNT, kind="stable")]
    orders = [returns, column_order[:-200], np.random.default_rng(1).permutation(returns)[:-20]]
    for order, result in zip(orders, run_frames(*(points[order] for order in orders)).frames, strict=True):
        assert (result.label == get_reference_result().label[order]).mean() > 0.99


@pytest.mark.parametrize(
    "beams",
    [
        {"offsets_deg": (3.1, 1.0, -1.0, -3.1)},
        {"offsets_deg": (1.4, -4.2, 4.2, -1.4), "elevations_deg": (10, 6, *np.linspace(3, -7, 25), -9, -11, -15, -25)},
    ],
    ids=["staggered", "uneven"],
)
def test_beams_with_azimuth_offsets_are_labelled(run_frame, beams):
    assert_yard_labels(run_frame(simulate_scan(**beams)), simulate_scan(**beams))


@pytest.mark.parametrize("no_return", [0, np.nan, np.inf])
def test_missing_returns_are_unlabelled_and_not_mapped(run_frames, no_return):
    points = simulate_scan().copy()
    points[:, COLUMN_COUNT // 8 : -COLUMN_COUNT // 8] = 0
    is_missing = points[..., 2] == 0
    run_result = run_frames(np.where(is_missing[..., None], np.float32(no_return), points))
    assert_yard_labels(run_result.frames[0], points)
    assert not run_result.frames[0].label[is_missing.ravel()].any()
    assert LETHAL_COST not in run_result.get_costs((-2, 2), (-2, 2))


def test_dual_returns_get_equal_labels(run_frame):
    points = np.stack([simulate_scan(), simulate_scan() * np.float32(1.002)], 2).reshape(-1, 4)
    result = run_frame(points)
    assert_yard_labels(result, points)
    np.testing.assert_array_equal(result.label[1::2], result.label[::2])


def test_partial_sweep_is_labelled(run_frame):
    assert_yard_labels(run_frame(simulate_scan()[:, :100]), simulate_scan()[:, :100])


@pytest.mark.parametrize(
    ("scan_slice", "status"),
    [(np.s_[0, 100:400], "empty"), (np.s_[:, :3], "too_few_points"), (np.s_[:, 200:250], "ok")],
)
def test_degraded_first_frame_does_not_affect_the_second(run_frames, scan_slice, status):
    first, second = run_frames(simulate_scan()[scan_slice], simulate_scan()).frames
    assert first.status == status
    assert_yard_labels(second, simulate_scan())


@pytest.mark.parametrize("rotation", [{"pitch_deg": 20}, {"roll_deg": 180, "pitch_deg": 15}, {"yaw_deg": 100}], ids=str)
def test_configured_mounting_is_applied(run_frames, rotation):
    points = simulate_scan(elevations_deg=WIDE_ELEVATIONS_DEG, **rotation)
    run_result = run_frames(points, lidar=rotation)
    assert_yard_labels(run_result.frames[0], transform_points(points, make_pose(**rotation)))
    assert (run_result.get_costs((5.7, 6.3), (-2, 2)) == LETHAL_COST).any(axis=1).all()


@pytest.mark.parametrize("is_configured", [True, False])
def test_cloud_in_robot_frame_is_labelled(run_frame, is_configured):
    position_m = [0.9, 0, LIDAR_HEIGHT_M]
    lidar = {"position_m": position_m, "points_in_robot_frame": True} if is_configured else {}
    assert_yard_labels(
        run_frame(transform_points(simulate_scan(), make_pose(position_m)), lidar=lidar), simulate_scan()
    )


def test_millimetres_report_wrong_units(run_frame):
    result = run_frame(simulate_scan() * 1000)
    assert result.status == "wrong_units"
    assert "millimetres" in result.message
    assert not result.label.any()


def test_solid_state_pattern_is_labelled(run_frame):
    time = np.arange(20_000)[None]
    rosette = np.radians(17) * (np.exp(0.0731j * time) + np.exp(-0.0467j * time))
    points = cast_rays(get_yard_height, rosette.imag, rosette.real)
    assert_yard_labels(run_frame(points), points)


def test_range_noise_is_reported(run_frame):
    assert run_frame(simulate_scan()).range_noise_m == pytest.approx(get_reference_result().range_noise_m, abs=1e-4)


def test_grid_and_history_settings_are_accepted_per_lidar():
    lidar = {"ignore_rings": True, "history_frames": 2}
    pipeline = tussock.Pipeline({"more_lidars": [lidar]}, threads=1)
    assert "history_frames: 2" in pipeline.config_yaml
    scan = simulate_scan()
    row_counts = [len(pipeline.process(scan, lidar=index).beam_elevations_deg) for index in (0, 1)]
    returning_beam_count = scan[..., :3].any(axis=(1, 2)).sum()  # The top beam passes above the yard.
    assert row_counts[0] == returning_beam_count != row_counts[1]


def test_two_lidars_update_one_map():
    pipeline = tussock.Pipeline({"more_lidars": [{"yaw_deg": 180}]}, threads=1)
    front_sector = np.roll(simulate_scan(), COLUMN_COUNT // 8, axis=1)[:, : COLUMN_COUNT // 4]
    for lidar in (0, 1):
        result = pipeline.process(front_sector, pose=np.eye(4), time=0.05 * lidar, lidar=lidar)
        assert_yard_labels(result, front_sector)
    for x_m in (6, -6):
        assert LETHAL_COST in [result.map.cost[result.map.index_at(x_m + offset_m, 0)] for offset_m in (-0.2, 0, 0.2)]


@pytest.mark.parametrize("scale", [255, 65535, 0.01 / 0.3])
def test_intensity_scale_does_not_change_results(run_frame, scale):
    result = run_frame(simulate_scan() * np.float32([1, 1, 1, scale]))
    np.testing.assert_array_equal(result.label, get_reference_result().label)
    assert result.used_intensity
    assert (result.terrain == get_reference_result().terrain).mean() > 0.99


@pytest.mark.parametrize("scale", [[1, 1, 1], [1, 1, 1, 0]], ids=["absent", "constant"])
def test_absent_or_constant_intensity_is_ignored(run_frame, scale):
    result = run_frame(simulate_scan()[..., : len(scale)] * np.float32(scale))
    np.testing.assert_array_equal(result.label, get_reference_result().label)
    assert not result.used_intensity


# Faulty sensors


@pytest.mark.parametrize("rotation", [{"roll_deg": 180}, {"pitch_deg": 40}], ids=str)
def test_unconfigured_rotation_reports_wrong_mounting(run_frame, rotation):
    assert run_frame(simulate_scan(elevations_deg=WIDE_ELEVATIONS_DEG, **rotation)).status == "wrong_mounting"


def test_incorrect_height_reports_wrong_height(run_frame):
    assert run_frame(simulate_scan(), lidar={"height_m": 2.5}).status == "wrong_height"


def get_cluttered_yard_height(x, y):
    mast, person = np.hypot(x + 0.6, y) < 0.15, np.hypot(x, y - 0.9) < 0.2
    return get_yard_height(x, y) + 1.7 * (mast | person)


def test_body_boxes_exclude_only_the_robot(run_frames):
    points = simulate_scan(get_cluttered_yard_height)
    x, y, _ = points.reshape(-1, 4)[:, :3].T
    body = {"body_boxes": [{"min_m": [-0.8, -0.2, -1.2], "max_m": [-0.4, 0.2, 0.6]}]}
    run_result = run_frames(points, points, points, robot=body)
    assert not run_result.frames[0].label[np.hypot(x + 0.6, y) < 0.2].any()
    assert is_obstacle(run_result.frames[0].label[np.hypot(x, y - 0.9) < 0.25]).mean() > 0.9
    assert (run_result.get_costs((-5, -2), (-0.2, 0.2)) == UNKNOWN_COST).all()


def test_dust_does_not_stay_lethal(run_frames):
    dusty = simulate_scan().copy()
    dusty[16, 100:400:10, :3] *= 0.5
    run_result = run_frames(simulate_scan(), dusty, simulate_scan(), simulate_scan())
    assert LETHAL_COST not in run_result.get_costs((-5, 5), (-5, 5))


def test_covered_lidar_reports_blocked(run_frames):
    ranges_m = np.linalg.norm(simulate_scan()[..., :3], axis=-1, keepdims=True)
    covered = simulate_scan() * 0.1 / np.maximum(ranges_m, 0.1)
    assert [result.status for result in run_frames(simulate_scan(), covered, simulate_scan()).frames] == [
        "ok",
        "blocked",
        "ok",
    ]


# Terrain


def test_standing_water_stays_unknown(run_frames):
    points = simulate_scan().copy()
    points[(np.abs(points[..., 0] + 4) < 1) & (np.abs(points[..., 1]) < 1)] = 0
    run_result = run_frames(points, points, points, robot={"max_gap_m": 0.5})  # Rings are 0.42 m apart at 4.7 m.
    assert (run_result.get_costs((-4.7, -3.3), (-0.7, 0.7)) == UNKNOWN_COST).all()
    assert is_free(run_result.get_costs((3.3, 4.7), (-0.7, 0.7))).mean() > 0.9


def test_pose_compensates_pitch_and_roll(run_frames):
    rotation = {"roll_deg": 12, "pitch_deg": -15, "yaw_deg": 1}
    pose, points = make_pose(**rotation), simulate_scan(**rotation)
    run_result = run_frames(Frame(points, pose=pose), robot={"max_slope_deg": 10})
    assert_yard_labels(run_result.frames[0], transform_points(points, pose))
    assert is_free(run_result.get_costs((-4, -3), (-1, 1))).all()


@pytest.mark.parametrize(
    "height_function",
    [lambda x, _: SLOPE * np.maximum(x - 1.2, 0), lambda x, _: 1.34 - 0.2 * np.hypot(x - 6, 3), lambda _, y: SLOPE * y],
    ids=["slope from the blind zone", "crest", "side slope"],
)
def test_slopes_are_ground(run_frame, height_function):
    label = run_frame(simulate_scan(height_function)).label[simulate_scan(height_function)[..., :3].any(-1).ravel()]
    assert (label == Label.GROUND).mean() > 0.95


@pytest.mark.parametrize("width_m", [1, 100], ids=["ditch", "drop"])
def test_depression_is_never_free(run_frames, width_m):
    points = simulate_scan(lambda x, _: -0.8 * ((x > 4) & (x < 4 + width_m)))
    run_result = run_frames(points, points, points)
    assert not is_free(run_result.get_costs((4.2, 4.8), (-2, 2))).any()
    assert is_free(run_result.get_costs((2.6, 3.4), (-1, 1))).all()


# Cameras


def test_upward_camera_reports_no_ground_in_view(run_frame):
    upward_camera = CAMERA | {"T_camera_lidar": np.eye(4).tolist()}
    assert run_frame(Frame(simulate_scan(), make_green_image()), cameras=[upward_camera]).cameras == [
        "no_ground_in_view"
    ]


@pytest.mark.parametrize(
    ("lens", "distortion"),
    [
        ("plumb_bob", [-0.25, 0.06, 0, 0, 0]),
        ("rational_polynomial", [0, 0, 0, 0, 0, 0.2, 0, 0]),
        ("equidistant", [0] * 4),
    ],
)
def test_lens_distortion_widens_the_field_of_view(run_frame, lens, distortion):
    """The image changes the terrain only in its field of view, whose half angle is 38.7 degrees for a pinhole."""
    camera = CAMERA | {"lens": lens, "distortion": distortion}
    changed = run_frame(
        Frame(simulate_scan(), make_green_image()), cameras=[camera], terrain=CAMERA_ONLY_TERRAIN
    ).terrain
    changed = changed != run_frame(simulate_scan(), terrain=CAMERA_ONLY_TERRAIN).terrain
    x, y, z = simulate_scan().reshape(-1, 4)[:, :3].T
    near = (z < 0.05 - LIDAR_HEIGHT_M) & (x > 3) & (x < 5)
    rays = np.c_[-y, -z, x][near].astype(float)[None]
    project = cv2.fisheye.projectPoints if lens == "equidistant" else cv2.projectPoints
    matrix = np.array([[100, 0, 79.5], [0, 100, 59.5], [0, 0, 1]])
    column = project(rays, np.zeros(3), np.zeros(3), matrix, np.array(distortion, float))[0].reshape(-1, 2)[:, 0]
    beyond_pinhole = (np.abs(y / np.maximum(x, 1))[near] > 0.81) & (np.abs(column - 79.5) < 80)
    assert changed[near][beyond_pinhole].mean() > 0.5
    assert not changed[near][np.abs(column - 79.5) > 90].any()


def test_unknown_lens_model_is_rejected(run_frame):
    with pytest.raises(tussock.Error, match="double_sphere"):
        run_frame(simulate_scan(), cameras=[CAMERA | {"lens": "double_sphere"}])


def test_image_size_mismatch_is_rejected(run_frame):
    with pytest.raises(tussock.Error, match=r"(?s)150 x 120.*160 x 120"):
        run_frame(Frame(simulate_scan(), make_green_image()[:, :150]), cameras=[CAMERA])


@pytest.mark.parametrize("raw_format", ["bayer_rggb", "i420"])
def test_raw_image_gives_the_same_terrain_as_rgb(raw_format):
    rgb = cv2.GaussianBlur(make_green_image(), None, 1)
    rows, columns = np.indices(rgb.shape[:2])
    raw = (
        cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420)
        if raw_format == "i420"
        else rgb[rows, columns, rows % 2 + columns % 2]
    )
    pipeline = tussock.Pipeline({"cameras": [CAMERA], "terrain": CAMERA_ONLY_TERRAIN}, threads=1)
    expected, result = (
        pipeline.process(simulate_scan(), images=[image]) for image in (rgb, tussock.Image(raw, raw_format))
    )
    assert result.camera_statuses[0] == "ok"
    assert (result.terrain == expected.terrain)[expected.terrain != get_reference_result().terrain].mean() > 0.9


def test_grey_image_is_accepted(run_frame):
    assert run_frame(Frame(simulate_scan(), make_green_image()[..., 1]), cameras=[CAMERA]).cameras == ["ok"]


@pytest.mark.parametrize(("pixel_value", "status"), [(0, "blind"), (255, "blind"), (None, "missing")])
def test_uniform_or_missing_image_falls_back_to_lidar(run_frames, pixel_value, status):
    image = None if pixel_value is None else np.full_like(make_green_image(), pixel_value)
    result = run_frames(
        Frame(simulate_scan(), image), Frame(simulate_scan(), make_green_image()), cameras=[CAMERA]
    ).frames[0]
    assert result.cameras == [status]
    np.testing.assert_array_equal(result.terrain, get_reference_result().terrain)


# Poses and hardware


@pytest.mark.parametrize(
    ("x_m", "time_s", "status"), [(0.1, 5.1, "updated"), (9, 5.1, "pose_jumped"), (0, 1, "time_ran_back")]
)
def test_map_resets_only_after_pose_or_time_jump(run_frames, x_m, time_s, status):
    rear_sector = simulate_scan()[:, COLUMN_COUNT // 4 : -COLUMN_COUNT // 4]
    run_result = run_frames(
        Frame(simulate_scan(), time_s=5), Frame(rear_sector, pose=make_pose((x_m, 0, 0)), time_s=time_s)
    )
    assert run_result.frames[1].map_status == status
    assert (LETHAL_COST in run_result.cost) == (status == "updated")


def test_cuda_backend_without_gpu_raises_error(run_frames):
    backend = run_frames(simulate_scan(), backend="auto").backend
    if "CUDA" not in backend:
        pytest.skip(f"there is a GPU: {backend}")
    with pytest.raises(tussock.Error, match=r"no NVIDIA driver.*install|no CUDA back end.*install"):
        run_frames(simulate_scan(), backend="cuda")


def test_memory_usage_is_constant():
    pipeline = tussock.Pipeline(threads=1)
    memory_sizes = set()
    for i in range(30):
        pipeline.process(simulate_scan()[:, : COLUMN_COUNT - i % 7], pose=make_pose((0.1 * i, 0, 0)), time=0.1 * i)
        memory_sizes.add(pipeline.memory_bytes)
    assert len(memory_sizes) == 1
