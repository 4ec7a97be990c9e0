"""Finding what is near, in time that grows with the number of units and not with its square."""

import math

import numpy as np

from rtskit.kernels import inner, kernel

MAX_CELLS = 128  # along a side


class Buckets:
    """UNIT rows filed by square cell: `first[y, x]` starts a chain that `following` continues."""

    def __init__(self, rows: np.ndarray, shape: tuple[int, ...], cell: float = 4.0) -> None:
        self.rows = rows
        self.cell = float(max(cell, max(shape) / MAX_CELLS))
        cells = int(shape[0] / self.cell) + 1, int(shape[1] / self.cell) + 1
        self.first = np.empty(cells, np.int32)
        self.following = np.empty(len(rows), np.int32)
        _file(rows, self.cell, self.first, self.following)

    def nearest(
        self, seekers: np.ndarray, extent: np.ndarray, reach: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each seeker, the nearest row and the gap to it; -1 and inf if none is within `reach`.

        A gap is the distance between centres less the `extent` (by type) of the row.
        """
        index, gap = np.empty(len(seekers), np.int64), np.empty(len(seekers))
        _nearest(
            seekers, self.rows, self.cell, self.first, self.following, extent, reach, index, gap
        )
        return index, gap


@inner
def cell_span(centre: float, radius: float, cell: float, cells: int) -> tuple[int, int]:
    """The first cell within `radius` of `centre` along one axis, and one past the last."""
    return max(0, int((centre - radius) / cell)), min(cells, int((centre + radius) / cell) + 1)


@kernel
def _file(rows: np.ndarray, cell: float, first: np.ndarray, following: np.ndarray) -> None:
    for y in range(first.shape[0]):
        for x in range(first.shape[1]):
            first[y, x] = -1
    for i in range(len(rows)):
        x = max(0, min(first.shape[1] - 1, int(rows[i].x / cell)))
        y = max(0, min(first.shape[0] - 1, int(rows[i].y / cell)))
        following[i] = first[y, x]
        first[y, x] = i


@kernel
def _nearest(
    seekers: np.ndarray,
    rows: np.ndarray,
    cell: float,
    first: np.ndarray,
    following: np.ndarray,
    extent: np.ndarray,
    reach: float,
    index: np.ndarray,
    gap: np.ndarray,
) -> None:
    widest = 0.0
    for j in range(len(rows)):
        widest = max(widest, extent[rows[j].type])
    for i in range(len(seekers)):
        seeker = seekers[i]
        index[i], gap[i] = -1, math.inf
        left, right = cell_span(seeker.x, reach + widest, cell, first.shape[1])
        top, bottom = cell_span(seeker.y, reach + widest, cell, first.shape[0])
        for y in range(top, bottom):
            for x in range(left, right):
                j = first[y, x]
                while j >= 0:
                    dx, dy = rows[j].x - seeker.x, rows[j].y - seeker.y
                    between = math.sqrt(dx * dx + dy * dy) - extent[rows[j].type]
                    if between <= reach and between < gap[i]:
                        index[i], gap[i] = j, between
                    j = following[j]
