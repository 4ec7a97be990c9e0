"""Putting units into a world from outside the game."""

import numpy as np

from rtskit.kernels import inline, kernel
from rtskit.sim.index import NO_SLOT, add_to_index, rebuild_index
from rtskit.sim.lifecycle import spawn
from rtskit.sim.obstacles import cells_free, footprint, snapped
from rtskit.sim.production import is_on_footprint
from rtskit.sim.shared import share
from rtskit.sim.sight import memorise
from rtskit.sim.state import NOBODY, Row, State
from rtskit.sim.steering import has_room

# A unit that might be placed. With an `id` it is one that was seen, and goes exactly there.
CANDIDATE = np.dtype(
    [(name, "i4") for name in ("id", "type", "owner", "x", "y", "hp", "amount", "unbuilt")],
    align=True,
)


@kernel
def place_first(state: State, candidates: np.ndarray, wanted: int, known_by: int) -> int:
    """Place the first `wanted` candidates that have room, and count them.

    The seats in the bit mask `known_by` know of the fixed ones without having seen them. Neutral
    fixed ones are part of the map, which all know.
    """
    world = share(state)
    rebuild_index(world)
    placed = 0
    for candidate in candidates:
        if placed == wanted:
            break
        kind = world.kinds[candidate.type]
        x, y = candidate.x + 0, candidate.y + 0
        if kind.fixed:
            x, y = snapped(x, kind.half_width), snapped(y, kind.half_height)
        if candidate.id or _fits(world, kind, x, y):
            _place(world, candidate, x, y, known_by)
            placed += 1
    return placed


@inline
def _fits(world: State, kind: Row, x: int, y: int) -> bool:
    if not kind.fixed:
        return has_room(world, x, y, kind.radius, NO_SLOT)
    left, top, right, bottom = footprint(x, y, kind.half_width, kind.half_height)
    if not cells_free(world, left, top, right, bottom, NOBODY):
        return False
    for unit in world.units[: world.clock[0].unit_count]:
        if is_on_footprint(unit, kind, x, y):
            return False
    return True


@inline
def _place(world: State, candidate: Row, x: int, y: int, known_by: int) -> None:
    slot = spawn(world, candidate.type, candidate.owner, x, y, candidate.id)
    unit, clock = world.units[slot], world.clock[0]
    unit.hp, unit.amount, unit.unbuilt = candidate.hp, candidate.amount, candidate.unbuilt
    world.owned[unit.owner, unit.type] -= unit.unbuilt != 0
    clock.loose += unit.amount
    add_to_index(world, slot)
    for seat in range(clock.players):
        if not unit.radius and (unit.owner == NOBODY or known_by >> seat & 1):
            memorise(world, world.sites[unit.site], seat, unit)
