"""Potential fields, after Hagelbäck and Johansson: higher is better, and terms add with `+`.

A potential is worked out only at the few spots that each unit could step to, never over the map.
Distances are in tiles. `ranges` and `radii` are one number for all sources, or one each.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from rtskit.ai.spatial.checks import as_field, as_number, as_points, grid_of, off_walls, per_point
from rtskit.kernels import inline, inner, kernel
from rtskit.model import InputError
from rtskit.nav.checks import Terrain, as_numbers, as_walkable
from rtskit.nav.terrain import wall_distance

# From spots [unit, spot, xy] to their values [unit, spot].
Term = Callable[[np.ndarray], np.ndarray]


class Potential:
    """A sum of terms. The functions of this module each make one.

    >>> field = attraction([(9, 0)]) + repulsion([(3, 0)], radii=2, strength=10)
    >>> field.at([(0, 0), (3, 0), (6, 0)]).tolist()
    [-9.0, -16.0, -3.0]
    """

    def __init__(self, *terms: Term) -> None:
        self._terms = terms

    @classmethod
    def of(cls, field: ArrayLike) -> "Potential":
        """Any array [y, x], such as minus a threat. Off the map, its nearest cell counts."""
        values = as_field(field, "field").copy()
        if values.max() == np.inf:
            raise InputError("a potential may be -inf, which closes a cell, but not +inf")
        last = np.array(values.shape[::-1]) - 1

        def look_up(spots: np.ndarray) -> np.ndarray:
            cells = np.clip(spots, 0, last).astype(np.int64)
            return values[cells[..., 1], cells[..., 0]]

        return cls(look_up)

    def __add__(self, other: "Potential") -> "Potential":
        if not isinstance(other, Potential):
            return NotImplemented
        return Potential(*self._terms, *other._terms)

    def when(self, felt: ArrayLike) -> "Potential":
        """This potential, felt only by the units for which `felt` [n] is true."""
        mask = as_numbers(felt, "felt").reshape(-1, 1) != 0

        def masked(spots: np.ndarray) -> np.ndarray:
            check_count(spots, len(mask), "when()")
            return np.where(mask, self.values(spots), 0)

        return Potential(masked)

    def at(self, points: ArrayLike) -> np.ndarray:
        """The value for a unit at each point."""
        return self.values(as_points(points)[:, np.newaxis])[:, 0]

    def over(self, terrain: Terrain) -> np.ndarray:
        """Float [y, x]: the value at the centre of every cell, as for a picture."""
        rows, columns = np.indices(as_walkable(terrain).shape) + 0.5
        return self.at(np.column_stack([columns.ravel(), rows.ravel()])).reshape(rows.shape)

    def values(self, spots: np.ndarray) -> np.ndarray:
        """[unit, spot], for finite float spots [unit, spot, xy]."""
        spots = np.ascontiguousarray(spots, np.float64)
        if spots.ndim != 3 or spots.shape[1] == 0 or spots.shape[2] != 2:
            raise InputError(f"spots are [unit, spot, xy], not of shape {spots.shape}")
        return sum((term(spots) for term in self._terms), np.zeros(spots.shape[:2]))


def check_count(spots: np.ndarray, count: int, name: str) -> None:
    """Refuse to apply a term that holds something for each of `count` units to any others."""
    if len(spots) != count:
        raise InputError(f"{name} was given {count} units, and is asked about {len(spots)}")


def attraction(goals: ArrayLike, terrain: Terrain | None = None, *, slope: float = 1) -> Potential:
    """Falls by `slope` a tile from the nearest goal: by air, or with `terrain` by walking.

    Walking has no local optima, and costs a search of the map. It is flat where cut off.
    A goal on a wall, such as a building, is moved to the nearest free cell.
    """
    if terrain is None:
        return firing_ring(goals, 0, strength=0, slope=slope)
    grid = grid_of(terrain)
    walks = grid.distances(off_walls(grid, goals))
    farthest = walks.max(where=np.isfinite(walks), initial=0)
    return Potential.of(-as_number(slope, "slope") * np.minimum(walks, farthest + 1))


def firing_ring(
    enemies: ArrayLike,
    ranges: ArrayLike,
    *,
    strength: float = 20,
    slope: float = 1,
    depth: float = 1,
) -> Potential:
    """Draws units to the last `depth` tiles of their range, where it is `strength`.

    It climbs to there from 0 at an enemy, and falls by `slope` a tile beyond. Only the highest of
    the enemies' rings counts, because their sum would peak in the middle of the enemy army. Yet a
    spot that is too near one enemy is no better for lying on another's ring.

    >>> firing_ring([(0, 0)], ranges=5).at([(2, 0), (4.5, 0), (8, 0)]).tolist()
    [10.0, 20.0, 17.0]
    """
    sources = _sources(enemies, ranges, "ranges")
    if not len(sources):
        return Potential()
    strength, slope = as_number(strength, "strength"), as_number(slope, "slope")
    depth, widest = as_number(depth, "depth"), sources[:, 2].max()

    def rings(spots: np.ndarray) -> np.ndarray:
        outside, climbed = np.full(spots.shape[:2], np.inf), np.ones(spots.shape[:2])
        starts = sources[:, 0].searchsorted(spots[:, 0, 0])
        _measure_rings(spots, sources, starts, widest, depth, outside, climbed)
        return strength * climbed - slope * outside

    return Potential(rings)


def repulsion(obstacles: ArrayLike, radii: ArrayLike, *, strength: float = 10) -> Potential:
    """Each obstacle takes off `strength` at its centre, fading to nothing at its radius."""
    return _cones(_sources(obstacles, radii, "radii"), strength, own=False)


def spacing(units: ArrayLike, radii: ArrayLike = 1, *, strength: float = 4) -> Potential:
    """Repulsion between the very units that are steered, in the same order. None feels itself."""
    return _cones(_sources(units, radii, "radii"), strength, own=True)


def retreat(
    enemies: ArrayLike, ranges: ArrayLike, *, strength: float = 40, margin: float = 1
) -> Potential:
    """Drives units to `margin` tiles beyond the enemies' ranges. Use it `.when(reloading)`."""
    sources = _sources(enemies, ranges, "ranges")
    sources[:, 2] += as_number(margin, "margin")
    return _cones(sources, strength, own=False)


