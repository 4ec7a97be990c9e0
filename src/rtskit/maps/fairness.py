"""Measuring how fair a map is, by walking distance and from the map alone."""

import math
from collections.abc import Iterable, Iterator, Sequence

import msgspec
import numpy as np

from rtskit.maps.clusters import patch_size, patch_type
from rtskit.maps.ground import base_building, count_in_boxes
from rtskit.model import InputError, Map, Rules
from rtskit.model.errors import blaming
from rtskit.model.files import PathLike
from rtskit.model.map import Point
from rtskit.model.rules_file import load_rules
from rtskit.nav import Grid

# How far the largest figure may lie above the smallest.
LAND_TOLERANCE = 0.02
DISTANCE_TOLERANCE = 0.05
_ROUNDING = 1e-9


class Seat(msgspec.Struct, frozen=True):
    """What one start has. A thing is its own if no start has a shorter walk; ties are shared."""

    land: float  # walkable tiles
    resources: float  # the amount in its patches, summed over resources
    resource_distance: float | None  # the mean walk to that amount, in tiles; None if it has none
    outpost_distance: float | None  # the mean walk to those of its outposts that it can walk to
    rival_distance: float | None  # the walk to the nearest other start; None if there is no walk
    reaches_all: bool  # every other start, on foot or across the sea


class Fairness(msgspec.Struct, frozen=True):
    fair: bool
    faults: list[str]  # a sentence each; empty if the map is fair
    seats: list[Seat]


def check_map(map: Map, rules: Rules | PathLike = "skirmish") -> Fairness:
    """Measure each start's share of a map. `rules` say what its resource patches hold.

    A map is fair if every base has its ground to itself, and every start reaches the others and has
    as many bases and as much of each resource, land within 2%, and walks to its resources and to
    its outposts within 5%.

    >>> report = check_map(Map(np.ones((4, 20)), starts=((2, 2), (10, 2))))
    >>> report.faults
    ['Seat 1 has 56 tiles of land and seat 0 has 24: more than 2% apart.']
    """
    if not isinstance(map, Map):
        raise InputError(
            f"check_map needs a Map, not {type(map).__name__}; rtskit.maps.load_map makes one"
        )
    rules, label = load_rules(rules), map.name or "map"
    if not map.starts:
        raise InputError(f"{label}: has no starts to compare; rtskit.maps.map_for_play adds them")
    with blaming(label):
        amounts = _amounts(map, rules)
    grid, count = Grid(map.walkable), len(map.starts)
    xs, ys = tiles_at([*map.starts, *((d.x, d.y) for d in map.deposits)], grid)
    walks = np.empty((count, len(xs)))  # from each start to each start, then to each patch

    to_outposts = []

    def fields() -> Iterator[np.ndarray]:  # one at a time, for the sake of large maps
        for seat, start in enumerate(map.starts):
            field = walks_from(grid, start)
            walks[seat] = field[ys, xs].min(1)
            columns, rows = tiles_at(map.bases(seat), grid)
            to_outposts.append(field[rows, columns].min(1)[1:])
            yield field

    land = shares(claims(fields()))
    to_starts, to_patches = walks[:, :count], walks[:, count:]
    owned = claims(to_patches)
    portions = owned / np.maximum(owned.sum(0), 1)
    held = portions * sum(amounts.values())
    reach = _reach(map, grid, to_starts)
    seats = [
        Seat(
            land=land[seat],
            resources=math.fsum(held[seat]),
            resource_distance=_mean(to_patches[seat], held[seat]),
            outpost_distance=_mean(to_outposts[seat], np.isfinite(to_outposts[seat])),
            rival_distance=_shortest(np.delete(to_starts[seat], seat)),
            reaches_all=bool(reach[seat].all()),
        )
        for seat in range(count)
    ]
    stocks = {name: [math.fsum(row) for row in portions * amounts[name]] for name in amounts}
    stranded = [
        f"Seat {seat} cannot walk to all its outposts."
        for seat in range(count)
        if np.isinf(to_outposts[seat]).any()
    ]
    faults = [
        *_cut_off(reach),
        *stranded,
        *_obstructions(map, rules),
        *_inequalities(map, seats, stocks),
    ]
    return Fairness(not faults, faults, seats)


def tiles_at(points: Sequence[Point], grid: Grid) -> tuple[np.ndarray, np.ndarray]:
    """The x and y, [point, 4], of the tiles that touch each point. So a corner favours no side."""
    xs, ys = np.array(points, float).T
    columns = np.stack([np.ceil(xs) - 1, np.floor(xs)] * 2, 1).clip(0, grid.width - 1)
    rows = np.stack([np.ceil(ys) - 1] * 2 + [np.floor(ys)] * 2, 1).clip(0, grid.height - 1)
    return columns.astype(np.intp), rows.astype(np.intp)


def walks_from(grid: Grid, start: Point) -> np.ndarray:
    return grid.distances(np.concatenate(tiles_at([start], grid)).T)


def claims(fields: Iterable[np.ndarray]) -> np.ndarray:
    """For each field of walks, where it is finite and no other is shorter."""
    masks: list[np.ndarray] = []
    shortest = np.array(np.finfo(float).max)
    for field in fields:
        for mask in masks:
            mask &= shortest <= field
        masks.append(field <= shortest)
        shortest = np.minimum(shortest, field)
    return np.array(masks)


