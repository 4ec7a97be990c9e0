"""Fog of war: what a player sees now, and the fixed objects that it remembers."""

from rtskit.kernels import inline, inner
from rtskit.sim.arithmetic import in_sight, squared_separation
from rtskit.sim.index import NO_SLOT, ZONE_BITS, cells_around, slot_of, zones_across
from rtskit.sim.obstacles import mark_site
from rtskit.sim.state import NOBODY, Row, State


@inline
def sees(world: State, seat: int, seen: Row) -> bool:
    """Whether a unit or a site is in sight of any of a player's objects."""
    return seen.owner == seat or world.players[seat].sees_all != 0 or _watched(world, seat, seen)


@inner
def _watched(world: State, seat: int, seen: Row) -> bool:
    constants, across = world.constants[0], zones_across(world)
    distance = constants.max_sight + seen.radius + max(seen.half_width, seen.half_height)
    left, right = cells_around(seen.x, distance, constants.width, ZONE_BITS)
    top, bottom = cells_around(seen.y, distance, constants.height, ZONE_BITS)
    heads = world.zone_heads
    for row in range(top, bottom):
        for zone in range(row * across + left, row * across + right):
            slot = heads[zone * NOBODY + seat]
            while slot != NO_SLOT:
                viewer = world.units[slot]
                if in_sight(viewer, world.kinds[viewer.type].sight, seen):
                    return True
                slot = world.links[slot].next_in_zone
    return False


@inline
def remembers(site: Row, seat: int, unit_id: int) -> bool:
    """Whether a player thinks that this object still stands. Rows are reused, hence the id."""
    return site.id == unit_id and site.known_by >> seat & 1 != 0


@inner
def update_memory(world: State) -> None:
    """Only a memory that has become false costs a look."""
    clock = world.clock[0]
    for site in world.sites[: clock.site_count]:
        if not site.id:
            continue
        site.slot = slot_of(world, site.id, site.slot)
        for seat in range(clock.players):
            if _is_outdated(world, site, seat) and sees(world, seat, site):
                if site.slot == NO_SLOT:
                    _forget(world, site, seat)
                else:
                    memorise(world, site, seat, world.units[site.slot])
        if not site.known_by:
            site.id = 0


@inline
def _is_outdated(world: State, site: Row, seat: int) -> bool:
    known = remembers(site, seat, site.id)
    if site.slot == NO_SLOT:
        return known
    unit = world.units[site.slot]
    same_state = site.hp[seat] == unit.hp and site.unbuilt[seat] == unit.unbuilt
    return not (known and same_state and site.amount[seat] == unit.amount)


@inner
def memorise(world: State, site: Row, seat: int, unit: Row) -> None:
    site.hp[seat], site.amount[seat], site.unbuilt[seat] = unit.hp, unit.amount, unit.unbuilt
    if not remembers(site, seat, site.id):
        mark_site(world, site, seat, True)


@inner
def _forget(world: State, site: Row, seat: int) -> None:
    mark_site(world, site, seat, False)
    # The player may already know of a newer building on part of the same ground.
    for other in world.sites[: world.clock[0].site_count]:
        if remembers(other, seat, other.id) and squared_separation(site, other) == 0:
            mark_site(world, other, seat, True)
