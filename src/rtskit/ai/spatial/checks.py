"""Turn the arguments of fields into arrays that kernels can trust, or say what is wrong."""

import numpy as np
from numpy.typing import ArrayLike

from rtskit.model import InputError
from rtskit.nav import Grid
from rtskit.nav.checks import Terrain, as_cells, as_layer, as_numbers, as_walkable, without_nan

LIMIT = 1e12  # on any number given, so that no sum overflows and any distance fits an integer


def grid_of(terrain: Terrain) -> Grid:
    return terrain if isinstance(terrain, Grid) else Grid(terrain)


def off_walls(terrain: Terrain, points: ArrayLike) -> np.ndarray:
    """The cell of each point, or if that is a wall the nearest free one, as int [n, 2]."""
    walkable = terrain.walkable if isinstance(terrain, Grid) else as_walkable(terrain)
    cells = as_points(points, walkable.shape).astype(np.int64)
    if len(walled := np.flatnonzero(~walkable[cells[:, 1], cells[:, 0]])):
        grid = grid_of(terrain)
        cells[walled] = [grid.nearest_free(cell) or cell for cell in cells[walled].tolist()]
    return cells


def as_field(values: ArrayLike, name: str) -> np.ndarray:
    """Float [y, x] without NaN. It may be the caller's own array."""
    return np.asarray(without_nan(as_layer(values, name), name), np.float64)


def as_points(points: ArrayLike, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """One (x, y), many, or rows with fields `x` and `y`, as a new float [n, 2].

    Given a map's `shape`, they must lie on it.
    """
    if isinstance(points, np.ndarray | np.void) and {"x", "y"} <= set(points.dtype.names or ()):
        points = np.column_stack([points["x"], points["y"]])
    array = as_numbers(points, "points")
    if array.shape not in ((0,), (2,)) and array.shape[1:] != (2,):
        raise InputError(f"points are (x, y) pairs, not an array of shape {array.shape}")
    array = array.reshape(-1, 2).astype(np.float64, order="C")
    if shape is not None:
        as_cells(array, shape[1], shape[0])
    elif not (sound := abs(array) <= LIMIT).all():
        x, y = array[sound.all(axis=1).argmin()]
        raise InputError(f"({x}, {y}) is not a point on any map")
    return array


def per_point(values: ArrayLike, name: str, count: int, lowest: float = 0) -> np.ndarray:
    """One number for all, or one each, as a new float [count]."""
    array = as_numbers(values, name)
    if array.shape not in ((), (count,)):
        raise InputError(f"{name} must be one number or {count}, not of shape {array.shape}")
    array = array.astype(np.float64)
    if not (sound := (array >= lowest) & (array <= LIMIT)).all():
        raise InputError(f"{name} must be from {lowest:g} to {LIMIT:g}, not {array[~sound][0]}")
    return np.full(count, array)


def as_number(value: float, name: str) -> float:
    """One finite number, not below 0."""
    array = as_numbers(value, name)
    if array.ndim or not 0 <= float(array) <= LIMIT:
        raise InputError(f"{name} must be one number from 0 to {LIMIT:g}, not {value}")
    return float(array)
