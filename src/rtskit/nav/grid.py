"""`Grid`: paths, fields and reachability on an array of walkable cells."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rtskit.model.errors import InputError
from rtskit.nav import checks, queries
from rtskit.nav.areas import NOWHERE, number_areas
from rtskit.nav.batches import find_paths
from rtskit.nav.bits import new_board
from rtskit.nav.clearance import clearance_of
from rtskit.nav.costs import Costs, flat_costs
from rtskit.nav.distances import (
    DIAGONAL_EXTRA,
    distance_field,
    flat_steps,
    open_neighbours,
    steps_back,
)
from rtskit.nav.results import Flow, Path
from rtskit.nav.search import new_search
from rtskit.nav.smoothing import smooth_path
from rtskit.nav.weighted import Ground, Scratch, cheapest_path, cost_field, new_scratch

Point = Sequence[float] | np.ndarray
AnyCosts = Costs | ArrayLike | None


class Grid:
    """Paths on a 2-D array, indexed [y, x], whose nonzero cells are walkable. It is copied.

    A `Map` or another `Grid` stands for its `walkable`.

    Moves go in 8 directions, a diagonal costs √2, and corners are not cut. Points are (x, y), and a
    fractional one means the cell that holds it. A point off the map raises `ValueError`.
    `heights` ([y, x]) only keeps snapping on one level: cliffs must be walls in `walkable`.

    In any call, `costs` ([y, x], or a `Costs`) is the price of a tile's walk in each cell, from 0
    to inf, which is a wall. `size` is the side of a square unit, in cells: see `clearance`.

    >>> grid = Grid([[1, 0, 1],
    ...              [1, 1, 1]])
    >>> path = grid.path((0, 0), (2, 0))
    >>> path.points.tolist(), path.length
    ([[0, 0], [0, 1], [1, 1], [2, 1], [2, 0]], 4.0)
    >>> grid.path((0, 0), (2, 0), costs=[[1, 1, 1], [1, 5, 1]]).cost
    8.0
    >>> grid.set_walkable([(1, 1)], False)
    >>> grid.path((0, 0), (2, 0)) is None
    True
    """

    def __init__(self, walkable: checks.Terrain, heights: ArrayLike | None = None) -> None:
        self._walkable = checks.as_walkable(walkable)
        self.height, self.width = shape = self._walkable.shape
        self._heights = None if heights is None else checks.as_heights(heights, shape)
        self._board = new_board(self._walkable[np.newaxis])
        self._search = new_search(self.height, self.width)
        self._points = np.empty((self._walkable.size, 2), np.int32)
        self._scratch: Scratch | None = None
        self._forget()

    def _forget(self) -> None:
        """Drop all that is worked out from the cells on first use."""
        self._areas: np.ndarray | None = None
        self._clearance: np.ndarray | None = None
        self._neighbours: np.ndarray | None = None
        self._larger: dict[int, Grid] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        # Copies and pickles leave the scratch space behind.
        return type(self), (self._walkable, self._heights)

    @property
    def walkable(self) -> np.ndarray:
        """A read-only view of the cells: bool [y, x]."""
        return checks.read_only(self._walkable)

    @property
    def areas(self) -> np.ndarray:
        """Read-only int32 [y, x]: 0 on walls, else the connected area, from 1 in reading order."""
        if self._areas is None:
            areas = np.zeros(self._walkable.shape, np.int32)
            number_areas(self._board, np.zeros(self._board.areas.size, np.int32), areas)
            self._areas = checks.read_only(areas)
        return self._areas

    @property
    def clearance(self) -> np.ndarray:
        """Read-only int32 [y, x]: the largest size that can stand on each cell, and 0 on walls.

        A unit stands on its middle cell, or if its size is even, the first of the middle four.

        >>> Grid(np.ones((3, 4))).clearance.tolist()
        [[2, 2, 2, 1], [2, 3, 3, 1], [1, 1, 1, 1]]
        """
        if self._clearance is None:
            self._clearance = checks.read_only(clearance_of(self._walkable))
        return self._clearance

    def path(
        self,
        start: Point,
        goal: Point,
        *,
        costs: AnyCosts = None,
        size: int = 1,
        snap: bool = False,
    ) -> Path | None:
        """A shortest or cheapest path, or None if there is none.

        An end on a wall has no path, unless `snap` moves it to `nearest_free`.
        """
        grid = self._sized(size)
        if snap:
            start, goal = grid.nearest_free(start) or start, grid.nearest_free(goal) or goal
        ends, points, cost = self._cell(start) + self._cell(goal), grid._points, None
        if costs is None:
            count, diagonals = queries.shortest_path(*grid._board, *grid._search, points, *ends)
        else:
            ground, scratch = grid._weights(costs, size)
            count, diagonals, cost = cheapest_path(*grid._board, *ground, *scratch, points, *ends)
        if not count:
            return None
        length = count - 1 + diagonals * DIAGONAL_EXTRA
        return Path(points[:count].copy(), length, length if cost is None else cost)

    def paths(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        costs: AnyCosts = None,
        size: int = 1,
        snap: bool = False,
    ) -> list[Path | None]:
        """As `path`, for each start and its goal. A single start or goal serves for all.

        >>> [path and path.length for path in Grid([[1, 1, 0, 1]]).paths((0, 0), [(1, 0), (3, 0)])]
        [1.0, None]
        """
        grid, pairs = self._sized(size), checks.as_pairs(starts, goals, self.width, self.height)
        if snap:
            ends = pairs.reshape(-1, 2)
            for index in np.flatnonzero(~grid._walkable[ends[:, 1], ends[:, 0]]):
                ends[index] = grid.nearest_free(ends[index]) or ends[index]
        weights = None if costs is None else grid._weights(costs, size)
        return find_paths(grid._board, grid._search, weights, pairs)

    def smooth(self, path: Path | ArrayLike, *, costs: AnyCosts = None, size: int = 1) -> Path:
        """A path cut down to straight legs, centre to centre, that touch no wall and cost no more.

        Give the `costs` and `size` that the path was found with. A blocked one raises `ValueError`.

        >>> grid = Grid(np.ones((4, 5)))
        >>> legs = grid.smooth(grid.path((0, 0), (4, 3)))
        >>> legs.points.tolist(), legs.length
        ([[0, 0], [4, 3]], 5.0)
        """
        walkable = self._sized(size)._walkable
        flat = None if costs is None else flat_costs(costs, walkable.shape, int(size))[0]
        return smooth_path(
            walkable, flat, self._cells(path.points if isinstance(path, Path) else path)
        )

    def distances(self, goals: ArrayLike, *, costs: AnyCosts = None, size: int = 1) -> np.ndarray:
        """Float [y, x]: the length or cost of the walk to the nearest goal, or inf.

        Goals on walls reach nothing.
        """
        return self._spread(goals, costs, size)[0]

    def flow(self, goals: ArrayLike, *, costs: AnyCosts = None, size: int = 1) -> Flow:
        """The next step from every cell toward its nearest goal, with the `distances`.

        >>> Grid([[1, 1, 1, 1]]).flow([(0, 0), (3, 0)]).steps.tolist()
        [[[0, 0], [-1, 0], [1, 0], [0, 0]]]
        """
        field, arrivals = self._spread(goals, costs, size)
        return Flow(steps_back(field, arrivals), field)

    def connected(self, a: Point, b: Point, *, size: int = 1) -> bool:
        """Whether there is a path between two points, which takes no search."""
        return queries.connected(*self._sized(size)._board, *self._cell(a), *self._cell(b))

    def nearest_free(self, point: Point, *, size: int = 1) -> tuple[int, int] | None:
        """The walkable cell nearest to a point's cell, in a straight line. None if all is wall.

        Any cell of the same height comes before all others.
        """
        grid, cell, x = self._sized(size), self._cell(point), NOWHERE
        if self._heights is not None:
            x, y = queries.nearest_on_level(grid._walkable, self._heights, *cell)
        if x == NOWHERE:
            x, y = queries.nearest_free(grid._board, *cell)
        return None if x == NOWHERE else (x, y)

    def set_walkable(self, points: ArrayLike, walkable: ArrayLike) -> None:
        """Open or close cells, by one value for all or one each. On bad input, none changes.

        Of two values for one cell, the last counts.
        """
        cells = self._cells(points)
        if walkable is True or walkable is False:
            queries.set_cells(*self._board, self._walkable, cells, walkable)
        else:
            flags = checks.as_flags(walkable, "walkable", len(cells))
            last = np.unique(cells[::-1] @ (1, self.width), return_index=True)[1]
            cells, flags = cells[::-1][last], flags[::-1][last]
            for value in (True, False):
                queries.set_cells(*self._board, self._walkable, cells[flags == value], value)
        self._forget()

    def _sized(self, size: int) -> "Grid":
        """The grid of the cells where a unit of this size can stand."""
        if type(size) is int and size == 1:
            return self
        size = checks.as_size(size)
        if size > 1 and size not in self._larger:
            self._larger[size] = Grid(self.clearance >= size)
            self._larger[size]._heights = self._heights
        return self._larger.get(size, self)

    def _open_neighbours(self) -> np.ndarray:
        if self._neighbours is None:
            self._neighbours = open_neighbours(self._walkable).ravel()
        return self._neighbours

    def _weights(self, costs: Costs | ArrayLike, size: int) -> tuple[Ground, Scratch]:
        flat, least = flat_costs(costs, self._walkable.shape, int(size))
        if self._scratch is None:
            self._scratch = new_scratch(self._walkable.size)
        return Ground(self._open_neighbours(), flat_steps(self.width), flat, least), self._scratch

    def _spread(
        self, goals: ArrayLike, costs: AnyCosts, size: int
    ) -> tuple[np.ndarray, np.ndarray]:
        grid, cells = self._sized(size), self._cells(goals)
        if costs is None:
            return distance_field(grid._walkable, grid._open_neighbours(), cells)
        return cost_field(grid._walkable, *grid._weights(costs, size), cells)

    def _cell(self, point: Point) -> tuple[int, int]:
        try:
            x, y = point
            if 0 <= x < self.width and 0 <= y < self.height:
                return int(x), int(y)
        except (TypeError, ValueError):
            raise InputError(f"a point is two numbers, (x, y), not {point!r}") from None
        raise checks.off_map(x, y, self.width, self.height)

    def _cells(self, points: ArrayLike) -> np.ndarray:
        return checks.as_cells(points, self.width, self.height)
