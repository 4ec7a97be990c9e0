"""`Grid`: shortest paths, distances and reachability on an array of walkable cells."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rtskit.kernels import inner, kernel
from rtskit.model.errors import InputError
from rtskit.nav.areas import ANY_AREA, NOWHERE, area_at, nearest_cell, number_areas, refresh
from rtskit.nav.bits import Board, is_open, new_board, set_open, unsigned
from rtskit.nav.checks import as_cells, as_walkable, off_map
from rtskit.nav.costs import Costs, flat_costs
from rtskit.nav.distances import distance_field, flat_steps, open_neighbours
from rtskit.nav.search import Search, find_path, new_search, trace_corners
from rtskit.nav.weighted import Ground, Scratch, cheapest_path, new_scratch

Point = Sequence[float] | np.ndarray
_DIAGONAL_EXTRA = math.sqrt(2) - 1


class Path(NamedTuple):
    """A shortest path."""

    points: np.ndarray  # int32 [n, 2]: every cell as (x, y), from the start to the goal
    length: float  # in tiles
    cost: float  # the length, unless costs were given


class Grid:
    """Paths on a 2-D array, indexed [y, x], whose nonzero cells are walkable. It is copied.

    Moves go in 8 directions, a diagonal costs √2, and corners are not cut. Points are (x, y), and a
    fractional one means the cell that holds it. A point off the map raises `ValueError`.

    >>> grid = Grid([[1, 0, 1],
    ...              [1, 1, 1]])
    >>> path = grid.path((0, 0), (2, 0))
    >>> path.points.tolist(), path.length
    ([[0, 0], [0, 1], [1, 1], [2, 1], [2, 0]], 4.0)
    >>> grid.set_walkable([(1, 1)], False)
    >>> grid.path((0, 0), (2, 0)) is None
    True
    """

    def __init__(self, walkable: ArrayLike) -> None:
        self._walkable = as_walkable(walkable)
        self.height, self.width = self._walkable.shape
        self._board = new_board(self._walkable[np.newaxis])
        self._search = new_search(self.height, self.width)
        self._points = np.empty((self._walkable.size, 2), np.int32)
        self._areas: np.ndarray | None = None
        self._neighbours: np.ndarray | None = None
        self._scratch: Scratch | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        # Copies and pickles leave the scratch space behind.
        return type(self), (self._walkable,)

    @property
    def walkable(self) -> np.ndarray:
        """A read-only view of the cells: bool [y, x]."""
        view = self._walkable.view()
        view.flags.writeable = False
        return view

    @property
    def areas(self) -> np.ndarray:
        """Read-only int32 [y, x]: 0 on walls, else the connected area, from 1 in reading order."""
        if self._areas is None:
            areas = np.zeros(self._walkable.shape, np.int32)
            number_areas(self._board, np.zeros(self._board.areas.size, np.int32), areas)
            areas.flags.writeable = False
            self._areas = areas
        return self._areas

    def path(
        self,
        start: Point,
        goal: Point,
        *,
        costs: Costs | ArrayLike | None = None,
        snap: bool = False,
    ) -> Path | None:
        """A shortest path, or None if there is none, which takes no search.

        An end on a wall has no path, unless `snap` moves it to the nearest walkable cell.
        """
        if snap:
            start, goal = self.nearest_free(start) or start, self.nearest_free(goal) or goal
        ends = *self._cell(start), *self._cell(goal)
        if costs is None:
            count, diagonals = _path(*self._board, *self._search, self._points, *ends)
            cost = count - 1 + diagonals * _DIAGONAL_EXTRA
        else:
            if self._neighbours is None:
                self._neighbours = open_neighbours(self._walkable)
            ground = Ground(
                self._neighbours.ravel(),
                flat_steps(self.width),
                *flat_costs(costs, self._walkable.shape),
            )
            if not _connected(self._board, *ends):
                return None
            self._scratch = self._scratch or new_scratch(self._walkable.size)
            count, diagonals, cost = cheapest_path(*ground, *self._scratch, self._points, *ends)
        if not count:
            return None
        return Path(self._points[:count].copy(), count - 1 + diagonals * _DIAGONAL_EXTRA, cost)

    def distances(self, goals: ArrayLike) -> np.ndarray:
        """Float [y, x]: the walk to the nearest goal, or inf. Goals on walls reach nothing."""
        cells = self._cells(goals)
        if self._neighbours is None:
            self._neighbours = open_neighbours(self._walkable)
        return distance_field(self._walkable, self._neighbours, cells)

    def connected(self, a: Point, b: Point) -> bool:
        """Whether there is a path between two points."""
        return _connected(self._board, *self._cell(a), *self._cell(b))

    def nearest_free(self, point: Point) -> tuple[int, int] | None:
        """The walkable cell nearest to a point's cell, in a straight line. None if all is wall."""
        x, y = _nearest_free(self._board, *self._cell(point))
        return None if x == NOWHERE else (x, y)

    def set_walkable(self, points: ArrayLike, walkable: bool) -> None:
        """Open or close some cells. If any is off the map, none changes."""
        _set_cells(self._board, self._walkable, self._cells(points), bool(walkable))
        self._areas = self._neighbours = None

    def _cell(self, point: Point) -> tuple[int, int]:
        try:
            x, y = point
            if 0 <= x < self.width and 0 <= y < self.height:
                return int(x), int(y)
        except (TypeError, ValueError):
            raise InputError(f"a point is two numbers, (x, y), not {point!r}") from None
        raise off_map(x, y, self.width, self.height)

    def _cells(self, points: ArrayLike) -> np.ndarray:
        return as_cells(points, self.width, self.height)


