"""examples/batch, on a local cluster on the loopback interface."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import tussock
from synthetic_bags import make_drive_bag, make_scan, read_labelled_points

SCRIPT = Path(__file__).parents[2] / "examples/batch/replay_batch.py"


def test_truncated_recording_is_reported_and_others_complete(tmp_path):
    times_s = {"robot_a": 0, "robot_b": 0.25, "robot_c": 0.5}
    for robot, time_s in times_s.items():
        (tmp_path / robot).mkdir()
        make_drive_bag(times_s=[time_s], camera=False).write(tmp_path / robot, "monday")
    truncated_bag = tmp_path / "robot_b/monday.bag"
    truncated_bag.write_bytes(truncated_bag.read_bytes()[:9000])

    output_directory = tmp_path / "out"
    command = [sys.executable, SCRIPT, *tmp_path.glob("*/monday.bag"), "--out", output_directory, "--workers", "2"]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    assert process.returncode == 1
    (failure,) = [line for line in process.stderr.splitlines() if line.startswith("failed: ")]
    assert failure.startswith(f"failed: {truncated_bag}: cannot read the file")
    for robot in ("robot_a", "robot_c"):
        expected = tussock.Pipeline(threads=1).process(make_scan(times_s[robot]))
        np.testing.assert_array_equal(
            read_labelled_points(output_directory / robot / "monday.bag/000000.pcd")["label"], expected.label
        )
