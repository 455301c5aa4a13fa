"""Converts an array of class probabilities to a `ClassProbabilityView`."""

import numpy as np

from tussock._arrays import AnyArray, Buffer, make_buffer
from tussock._native import ClassProbabilityView, Error


def make_probability_view(array: AnyArray, name: str) -> tuple[ClassProbabilityView, Buffer]:
    """Returns the view and the buffer that must outlive it. `name` identifies the array in error messages."""
    values = make_buffer(array, name)
    if values.dtype.kind != "f" or len(values.shape) != 3 or 0 in values.shape:
        raise Error(f"{name} must be floats, H x W x classes, not {values.dtype} of shape {values.shape}")
    if values.dtype != np.float32 or any(
        offset < 0 or offset % 4 for offset in (values.address, *values.strides_bytes)
    ):
        values = make_buffer(values.require_host_array(name).astype(np.float32, order="C"), name)
    return ClassProbabilityView(values.address, values.shape, values.strides_bytes, values.on_device), values
