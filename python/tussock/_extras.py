"""Errors from optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

from tussock._native import Error


@contextmanager
def require_extra(extra: str, feature: str) -> Iterator[None]:
    """Converts a failed import of an optional dependency to an `Error` that names the extra to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise Error(f"{feature} requires the module {error.name}: pip install 'tussock[{extra}]'") from error


def describe_error(error: Exception) -> str:
    """Returns the exception's message, or its type name if it has none. Readers raise many types for corrupt data."""
    return str(error) or type(error).__name__
