"""Filling a new world: bases, resources, neutrals, and the units of a scenario."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING

import numpy as np

from rtskit.model import InputError, Map
from rtskit.model.errors import blaming
from rtskit.model.map import Point
from rtskit.model.ruleset import MAX_UNITS, Scenario
from rtskit.nav import Grid
from rtskit.sim.seeding import CANDIDATE
from rtskit.sim.state import NOBODY, TILE
from rtskit.sim.tables import fixed_point

if TYPE_CHECKING:
    from rtskit.sim.world import World

_SPOTS_PER_UNIT = 16  # how many random spots are drawn for each scattered unit
_WIDENINGS = 4  # how often the search for room round a point doubles in size


def populate(world: World) -> None:
    scenario = world.rules.spec.scenario or Scenario(keep_start=True)
    _add_deposits(world)
    if scenario.keep_start:
        _add_starts(world)
    placements = list(enumerate(scenario.units))
    # Buildings first, so that no unit stands in their way.
    for index, placed in sorted(placements, key=lambda item: not _is_fixed(world, item[1].type)):
        with blaming(f"{world.rules.name}: scenario.units[{index}]"):
            world.add(placed.type, placed.seat, placed.at, placed.count, placed.hp, placed.amount)
    if scenario.keep_start:
        size = (world.map.width, world.map.height)
        for name, count in world.rules.spec.map.neutrals.items():
            _scatter(world, name, None, (size[0] / 2, size[1] / 2), size, count)


def template(
    world: World, name: str, seat: int | None, hp: int | None = None, amount: int | None = None
) -> np.ndarray:
    """One CANDIDATE, without a place yet."""
    type_id = world.rules.type_id(name)
    unit = world.rules.spec.units[name]
    if hp is not None and not 1 <= hp <= unit.hp:
        raise InputError(f"a {name} has 1 to {unit.hp} hp, not {hp}")
    if amount is not None and not (unit.yields and 1 <= amount < 2**31):
        raise InputError(f"a {name} cannot hold an amount of {amount}")
    row = np.zeros(1, CANDIDATE)
    row["type"], row["owner"] = type_id, NOBODY if seat is None else seat
    row["hp"], row["amount"] = hp or unit.hp, amount or (unit.yields.amount if unit.yields else 0)
    return row


def pack(world: World, unit: np.ndarray, at: Point, count: int) -> None:
    """Place `count` like `unit`, as near to a point as there is room on the ground around it."""
    if not (0 <= at[0] < world.map.width and 0 <= at[1] < world.map.height):
        raise InputError(f"({at[0]:g}, {at[1]:g}) is off the map")
    if count < 0:
        raise InputError(f"a count is 0 or more, not {count}")
    if count > MAX_UNITS - world.unit_count:
        raise InputError(f"{count:,} more units are past the limit of {MAX_UNITS:,}")
    kind = world.rules.types[unit["type"][0]]
    spacing = TILE if kind["fixed"] else int(fixed_point(kind["radius"])) * 9 // 4
    reach = math.isqrt(count * max(kind["width"] * kind["height"], 1)) + 4 * TILE // spacing
    for _ in range(_WIDENINGS):
        count -= _place_at(world, unit, at, _lattice(reach) * spacing, count)
        if not count:
            return
        reach *= 2
    name = world.rules.names[unit["type"][0]]
    raise InputError(f"no room for {count} of {name!r} near ({at[0]:g}, {at[1]:g})")


def _add_deposits(world: World) -> None:
    patch_types = [name for name, unit in world.rules.spec.units.items() if unit.yields]
    if not (patch_types and world.map.deposits):
        return
    with blaming(world.map.name or "map"):
        rows = np.zeros(len(world.map.deposits), CANDIDATE)
        made = functools.cache(lambda name, amount: template(world, name, None, None, amount)[0])
        for index, deposit in enumerate(world.map.deposits):
            rows[index] = made(deposit.type or patch_types[0], deposit.amount)
        rows["x"], rows["y"] = fixed_point([(d.x, d.y) for d in world.map.deposits]).T
        if blocked := len(rows) - world._place(rows, len(rows)):
            raise InputError(f"{blocked} of its resources stand on a wall or on each other")


def _add_starts(world: World) -> None:
    start, label = world.rules.spec.start, world.map.name or "map"
    if any(start.units.values()) and len(world.map.starts) < world.players:
        raise InputError(
            f"{label}: has {len(world.map.starts)} starts for {world.players} players; "
            "rtskit.maps.map_for_play adds them"
        )
    for name in sorted(start.units, key=lambda name: not _is_fixed(world, name)):
        for seat in range(world.players if start.units[name] else 0):
            for base in world.map.bases(seat):
                with blaming(label):
                    if start.scatter and not _is_fixed(world, name):
                        _scatter(world, name, seat, base, start.scatter, start.units[name])
                    else:
                        pack(world, template(world, name, seat), base, start.units[name])


def _scatter(
    world: World, name: str, seat: int | None, centre: Point, box: tuple[int, int], count: int
) -> None:
    """Place units at random in a box. Every seat gets the same draws."""
    # The raw bits, unlike a Generator's methods, are the same in every version of NumPy.
    stream = np.random.PCG64([world._key, world.rules.type_id(name), seat is None])
    bits = stream.random_raw((count * _SPOTS_PER_UNIT, 2)) >> np.uint64(1)
    size = fixed_point(box)
    unit, offsets = template(world, name, seat), bits.astype(np.int64) % size - size // 2
    left = count - _place_at(world, unit, centre, offsets, count, anywhere=seat is None)
    if left and seat is not None:  # neutrals that find no room are simply left out
        pack(world, unit, centre, left)


def _place_at(
    world: World,
    unit: np.ndarray,
    at: Point,
    offsets: np.ndarray,
    count: int,
    anywhere: bool = False,
) -> int:
    """Try spots in order, passing over those that can't be walked to from `at`."""
    map = world.map
    # Mirrored in the far half of the map, so that symmetric starts get symmetric armies.
    facing = 1 if (at[0], at[1]) <= (map.width / 2, map.height / 2) else -1
    spots = fixed_point(at) + facing * offsets
    spots = spots[((spots >= 0) & (spots < (map.width * TILE, map.height * TILE))).all(axis=1)]
    grid = _grid(map)
    if not anywhere and (home := grid.nearest_free(at)):
        areas = grid.areas[spots[:, 1] // TILE, spots[:, 0] // TILE]
        spots = spots[areas == grid.areas[home[1], home[0]]]
    candidates = np.repeat(unit, len(spots))
    candidates["x"], candidates["y"] = spots.T
    return world._place(candidates, count)


@functools.lru_cache(maxsize=1)
def _grid(map: Map) -> Grid:
    return Grid(map.walkable)


@functools.lru_cache(maxsize=8)
def _lattice(reach: int) -> np.ndarray:
    """The integer points within `reach` of the origin, nearest first."""
    points = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1).T
    distances = (points**2).sum(axis=1)
    return points[np.argsort(distances, kind="stable")[: np.count_nonzero(distances <= reach**2)]]


def _is_fixed(world: World, name: str) -> bool:
    return world.rules.spec.units[name].size is not None
