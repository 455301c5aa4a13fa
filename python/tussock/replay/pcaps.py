"""Reads packet captures of Velodyne and Ouster lidars."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from tussock import Error
from tussock._extras import require_extra
from tussock.replay.recording import Recording, Scan

_OUSTER_POINT_DTYPE = np.dtype([("x", "f4"), ("y", "f4"), ("z", "f4"), ("intensity", "f4"), ("ring", "u4")])


def open_pcap(path: Path, metadata: Path | None) -> Recording:
    """Ouster packets cannot be decoded without metadata, so a capture without metadata is read as Velodyne."""
    if metadata is None and path.with_suffix(".json").exists():
        metadata = path.with_suffix(".json")
    if metadata is None:
        return Recording([path], _read_velodyne_scans(path), [("Lidar", "Velodyne")])
    if not metadata.is_file():
        raise Error(f"{metadata}: no such file")
    return Recording(
        [path, metadata], _read_ouster_scans(path, metadata), [("Lidar", f"Ouster, with metadata {metadata}")]
    )


def _read_velodyne_scans(path: Path) -> Iterator[Scan]:
    with require_extra("velodyne", "a Velodyne capture (for an Ouster capture, pass --metadata)"):
        import velodyne_decoder

    is_empty = True
    for stamp, points in velodyne_decoder.read_pcap(str(path), as_pcl_structs=True):
        is_empty = False
        yield Scan(0, stamp.host, points)
    if is_empty:
        raise Error(f"{path}: no Velodyne packets found; for an Ouster capture, pass its JSON file as --metadata")


def _read_ouster_scans(path: Path, metadata: Path) -> Iterator[Scan]:
    with require_extra("ouster", "an Ouster capture"):
        from ouster.sdk import core, open_source

    with closing(open_source(str(path), meta=[str(metadata)])) as source:
        xyz_lookup_table = core.XYZLutFloat(source.sensor_info[0])
        for (sweep,) in source:
            if sweep is None:
                continue
            xyz = xyz_lookup_table(sweep)
            points = np.empty(xyz.shape[:2], _OUSTER_POINT_DTYPE)
            points["x"], points["y"], points["z"] = np.moveaxis(xyz, -1, 0)
            points["intensity"] = sweep.field("SIGNAL" if sweep.has_field("SIGNAL") else "REFLECTIVITY")
            points["ring"] = np.arange(sweep.h)[:, np.newaxis]
            yield Scan(0, int(sweep.timestamp.max()) * 1e-9, points.ravel())
