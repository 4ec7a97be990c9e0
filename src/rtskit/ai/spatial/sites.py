"""Where a base would stand to serve each cluster of resources."""

import math
from typing import NamedTuple

import numpy as np
import scipy

from rtskit.ai.spatial.boxes import Box
from rtskit.model import Map
from rtskit.model.map import Point
from rtskit.nav import Grid

BASE_REACH = 10.0  # tiles from the middle of a cluster within which a depot serves it
_LANE = 2  # tiles left between a base and the tile of any deposit


class Site(NamedTuple):
    """A place for a base."""

    centre: Point
    deposits: tuple[int, ...]  # those that it serves, as indices into `Map.deposits`
    seat: int | None  # who starts here; None for an expansion


def find_sites(map: Map, clusters: np.ndarray, size: int) -> tuple[Site, ...]:
    """The starting bases that have resources, then a site for each other cluster with room.

    `clusters` labels the map's deposits, and a base is `size` tiles square. Sites don't overlap.
    """
    points = np.array([(deposit.x, deposit.y) for deposit in map.deposits]).reshape(-1, 2)
    seats = {base: seat for seat in range(len(map.starts)) for base in map.bases(seat)}
    free = map.walkable.copy()
    for x, y in points.astype(int).tolist():
        free[_square((x + 0.5, y + 0.5), 1 + 2 * _LANE)] = False
    for base in seats:
        free[_square(base, size)] = False
    served: dict[Point, list[int]] = {base: [] for base in seats}
    for label in np.unique(clusters):
        members = np.flatnonzero(clusters == label)
        if centre := _serving_base(map.walkable, free, points[members], list(served), size):
            served.setdefault(centre, []).extend(members.tolist())
            free[_square(centre, size)] = False
    return tuple(Site(at, tuple(sorted(ids)), seats.get(at)) for at, ids in served.items() if ids)


def _square(centre: Point, size: int) -> tuple[slice, slice]:
    return Box.around(centre, (size, size)).cells


def _serving_base(
    walkable: np.ndarray, free: np.ndarray, points: np.ndarray, bases: list[Point], size: int
) -> Point | None:
    """The first of `bases` within a short walk of the deposits at `points`, or else a new one."""
    low, high = points.min(axis=0), points.max(axis=0)
    window = _square(tuple((low + high) / 2), int((high - low).max() + 2 * (BASE_REACH + size + 1)))
    corner = np.array([window[1].start, window[0].start])
    grid, cells = Grid(walkable[window]), points - corner
    walks = grid.distances([grid.nearest_free(cell) or cell for cell in cells])
    middle = cells.mean(axis=0)
    near = [
        base
        for base, (x, y) in zip(bases, np.reshape(bases, (-1, 2)) - corner, strict=True)
        if math.dist((x, y), middle) <= BASE_REACH and walks[int(y), int(x)] <= BASE_REACH
    ]
    if near:
        return near[0]
    fits = scipy.ndimage.minimum_filter(free[window], size, mode="constant")
    places = np.argwhere(fits & (walks <= BASE_REACH))[:, ::-1]
    if not len(places):
        return None
    centres = places + size % 2 / 2
    # The walk keeps a site from lying close to its deposits but across a wall from them.
    gaps = scipy.spatial.distance.cdist(centres, cells)
    detours = walks[places[:, 1], places[:, 0]] - gaps.min(axis=1)
    x, y = (centres[(gaps.mean(axis=1) + detours).argmin()] + corner).tolist()
    return x, y
