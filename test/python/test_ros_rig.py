"""The TF and CameraInfo conversions that the ROS 2 node and tussock-replay share."""

import numpy as np
import pytest
from tussock.ros_rig import EulerAngles, is_rectified


def make_rotation(roll_deg, pitch_deg, yaw_deg):
    matrix = np.eye(4)
    for (a, b), angle in zip(((1, 2), (2, 0), (0, 1)), np.radians([roll_deg, pitch_deg, yaw_deg]), strict=True):
        axis_rotation = np.eye(4)
        axis_rotation[[a, a, b, b], [a, b, a, b]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
        matrix = axis_rotation @ matrix
    return matrix


@pytest.mark.parametrize("angles_deg", [(5, 20, -130), (180, 0, 90), (30, 90, 10)])
def test_euler_angles_round_trip(angles_deg):
    angles = EulerAngles.from_matrix(make_rotation(*angles_deg))
    np.testing.assert_allclose(make_rotation(**angles._asdict()), make_rotation(*angles_deg), atol=1e-9)
    np.testing.assert_allclose(angles.to_matrix(), make_rotation(*angles_deg), atol=1e-9)


def test_topic_is_rectified_if_a_word_of_its_base_name_starts_with_rect():
    assert all(map(is_rectified, ["image_rect", "/left/image_rect_color/compressed", "/rectified_image"]))
    assert not any(map(is_rectified, ["/image_raw", "/image_unrectified", "/image_direct", "/rect/image_raw"]))
