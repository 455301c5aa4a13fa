"""Labels a batch of recordings on a Dask cluster, with one task per recording.

python replay_batch.py logs/*.mcap --out labelled                              # on this machine's cores
python replay_batch.py /nfs/logs/* --out /nfs/labelled --scheduler ADDRESS     # on a cluster that shares these paths
"""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from distributed import Client, LocalCluster, as_completed
from tussock.replay import Options, replay


def label_recordings(
    client: Client, recordings: Sequence[Path], output_directory: Path, options: Options
) -> dict[Path, str]:
    """Returns an error message per failed recording. A failure or a worker crash does not stop the other tasks."""
    paths = list(dict.fromkeys(path.absolute() for path in recordings))
    # Recordings in different directories can have the same name, so output paths are relative to the common root.
    root = os.path.commonpath([path.parent for path in paths])
    tasks = {
        client.submit(replay, path, output_directory.absolute() / path.relative_to(root), options, pure=False): path
        for path in paths
    }
    errors = {}
    for task in as_completed(tasks):
        path = tasks[task]
        try:
            outcome = task.result()
        except Exception as error:
            errors[path] = str(error).removeprefix(f"{path}: ")
            continue
        print(f"{path}: {outcome.frames} frames")
        if outcome.failed_frames:
            errors[path] = f"{outcome.failed_frames} frames failed; see summary.json"
        elif outcome.no_labels_error:
            errors[path] = outcome.no_labels_error
    return errors


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recordings", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, required=True, help="output directory; gets one subdirectory per recording")
    parser.add_argument("--config", type=lambda name: Path(name).absolute(), help="pipeline configuration file")
    parser.add_argument("--lidar", action="append", default=[], help="lidar topic, as for tussock-replay")
    parser.add_argument("--camera", action="append", default=[], help="camera topic, as for tussock-replay")
    parser.add_argument("--scheduler", help="address of a running Dask scheduler (default: start a local cluster)")
    parser.add_argument("--workers", type=int, help="number of workers of the local cluster (default: one per core)")
    arguments = parser.parse_args()

    # Parallelism across recordings scales better than parallelism within a frame, so each task uses one thread.
    options = Options(
        lidars=arguments.lidar, cameras=arguments.camera, config=arguments.config, threads=1, no_pictures=True
    )
    cluster = arguments.scheduler or LocalCluster(
        n_workers=arguments.workers, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with Client(cluster) as client:
        errors = label_recordings(client, arguments.recordings, arguments.out, options)
        if not arguments.scheduler:
            client.shutdown()
    for path, error_message in sorted(errors.items()):
        print(f"failed: {path}: {error_message}", file=sys.stderr)
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
