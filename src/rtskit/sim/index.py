"""Finding units: by id, and by place.

Round units are listed by tile, for collisions. Players' objects are also listed by owner and zone
(a square of tiles), for the longer distances of weapons and sight.
"""

import numpy as np

from rtskit.kernels import inline, inner
from rtskit.sim.state import DEAD, NOBODY, ON_MAP, TILE_BITS, State

NO_SLOT = -1
ZONE_BITS = 2
LINK = np.dtype(
    [(name, "i4") for name in ("next_in_tile", "next_in_zone", "tile", "zone_list")], align=True
)


@inline
def slot_of(world: State, unit_id: int, guess: int) -> int:
    """The slot of a living unit, or NO_SLOT. Slots shift as units die, so `guess` may be stale."""
    units = world.units
    if not (0 <= guess < world.clock[0].unit_count and units[guess].id == unit_id):
        guess = _search(world, unit_id)
    return guess if guess != NO_SLOT and units[guess].presence != DEAD else NO_SLOT


@inner
def _search(world: State, unit_id: int) -> int:
    low, high = 0, world.clock[0].sorted_count
    while low < high:
        middle = (low + high) >> 1
        found = world.units[middle].id
        if found == unit_id:
            return middle
        if found < unit_id:
            low = middle + 1
        else:
            high = middle
    return NO_SLOT


@inline
def cells_around(centre: int, distance: int, tiles: int, bits: int) -> tuple[int, int]:
    """Along one axis, the range of tiles (`bits` 0) or zones that lie within `distance`."""
    first = max(centre - distance, 0) >> TILE_BITS
    last = min((centre + distance) >> TILE_BITS, tiles - 1)
    return first >> bits, (last >> bits) + 1


@inline
def zones_across(world: State) -> int:
    return ((world.constants[0].width - 1) >> ZONE_BITS) + 1


@inner
def rebuild_index(world: State) -> None:
    """The cost follows the number of units, not the size of the map."""
    tile_heads, zone_heads, zone_owners = world.tile_heads, world.zone_heads, world.zone_owners
    for link in world.links[: world.link_count[0]]:
        tile_heads[link.tile] = NO_SLOT
        zone_heads[link.zone_list] = NO_SLOT
        zone_owners[link.zone_list // NOBODY] = 0
    world.link_count[0] = 0
    for slot in range(world.clock[0].unit_count):
        if world.units[slot].presence == ON_MAP:
            add_to_index(world, slot)


@inline
def add_to_index(world: State, slot: int) -> None:
    unit, link = world.units[slot], world.links[slot]
    column, row = unit.x >> TILE_BITS, unit.y >> TILE_BITS
    link.tile = link.zone_list = 0
    if unit.radius:
        link.tile = row * world.constants[0].width + column
        link.next_in_tile = world.tile_heads[link.tile]
        world.tile_heads[link.tile] = slot
    if unit.owner != NOBODY:
        zone = (row >> ZONE_BITS) * zones_across(world) + (column >> ZONE_BITS)
        link.zone_list = zone * NOBODY + unit.owner
        link.next_in_zone = world.zone_heads[link.zone_list]
        world.zone_heads[link.zone_list] = slot
        world.zone_owners[zone] |= 1 << unit.owner
    world.link_count[0] = max(world.link_count[0], slot + 1)
