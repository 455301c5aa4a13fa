"""Replays ROS bags and lidar packet captures through the pipeline, and writes the same outputs as `tussock run`."""

from tussock.replay.options import Options
from tussock.replay.player import Outcome, replay
from tussock.replay.recording import ChoiceError

__all__ = ["ChoiceError", "Options", "Outcome", "replay"]
