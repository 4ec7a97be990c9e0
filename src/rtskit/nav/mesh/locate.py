"""Which triangle holds a point, or stands for a cell."""

import math
from typing import NamedTuple

import numpy as np

from rtskit.kernels import inline, inner, kernel
from rtskit.nav.mesh.geometry import NONE, position, turn_to


class Index(NamedTuple):
    """For each square of a coarse grid, the triangles whose boxes overlap it."""

    points: np.ndarray
    corners: np.ndarray
    shift: int  # a square's side is 2 to this power
    columns: int
    starts: np.ndarray  # of each square's part of `members`
    members: np.ndarray


def new_index(points: np.ndarray, corners: np.ndarray, height: int, width: int) -> Index:
    shift = int(math.log(3 * height * width / (len(corners) + 3) + 1, 4))
    columns = (width >> shift) + 1
    counts = np.zeros(columns * ((height >> shift) + 1) + 1, np.int64)
    _file(Index(points, corners, shift, columns, counts, np.empty(0, np.int32)), False)
    ends = counts.cumsum()
    index = Index(points, corners, shift, columns, ends, np.empty(ends[-1], np.int32))
    _file(index, True)
    return index


def cell_triangles(index: Index, walkable: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Int32 [y, x]: the triangle at each cell's centre, or one nearby if that was shaved off."""
    cells = np.full(walkable.shape, NONE, np.int32)
    _locate_cells(index, walkable, cells)
    # A tiny area may hold no cell's centre at all.
    x, y = centres.astype(np.int64).T
    spare = np.flatnonzero(cells[y, x] == NONE)
    cells[y[spare], x[spare]] = spare
    y, x = np.nonzero(walkable & (cells == NONE))
    bottom, right = np.subtract(cells.shape, 1)
    while len(y):
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            beside = cells[(y + dy).clip(0, bottom), (x + dx).clip(0, right)]
            cells[y, x] = beside
            y, x = y[beside == NONE], x[beside == NONE]
    return cells


@kernel
def _file(index: Index, write: bool) -> None:
    """Count each square's triangles; or write them, which moves its end back to its start."""
    points, corners, shift, columns, starts, members = index
    for edge in range(0, len(corners), 3):
        (ax, ay), (bx, by) = position(points, corners[edge]), position(points, corners[edge + 1])
        cx, cy = position(points, corners[edge + 2])
        left, right = int(min(ax, bx, cx)) >> shift, (math.ceil(max(ax, bx, cx)) - 1) >> shift
        top, bottom = int(min(ay, by, cy)) >> shift, (math.ceil(max(ay, by, cy)) - 1) >> shift
        for row in range(top, bottom + 1):
            for square in range(row * columns + left, row * columns + right + 1):
                starts[square] += -1 if write else 1
                if write:
                    members[starts[square]] = edge // 3


@inline
def _is_inside(points: np.ndarray, a: int, b: int, x: float, y: float) -> bool:
    """A point on an edge counts as lying just to its east, or else south, as it does in a cell."""
    side = turn_to(points, a, b, x, y)
    if side != 0:
        return side > 0
    (ax, ay), (bx, by) = position(points, a), position(points, b)
    return by < ay or (by == ay and bx > ax)


@inline
def _holds(index: Index, triangle: int, x: float, y: float) -> bool:
    points, corners = index.points, index.corners
    a, b, c = corners[3 * triangle], corners[3 * triangle + 1], corners[3 * triangle + 2]
    return (
        _is_inside(points, a, b, x, y)
        and _is_inside(points, b, c, x, y)
        and _is_inside(points, c, a, x, y)
    )


@inner
def _triangle_at(index: Index, x: float, y: float) -> int:
    square = (int(y) >> index.shift) * index.columns + (int(x) >> index.shift)
    for place in range(index.starts[square], index.starts[square + 1]):
        if _holds(index, index.members[place], x, y):
            return index.members[place]
    return NONE


@kernel
def locate_points(index: Index, points: np.ndarray, triangles: np.ndarray) -> None:
    """Write the triangle that holds each point, which must be on the map, or NONE."""
    for row in range(len(points)):
        triangles[row] = _triangle_at(index, points[row, 0], points[row, 1])


@kernel
def _locate_cells(index: Index, walkable: np.ndarray, cells: np.ndarray) -> None:
    last = NONE
    for y in range(walkable.shape[0]):
        for x in range(walkable.shape[1]):
            if walkable[y, x]:
                if last == NONE or not _holds(index, last, x + 0.5, y + 0.5):
                    last = _triangle_at(index, x + 0.5, y + 0.5)
                cells[y, x] = last
