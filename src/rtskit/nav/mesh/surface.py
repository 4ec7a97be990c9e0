"""Triangles that can be searched. A `NavMesh` has one, and makes another for each body size."""

from functools import cached_property

import numpy as np

from rtskit.kernels import inline, kernel
from rtskit.nav.mesh.flips import shorten_edges
from rtskit.nav.mesh.geometry import NONE
from rtskit.nav.mesh.locate import Index, locate_points, new_index
from rtskit.nav.mesh.outline import X, Y
from rtskit.nav.mesh.search import OUT_OF_ROOM, Search, find_path, new_search
from rtskit.nav.mesh.sweep import triangulate


class Surface:
    """Fills an outline, whose coordinates are in `unit`s of a tile, on a map of some shape."""

    def __init__(self, outline: np.ndarray, shape: tuple[int, ...], unit: float = 1.0) -> None:
        self.corners, self.twins = triangulate(outline)
        shorten_edges(outline, self.corners, self.twins)
        self.points = np.empty((len(outline), 2))
        self.neighbours = np.empty((len(self.twins) // 3, 3), np.int32)
        _convert(outline, unit, self.twins, self.points, self.neighbours)
        self._shape = shape

    @cached_property
    def index(self) -> Index:
        return new_index(self.points, self.corners, *self._shape)

    @cached_property
    def parts(self) -> np.ndarray:
        """A label for each triangle, shared by those that are connected."""
        parts = np.arange(len(self.neighbours), dtype=np.int32)
        _label_parts(self.neighbours, parts)
        return parts

    @cached_property
    def _search(self) -> Search:
        return new_search(self.points, self.corners, self.twins, len(self.corners))

    def locate(self, points: np.ndarray) -> np.ndarray:
        """The triangle that holds each of some points (float64 [n, 2], on the map), or NONE."""
        triangles = np.empty(len(points), np.int32)
        locate_points(self.index, points, triangles)
        return triangles

    def path(self, ends: np.ndarray) -> np.ndarray | None:
        """The points of a shortest path between two points, if they are on connected triangles."""
        start, goal = self.locate(ends).tolist()
        if NONE in (start, goal) or self.parts[start] != self.parts[goal]:
            return None
        route = np.empty(len(self.points) + 2, np.int32)
        while True:
            search = self._search
            search.points[-2:] = ends
            if (count := find_path(search, start, goal, route)) != OUT_OF_ROOM:
                return search.points[route[:count][::-1]] if count else None
            self._search = new_search(self.points, self.corners, self.twins, 4 * len(search.nodes))


@kernel
def _convert(
    outline: np.ndarray, unit: float, twins: np.ndarray, points: np.ndarray, neighbours: np.ndarray
) -> None:
    for vertex in range(len(points)):
        points[vertex, 0], points[vertex, 1] = outline[vertex, X] * unit, outline[vertex, Y] * unit
    for triangle in range(len(neighbours)):
        for side in range(3):
            neighbours[triangle, side] = twins[3 * triangle + side] // 3


@inline
def _root(parts: np.ndarray, triangle: int) -> int:
    while parts[triangle] != triangle:
        parts[triangle] = parts[parts[triangle]]
        triangle = parts[triangle]
    return triangle


@kernel
def _label_parts(neighbours: np.ndarray, parts: np.ndarray) -> None:
    """Union-find, in which a part's lowest triangle is its root."""
    for triangle in range(len(parts)):
        for side in range(3):
            if 0 <= neighbours[triangle, side] < triangle:
                a, b = _root(parts, triangle), _root(parts, neighbours[triangle, side])
                parts[max(a, b)] = min(a, b)
    for triangle in range(len(parts)):
        parts[triangle] = parts[parts[triangle]]
