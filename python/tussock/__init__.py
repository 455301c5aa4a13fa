"""Labels lidar points as ground, foliage or solid, classifies terrain, and builds a cost map for outdoor robots.

>>> result = tussock.Pipeline().process(points)
>>> solid = points[tussock.is_obstacle(result.label)]
"""

from tussock._images import Image
from tussock._labels import (
    HIGHEST_FREE_COST,
    LETHAL_COST,
    NO_MOVING_OBJECT,
    OBSERVED_MOVING_OBJECT,
    POSSIBLE_MOVING_OBJECT,
    UNKNOWN_COST,
    Label,
    is_free,
    is_obstacle,
)
from tussock._native import Error, Map, Mounting, PoseCorrection, Result, TerrainGrid, cuda_version
from tussock._native import version as __version__
from tussock._pipeline import Pipeline

__all__ = [
    "HIGHEST_FREE_COST",
    "LETHAL_COST",
    "NO_MOVING_OBJECT",
    "OBSERVED_MOVING_OBJECT",
    "POSSIBLE_MOVING_OBJECT",
    "UNKNOWN_COST",
    "Error",
    "Image",
    "Label",
    "Map",
    "Mounting",
    "Pipeline",
    "PoseCorrection",
    "Result",
    "TerrainGrid",
    "__version__",
    "cuda_version",
    "is_free",
    "is_obstacle",
]
