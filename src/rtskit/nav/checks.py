"""Turn a caller's arrays and points into ones that kernels can trust, or say what is wrong."""

from typing import Protocol, cast

import numpy as np
from numpy.typing import ArrayLike

from rtskit.kernels import kernel
from rtskit.model.errors import InputError
from rtskit.model.ruleset import MAX_SIDE


class HasWalkable(Protocol):
    """A `Map` or a `Grid`."""

    @property
    def walkable(self) -> np.ndarray: ...


Terrain = HasWalkable | ArrayLike  # an array is [y, x], and nonzero where walkable


def as_numbers(values: ArrayLike, name: str) -> np.ndarray:
    """An array of real numbers, of any type and layout."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"the rows of {name} differ in length") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must be a list or array of real numbers, not of {array.dtype}")
    return array


def as_layer(values: ArrayLike, name: str) -> np.ndarray:
    """A number for each cell of a map: [y, x]."""
    array = as_numbers(values, name)
    if array.ndim != 2 or not all(1 <= side <= MAX_SIDE for side in array.shape):
        raise InputError(f"{name} must be 2-D, 1 to {MAX_SIDE:,} cells a side, not {array.shape}")
    return array


def without_nan(layer: np.ndarray, name: str) -> np.ndarray:
    """The layer itself, if it has no NaN."""
    if layer.dtype.kind == "f" and np.isnan(layer).any():
        y, x = np.argwhere(np.isnan(layer))[0]
        raise InputError(f"{name} is NaN at ({x}, {y})")
    return layer


def check_shape(layer: np.ndarray, name: str, shape: tuple[int, ...]) -> None:
    """Refuse a layer that is not the size of the map."""
    if layer.shape != shape:
        raise InputError(f"{name} must have the map's shape, {shape}, not {layer.shape}")


def as_walkable(terrain: Terrain) -> np.ndarray:
    """A new C-ordered bool [y, x], true where the terrain is walkable."""
    values = cast(ArrayLike, getattr(terrain, "walkable", terrain))
    return np.not_equal(without_nan(as_layer(values, "walkable"), "walkable"), False, order="C")


def as_flags(values: ArrayLike, name: str, count: int) -> np.ndarray:
    """One truth for all points, or one each, as bool [count]."""
    array = as_numbers(values, name)
    if array.shape not in ((), (count,)):
        raise InputError(f"{name} must be one value or {count}, not of shape {array.shape}")
    if np.isnan(array).any():
        raise InputError(f"{name} must be true or false, not NaN")
    return np.full(count, array != 0)


def as_heights(values: ArrayLike, shape: tuple[int, ...]) -> np.ndarray:
    """A new C-ordered float [y, x] for a map of this shape."""
    heights = without_nan(as_layer(values, "heights"), "heights")
    check_shape(heights, "heights", shape)
    return heights.astype(np.float64, order="C")


def as_size(size: object) -> int:
    """The side of a unit, in cells."""
    if not isinstance(size, int | float | np.integer | np.floating) or not (
        1 <= size <= MAX_SIDE and size % 1 == 0
    ):
        raise InputError(f"size is a whole number of cells from 1 to {MAX_SIDE:,}, not {size!r}")
    return int(size)


def as_cells(points: ArrayLike, width: int, height: int) -> np.ndarray:
    """One point or many, all on the map, as int64 [n, 2]."""
    array = as_numbers(points, "points")
    if array.shape not in ((0,), (2,)) and array.shape[1:] != (2,):
        raise InputError(f"points are (x, y) pairs, not an array of shape {array.shape}")
    array = array.reshape(-1, 2)
    exact = array.astype(np.float64, order="C")
    if (stray := _first_off_map(exact, width, height)) >= 0:
        x, y = array[stray]
        raise off_map(x, y, width, height)
    return exact.astype(np.int64)


def as_pairs(starts: ArrayLike, goals: ArrayLike, width: int, height: int) -> np.ndarray:
    """Int64 [n, 4]: each start beside its goal. A single start or goal serves for all."""
    first, last = as_cells(starts, width, height), as_cells(goals, width, height)
    if len(first) != len(last) and 1 not in (len(first), len(last)):
        raise InputError(f"{len(first)} starts cannot be paired with {len(last)} goals")
    return np.ascontiguousarray(np.hstack(np.broadcast_arrays(first, last)))


def off_map(x: float, y: float, width: int, height: int) -> InputError:
    """The error for a point that is not on the map."""
    return InputError(f"({x}, {y}) is off the map, which is {width} × {height}")


def read_only(array: np.ndarray) -> np.ndarray:
    """A view to hand out, through which a caller cannot spoil a checked array."""
    view = array.view()
    view.flags.writeable = False
    return view


@kernel
def _first_off_map(points: np.ndarray, width: int, height: int) -> int:
    for index in range(len(points)):
        if not (0 <= points[index, 0] < width and 0 <= points[index, 1] < height):
            return index
    return -1
