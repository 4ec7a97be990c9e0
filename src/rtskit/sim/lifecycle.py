"""Units appearing and dying."""

from rtskit.kernels import inline, inner
from rtskit.sim.arithmetic import IDENTITY, roll
from rtskit.sim.index import NO_SLOT, slot_of
from rtskit.sim.obstacles import mark_site
from rtskit.sim.queues import drop_orders
from rtskit.sim.state import DEAD, NOBODY, Row, State

_SERIAL_MASK = (1 << 26) - 1


@inner
def spawn(world: State, unit_type: int, owner: int, x: int, y: int, unit_id: int) -> int:
    """Add a finished, healthy unit and give its slot. With `unit_id` 0 it gets a new id."""
    clock, kind, player = world.clock[0], world.kinds[unit_type], world.players[owner]
    slot = clock.unit_count
    world.units[slot] = world.spare[0]
    unit = world.units[slot]
    unit.id = unit_id if unit_id else _new_id(world, owner)
    unit.type, unit.owner, unit.x, unit.y, unit.hp = unit_type, owner, x, y, kind.hp
    unit.radius, unit.half_width, unit.half_height = kind.radius, kind.half_width, kind.half_height
    unit.resource = max(kind.yields, 0)
    clock.unit_count += 1
    clock.unsettled = 1
    world.owned[owner, unit_type] += 1
    if kind.fixed:
        _open_site(world, unit)
    if kind.fixed and kind.hp:
        player.buildings += 1
        player.had_buildings = 1
    elif kind.hp:
        player.units += 1
        player.had_units = 1
    return slot


@inline
def _new_id(world: State, owner: int) -> int:
    """Each owner counts alone and the count is shuffled, so an id says nothing about production."""
    player, key = world.players[owner], world.clock[0].key
    while True:
        bits = player.serial
        player.serial += 1
        for round_ in range(3):  # each step can be undone, so no two serials meet
            secret = roll(key, round_, owner, IDENTITY, 0, _SERIAL_MASK)
            bits = ((bits ^ secret) * 0x2C1B3C6D) & _SERIAL_MASK
            bits ^= bits >> 13
        unit_id = (bits << 4) + owner + 1
        if slot_of(world, unit_id, NO_SLOT) == NO_SLOT:  # taken only in a world built from a view
            return unit_id


@inline
def _open_site(world: State, unit: Row) -> None:
    clock, sites = world.clock[0], world.sites
    row = 0
    while row < clock.site_count and sites[row].id:
        row += 1
    clock.site_count = max(clock.site_count, row + 1)
    unit.site = row
    site = sites[row]
    site.id, site.type, site.owner, site.x, site.y = unit.id, unit.type, unit.owner, unit.x, unit.y
    site.half_width, site.half_height = unit.half_width, unit.half_height
    mark_site(world, site, NOBODY, True)


@inner
def remove(world: State, unit: Row) -> None:
    """Take a unit out of the game. Its row stays, marked, until `tidy`."""
    kind, player, clock = world.kinds[unit.type], world.players[unit.owner], world.clock[0]
    drop_orders(world, unit, False)
    unit.presence = DEAD
    clock.unsettled = 1
    clock.loose -= unit.amount
    world.owned[unit.owner, unit.type] -= unit.unbuilt == 0
    if kind.fixed:
        mark_site(world, world.sites[unit.site], NOBODY, False)
    if kind.fixed and kind.hp:
        player.buildings -= 1
    elif kind.hp:
        player.units -= 1


@inner
def tidy(world: State) -> None:
    """Close the gaps that the dead left, and sort newborns into place by id."""
    clock, units, spare = world.clock[0], world.units, world.spare
    count = 0
    for slot in range(clock.unit_count):
        if units[slot].presence == DEAD:
            continue
        place = count
        count += 1
        if place == slot and (place == 0 or units[place - 1].id < units[slot].id):
            continue
        spare[1] = units[slot]
        while place and units[place - 1].id > spare[1].id:
            units[place] = units[place - 1]
            place -= 1
        units[place] = spare[1]
    clock.unit_count = clock.sorted_count = count
    clock.unsettled = 0
