"""Where the ground changes level."""

import numpy as np

from rtskit.model import Map

_SIDE_BY_SIDE = ((np.s_[:, 1:], np.s_[:, :-1]), (np.s_[1:], np.s_[:-1]))


def find_ramps(map: Map) -> np.ndarray:
    """Bool [y, x]: the walkable cells that share a side with a walkable cell on another level."""
    return _steps(map.heights, map.walkable)


def find_cliffs(map: Map) -> np.ndarray:
    """Bool [y, x]: the walls that share a side with land on another level."""
    return _steps(map.heights, ~map.water) & ~map.walkable


def _steps(heights: np.ndarray, among: np.ndarray) -> np.ndarray:
    steps = np.zeros(heights.shape, bool)
    for one, other in _SIDE_BY_SIDE:
        differ = (heights[one] != heights[other]) & among[one] & among[other]
        steps[one] |= differ
        steps[other] |= differ
    return steps
