"""tussock-replay on synthetic recordings."""

import resource
import shutil
import subprocess
import sys
import tracemalloc
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pytest
import synthetic_bags
import tussock
from synthetic_bags import (
    LIDAR_POSITION_M,
    START_S,
    BagBuilder,
    make_drive_bag,
    make_image,
    make_scan,
    read_cost_map,
    read_frame_summaries,
    read_labelled_points,
)
from synthetic_scans import CAMERA, WALL_X_M, make_records, make_wall_scan
from tussock.replay import Options, replay, rerun_file
from tussock.replay.cli import main

TIMES_S = (0, 0.125, 0.25)


@pytest.fixture
def output_directory(tmp_path):
    return tmp_path / "output"


@pytest.fixture
def run_replay(tmp_path, output_directory, capfd):
    """A function that runs the command, checks its exit code, and returns its stdout and stderr."""

    def run(recording, *options, exit_code=0):
        path = recording.write(tmp_path) if isinstance(recording, BagBuilder) else recording
        arguments = [path, "--out", output_directory, "--threads", 1, *options, "--no-pictures"]
        actual_exit_code = main([str(argument) for argument in arguments])
        console_output = "".join(capfd.readouterr())
        assert actual_exit_code == exit_code, console_output
        return console_output

    return run


def assert_matches_pipeline(output_directory, camera=CAMERA, method=None):
    config = {"lidar": {"position_m": LIDAR_POSITION_M}, "cameras": [camera] if camera else []}
    pipeline = tussock.Pipeline(config, threads=1, method=method)
    for index, time_s in enumerate(TIMES_S):
        pose = np.eye(4)
        pose[0, 3] = synthetic_bags.SPEED_M_PER_S * time_s
        points = make_scan(time_s).ravel()
        result = pipeline.process(
            points, images=[make_image(time_s)] if camera else [], pose=pose, time=START_S + time_s
        )
        written = read_labelled_points(output_directory / f"{index:06}.pcd")
        np.testing.assert_array_equal(written["xyzi"], points[["x", "y", "z", "intensity"]].tolist())
        for name in ("label", "score", "terrain"):
            np.testing.assert_array_equal(written[name], getattr(result, name), name)
    assert tussock.is_obstacle(result.label).any()
    assert ("ok" in result.camera_statuses) == bool(camera)
    np.testing.assert_array_equal(read_cost_map(output_directory)[0], result.map.cost)
    assert [frame["map"]["status"] for frame in read_frame_summaries(output_directory)] == [
        "started",
        "updated",
        "updated",
    ]


def assert_wall_position(output_directory):
    cost, x_m, y_m = read_cost_map(output_directory)
    lethal = cost == tussock.LETHAL_COST
    assert np.abs(x_m[lethal] - WALL_X_M).max() < 0.5
    assert (y_m[lethal].min(), y_m[lethal].max()) == pytest.approx((-3, 3), abs=0.5)


@pytest.mark.parametrize("option", ["backend", "method"])
def test_replay_function_rejects_unknown_option_value(option, tmp_path, output_directory):
    with pytest.raises(tussock.Error, match=f"{option} must be one of .*, not 'gpu'"):
        replay(tmp_path / "a.bag", output_directory, Options(**{option: "gpu"}))


def find_storage_file(directory):
    return next(path for path in directory.iterdir() if path.suffix != ".yaml")


@pytest.mark.parametrize(
    "container_variant", ["bag", "db3", "db3 standalone", "db3 FILE", "db3 MESSAGE", "mcap", "mcap standalone"]
)
def test_each_container_matches_pipeline(container_variant, tmp_path, run_replay, output_directory):
    container, _, variant = container_variant.partition(" ")
    if container == "mcap" and not synthetic_bags.CAN_WRITE_MCAP:
        pytest.skip("this release of rosbags writes no MCAP")
    path = make_drive_bag(container).write(tmp_path, compression=variant if variant.isupper() else None)
    console_output = run_replay(shutil.move(find_storage_file(path), tmp_path) if variant == "standalone" else path)
    assert "base_link in odom" in console_output
    assert "warning" not in console_output
    assert_matches_pipeline(output_directory)


