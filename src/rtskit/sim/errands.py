"""Turning each unit's order to move or fight into a goal for this tick."""

from rtskit.kernels import inline, inner
from rtskit.model.orders import Order, Reason
from rtskit.sim.arithmetic import HEADING_X, HEADING_Y, WANDER_TIME, length, roll, within
from rtskit.sim.index import NO_SLOT, slot_of
from rtskit.sim.queues import abandon_order, finish_order, report
from rtskit.sim.routes import FAR, head_for_edge, head_for_point
from rtskit.sim.sight import remembers, sees
from rtskit.sim.state import (
    ARRIVED,
    CHASE,
    CUT_OFF,
    NOBODY,
    ON_MAP,
    STAND,
    STRAIGHT,
    TILE,
    UNPLANNED,
    WALK,
    Row,
    State,
)

_BARRED_AFTER = 16  # times its patience: what stops it then is a unit that it may not pass
_CALM_SECONDS = 3  # how long an attack-move walks on after finding its victim out of reach


@inner
def run_errands(world: State) -> None:
    for unit in world.units[: world.clock[0].unit_count]:
        kind = world.kinds[unit.type]
        if unit.presence != ON_MAP:
            continue
        if unit.owner == NOBODY:
            if kind.max_wander and kind.speed:
                _wander(world, unit, kind)
            continue
        while unit.order and _is_done(world, unit, kind, world.orders[unit.order]):
            finish_order(world, unit)
        order, was_chasing = world.orders[unit.order], unit.gait == CHASE
        unit.gait = STAND
        if order.kind == Order.ATTACK:
            _attack(world, unit, kind, order)
        elif order.kind == Order.ATTACK_MOVE and unit.victim:
            _engage(world, unit, kind, was_chasing)
        elif order.kind == Order.MOVE_STRAIGHT:
            unit.pace = order.pace
            head_for_point(unit, STRAIGHT, order.x, order.y)
        elif Order.MOVE <= order.kind <= Order.ATTACK_MOVE:
            _walk(world, unit, kind, order)


@inline
def _is_done(world: State, unit: Row, kind: Row, order: Row) -> bool:
    if order.kind == Order.HOLD:
        return order.next != 0
    if order.kind == Order.ATTACK:
        return _has_lost_target(world, unit, order)
    if order.kind > Order.ATTACK_MOVE:
        return False
    if order.kind == Order.WAYPOINT:
        # A crowd can't all touch each point, so one that is held up counts it from further off.
        held_up = unit.stuck if unit.journey != UNPLANNED else 0
        near = TILE // 2 + kind.speed * (1 + 4 * min(held_up, kind.patience))
        if length(order.x - unit.x, order.y - unit.y) <= near:
            return True
    if unit.goal_margin:  # its last walk was a chase
        return False
    return unit.journey == ARRIVED or (unit.journey == CUT_OFF and order.next != 0)


@inline
def _walk(world: State, unit: Row, kind: Row, order: Row) -> None:
    if unit.goal_margin:
        unit.journey = UNPLANNED
    barred = unit.journey == CUT_OFF or unit.stuck > _BARRED_AFTER * kind.patience
    if barred and not unit.warned:  # it waits, in case a way opens
        unit.warned = 1
        report(world, unit.owner, unit.id, order.kind, Reason.UNREACHABLE)
    head_for_point(unit, WALK, order.x, order.y)


@inner
def _has_lost_target(world: State, unit: Row, order: Row) -> bool:
    slot = order.target_slot = slot_of(world, order.target, order.target_slot)
    if world.kinds[order.type].fixed:
        return not remembers(world.sites[order.target_site], unit.owner, order.target)
    if slot == NO_SLOT or world.units[slot].presence != ON_MAP:
        return True
    target = world.units[slot]
    if not sees(world, unit.owner, target):
        return True
    order.x, order.y = target.x, target.y
    return False


@inner
def _attack(world: State, unit: Row, kind: Row, order: Row) -> None:
    if unit.victim == order.target:  # in range
        return
    if unit.journey == CUT_OFF or not kind.speed:
        abandon_order(world, unit, Reason.UNREACHABLE)
    else:
        head_for_edge(unit, CHASE, order.x, order.y, world.kinds[order.type])


@inline
def _engage(world: State, unit: Row, kind: Row, was_chasing: bool) -> None:
    slot = slot_of(world, unit.victim, unit.victim_slot)
    if slot == NO_SLOT or within(unit, world.units[slot], kind.range):
        return
    detour = unit.journey == CUT_OFF or unit.route_length > 2 * kind.sight
    if was_chasing and detour:
        unit.calm_until = world.clock[0].tick + _CALM_SECONDS * world.constants[0].ticks_per_second
        return
    if not unit.goal_margin:
        unit.journey = UNPLANNED
    victim = world.units[slot]
    head_for_edge(unit, CHASE, victim.x, victim.y, victim)


@inner
def _wander(world: State, unit: Row, kind: Row) -> None:
    key, tick = world.clock[0].key, world.clock[0].tick
    if tick >= unit.turn_at:
        ticks = roll(key, tick, unit.id, WANDER_TIME, kind.min_wander, kind.max_wander)
        unit.turn_at, unit.origin_x, unit.origin_y = tick + ticks, unit.x, unit.y
        unit.gait, unit.pace, unit.journey = STRAIGHT, kind.speed, UNPLANNED
        unit.goal_x = unit.x + roll(key, tick, unit.id, HEADING_X, -FAR // 4, FAR // 4)
        unit.goal_y = unit.y + roll(key, tick, unit.id, HEADING_Y, -FAR // 4, FAR // 4)
    elif unit.journey == ARRIVED:  # it bumped into something
        unit.gait = STAND
