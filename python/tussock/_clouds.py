"""Converts an array of points to a `CloudView`."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tussock._arrays import AnyArray, Buffer, make_buffer
from tussock._native import CloudView, Error, Field, FieldType

_COLUMN_NAMES = ("x", "y", "z", "intensity")
_TIME_FIELD_NAMES = ("time", "t", "timestamp", "time_stamp", "offset_time")
_FIELD_TYPES = {np.dtype(name): field_type for name, field_type in FieldType.__members__.items()}


class _FieldLayout(NamedTuple):
    """The type and offset of a field within a point record."""

    dtype: np.dtype[Any]
    offset_bytes: int


def make_cloud_view(points: AnyArray, time_s: float | None) -> tuple[CloudView, Buffer]:
    """Returns the view and the buffer that must outlive it. Copies the points only if their layout is unsupported."""
    buffer = make_buffer(points, "points")
    if buffer.dtype.names is None:
        return _make_matrix_view(buffer)
    return _make_record_view(buffer, time_s)


def _make_matrix_view(buffer: Buffer) -> tuple[CloudView, Buffer]:
    if len(buffer.shape) not in (2, 3) or buffer.shape[-1] not in (3, 4):
        raise Error(
            f"points must be N x 3, N x 4, H x W x 3, H x W x 4 or a structured array, not of shape {buffer.shape}; "
            "the last axis holds x, y, z and optionally intensity"
        )
    _check_coordinate("points", buffer.dtype)
    *shape, column_count = buffer.shape
    *strides_bytes, column_stride_bytes = buffer.strides_bytes
    layouts = {
        name: _FieldLayout(buffer.dtype, i * column_stride_bytes) for i, name in enumerate(_COLUMN_NAMES[:column_count])
    }
    if view := _make_zero_copy_view(buffer, shape, strides_bytes, layouts):
        return view, buffer
    source, packed = buffer.require_host_array("points"), np.empty(buffer.shape, _get_supported_dtype(buffer.dtype))
    for column in range(column_count):  # NumPy copies slowly along a short innermost axis.
        packed[..., column] = source[..., column]
    return _make_matrix_view(make_buffer(packed.reshape(-1, column_count), "points"))


def _make_record_view(buffer: Buffer, time_s: float | None) -> tuple[CloudView, Buffer]:
    records = buffer.require_host_array("points")
    names = _find_field_names(records.dtype)
    fields: Any = records.dtype.fields
    layouts = {attribute: _FieldLayout(*fields[name][:2]) for attribute, name in names.items()}
    if view := _make_zero_copy_view(buffer, list(buffer.shape), list(buffer.strides_bytes), layouts):
        view.infer_time_base(time_s)
        return view, buffer
    return _make_record_view(make_buffer(_repack_records(records, names), "points"), time_s)


def _find_field_names(record: np.dtype[Any]) -> dict[str, str]:
    """Maps each attribute of `CloudView` to the name of its field in `record`."""
    present_names = record.names or ()
    if missing := [name for name in _COLUMN_NAMES[:3] if name not in present_names]:
        raise Error(f"points has no field {missing[0]!r}; its fields are {', '.join(present_names)}")
    names = {name: name for name in (*_COLUMN_NAMES, "ring") if name in present_names}
    if time_name := next((name for name in _TIME_FIELD_NAMES if name in present_names), None):
        names["time"] = time_name
    for name in _COLUMN_NAMES[:3]:
        _check_coordinate(f"points[{name!r}]", record[name])
    for name in names.values():
        if record[name].kind not in "uif":
            raise Error(f"points[{name!r}] must be one number per point, not {record[name]}")
    return names


def _check_coordinate(name: str, dtype: np.dtype[Any]) -> None:
    if dtype.kind != "f":
        raise Error(f"{name} must be float32 or float64, in metres, not {dtype}")


def _make_zero_copy_view(
    buffer: Buffer, shape: list[int], strides_bytes: list[int], layouts: dict[str, _FieldLayout]
) -> CloudView | None:
    """Returns None unless the records have a constant stride, do not overlap, and have supported field types."""
    if any(layout.dtype not in _FIELD_TYPES or layout.offset_bytes < 0 for layout in layouts.values()):
        return None
    point_count = math.prod(shape)
    record_bytes = max(layout.offset_bytes + layout.dtype.itemsize for layout in layouts.values())
    axes = [axis for axis in zip(shape, strides_bytes, strict=True) if axis[0] > 1 and point_count > 0]
    stride_bytes = axes[-1][1] if axes else record_bytes
    if stride_bytes < record_bytes:
        return None
    if any(axes[i - 1][1] != math.prod(axes[i]) for i in range(1, len(axes))):
        return None
    view = CloudView(buffer.address, stride_bytes, buffer.on_device)
    view.size = point_count
    for attribute, layout in layouts.items():
        setattr(view, attribute, Field(_FIELD_TYPES[layout.dtype], layout.offset_bytes))
    return view


def _get_supported_dtype(dtype: np.dtype[Any]) -> np.dtype[Any]:
    native = dtype.newbyteorder("=")
    return native if native in _FIELD_TYPES else np.dtype(np.float32 if dtype.itemsize <= 2 else np.float64)


def _repack_records(records: NDArray[Any], names: dict[str, str]) -> NDArray[Any]:
    packed = np.empty(
        records.shape, [(attribute, _get_supported_dtype(records.dtype[name])) for attribute, name in names.items()]
    )
    for attribute, name in names.items():
        packed[attribute] = records[name]
    return packed