def test_split_recording_is_read_in_numeric_order(tmp_path, run_replay, output_directory):
    complete_bag = make_drive_bag()
    (tmp_path / "parts").mkdir()
    for name, is_late in (("drive_9", False), ("drive_10", True)):
        part = BagBuilder()
        part.entries = [
            entry for entry in complete_bag.entries if (entry[0] > synthetic_bags.to_stamp_ns(0.2)) == is_late
        ]
        part.write(tmp_path / "parts", name)
    run_replay(tmp_path / "parts")
    assert_matches_pipeline(output_directory)


def test_command_writes_the_same_files_as_run(tmp_path, output_directory):
    command = [
        Path(sys.executable).with_name("tussock-replay"),
        make_drive_bag(times_s=[0]).write(tmp_path),
        "--out",
        output_directory,
    ]
    assert "1 processed" in subprocess.run(command, check=True, capture_output=True, text=True).stdout
    scan_outputs = {
        f"000000.{suffix}" for suffix in ("pcd", "labels.png", "grid.png", "calibration.png", "overlay.png")
    }
    run_outputs = {"summary.json", "map.png", "map.gif", "map.pgm", "map.yaml"}
    assert {path.name for path in output_directory.iterdir()} == scan_outputs | run_outputs


def test_pipeline_options_are_applied(run_replay, output_directory):
    run_replay(make_drive_bag(), "--method", "scatter", "--no-camera")
    assert_matches_pipeline(output_directory, camera=None, method="scatter")


def test_configuration_overrides_recorded_calibration(tmp_path, run_replay, output_directory):
    bag = make_drive_bag()
    bag.add_static_transform("base_link", "lidar", (3, 3, 3))
    camera = CAMERA | {"fx": 60, "fy": 60}
    (tmp_path / "robot.yaml").write_text(f"lidar: {{position_m: {list(LIDAR_POSITION_M)}}}\ncameras: [{camera}]")
    run_replay(bag, "--config", tmp_path / "robot.yaml")
    written = read_labelled_points(output_directory / "000000.pcd")
    pipeline = tussock.Pipeline(tmp_path / "robot.yaml", threads=1)
    expected = pipeline.process(make_scan(0), images=[make_image(0)], pose=np.eye(4))
    np.testing.assert_array_equal(written["terrain"], expected.terrain)


@pytest.mark.parametrize(
    ("topic", "info", "camera"),
    [
        ("image_raw", {"distortion": (-0.3, 0.1, 0, 0, 0)}, CAMERA | {"distortion": [-0.3, 0.1, 0, 0, 0]}),
        ("image_rect_color", {"distortion": (-0.3, 0.1, 0, 0, 0), "raw_zoom": 2}, CAMERA),
        ("image_raw", {"binning": 2}, CAMERA),
    ],
)
def test_camera_info_follows_ros_conventions(topic, info, camera, run_replay, output_directory):
    bag = make_drive_bag(camera=False)
    bag.add_camera_info(**info)
    for time_s in TIMES_S:
        bag.add_message(f"/front/{topic}", time_s, bag.make_image_message(time_s, make_image(time_s), "rgb8"))
    run_replay(bag)
    assert_matches_pipeline(output_directory, camera)


def test_terrain_network_needs_a_camera_and_its_extra(run_replay, tmp_path, monkeypatch):
    bag = make_drive_bag().write(tmp_path)
    assert "needs a calibrated camera" in run_replay(bag, "--terrain-network", "--no-camera", exit_code=1)
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "pip install 'tussock[vision]'" in run_replay(bag, "--terrain-network", exit_code=1)


