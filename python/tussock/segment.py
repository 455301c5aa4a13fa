"""The command tussock-segment: `tussock run` with the terrain network."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from tussock import Error, __version__, _native
from tussock._command_line import (
    EXIT_FAILURE,
    EXIT_INTERRUPTED,
    EXIT_SUCCESS,
    add_pipeline_options,
    parse_path,
)


def _create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tussock-segment",
        description="Label a sequence as `tussock run` does, with a neural network for the terrain in its images.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "input",
        metavar="SEQUENCE",
        type=parse_path,
        help="an image, a directory of images, or a sequence in KITTI's layout",
    )
    add("--out", metavar="DIR", required=True, help="output directory")
    add("--no-pictures", action="store_true", help="skip the visualizations")
    add(
        "--network-model",
        metavar="DIR",
        type=parse_path,
        help="a copy of facebook/dinov2-small (default: from the hub)",
    )
    add("--version", action="version", version=__version__)
    add_pipeline_options(parser, omitted_names=("--method", "--obstacle-model"))
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns 0 on success, and 1 after any error. A usage error exits with 2."""
    options = _create_parser().parse_args(arguments)
    try:
        if not options.out:
            raise Error("--out is empty; it must name a directory")
        from tussock.vision import TerrainNetwork

        totals_text, no_labels_error, has_errors = _native.segment_sequence(
            input=options.input,
            output_directory=Path(options.out),
            skip_visualizations=options.no_pictures,
            config=options.config,
            backend=options.backend,
            threads=options.threads,
            terrain_model=options.terrain_model,
            no_crf=options.no_crf,
            segment=TerrainNetwork(options.network_model).segment_image,
        )
    except Error as error:
        _native.print_notice("error", str(error))
        return EXIT_FAILURE
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    print(totals_text, end="")
    if no_labels_error:
        _native.print_notice("error", no_labels_error)
    return EXIT_FAILURE if has_errors or no_labels_error else EXIT_SUCCESS
