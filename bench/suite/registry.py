"""Lists the benchmark groups by name."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from suite.command_line import time_run_command, time_startup, time_training
from suite.frames import time_frames, time_hough_baseline, time_terrain_baselines
from suite.group import BenchmarkContext, BenchmarkGroup
from suite.python_package import time_python_calls, time_replay
from suite.sequences import KittiSequence, list_sensor_sets, subsample_sequences

GroupFunction = Callable[[BenchmarkGroup], None]


def list_groups(
    context: BenchmarkContext, data_sets: Mapping[str, Sequence[KittiSequence]]
) -> dict[str, GroupFunction]:
    """Frames are timed on every data set and built-in workload, and the other interfaces on the primary data set."""
    primary = context.run.primary_data_set
    groups: dict[str, GroupFunction] = {}
    for name, sequences in data_sets.items():
        selected = subsample_sequences(sequences, context.run_length.max_sequence_count)
        workloads = {
            sequence.name: {sensors: sequence.get_workload_name(sensors) for sensors in list_sensor_sets(selected)}
            for sequence in selected
        }
        groups[f"frames/{name}"] = partial(time_frames, workloads=workloads, is_primary=name == primary)
    for workload in context.library_info["workloads"].split():
        if not workload.startswith(tuple(f"{name}_" for name in data_sets)):
            sensors = next((prefix for prefix in ("camera", "image") if workload.startswith(f"{prefix}_")), "lidar")
            groups[f"frames/{workload}"] = partial(time_frames, workloads={workload: {sensors: workload}})

    sequences = subsample_sequences(data_sets[primary], context.run_length.slow_sequence_count)
    first = sequences[0]
    groups["plain_paper/field_64"] = partial(time_hough_baseline, workload="field_64")
    groups[f"plain_paper/{primary}"] = partial(time_hough_baseline, workload=first.name)
    groups["opencv_terrain/camera_paper_size"] = partial(time_terrain_baselines, workload="camera_paper_size")
    if first.has_camera:
        workload = first.get_workload_name("camera")
        groups[f"opencv_terrain/{primary}"] = partial(time_terrain_baselines, workload=workload)

    groups[f"run/{primary}"] = partial(time_run_command, sequences=sequences)
    groups[f"start/{primary}"] = partial(time_startup, sequences=sequences)
    groups[f"python/{primary}"] = partial(time_python_calls, sequences=sequences)
    for container in ("bag", "mcap", "db3"):
        groups[f"replay_{container}/{primary}"] = partial(time_replay, sequence=first, container=container)
    for model_kind in ("obstacles", "terrain"):
        groups[f"train_{model_kind}/{primary}"] = partial(time_training, sequences=sequences, model_kind=model_kind)
    return groups