def test_stale_or_corrupt_image_is_reported_missing(run_replay, output_directory):
    bag = make_drive_bag(times_s=(0, 0.25, 0.5), camera=False)
    bag.add_camera_info()
    bag.add_message("/front/image_raw", 0, bag.make_image_message(0, make_image(0), "rgb8"))
    bag.add_message("/front/image_raw", 0.5, bag.make_image_message(0.5, make_image(0)[:9], "rgb8", size=(120, 160)))
    assert "corrupt messages are skipped" in run_replay(bag)
    assert [frame["cameras"][0]["status"] for frame in read_frame_summaries(output_directory)] == [
        "ok",
        "missing",
        "missing",
    ]


def test_ambiguous_inputs_are_listed_and_selectable(tmp_path, run_replay, output_directory):
    bag = make_drive_bag(odometry=False)
    bag.add_odometry(world="wheels")
    bag.add_static_transform("map", "wheels", (0, 0, 0))
    bag.add_cloud(0, make_scan(0), topic="/filtered")
    bag.add_camera_info("/rear")
    bag.add_message("/rear/image_raw", 0, bag.make_image_message(0, make_image(1), "bgr8"))
    path = bag.write(tmp_path)

    options = []
    for flag, selected_value, other_value in [
        ("--lidar", "/points", "/filtered"),
        ("--world-frame", "wheels", "map"),
        ("--camera", "/front/image_raw", "/rear/image_raw"),
    ]:
        for console_output in (
            run_replay(path, *options, exit_code=2),
            run_replay(path, *options, flag, "typo", exit_code=2),
        ):
            assert flag in console_output
            assert f"\n  {selected_value}" in console_output
            assert f"\n  {other_value}" in console_output
        options += [flag, selected_value]
    assert not output_directory.exists()
    run_replay(path, *options)
    assert_matches_pipeline(output_directory)


def test_second_lidar_uses_tf_mounting_and_shares_the_map(run_replay, output_directory):
    """The first lidar covers only the rear. The second faces left, is upside down, and observes the wall."""
    bag = BagBuilder()
    bag.add_odometry()
    bag.add_static_transform("base_link", "lidar", LIDAR_POSITION_M)
    bag.add_static_transform("base_link", "other", LIDAR_POSITION_M, (0.5**0.5, 0.5**0.5, 0, 0))
    for time_s in TIMES_S:
        points = make_scan(time_s)
        bag.add_cloud(time_s, points[:, :120])
        points["x"], points["y"], points["z"] = points["y"].copy(), points["x"].copy(), -points["z"]
        bag.add_cloud(time_s, points, "/other", "other", delay_s=0.11)
    run_replay(bag, "--lidar", "/points", "--lidar", "other")
    assert [frame["name"] for frame in read_frame_summaries(output_directory)][:3] == [
        "000000",
        "000000.lidar1",
        "000001",
    ]
    assert_wall_position(output_directory)


def test_rotations_are_interpolated(run_replay, output_directory):
    """The robot faces along x only at the scan's time. A quaternion and its negative are the same rotation."""
    bag = make_drive_bag(times_s=[0], camera=False, odometry=False)
    for time_s, sign in ((-0.1, 1), (0.3, -1)):
        half_angle_rad = time_s * 3
        bag.add_transform(
            time_s,
            "/odom",
            "/base_link",
            (0, 0, 0),
            sign * np.array([0, 0, np.sin(half_angle_rad), np.cos(half_angle_rad)]),
        )
    run_replay(bag)
    assert_wall_position(output_directory)


def test_constant_odometry_gives_no_poses(run_replay, output_directory):
    bag = make_drive_bag(odometry=False)
    for time_s in (-0.1, 0.2, 0.5):
        bag.add_transform(time_s, "odom", "base_link", (0, 0, 0))
    assert "mapped separately" in run_replay(bag)
    assert {frame["map"]["status"] for frame in read_frame_summaries(output_directory)} == {"single_frame"}


