"""The pipeline and tussock-replay on real recordings. Each test names its files within TUSSOCK_DATA."""

import numpy as np
import pytest
import tussock
from synthetic_bags import read_frame_summaries, read_labelled_points
from tussock.replay import Options, replay

OPTIONS = Options(no_pictures=True, threads=1)
SEMANTIC_KITTI_ROAD_ID = 40
REQUIRED_ROAD_RECALL = 0.95


def replay_recording(path, output_directory):
    assert replay(path, output_directory, OPTIONS).failed_frames == 0
    return read_frame_summaries(output_directory)


def test_kitti_road_is_labelled_ground(data_directory):
    sequence = data_directory / "kitti/06"
    scan_path = min((sequence / "velodyne").iterdir())
    is_road = np.fromfile(sequence / f"labels/{scan_path.stem}.label", "u4") & 0xFFFF == SEMANTIC_KITTI_ROAD_ID
    label = tussock.Pipeline(threads=1).process(np.fromfile(scan_path, "f4").reshape(-1, 4)).label
    assert (label[is_road] == tussock.Label.GROUND).mean() > REQUIRED_ROAD_RECALL


def test_velodyne_replay_matches_pipeline(data_directory, tmp_path):
    import velodyne_decoder

    capture = data_directory / "formats/hdl32e.pcap"
    frames = replay_recording(capture, tmp_path)
    assert [(frame["status"], frame["rows"]) for frame in frames] == [("ok", 31)] * 3  # One laser has no returns.
    _, points = next(velodyne_decoder.read_pcap(str(capture), as_pcl_structs=True))
    expected = tussock.Pipeline(threads=1).process(points)
    np.testing.assert_array_equal(read_labelled_points(tmp_path / "000000.pcd")["label"], expected.label)


def test_indoor_capture_reports_degraded_status(data_directory, tmp_path):
    frames = replay_recording(data_directory / "formats/vlp16.pcap", tmp_path)
    assert [frame["status"] == "ok" for frame in frames] == [False] * 4


def test_ouster_capture_is_detected_by_its_metadata_file(data_directory, tmp_path):
    capture = data_directory / "formats/ouster_os1_32.pcap"
    (frame,) = replay_recording(capture, tmp_path / "out")
    assert (frame["points"], frame["rows"], frame["columns"]) == (32 * 1024, 32, 1024)
    (tmp_path / "without_metadata.pcap").symlink_to(capture)
    with pytest.raises(tussock.Error, match="--metadata"):
        replay(tmp_path / "without_metadata.pcap", tmp_path / "out", OPTIONS)


def test_range_image_topic_is_not_used_as_camera(data_directory, tmp_path):
    frames = replay_recording(data_directory / "formats/ouster_pointcloud2.mcap", tmp_path)
    assert [(frame["points"], frame["cameras"]) for frame in frames] == [(64 * 2048, [])] * 2
