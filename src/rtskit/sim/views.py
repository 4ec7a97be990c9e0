"""Writing out what a player knows, as the UNIT rows of an observation."""

import numpy as np

from rtskit.kernels import inline, inner, kernel
from rtskit.model.observation import NEUTRAL, UNIT
from rtskit.model.orders import Order
from rtskit.sim.index import NO_SLOT, rebuild_index, slot_of
from rtskit.sim.shared import share
from rtskit.sim.sight import remembers, sees
from rtskit.sim.state import DEAD, INSIDE, NOBODY, ON_MAP, TILE, Row, State

_OWN, _ENEMIES, _NEUTRALS = range(3)


def view(state: State, seat: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A seat's own units, enemies and neutrals. NOBODY gets everything, in the first array."""
    rows = np.zeros(len(state.units) + len(state.sites) + 1, UNIT)
    own, enemies, neutrals = _write_view(state, seat, rows)
    # A copy, because the size of `rows` would tell how many units are hidden. It is read-only.
    known = np.frombuffer(rows.view(np.uint8)[: neutrals * UNIT.itemsize].tobytes(), UNIT)
    return known[:own], known[own:enemies], known[enemies:]


@kernel
def _write_view(state: State, seat: int, rows: np.ndarray) -> tuple[int, int, int]:
    """Give the row at which each group ends."""
    world = share(state)
    if seat == NOBODY:
        count = _write_group(world, seat, _OWN, rows, 0)
        return count, count, count
    rebuild_index(world)
    own = _write_group(world, seat, _OWN, rows, 0)
    enemies = _write_group(world, seat, _ENEMIES, rows, own)
    return own, enemies, _write_group(world, seat, _NEUTRALS, rows, enemies)


@inner
def _write_group(world: State, seat: int, group: int, rows: np.ndarray, first: int) -> int:
    clock, count = world.clock[0], first
    for unit in world.units[: clock.unit_count]:
        if unit.presence == DEAD or _group_of(seat, unit.owner) != group:
            continue
        if group == _OWN or (unit.presence == ON_MAP and sees(world, seat, unit)):
            _write_seen(world, unit, rows[count])
            if group == _OWN:
                _write_private(world, seat, unit, rows[count])
            count += 1
        elif not unit.radius and remembers(world.sites[unit.site], seat, unit.id):
            _write_remembered(world, world.sites[unit.site], seat, rows[count])
            count += 1
    if group == _OWN:
        return count
    for site in world.sites[: clock.site_count]:
        fallen = remembers(site, seat, site.id) and not remembers(site, NOBODY, site.id)
        if fallen and _group_of(seat, site.owner) == group:
            _write_remembered(world, site, seat, rows[count])
            _sort_into_place(rows, first, count)
            count += 1
    return count


@inline
def _group_of(seat: int, owner: int) -> int:
    if seat == NOBODY or owner == seat:
        return _OWN
    return _NEUTRALS if owner == NOBODY else _ENEMIES


@inline
def _sort_into_place(rows: np.ndarray, first: int, last: int) -> None:
    rows[-1] = rows[last]
    while last > first and rows[last - 1].id > rows[-1].id:
        rows[last] = rows[last - 1]
        last -= 1
    rows[last] = rows[-1]


@inline
def _write_identity(world: State, thing: Row, unbuilt: int, row: Row) -> None:
    row.id, row.type, row.x, row.y = thing.id, thing.type, thing.x / TILE, thing.y / TILE
    row.owner = NEUTRAL if thing.owner == NOBODY else thing.owner
    row.built = 1 - unbuilt / world.kinds[thing.type].build_ticks


@inline
def _write_seen(world: State, unit: Row, row: Row) -> None:
    _write_identity(world, unit, unit.unbuilt, row)
    row.vx, row.vy, row.visible = unit.vx / TILE, unit.vy / TILE, True
    row.hp, row.amount, row.resource = unit.hp, unit.amount, unit.resource
    row.cooldown = max(unit.ready - world.clock[0].tick, 0)


@inner
def _write_remembered(world: State, site: Row, seat: int, row: Row) -> None:
    _write_identity(world, site, site.unbuilt[seat], row)
    row.hp, row.amount = site.hp[seat], site.amount[seat]
    row.resource = max(world.kinds[site.type].yields, 0)


@inline
def _write_private(world: State, seat: int, unit: Row, row: Row) -> None:
    order = world.orders[unit.order]
    row.inside, row.order, row.queued = unit.presence == INSIDE, order.kind, unit.queued
    row.target, row.goal_x, row.goal_y = order.target, order.x / TILE, order.y / TILE
    if order.kind == Order.BUILD or order.kind == Order.TRAIN:
        row.making = order.type
    if order.kind == Order.GATHER or order.kind == Order.TRAIN:
        row.work = unit.work
    if order.pace:
        row.speed = order.pace / world.kinds[unit.type].speed
    if unit.victim:
        slot = slot_of(world, unit.victim, unit.victim_slot)
        # One that has slipped into fog looks the same as one that has died there.
        if seat == NOBODY or (slot != NO_SLOT and sees(world, seat, world.units[slot])):
            row.victim = unit.victim
    host = slot_of(world, unit.host, NO_SLOT) if unit.host else NO_SLOT
    if host != NO_SLOT:
        row.order, row.queued, row.making = (
            Order.BUILD.value,
            unit.queued + 1,
            world.units[host].type,
        )
        row.target, row.goal_x, row.goal_y, row.speed = unit.host, row.x, row.y, 0