def test_poses_are_not_extrapolated(run_replay, output_directory):
    assert "TF has no pose" in run_replay(make_drive_bag(times_s=(0, 0.5, 1.5), camera=False))
    assert [frame["map"]["status"] for frame in read_frame_summaries(output_directory)] == [
        "started",
        "updated",
        "single_frame",
    ]


def test_unsynchronized_lidar_is_matched_by_receive_time(tmp_path, run_replay, output_directory):
    bag = make_drive_bag(times_s=(), camera=False)
    for time_s in TIMES_S:
        bag.add_cloud(time_s - 5000, make_scan(time_s), delay_s=5000.2)
    path = bag.write(tmp_path)
    assert "--receive-time" in run_replay(path)
    run_replay(path, "--receive-time")
    assert_matches_pipeline(output_directory, camera=None)


def test_big_endian_and_padded_clouds_give_identical_points(run_replay, output_directory):
    bag = BagBuilder()
    points = make_wall_scan()
    bag.add_cloud(0, make_records(points, [("intensity", ">f4"), ("z", ">f8"), ("y", ">f8"), ("x", ">f8")]))
    padded = bag.make_cloud_message(
        0.1, make_records(np.pad(points, ((0, 0), (0, 5), (0, 0)), "edge"), synthetic_bags.POINT_FIELDS[:4])
    )
    padded.width -= 5
    bag.add_message("/points", 0.2, padded)
    run_replay(bag)
    for name in ("000000.pcd", "000001.pcd"):
        np.testing.assert_array_equal(read_labelled_points(output_directory / name)["xyzi"], points.reshape(-1, 4))


@pytest.mark.parametrize("corrupt_index", [0, 1])
def test_corrupt_cloud_fails_only_its_frame(corrupt_index, run_replay, output_directory):
    bag = BagBuilder()
    for index, time_s in enumerate(TIMES_S):
        bag.add_cloud(time_s, make_scan(time_s), truncated_size=500 if index == corrupt_index else None)
    assert f"scan 00000{corrupt_index}: the cloud is corrupt" in run_replay(bag, exit_code=1)
    assert [frame["status"] for frame in read_frame_summaries(output_directory)] == [
        "error" if i == corrupt_index else "ok" for i in range(3)
    ]


def test_recording_without_labels_fails_and_keeps_its_outputs(run_replay, output_directory):
    bag = BagBuilder()
    bag.add_cloud(0, np.zeros_like(make_scan(0)))
    assert "error: no frame got labels. 1 scan had the status empty" in run_replay(bag, exit_code=1)
    assert [frame["status"] for frame in read_frame_summaries(output_directory)] == ["empty"]


def test_unwritable_output_fails_only_its_frame(run_replay, output_directory):
    (output_directory / "000001.pcd").mkdir(parents=True)
    run_replay(make_drive_bag(), exit_code=1)
    assert [frame["status"] for frame in read_frame_summaries(output_directory)] == ["ok", "error", "ok"]


@pytest.mark.parametrize("name", ["a.bag", "a.db3", "a.mcap", "a.pcap", "a.txt"])
@pytest.mark.parametrize("content", [None, b"", b"not a recording" * 99], ids=["missing", "empty", "text"])
def test_invalid_recording_error_names_the_path(name, content, tmp_path, run_replay, output_directory):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    assert f"error: {tmp_path / name}: " in run_replay(tmp_path / name, exit_code=1)
    assert not output_directory.exists()


def test_bag_without_clouds_lists_its_topics(run_replay):
    assert "/tf_static (tf2_msgs/msg/TFMessage" in run_replay(make_drive_bag(times_s=()), exit_code=1)


def test_inputs_are_never_overwritten(tmp_path, run_replay):
    path = make_drive_bag().write(tmp_path)
    original_bytes = path.read_bytes()
    assert "would overwrite an input" in run_replay(path, "--rerun", path, exit_code=1)
    assert path.read_bytes() == original_bytes


