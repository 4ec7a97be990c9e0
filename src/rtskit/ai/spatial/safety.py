"""Where to stand, and which way to go, given a field of danger."""

import functools

import numpy as np
from numpy.typing import ArrayLike

from rtskit.ai.spatial.checks import as_field, as_number, as_points, grid_of, off_walls
from rtskit.model import InputError
from rtskit.nav import Grid, Path
from rtskit.nav.checks import Terrain, as_walkable, check_shape
from rtskit.nav.grid import Point


def safest_spot(
    danger: ArrayLike, start: Point, reach: float, terrain: Terrain | None = None
) -> tuple[int, int] | None:
    """The cell of least `danger` [y, x] within `reach` tiles, and of several the nearest.

    With `terrain` the reach is a walk, from the nearest free cell if the start is a wall, and the
    answer is None if all is wall. Without, it is a flight.

    >>> safest_spot([[0, 1, 5, 9, 2, 2]], (3, 0), reach=2)
    (1, 0)
    """
    field, reach = as_field(danger, "danger"), as_number(reach, "reach")
    x, y = _cell(start, field.shape)
    if terrain is not None:
        walkable = as_walkable(terrain)
        check_shape(field, "danger", walkable.shape)
        ((x, y),) = off_walls(terrain, (x, y)).tolist()
    left, top = max(0, x - int(reach)), max(0, y - int(reach))
    window = np.s_[top : y + int(reach) + 1, left : x + int(reach) + 1]
    if terrain is None:
        rows, columns = np.indices(field[window].shape)
        ways = np.hypot(columns + left - x, rows + top - y)
    else:
        ways = Grid(walkable[window]).distances((x - left, y - top))
    reached = ways <= reach
    if not reached.any():
        return None
    safest = reached & (field[window] == field[window][reached].min())
    row, column = divmod(int(np.where(safest, ways, np.inf).argmin()), ways.shape[1])
    return left + column, top + row


def safest_path(
    danger: ArrayLike,
    start: Point,
    goal: Point,
    terrain: Terrain | None = None,
    *,
    caution: float = 1,
) -> Path | None:
    """The cheapest path when a tile costs 1 + `caution` × `danger` [y, x]; None if there is none.

    Without `terrain` it is a flyer's, which may use every cell of the map and never leaves it.
    An end on a wall is moved to the nearest free cell. Infinite danger closes a cell.
    Pass a `Grid` as the terrain if you ask often.

    >>> safest_path([[0, 9, 0],
    ...              [0, 0, 0]], (0, 0), (2, 0)).points.tolist()
    [[0, 0], [1, 1], [2, 0]]
    """
    field, caution = as_field(danger, "danger"), as_number(caution, "caution")
    if field.min() < 0:
        y, x = np.argwhere(field < 0)[0]
        raise InputError(f"danger must not be negative, and is {field[y, x]:g} at ({x}, {y})")
    grid = _sky(field.shape) if terrain is None else grid_of(terrain)
    check_shape(field, "danger", grid.walkable.shape)
    costs = caution * field if caution else np.where(np.isinf(field), np.inf, 0)
    costs += 1
    return grid.path(_cell(start, field.shape), _cell(goal, field.shape), costs=costs, snap=True)


def _cell(point: Point, shape: tuple[int, ...]) -> tuple[int, int]:
    points = as_points(point, shape)
    if len(points) != 1:
        raise InputError(f"one point is wanted, not {len(points)}")
    return int(points[0, 0]), int(points[0, 1])


@functools.lru_cache(maxsize=1)
def _sky(shape: tuple[int, ...]) -> Grid:
    return Grid(np.ones(shape, bool))
