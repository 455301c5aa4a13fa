"""Tests of the statistics, files and reports of bench/measure.py and bench/compare.py."""

import json
import sys
from pathlib import Path

import compare
import measure
import pytest
from interfaces import PROGRAM
from suite.command_line import run_tussock
from suite.comparison import ChangeKind, classify_change
from suite.report import make_targets_table
from suite.results import IGNORED_JSON_KEYS, BenchError, Row, Run, compute_p99, compute_ratio, load_run, save_run
from suite.sequences import KittiSequence
from suite.targets import evaluate_targets

# A quick run that Tussock 0.1.0 saved, reduced to a few of its rows.
RELEASED_RUN = Path(__file__).parents[1] / "released/bench-run-0.1.0.json"


def make_row(label="frame", group="frames/kitti", is_peer=False, **sequence_times_ms):
    """Each keyword argument is a sequence, with one sample per round."""
    row = Row(group, label, is_peer=is_peer)
    row.update_statistics({name: [[ms] for ms in times_ms] for name, times_ms in sequence_times_ms.items()})
    return row


def run_script(monkeypatch, script, *arguments):
    monkeypatch.setattr(sys, "argv", [script.__name__, *map(str, arguments)])
    return script.main()


def test_p99_requires_100_samples():
    assert compute_p99(range(99)) is None


def test_p99_uses_the_nearest_rank():
    assert compute_p99(range(100, 0, -1)) == 99
    assert compute_p99(range(1, 102)) == 100
    assert compute_p99(range(1, 1001)) == 990


def test_median_weights_sequences_equally_regardless_of_sample_count():
    row = Row("group", "row")
    row.update_statistics({"a": [[1] * 9, [1] * 9], "b": [[4], [6]], "c": [[10], [12]]})
    assert (row.sample_count, row.median_ms, row.round_medians_ms) == (22, 5, [4, 6])
    assert row.throughput_per_s == pytest.approx(22 / 0.050)


def test_throughput_of_overlapping_frames_uses_the_periods():
    row = Row("group", "row")
    row.update_statistics({"a": [[8, 8]]}, periods_ms=[1, 3])
    assert (row.median_ms, row.throughput_per_s) == (8, 500)


def test_ratio_uses_only_sequences_common_to_both_rows():
    assert compute_ratio(make_row(a=[1], b=[4], c=[9], d=[7]), make_row(a=[10], b=[2], c=[3])) == 2
    assert compute_ratio(make_row(a=[1]), make_row(b=[1])) is None


@pytest.mark.parametrize(
    ("old_ms", "new_ms", "expected"),
    [
        ([10, 10.2, 9.9], [11.2, 11.3, 11.1], ChangeKind.REGRESSION),
        ([11.2, 11.3, 11.1], [10, 10.2, 9.9], ChangeKind.FASTER),
        ([10, 10.2, 9.9], [10.8, 10.9, 10.7], ChangeKind.SAME),  # Within the tolerance.
        ([10, 13, 9.9], [12, 12.5, 14], ChangeKind.SAME),  # The rounds overlap.
        ([0.01] * 3, [0.025] * 3, ChangeKind.SAME),  # Below MIN_CHANGE_MS.
        ([0] * 3, [1] * 3, ChangeKind.REGRESSION),
        ([10], [12.5], ChangeKind.SAME),  # A single round triples the tolerance.
        ([10], [13.5], ChangeKind.REGRESSION),
    ],
)
def test_change_must_exceed_the_tolerance_and_the_noise(old_ms, new_ms, expected):
    assert classify_change(make_row(a=old_ms), make_row(a=new_ms), 0.1) == expected


@pytest.mark.parametrize(
    ("new_row", "expected"),
    [
        (make_row(a=[2] * 3, is_peer=True), ChangeKind.PEER_CHANGED),
        (make_row(b=[2] * 3), ChangeKind.DIFFERENT_SEQUENCES),
        (Row("frames/kitti", "frame", unavailable_reason="no GPU"), ChangeKind.NOT_MEASURED),
    ],
)
def test_regression_requires_a_library_row_on_the_same_sequences(new_row, expected):
    assert classify_change(make_row(a=[1] * 3), new_row, 0.1) == expected


@pytest.mark.parametrize(
    ("new_row", "expected_status", "expected_text"),
    [
        (make_row(a=[10] * 3), 0, "1 same"),
        (make_row(a=[5] * 3), 0, "-50%  faster"),
        (make_row(a=[12] * 3), 1, "+20%  REGRESSION"),
        (Row("frames/kitti", "all", failure_reason="it crashed"), 1, "FAILED"),
        (make_row("another", a=[10] * 3), 2, "no row on the same sequences"),
    ],
)
def test_compare_reports_changes_in_its_exit_status(
    new_row, expected_status, expected_text, tmp_path, monkeypatch, capsys
):
    save_run(Run(rows=[make_row(a=[10] * 3)], machine={"cores": "2"}), tmp_path / "old.json")
    save_run(Run(rows=[new_row], machine={"cores": "4"}), tmp_path / "new.json")
    assert run_script(monkeypatch, compare, tmp_path / "old.json", tmp_path / "new.json") == expected_status
    output = "".join(capsys.readouterr())
    assert expected_text in output
    assert "cores changed from 2 to 4" in output