def test_missing_library_error_names_its_extra(tmp_path, run_replay, monkeypatch):
    monkeypatch.setitem(sys.modules, "velodyne_decoder", None)
    (tmp_path / "a.pcap").touch()
    assert "pip install 'tussock[velodyne]'" in run_replay(tmp_path / "a.pcap", exit_code=1)


def test_memory_does_not_grow_with_the_recording(tmp_path, run_replay):
    def measure_peak_bytes(scan_count):
        path = make_drive_bag(times_s=np.arange(scan_count) / 4).write(tmp_path, f"scans_{scan_count}")
        tracemalloc.start()
        run_replay(path)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    measure_peak_bytes(1)  # Warm-up, so that imports are not measured.
    assert measure_peak_bytes(24) < measure_peak_bytes(8) + 3 * make_scan(0).nbytes


def test_rerun_file_contains_points_images_and_map(tmp_path, run_replay):
    run_replay(make_drive_bag(), "--rerun", tmp_path / "drive.rrd")
    command = [sys.executable, "-m", "rerun", "rrd", "print", tmp_path / "drive.rrd"]
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    for entity, content in (("/world/lidar0", "class_ids"), ("/camera0", "blob"), ("/world/map", "positions")):
        assert any(entity in line and content in line for line in listing.splitlines()), listing
    subprocess.run([sys.executable, "-m", "rerun", "rrd", "verify", tmp_path / "drive.rrd"], check=True)


def test_rerun_file_is_in_map_frame_and_colors_moving_objects(tmp_path, monkeypatch):
    T_map_world = np.diag([1.0, -1, -1, 1])
    grid = SimpleNamespace(
        cell_size_m=1.0,
        origin_x_m=100.0,
        origin_y_m=50.0,
        T_map_world=T_map_world,
        cost=np.full((1, 3), tussock.LETHAL_COST, np.int8),
        ground_z_m=np.full((1, 3), 5, np.float32),
        moving=np.uint8([[tussock.NO_MOVING_OBJECT, tussock.OBSERVED_MOVING_OBJECT, tussock.POSSIBLE_MOVING_OBJECT]]),
    )
    T_map_lidar = np.c_[np.eye(4, 3), (100, 50, 6, 1)]
    points = np.ones(1, [(axis, "f4") for axis in "xyz"])
    scan = SimpleNamespace(time_s=0, T_world_lidar=T_map_world @ T_map_lidar, points=points, lidar_index=0, images=[])
    rerun = MagicMock()
    monkeypatch.setattr(rerun_file, "rr", rerun)
    with closing(rerun_file.RerunFile(tmp_path / "drive.rrd")) as file:
        file.add_scan(scan, np.eye(4), SimpleNamespace(map=grid, label=np.uint8([1])))

    np.testing.assert_array_equal(rerun.Transform3D.call_args.kwargs["mat3x3"], np.eye(3))
    map_points = rerun.Points3D.call_args
    np.testing.assert_array_equal(map_points.args[0], [[0.5, 0.5, -1], [1.5, 0.5, -1], [2.5, 0.5, -1]])
    assert len(np.unique(map_points.kwargs["colors"], axis=0)) == 3


def test_full_disk_preserves_existing_rerun_file(tmp_path, run_replay):
    recording, existing_file = make_drive_bag().write(tmp_path), tmp_path / "viewer" / "drive.rrd"
    existing_file.parent.mkdir()
    existing_file.write_text("existing_file")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 16, limits[1]))
    try:
        errors = run_replay(recording, "--rerun", existing_file, exit_code=1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "drive.rrd: cannot write the file" in errors
    assert list(existing_file.parent.iterdir()) == [existing_file]
    assert existing_file.read_text() == "existing_file"
    assert not list(tmp_path.rglob("*.part"))