@kernel
def _connected(board: Board, x: int, y: int, other_x: int, other_y: int) -> bool:
    if not (is_open(board, 0, x, y) and is_open(board, 0, other_x, other_y)):
        return False
    refresh(board, 0)
    area = area_at(board.rows, board.areas, 0, x, y)
    return area == area_at(board.rows, board.areas, 0, other_x, other_y)


@kernel
def _nearest_free(board: Board, x: int, y: int) -> tuple[int, int]:
    return nearest_cell(board.rows, board.areas, 0, ANY_AREA, (x, y, x, y), x, y)


@kernel
def _set_cells(board: Board, walkable: np.ndarray, cells: np.ndarray, value: bool) -> None:
    for index in range(len(cells)):
        x, y = cells[index, 0], cells[index, 1]
        set_open(board, 0, x, y, value)
        walkable[y, x] = value


@kernel
def _path(
    rows: np.ndarray,
    columns: np.ndarray,
    areas: np.ndarray,
    stale: np.ndarray,
    nodes: np.ndarray,
    node_at: np.ndarray,
    heap: np.ndarray,
    points: np.ndarray,
    x: int,
    y: int,
    goal_x: int,
    goal_y: int,
) -> tuple[int, int]:
    """Write a path's cells, and count them and its diagonals. Loose arrays make a cheaper call."""
    board = Board(rows, columns, areas, stale)
    if not _connected(board, x, y, goal_x, goal_y):
        return 0, 0
    goal = find_path(board, Search(nodes, node_at, heap), 0, x, y, goal_x, goal_y)
    return _fill_in(points, trace_corners(nodes, goal, points), x, y)


@inner
def _fill_in(points: np.ndarray, corners: int, start_x: int, start_y: int) -> tuple[int, int]:
    """Replace a path's turning points by all its cells. Returns its cells and diagonal steps."""
    count, diagonals = 1, 0
    x, y = start_x, start_y
    for corner in range(corners):
        wide, high = abs(points[corner, 0] - x), abs(points[corner, 1] - y)
        count += max(wide, high)
        diagonals += min(wide, high)
        x, y = points[corner, 0], points[corner, 1]
    # From the end, so that no turning point is overwritten before it is read.
    place = count - 1
    for corner in range(corners - 2, -2, -1):
        to_x = points[corner, 0] if corner >= 0 else start_x
        to_y = points[corner, 1] if corner >= 0 else start_y
        dx, dy = (to_x > x) - (to_x < x), (to_y > y) - (to_y < y)
        while x != to_x or y != to_y:
            points[unsigned(place), 0], points[unsigned(place), 1] = x, y
            x, y, place = x + dx, y + dy, place - 1
    points[0, 0], points[0, 1] = x, y
    return count, diagonals
