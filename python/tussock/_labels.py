"""The values of point labels and map layers."""

import enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

UNKNOWN_COST = -1
HIGHEST_FREE_COST = 98
LETHAL_COST = 100

NO_MOVING_OBJECT = 0
OBSERVED_MOVING_OBJECT = 1
POSSIBLE_MOVING_OBJECT = 2  # A moving object was lost from view, and may be in this unobserved cell.


class Label(enum.IntEnum):
    """The values of `Result.label`. Never treat `UNKNOWN` as free."""

    UNKNOWN = 0
    GROUND = 1
    FOLIAGE = 2
    CURVED_OBSTACLE = 3
    FLAT_OBSTACLE = 4


def is_obstacle(label: NDArray[np.integer[Any]]) -> NDArray[np.bool_]:
    """Returns a mask of the labels that denote solid obstacles."""
    return label >= Label.CURVED_OBSTACLE.value


def is_free(cost: NDArray[np.integer[Any]]) -> NDArray[np.bool_]:
    """Returns a mask of the traversable costs. Unlike `cost < 100`, it excludes unknown cells."""
    return (cost >= 0) & (cost <= HIGHEST_FREE_COST)
