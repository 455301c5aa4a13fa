"""The command-line interface of tussock-replay."""

import argparse
from collections.abc import Sequence

from tussock import Error, __version__, _native
from tussock._command_line import (
    EXIT_FAILURE,
    EXIT_INTERRUPTED,
    EXIT_SUCCESS,
    EXIT_USAGE,
    add_pipeline_options,
    parse_path,
)
from tussock.replay import ChoiceError, Options, replay


def _create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tussock-replay",
        description="Label the scans of a recording, and write point clouds, visualizations, the map and a summary.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("recording", metavar="RECORDING", type=parse_path, help="a .bag, .db3, .mcap or .pcap file, or a bag directory")
    add("--out", metavar="DIR", required=True, help="output directory")
    add("--no-pictures", action="store_true", help="skip the visualizations, which take longer than labelling")
    add("--rerun", metavar="FILE", type=parse_path, help="also save points, images and the map for the Rerun viewer")
    add("--terrain-network", action="store_true", help="classify the images with the network of tussock[vision]")
    add("--network-model", metavar="DIR", type=parse_path, help="its copy of facebook/dinov2-small; implies the above")
    add("--version", action="version", version=__version__)

    add = parser.add_argument_group("input selection (by default, detected from the recording)").add_argument
    add("--lidar", dest="lidars", metavar="TOPIC", action="append", default=[], help="PointCloud2 topic; repeatable")
    add("--camera", dest="cameras", metavar="TOPIC", action="append", default=[], help="image topic; repeatable")
    add("--no-camera", action="store_true", help="classify terrain from the lidar only")
    add("--robot-frame", metavar="FRAME", help="the robot's frame in TF, with z up")
    add("--world-frame", metavar="FRAME", help="the map's frame in TF, with z up")
    add("--no-poses", action="store_true", help="map each scan separately")
    add("--receive-time", action="store_true", help="match messages by receive time instead of header stamp")
    add("--metadata", metavar="FILE", type=parse_path, help="Ouster metadata (default: the capture's path with .json)")

    add_pipeline_options(parser)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns 0 on success, 1 after any error or without any labels, and 2 for a usage error or an ambiguous input."""
    option_values = vars(_create_parser().parse_args(arguments))
    recording, output_directory = option_values.pop("recording"), option_values.pop("out")
    try:
        outcome = replay(recording, output_directory, Options(**option_values))
    except (Error, OSError) as error:
        _native.print_notice("error", str(error))
        return EXIT_USAGE if isinstance(error, ChoiceError) else EXIT_FAILURE
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    print(outcome.text, end="")
    if outcome.no_labels_error:
        _native.print_notice("error", outcome.no_labels_error)
    return EXIT_FAILURE if outcome.failed_frames or outcome.no_labels_error else EXIT_SUCCESS
