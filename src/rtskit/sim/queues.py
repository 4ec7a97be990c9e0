"""Each unit's list of orders, and the record of refused ones."""

from rtskit.kernels import inline, inner
from rtskit.model.orders import Order, Reason
from rtskit.sim.index import NO_SLOT, slot_of
from rtskit.sim.state import MAX_REFUSALS, UNPLANNED, Row, State


@inner
def append_order(world: State, unit: Row, kind: int) -> int:
    """Add an order at the end of a unit's list, and give its row for the caller to fill in."""
    clock, orders = world.clock[0], world.orders
    row = clock.free_order
    if row:
        clock.free_order = orders[row].next
    else:
        row = clock.order_count
        clock.order_count += 1
    orders[row] = orders[0]
    orders[row].kind = kind
    clock.promised += _adds_a_unit(kind)
    if unit.order:
        orders[unit.last_order].next = row
    else:
        unit.order = row
        _start_afresh(world, unit)
    unit.last_order = row
    unit.queued += 1
    return row


@inner
def finish_order(world: State, unit: Row) -> None:
    """Go on to the next order, or become idle."""
    row = unit.order
    unit.order = world.orders[row].next
    _release(world, unit, row)
    _start_afresh(world, unit)


@inner
def cancel_last_order(world: State, unit: Row) -> None:
    _refund(world, unit, world.orders[unit.last_order])
    if unit.queued == 1:
        finish_order(world, unit)
        return
    before = unit.order
    while world.orders[before].next != unit.last_order:
        before = world.orders[before].next
    _release(world, unit, unit.last_order)
    world.orders[before].next = 0
    unit.last_order = before


@inner
def drop_orders(world: State, unit: Row, refund: bool) -> None:
    while unit.order:
        if refund:
            _refund(world, unit, world.orders[unit.order])
        finish_order(world, unit)


@inner
def abandon_order(world: State, unit: Row, reason: Reason) -> None:
    report(world, unit.owner, unit.id, world.orders[unit.order].kind, reason)
    finish_order(world, unit)


@inner
def report(world: State, seat: int, unit_id: int, kind: int, reason: Reason) -> None:
    count = world.refusal_counts[seat]
    if count < MAX_REFUSALS:
        refusal = world.refusals[seat, count]
        refusal.unit, refusal.order, refusal.reason = unit_id, kind, reason.value
        world.refusal_counts[seat] += 1


@inner
def pay(world: State, seat: int, unit_type: int, times: int) -> None:
    """Pay for a unit type once, or with `times` -1, get the cost back."""
    for resource in range(world.costs.shape[1]):
        world.stock[seat, resource] -= times * world.costs[unit_type, resource]
    world.players[seat].spent += times * world.kinds[unit_type].value


@inner
def obstacle_to_making(world: State, seat: int, unit_type: int) -> Reason:
    """Why a player can't start a unit or building now."""
    for needed in range(world.requires.shape[1]):
        if world.requires[unit_type, needed] and not world.owned[seat, needed]:
            return Reason.PREREQUISITE_MISSING
    for resource in range(world.costs.shape[1]):
        if world.stock[seat, resource] < world.costs[unit_type, resource]:
            return Reason.NOT_ENOUGH_RESOURCES
    return Reason.ACCEPTED


@inner
def leave_patch(world: State, unit: Row) -> None:
    if unit.mining:
        slot = slot_of(world, unit.mining, NO_SLOT)
        if slot != NO_SLOT:
            world.units[slot].miners -= 1
        unit.mining = 0


@inline
def _start_afresh(world: State, unit: Row) -> None:
    leave_patch(world, unit)
    unit.work = unit.warned = unit.jostled = unit.depot = unit.calm_until = 0
    unit.origin_x, unit.origin_y = unit.x, unit.y
    kind = world.orders[unit.order].kind
    # A unit that stays where it arrived keeps saying so, for those who follow it there.
    if kind != Order.IDLE and kind != Order.HOLD:
        unit.journey = UNPLANNED


@inline
def _release(world: State, unit: Row, row: int) -> None:
    clock, order = world.clock[0], world.orders[row]
    clock.promised -= _adds_a_unit(order.kind)
    world.players[unit.owner].training -= order.kind == Order.TRAIN
    order.next = clock.free_order
    clock.free_order = row
    unit.queued -= 1


@inline
def _refund(world: State, unit: Row, order: Row) -> None:
    if order.kind == Order.TRAIN:
        pay(world, unit.owner, order.type, -1)


@inline
def _adds_a_unit(kind: int) -> bool:
    return kind == Order.TRAIN or kind == Order.BUILD