def shares(masks: np.ndarray) -> list[float]:
    """How many tiles each mask holds, where a tile in several is split between them."""
    holders = masks.sum(0, np.int32)
    tallies = (np.bincount(holders[mask])[1:] for mask in masks)
    return [math.fsum(tally / np.arange(1, len(tally) + 1)) for tally in tallies]


def _amounts(map: Map, rules: Rules) -> dict[str, np.ndarray]:
    """For each resource, how much of it each patch holds."""
    amounts = {name: np.zeros(len(map.deposits)) for name in rules.resources}
    if patch_type(rules) is None:  # such a game leaves the patches out
        return amounts
    for index, deposit in enumerate(map.deposits):
        unit = patch_type(rules, deposit.type)
        if unit is None or unit.yields is None:
            raise InputError(f"a {deposit.type} yields no resource in {rules.name}")
        amounts[unit.yields.resource][index] = deposit.amount or unit.yields.amount
    return amounts


def _mean(walks: np.ndarray, weights: np.ndarray) -> float | None:
    some = weights > 0
    return math.fsum(walks[some] * weights[some]) / math.fsum(weights) if some.any() else None


def _shortest(walks: np.ndarray) -> float | None:
    return float(walks.min()) if np.isfinite(walks).any() else None


def _reach(map: Map, grid: Grid, walks: np.ndarray) -> np.ndarray:
    """Bool [start, start]: there is a walk, or one sea touches the ground of both."""
    reach = np.isfinite(walks)
    if reach.all() or not map.water.any():
        return reach
    seas = Grid(map.water).areas
    xs, ys = tiles_at(map.starts, grid)
    coasts = []
    for area in grid.areas[ys, xs].max(1):
        shore = count_in_boxes((grid.areas == area) & map.walkable, (1, 1), 1) > 0
        coasts.append(set(np.unique(seas[shore & map.water]).tolist()))
    return reach | np.array([[bool(ours & theirs) for theirs in coasts] for ours in coasts])


def _cut_off(reach: np.ndarray) -> Iterator[str]:
    standing = reach.diagonal()
    for seat, row in enumerate(reach):
        missed = [str(other) for other in np.flatnonzero(~row & standing) if other > seat]
        if not standing[seat]:
            yield f"Seat {seat} starts on a tile that cannot be walked on."
        elif missed:
            whom = f"seat{'s' * (len(missed) > 1)} {', '.join(missed)}"
            yield f"Seat {seat} cannot reach {whom}, on foot or by sea."


def _obstructions(map: Map, rules: Rules) -> Iterator[str]:
    """Bases whose footprint holds a wall, a patch or another base. A camp needs only its point."""
    building = base_building(rules)
    size = np.array(building or (1, 1))
    bases = [(seat, point) for seat in range(len(map.starts)) for point in map.bases(seat)]
    corners = _corners([point for _, point in bases], size)
    deposits = map.deposits if patch_type(rules) else ()
    sizes = np.array([patch_size(rules, deposit.type) for deposit in deposits]).reshape(-1, 2)
    patches = _corners([(deposit.x, deposit.y) for deposit in deposits], sizes)
    for index, ((seat, (x, y)), corner) in enumerate(zip(bases, corners, strict=True)):
        base = f"Seat {seat}'s base at ({x:g}, {y:g})"
        left, top = corner
        ground = map.walkable[max(0, top) : top + size[1], max(0, left) : left + size[0]]
        if building and ground.sum() < size.prod():
            yield f"{base} is not wholly on walkable ground."
        if ((patches < corner + size) & (corner < patches + sizes)).all(1).any():
            yield f"{base} has a resource patch on it."
        for other in np.flatnonzero((abs(corners[:index] - corner) < size).all(1))[:1]:
            yield f"{base} overlaps a base of seat {bases[other][0]}."


def _corners(centres: list[Point], sizes: np.ndarray) -> np.ndarray:
    return np.floor(np.reshape(centres, (-1, 2)) - sizes / 2 + 0.5).astype(np.intp)


def _inequalities(map: Map, seats: list[Seat], stocks: dict[str, list[float]]) -> Iterator[str]:
    bases = [len(map.bases(seat)) for seat in range(len(seats))]
    yield from _unequal(bases, 0, "has {:,.0f}", "bases")
    for name, stock in stocks.items():
        yield from _unequal(stock, 0, "has {:,.0f}", name)
    land = [seat.land for seat in seats]
    yield from _unequal(land, LAND_TOLERANCE, "has {:,.0f}", "tiles of land")
    walks = [seat.resource_distance for seat in seats]
    yield from _unequal(walks, DISTANCE_TOLERANCE, "walks {:,.1f}", "tiles to its resources")
    walks = [seat.outpost_distance for seat in seats]
    yield from _unequal(walks, DISTANCE_TOLERANCE, "walks {:,.1f}", "tiles to its outposts")


def _unequal(
    figures: Sequence[float | None], tolerance: float, verb: str, noun: str
) -> Iterator[str]:
    known = [(figure, seat) for seat, figure in enumerate(figures) if figure is not None]
    (least, last), (most, first) = min(known, default=(0, 0)), max(known, default=(0, 0))
    if most > least * (1 + tolerance + _ROUNDING):
        limit = f": more than {tolerance:.0%} apart" if tolerance else ""
        larger, smaller = verb.format(most), verb.format(least)
        yield f"Seat {first} {larger} {noun} and seat {last} {smaller}{limit}."