def test_saved_run_loads_unchanged_with_a_bom_and_crlf(tmp_path):
    path = tmp_path / "run.json"
    run = Run(rows=[make_row(a=[1, 2])], agreement={"opencv_terrain/kitti": 0.5})
    save_run(run, path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_run(path) == run


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [('{"version": 2}', "has format version 2"), ("[]", "is not a run"), ('{"vers', "is not a run")],
)
def test_load_run_rejects_other_files(text, expected_message, tmp_path):
    (tmp_path / "run.json").write_text(text)
    with pytest.raises(BenchError, match=expected_message):
        load_run(tmp_path / "run.json")


def test_saved_run_has_the_keys_and_values_of_the_released_format(tmp_path):
    save_run(load_run(RELEASED_RUN), tmp_path / "run.json")
    expected = json.loads(RELEASED_RUN.read_text())
    for key in IGNORED_JSON_KEYS:
        del expected[key]
    assert json.loads((tmp_path / "run.json").read_text()) == expected


def test_compare_finds_a_regression_from_a_released_run(tmp_path, monkeypatch, capsys):
    run = load_run(RELEASED_RUN)
    row = next(row for row in run.rows if row.label == "lidar, 1 thread")
    row.update_statistics({name: [[1000]] * 3 for name in row.sequence_medians_ms})
    save_run(run, tmp_path / "new.json")
    assert run_script(monkeypatch, compare, RELEASED_RUN, tmp_path / "new.json") == 1
    assert "same, 1 REGRESSION." in capsys.readouterr().out


def test_show_prints_the_tables_of_a_released_run(monkeypatch, capsys):
    assert run_script(monkeypatch, measure, "--show", RELEASED_RUN, "--markdown") == 0
    output = capsys.readouterr().out
    assert "| lidar, 1 thread | 1 | 6 |" in output
    assert "| total | 148.0 | 1.38 |" in output
    assert "| Two threads | 0.384 |" in output


def test_targets_are_met_missed_or_not_measured():
    times_ms = {"Patchwork++": 20, "lidar, 1 thread": 11, "camera, 1 thread": 18, "camera, 2 threads": 10}
    run = Run(primary_data_set="kitti", rows=[make_row(label, a=[ms]) for label, ms in times_ms.items()])
    results = [(target.measured, target.is_met) for target in evaluate_targets(run)]
    assert results[:4] == [(0.55, False), (None, None), (0.9, True), (1.8, True)]
    assert "| 0.550 | at most 0.5 of Patchwork++'s time | MISSED |" in make_targets_table(run).format_markdown()


def test_repeated_sequence_advances_along_lidar_x_in_camera_poses(tmp_path):
    for name in ("velodyne/000007.bin", "velodyne/000009.bin", "image_2/000007.png", "image_2/000009.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "calib.txt").write_text("Tr: 0 -1 0 0 0 0 -1 0 1 0 0 0\n")
    directory = KittiSequence("sequence", tmp_path).write_repeated(tmp_path / "repeated", "camera", 3)
    assert (directory / "image_2/000002.png").read_text() == "image_2/000007.png"
    assert (directory / "poses.txt").read_text().splitlines()[2].split()[3::4] == ["0.0", "0.0", "0.4"]


@pytest.mark.skipif(not PROGRAM.with_name("tussock_benchmarks").exists(), reason="the benchmarks are not built")
def test_quick_run_has_every_frame_row_of_the_released_run(tmp_path, monkeypatch, capsys):
    sequence_path, run_path = tmp_path / "sequence", tmp_path / "run.json"
    run_tussock(PROGRAM.parent, "simulate", "--out", sequence_path, "--lidar", "vlp16", "--image-width", 128)
    released_rows = load_run(RELEASED_RUN).rows
    group = released_rows[0].group
    options = ("--quick", "--filter", group, "--build", PROGRAM.parents[1], "--out", run_path)
    assert run_script(monkeypatch, measure, sequence_path, *options) == 0
    labels = {row.label for row in load_run(run_path).rows}
    released_labels = {row.label for row in released_rows if row.group == group}
    assert {"camera, 1 thread/map", "camera, CUDA, 8 streams"} <= released_labels <= labels
    assert "== Targets" in capsys.readouterr().out
