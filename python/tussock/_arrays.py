"""A common descriptor for NumPy arrays and for DLPack arrays in device memory."""

from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tussock._native import Error, Tensor

_CUDA_DEVICE_TYPES = (2, 13)  # DLPack's kDLCUDA and kDLCUDAManaged.
_LEGACY_STREAM = 1


class SupportsDLPack(Protocol):
    """An array that implements the DLPack protocol, such as those of PyTorch, CuPy and JAX."""

    def __dlpack__(self, *, stream: Any = ...) -> Any: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...


AnyArray: TypeAlias = ArrayLike | SupportsDLPack


class Buffer(NamedTuple):
    """The address and layout of an array. The address is valid during the lifetime of `owner`."""

    owner: NDArray[Any] | Tensor
    address: int
    shape: tuple[int, ...]
    strides_bytes: tuple[int, ...]
    dtype: np.dtype[Any]

    @property
    def on_device(self) -> bool:
        return isinstance(self.owner, Tensor)

    def require_host_array(self, name: str) -> NDArray[Any]:
        """Returns the NumPy array, to copy an unsupported layout. Raises `Error` for device memory."""
        if isinstance(self.owner, Tensor):
            raise Error(
                f"{name} on the GPU cannot be read as {self.dtype} with strides of {self.strides_bytes} bytes; "
                "make the array contiguous, and of a supported type"
            )
        return self.owner


def make_buffer(array: Any, name: str) -> Buffer:
    """Describes `array` without copying it. `name` identifies it in error messages."""
    if not isinstance(array, np.ndarray):
        if hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] in _CUDA_DEVICE_TYPES:
            # The producer makes this stream wait for its pending work, and the frame then runs on it.
            tensor = Tensor(array.__dlpack__(stream=_LEGACY_STREAM))
            return Buffer(
                tensor, tensor.address, tuple(tensor.shape), tuple(tensor.strides_bytes), np.dtype(tensor.type_code)
            )
        try:
            is_dlpack_only = hasattr(array, "__dlpack__") and not hasattr(array, "__array__")
            array = np.from_dlpack(array) if is_dlpack_only else np.asarray(array)
        except (TypeError, ValueError) as error:
            raise Error(f"{name} must be an array: {error}") from error
    if isinstance(array, np.ma.MaskedArray):
        raise Error(f"{name} is a masked array, whose mask would be ignored; pass the result of filled(0)")
    return Buffer(array, array.ctypes.data, array.shape, array.strides, array.dtype)
