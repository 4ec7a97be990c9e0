"""Paths for a body of some size: those of a point, on ground where every wall has grown.

Walls grow by the radius in x and in y, so they stay square to the map. Their edges then lie on a
grid of uneven cells, which is traced like any other.
"""

import math

import numpy as np

from rtskit.nav.mesh.geometry import NONE
from rtskit.nav.mesh.outline import X, Y, trace
from rtskit.nav.mesh.surface import Surface

_STEPS = 1 << 14  # to a tile: the most at which floats multiply any map's coordinates exactly


class Clearance:
    """The ground where the centre of a body can be."""

    def __init__(self, walkable: np.ndarray, radius: float, spacing: int) -> None:
        self._walkable, self._radius = walkable, radius
        # Just under the radius, so that a gap of exactly the body's width keeps some ground.
        reach = max(math.ceil(radius * _STEPS) - 1, 1)
        reach -= reach % (_STEPS // 2) == 0
        self._reach = reach / _STEPS
        columns, fits = _shrink(walkable.T, reach)
        rows, fits = _shrink(fits.T, reach)
        outline = trace(fits, 2 * spacing).vertices
        outline[:, X], outline[:, Y] = columns[outline[:, X]], rows[outline[:, Y]]
        self._surface = Surface(outline, walkable.shape, 1 / _STEPS)

    def path(self, ends: np.ndarray) -> np.ndarray | None:
        """The points of a path between two points, or None."""
        clear = ends.copy()
        for end in np.flatnonzero(self._surface.locate(ends) == NONE):
            if (point := self._step_clear(ends[end])) is None:
                return None
            clear[end] = point
        if (points := self._surface.path(clear)) is None:
            return None
        # Put the bends at the full radius from their walls.
        bends = points[1:-1]
        bends += np.where((bends - self._reach) % 1 == 0, 1, -1) * (self._radius - self._reach)
        stepped = (clear != ends).any(axis=1)
        return np.concatenate([ends[:1][stepped[:1]], points, ends[1:][stepped[1:]]])

    def _step_clear(self, point: np.ndarray) -> np.ndarray | None:
        """Near a corner a circle may fit where its square does not. Find a step to more room."""
        radius, size = self._radius, self._walkable.shape[::-1]
        if (point < radius).any() or (point + radius > size).any():
            return None
        low = np.floor(point - 2 * radius).astype(int).clip(0)
        high = np.ceil(point + 2 * radius).astype(int)
        walls = low + np.argwhere(~self._walkable[low[1] : high[1], low[0] : high[0]])[:, ::-1]
        away = point - point.clip(walls, walls + 1)
        gaps = np.hypot(*away.T)
        if (gaps < radius).any():
            return None
        # The nearest ground is on a grown wall, straight along x or y, or at a corner of two.
        xs, ys = (
            np.append(np.add.outer(np.arange(first, last + 1), (-radius, radius)), here)
            for first, last, here in zip(low, high, point, strict=True)
        )
        places = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
        places = places[((abs(places - point) <= radius) & (places > 0) & (places < size)).all(1)]
        places = places[self._surface.locate(places) != NONE]
        for place in places[np.hypot(*(places - point).T).argsort()]:
            # A wall lies wholly beyond the line through its nearest point, square to the gap.
            if (away @ (place - point) >= (radius - gaps) * gaps).all():
                return place
        return None


def _shrink(is_open: np.ndarray, reach: int) -> tuple[np.ndarray, np.ndarray]:
    """Grow walls along the first axis. Returns the lines between the new cells, and those cells."""
    side = len(is_open)
    lines = np.arange(side + 1) * _STEPS
    lines = np.union1d(lines - reach, lines + reach)
    lines = lines[(lines >= reach) & (lines <= side * _STEPS - reach)]
    walls_before = np.zeros((side + 1, is_open.shape[1]), np.int16)
    walls_before[1:] = ~is_open
    for row in range(side):  # `cumsum` is many times slower along this axis
        walls_before[row + 1] += walls_before[row]
    first, last = (lines[:-1] - reach) // _STEPS, (lines[:-1] + reach) // _STEPS
    return lines, walls_before[first] == walls_before[last + 1]
