"""`NavMesh`: the walkable cells of an array as triangles, with paths and values on them."""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rtskit.model.errors import InputError
from rtskit.model.ruleset import MAX_SIDE
from rtskit.nav.checks import Terrain, as_cells, as_numbers, as_walkable, read_only
from rtskit.nav.grid import Point
from rtskit.nav.mesh.clearance import Clearance
from rtskit.nav.mesh.geometry import NONE
from rtskit.nav.mesh.locate import cell_triangles
from rtskit.nav.mesh.outline import trace
from rtskit.nav.mesh.simplify import simplify
from rtskit.nav.mesh.surface import Surface
from rtskit.nav.mesh.walks import Walks

_RADII_KEPT = 8
_WHOLE = int | np.integer
_REAL = _WHOLE | float | np.floating


class MeshPath(NamedTuple):
    """An any-angle path."""

    points: np.ndarray  # float [n, 2]: the start, each bend and the goal, as (x, y)
    length: float  # in tiles


class NavMesh:
    """Triangles over the nonzero cells of a 2-D array, indexed [y, x], which is copied.

    Cell (x, y) covers the square from (x, y) to (x + 1, y + 1). Outlines may stray `tolerance`
    tiles into walkable ground, never into a wall; 0 is exact. Open ground and straight walls get a
    vertex every `spacing` tiles. A point off the map raises `ValueError`.

    >>> mesh = NavMesh([[1, 0, 1],
    ...                 [1, 1, 1]], tolerance=0)
    >>> len(mesh.triangles), float(mesh.areas.sum())
    (6, 5.0)
    >>> mesh.path((0.5, 0.5), (2.5, 0.5)).points.tolist()
    [[0.5, 0.5], [1.0, 1.0], [2.0, 1.0], [2.5, 0.5]]
    """

    def __init__(self, walkable: Terrain, tolerance: float = 1.0, spacing: int = 16) -> None:
        self._walkable = as_walkable(walkable)
        self.height, self.width = self._walkable.shape
        self.tolerance = _as_tiles(tolerance, "tolerance")
        if not isinstance(spacing, _WHOLE) or not 1 <= spacing <= MAX_SIDE:
            raise InputError(f"spacing is a whole number from 1 to {MAX_SIDE:,}, not {spacing!r}")
        self.spacing = int(spacing)
        self._surface = self._build(self.tolerance)
        self._clearances: dict[float, Clearance] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        # Copies and pickles leave the caches behind.
        return type(self), (self._walkable, self.tolerance, self.spacing)

    @property
    def vertices(self) -> np.ndarray:
        """Float [n, 2], as (x, y). All are corners of cells."""
        return read_only(self._surface.points)

    @property
    def triangles(self) -> np.ndarray:
        """Int32 [m, 3]: the vertices of each polygon, clockwise when y points down."""
        return read_only(self._surface.corners.reshape(-1, 3))

    @property
    def neighbours(self) -> np.ndarray:
        """Int32 [m, 3]: the polygon across the side from corner k to the next; -1 at a border."""
        return read_only(self._surface.neighbours)

    @cached_property
    def centres(self) -> np.ndarray:
        """Float [m, 2]: each polygon's centroid."""
        return read_only(self.vertices[self.triangles.T].mean(axis=0))

    @cached_property
    def areas(self) -> np.ndarray:
        """Float [m]: each polygon's area, in cells."""
        a, b, c = self.vertices[self.triangles.T]
        return read_only(((b - a)[:, 0] * (c - a)[:, 1] - (b - a)[:, 1] * (c - a)[:, 0]) / 2)

    @cached_property
    def cells(self) -> np.ndarray:
        """Int32 [y, x]: the polygon at each cell's centre, or next to it; -1 on walls."""
        return read_only(cell_triangles(self._surface.index, self._walkable, self.centres))

    def locate(self, points: ArrayLike) -> Any:
        """The polygon that holds a point, or an array of them for [n, 2] points; -1 on walls.

        Walkable ground that simplifying shaved off belongs to a polygon next to it.
        """
        array = self._points(points)
        polygons = self._surface.locate(array)
        missed = np.flatnonzero(polygons == NONE)
        if len(missed):
            x, y = array[missed].astype(np.int64).T
            polygons[missed] = self.cells[y, x]
        return int(polygons[0]) if np.shape(points) == (2,) else polygons

    def path(self, start: Point, goal: Point, radius: float = 0) -> MeshPath | None:
        """A shortest any-angle path between two points.

        It keeps `radius` tiles from walls, and passes gaps that fit a square of twice that side.
        None if there is no way, which takes no search, or if the body does not fit at an end.
        """
        ends = np.concatenate([self._points(start), self._points(goal)])
        if np.shape(start) != (2,) or np.shape(goal) != (2,):
            raise InputError(f"a path's ends are two (x, y) points, not {start!r} and {goal!r}")
        radius = _as_tiles(radius, "radius")
        on_wall = not all(self._walkable[int(y), int(x)] for x, y in ends.tolist())
        if on_wall or 2 * radius > min(self.width, self.height):
            return None
        if radius:
            points = self._clearance(radius).path(ends)
        elif NONE in self._surface.locate(ends).tolist():
            points = self._exact.path(ends)
        else:
            points = self._surface.path(ends)
        if points is None:
            return None
        return MeshPath(points, float(np.hypot(*(points[1:] - points[:-1]).T).sum()))

    def average(self, field: ArrayLike) -> np.ndarray:
        """Float [m]: the mean of a [y, x] array over each polygon's cells.

        A polygon too thin to have any takes the cell at its centre.
        """
        values = _as_shape(field, "field", self._walkable.shape)
        owners, count = self.cells[self._walkable], len(self.triangles)
        sizes = np.bincount(owners, minlength=count)
        totals = np.bincount(owners, values[self._walkable], count)
        x, y = self.centres.astype(np.int64).T
        return np.divide(totals, sizes, out=values[y, x].astype(np.float64), where=sizes > 0)

    def to_cells(self, values: ArrayLike, fill: float = 0) -> np.ndarray:
        """Spread a value for each polygon over its cells, as [y, x]. Walls get `fill`."""
        array = _as_shape(values, "values", (len(self.triangles),))
        return np.append(array, fill)[self.cells]

    def distances(self, polygons: ArrayLike, costs: ArrayLike | None = None) -> np.ndarray:
        """Float [m]: the walk from each centre to the nearest of some polygons' centres, or inf.

        It goes through the middles of shared sides. `costs` [m] multiplies the walk inside each
        polygon, and inf closes it.
        """
        return self._walks.distances(self._polygons(polygons), self._costs(costs))

    def route(self, start: int, goal: int, costs: ArrayLike | None = None) -> np.ndarray | None:
        """The polygons of a cheapest walk, as in `distances`, with both ends; None if none."""
        ends = self._polygons([start, goal])
        if len(ends) != 2:
            raise InputError(f"a route's ends are two polygons, not {start!r} and {goal!r}")
        return self._walks.route(int(start), int(goal), self._costs(costs))

    def _build(self, tolerance: float) -> Surface:
        outline = simplify(trace(self._walkable, self.spacing), tolerance, self.spacing)
        return Surface(outline, self._walkable.shape)

    @cached_property
    def _exact(self) -> Surface:
        """For paths that end on ground that was shaved off."""
        return self._build(0)

    def _clearance(self, radius: float) -> Clearance:
        kept = self._clearances  # the most recently used is last
        if radius in kept:
            kept[radius] = kept.pop(radius)
        else:
            kept[radius] = Clearance(self._walkable, radius, self.spacing)
        if len(kept) > _RADII_KEPT:
            del kept[next(iter(kept))]
        return kept[radius]

    @cached_property
    def _walks(self) -> Walks:
        return Walks(self._surface)

    def _costs(self, costs: ArrayLike | None) -> np.ndarray:
        if costs is None:
            return np.ones(len(self.triangles))
        factors = _as_shape(costs, "costs", (len(self.triangles),))
        if len(bad := np.flatnonzero(~(factors >= 0))):
            raise InputError(f"costs are 0 or more, but polygon {bad[0]} has {factors[bad[0]]}")
        return factors.astype(np.float64)

    def _points(self, points: ArrayLike) -> np.ndarray:
        """One point or many, as float64 [n, 2]."""
        as_cells(points, self.width, self.height)
        return np.array(points, np.float64, order="C").reshape(-1, 2)

    def _polygons(self, polygons: ArrayLike) -> np.ndarray:
        array, count = as_numbers(polygons, "polygons").ravel(), len(self.triangles)
        if len(array) and array.dtype.kind not in "iu":
            raise InputError(f"polygons are given by whole numbers, not by {array.dtype}")
        if len(stray := array[(array < 0) | (array >= count)]):
            raise InputError(f"there is no polygon {stray[0]}: the mesh has {count:,}, from 0")
        return array.astype(np.int32)


def _as_tiles(value: object, name: str) -> float:
    if not isinstance(value, _REAL) or not 0 <= float(value) < math.inf:
        raise InputError(f"{name} is a number of tiles, 0 or more, not {value!r}")
    return float(value)


def _as_shape(values: ArrayLike, name: str, shape: tuple[int, ...]) -> np.ndarray:
    array = as_numbers(values, name)
    if array.shape != shape:
        raise InputError(f"{name} must have the shape {shape}, not {array.shape}")
    return array