def wall_repulsion(terrain: Terrain, radius: float = 2, *, strength: float = 1) -> Potential:
    """Repulsion from the nearest wall or edge of the map. Make it once, and keep it."""
    radius, strength = as_number(radius, "radius"), as_number(strength, "strength")
    gaps = wall_distance(np.pad(as_walkable(terrain), 1))[1:-1, 1:-1]
    return Potential.of(-strength * np.maximum(radius - gaps, 0) / (radius or 1))


def _sources(points: ArrayLike, radii: ArrayLike, name: str) -> np.ndarray:
    """Rows of x, y, radius and index, sorted by x so that each unit need look only at a strip."""
    at = as_points(points)
    rows = np.column_stack([at, per_point(radii, name, len(at)), np.arange(len(at))])
    return rows[at[:, 0].argsort(kind="stable")]


def _cones(sources: np.ndarray, strength: float, own: bool) -> Potential:
    strength, widest = as_number(strength, "strength"), sources[:, 2].max(initial=0)

    def cones(spots: np.ndarray) -> np.ndarray:
        if own:
            check_count(spots, len(sources), "spacing()")
        values = np.zeros(spots.shape[:2])
        starts = sources[:, 0].searchsorted(spots[..., 0].min(axis=1) - widest)
        _sum_cones(spots, sources, starts, widest, own, values)
        return -strength * values

    return Potential(cones)


@inline
def _distance(spots: np.ndarray, unit: int, spot: int, x: float, y: float) -> float:
    dx, dy = spots[unit, spot, 0] - x, spots[unit, spot, 1] - y
    return math.sqrt(dx * dx + dy * dy)


@inner
def _spread(spots: np.ndarray, unit: int) -> float:
    """How far a unit's spots lie from its first, at most."""
    spread = 0.0
    for spot in range(spots.shape[1]):
        spread = max(spread, _distance(spots, unit, spot, spots[unit, 0, 0], spots[unit, 0, 1]))
    return spread


@kernel
def _sum_cones(
    spots: np.ndarray,
    sources: np.ndarray,
    starts: np.ndarray,
    widest: float,
    own: bool,
    values: np.ndarray,
) -> None:
    for unit in range(len(spots)):
        spread = _spread(spots, unit)
        for source in range(starts[unit], len(sources)):
            x, y, radius = sources[source, 0], sources[source, 1], sources[source, 2]
            if x > spots[unit, 0, 0] + spread + widest:
                break
            is_itself = own and sources[source, 3] == unit
            if is_itself or radius == 0 or _distance(spots, unit, 0, x, y) > radius + spread:
                continue
            for spot in range(spots.shape[1]):
                values[unit, spot] += max(1 - _distance(spots, unit, spot, x, y) / radius, 0.0)


@kernel
def _measure_rings(
    spots: np.ndarray,
    sources: np.ndarray,
    starts: np.ndarray,
    widest: float,
    depth: float,
    outside: np.ndarray,
    climbed: np.ndarray,
) -> None:
    """The least, over all rings, of each spot's distance `outside` and of its share `climbed`.

    Each unit sweeps right, then left, until no farther ring could matter to any of its spots.
    """
    for unit in range(len(spots)):
        spread, farthest = _spread(spots, unit), math.inf
        for way in (1, -1):
            for source in range(starts[unit] + min(way, 0), len(sources) if way > 0 else -1, way):
                x, y, radius = sources[source, 0], sources[source, 1], sources[source, 2]
                if abs(x - spots[unit, 0, 0]) - spread - widest > farthest:
                    break
                if _distance(spots, unit, 0, x, y) - spread - radius > farthest:
                    continue
                farthest = 0.0
                for spot in range(spots.shape[1]):
                    distance = _distance(spots, unit, spot, x, y)
                    outside[unit, spot] = min(outside[unit, spot], max(distance - radius, 0.0))
                    farthest = max(farthest, outside[unit, spot])
                    if distance < radius - depth:
                        climbed[unit, spot] = min(climbed[unit, spot], distance / (radius - depth))
