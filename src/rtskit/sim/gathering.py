"""The round trip between a patch and a depot."""

from rtskit.kernels import inline, inner
from rtskit.model.orders import Reason
from rtskit.sim.arithmetic import in_sight, squared_separation, within
from rtskit.sim.index import NO_SLOT, slot_of
from rtskit.sim.lifecycle import remove
from rtskit.sim.queues import abandon_order, finish_order, leave_patch
from rtskit.sim.routes import FAR, head_for_edge, walk_to
from rtskit.sim.sight import remembers
from rtskit.sim.state import CUT_OFF, TILE, UNPLANNED, WALK, Row, State

FULL_INCOME = 1000
_NO_SITE = -1
_WAIT_WITHIN = TILE  # of a patch that has no free place
_SWAP_WITHIN = 2 * TILE  # from that patch, it takes a free one instead
_ROUTE_SLACK = 8 * TILE  # more than a route between cells can undercut the straight gap by
_CARRY_ON_WITHIN = 8 * TILE  # from a spent patch, it takes another


@inner
def gather(world: State, unit: Row, order: Row) -> None:
    kind, resource = world.kinds[unit.type], world.kinds[order.type].yields
    has_patch = remembers(world.sites[order.target_site], unit.owner, order.target)
    if not has_patch:
        leave_patch(world, unit)
        has_patch = _switch_patch(world, unit, order, _CARRY_ON_WITHIN, False)
    wants_more = has_patch and unit.amount < kind.capacity and unit.resource == resource
    if unit.amount and not wants_more:
        if not _deliver(world, unit):
            return
        has_patch = has_patch and not order.next  # a queued order starts after a delivery
    if has_patch:
        _mine(world, unit, kind, order)
    else:
        finish_order(world, unit)


@inline
def _mine(world: State, unit: Row, kind: Row, order: Row) -> None:
    site = world.sites[order.target_site]
    slot = slot_of(world, site.id, site.slot)
    if not unit.mining and slot != NO_SLOT and within(unit, site, _WAIT_WITHIN):
        patch = world.units[slot]
        if patch.miners >= world.kinds[patch.type].gatherers:
            _switch_patch(world, unit, order, _SWAP_WITHIN, True)
            return
        if within(unit, site, world.constants[0].reach):
            unit.mining, unit.work = patch.id, 0
            patch.miners += 1
    if not unit.mining:
        _approach(world, unit, site)
    elif slot != NO_SLOT:
        unit.work += 1
        if unit.work >= kind.gather_ticks:
            _take_piece(world, unit, kind, world.units[slot])


@inline
def _take_piece(world: State, unit: Row, kind: Row, patch: Row) -> None:
    unit.work, unit.resource = 0, patch.resource
    unit.amount += 1
    if unit.amount >= kind.capacity:
        leave_patch(world, unit)
    if world.kinds[patch.type].endless:
        world.clock[0].loose += 1
        return
    patch.amount -= 1
    if not patch.amount:
        remove(world, patch)


@inline
def _deliver(world: State, unit: Row) -> bool:
    """Gives whether the load has been handed in."""
    if not unit.depot or not remembers(world.sites[unit.depot_site], unit.owner, unit.depot):
        row = _nearest_depot(world, unit)
        if row == _NO_SITE:
            abandon_order(world, unit, Reason.NO_DEPOT)
            return False
        unit.depot, unit.depot_site, unit.journey = world.sites[row].id, row, UNPLANNED
    depot = world.sites[unit.depot_site]
    if not within(unit, depot, world.constants[0].reach):
        _approach(world, unit, depot)
        return False
    player = world.players[unit.owner]
    thousandths = unit.amount * player.income + player.income_remainder
    earned, player.income_remainder = divmod(thousandths, FULL_INCOME)
    world.stock[unit.owner, unit.resource] += earned
    player.gathered += earned
    world.clock[0].loose -= unit.amount
    unit.amount, unit.depot, unit.journey = 0, 0, UNPLANNED
    return True


@inner
def _approach(world: State, unit: Row, site: Row) -> None:
    if unit.journey == CUT_OFF:
        abandon_order(world, unit, Reason.UNREACHABLE)
    else:
        head_for_edge(unit, WALK, site.x, site.y, site)


@inner
def _nearest_depot(world: State, unit: Row) -> int:
    best, best_walk = _NO_SITE, FAR
    for row in range(world.clock[0].site_count):
        site = world.sites[row]
        if site.owner != unit.owner or not world.accepts[site.type, unit.resource]:
            continue
        finished = remembers(site, unit.owner, site.id) and not site.unbuilt[unit.owner]
        if finished:
            best, best_walk = _nearer(world, unit, row, best, best_walk)
    return best


@inner
def _switch_patch(world: State, unit: Row, order: Row, distance: int, needs_place: bool) -> bool:
    """Aim the order at the nearest other known patch of its resource, near the present one."""
    resource, best, best_walk = world.kinds[order.type].yields, _NO_SITE, FAR
    for row in range(world.clock[0].site_count):
        site = world.sites[row]
        nearby = max(abs(site.x - order.x), abs(site.y - order.y)) <= distance
        if not nearby or world.kinds[site.type].yields != resource:
            continue
        known = remembers(site, unit.owner, site.id)
        usable = known and (not needs_place or _has_place(world, unit, site))
        if usable:
            best, best_walk = _nearer(world, unit, row, best, best_walk)
    if best_walk == FAR:
        return False
    site = world.sites[best]
    order.target, order.target_site, order.type = site.id, best, site.type
    order.x, order.y, unit.journey = site.x, site.y, UNPLANNED
    return True


@inline
def _has_place(world: State, unit: Row, site: Row) -> bool:
    slot = slot_of(world, site.id, site.slot)
    if slot == NO_SLOT or not in_sight(unit, world.kinds[unit.type].sight, site):
        return False
    return world.units[slot].miners < world.kinds[site.type].gatherers


@inner
def _nearer(world: State, unit: Row, row: int, best: int, best_walk: int) -> tuple[int, int]:
    """Of two sites, the nearer by walking, and that walk."""
    site = world.sites[row]
    if squared_separation(unit, site) > (best_walk + _ROUTE_SLACK) ** 2:
        return best, best_walk
    walk = walk_to(world, unit, site)
    if best == _NO_SITE or walk < best_walk:
        return row, walk
    # Ties go by id, because the order of rows depends on what happens under fog.
    return (row if walk == best_walk and site.id < world.sites[best].id else best), best_walk
