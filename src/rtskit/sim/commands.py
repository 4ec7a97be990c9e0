"""Checking a player's orders, and giving the good ones to its units.

Every check uses only what the player knows, so that a refusal tells it nothing new.
"""

import numpy as np

from rtskit.kernels import inline, inner, kernel
from rtskit.model.orders import Order, Reason
from rtskit.model.ruleset import MAX_UNITS
from rtskit.sim.index import NO_SLOT, rebuild_index, slot_of
from rtskit.sim.lifecycle import remove
from rtskit.sim.obstacles import cells_free, footprint, snapped
from rtskit.sim.queues import (
    append_order,
    cancel_last_order,
    drop_orders,
    obstacle_to_making,
    pay,
    report,
)
from rtskit.sim.shared import share
from rtskit.sim.sight import remembers, sees
from rtskit.sim.state import NOBODY, ON_MAP, QUEUED_ORDER, TILE, Row, State

MAX_QUEUED = 4096
MAX_TRAINING = 8


def new_draft() -> np.ndarray:
    return np.zeros(1, QUEUED_ORDER)


@kernel
def give_orders(
    state: State, seat: int, commands: np.ndarray, reasons: np.ndarray, draft: np.ndarray
) -> int:
    """Write each command's Reason into `reasons`, and count the refused ones."""
    world = share(state)
    rebuild_index(world)
    refused = 0
    for row in range(len(commands)):
        command = commands[row]
        draft[0] = world.orders[0]
        reason = _check(world, seat, command, draft[0])
        reasons[row] = reason.value
        if reason == Reason.ACCEPTED:
            _carry_out(world, world.units[slot_of(world, command.unit, NO_SLOT)], command, draft)
        else:
            refused += 1
            report(world, seat, command.unit, command.kind, reason)
    return refused


@inline
def _check(world: State, seat: int, command: Row, order: Row) -> Reason:
    """Fill in `order` from `command`, as far as the first thing that is wrong with it."""
    slot = slot_of(world, command.unit, NO_SLOT)
    if slot == NO_SLOT or world.units[slot].owner != seat:
        return Reason.NOT_YOUR_UNIT
    unit, order.kind = world.units[slot], command.kind
    if command.kind == Order.CANCEL:
        return Reason.ACCEPTED if unit.order or unit.unbuilt else Reason.NOTHING_TO_CANCEL
    if unit.unbuilt:
        return Reason.UNIT_IS_BUSY
    if command.queue and unit.queued >= MAX_QUEUED:
        return Reason.QUEUE_FULL
    if command.kind == Order.IDLE or command.kind == Order.HOLD:
        return Reason.ACCEPTED
    if Order.MOVE <= command.kind <= Order.ATTACK_MOVE:
        return _check_move(world, unit, command, order)
    if command.kind == Order.ATTACK or command.kind == Order.FOCUS:
        return _check_attack(world, unit, command, order)
    if command.kind == Order.GATHER:
        return _check_gather(world, unit, command, order)
    if command.kind == Order.BUILD or command.kind == Order.TRAIN:
        return _check_make(world, unit, command, order)
    return Reason.UNKNOWN_ORDER


@inline
def _check_move(world: State, unit: Row, command: Row, order: Row) -> Reason:
    speed = world.kinds[unit.type].speed
    if not speed:
        return Reason.UNIT_CANNOT_MOVE
    if not _read_point(world, command, order):
        return Reason.POINT_OFF_THE_MAP
    if command.kind == Order.MOVE_STRAIGHT:
        if not command.speed > 0:
            return Reason.SPEED_NOT_POSITIVE
        order.pace = max(int(min(command.speed, 1.0) * speed + 0.5), 2)
    return Reason.ACCEPTED


@inline
def _check_attack(world: State, unit: Row, command: Row, order: Row) -> Reason:
    if not world.kinds[unit.type].armed:
        return Reason.UNIT_HAS_NO_WEAPON
    owner = _read_target(world, unit.owner, command.target, order)
    if not order.target:
        return Reason.TARGET_NOT_KNOWN
    if owner == unit.owner or owner == NOBODY or not world.kinds[order.type].hp:
        return Reason.TARGET_NOT_AN_ENEMY
    return Reason.ACCEPTED


@inline
def _check_gather(world: State, unit: Row, command: Row, order: Row) -> Reason:
    _read_target(world, unit.owner, command.target, order)
    if not order.target:
        return Reason.TARGET_NOT_KNOWN
    resource = world.kinds[order.type].yields
    if resource < 0 or not world.gathers[unit.type, resource]:
        return Reason.CANNOT_GATHER_THAT
    return Reason.ACCEPTED if world.kinds[unit.type].speed else Reason.UNIT_CANNOT_MOVE


@inline
def _check_make(world: State, unit: Row, command: Row, order: Row) -> Reason:
    if not 0 <= command.type < len(world.kinds):
        return Reason.UNKNOWN_TYPE
    kind, order.type = world.kinds[command.type], command.type
    if not world.makes[unit.type, order.type] or kind.fixed != (command.kind == Order.BUILD):
        return Reason.CANNOT_MAKE_THAT
    clock, player = world.clock[0], world.players[unit.owner]
    if kind.fixed:
        if not _read_point(world, command, order):
            return Reason.POINT_OFF_THE_MAP
        order.x, order.y = snapped(order.x, kind.half_width), snapped(order.y, kind.half_height)
        left, top, right, bottom = footprint(order.x, order.y, kind.half_width, kind.half_height)
        if not cells_free(world, left, top, right, bottom, unit.owner):
            return Reason.SITE_BLOCKED
    elif _in_training(world, unit) >= MAX_TRAINING:
        return Reason.QUEUE_FULL
    elif player.units + player.training >= world.constants[0].unit_limit:
        return Reason.UNIT_LIMIT_REACHED
    if clock.unit_count + clock.promised >= MAX_UNITS:
        return Reason.UNIT_LIMIT_REACHED
    return obstacle_to_making(world, unit.owner, order.type)


@inline
def _in_training(world: State, unit: Row) -> int:
    count, row = 0, unit.order
    while row:
        count += world.orders[row].kind == Order.TRAIN
        row = world.orders[row].next
    return count


@inline
def _read_point(world: State, command: Row, order: Row) -> bool:
    width, height = world.constants[0].width, world.constants[0].height
    if not (0 <= command.x <= width and 0 <= command.y <= height):
        return False
    order.x = min(int(command.x * TILE + 0.5), width * TILE - 1)
    order.y = min(int(command.y * TILE + 0.5), height * TILE - 1)
    return True


@inner
def _read_target(world: State, seat: int, target: int, order: Row) -> int:
    """If the player sees or remembers the target, aim the order at it and give its owner."""
    slot = slot_of(world, target, NO_SLOT)
    first, last = 0, world.clock[0].site_count  # it may have fallen under fog
    if slot != NO_SLOT:
        unit = world.units[slot]
        first, last = unit.site, unit.site + world.kinds[unit.type].fixed
        if unit.radius and unit.presence == ON_MAP and sees(world, seat, unit):
            order.target, order.target_slot, order.type = target, slot, unit.type
            order.x, order.y = unit.x, unit.y
            return unit.owner
    for row in range(first, last):
        site = world.sites[row]
        if remembers(site, seat, target):
            order.target, order.target_site, order.type = target, row, site.type
            order.x, order.y = site.x, site.y
            return site.owner
    return NOBODY


@inline
def _carry_out(world: State, unit: Row, command: Row, draft: np.ndarray) -> None:
    order = draft[0]
    if order.kind == Order.FOCUS:
        unit.focus, unit.focus_slot = order.target, order.target_slot
    elif order.kind == Order.CANCEL and unit.unbuilt:
        pay(world, unit.owner, unit.type, -1)
        remove(world, unit)
    elif order.kind == Order.CANCEL:
        cancel_last_order(world, unit)
    elif command.queue or not _is_doing(world, unit, order):
        if order.kind == Order.IDLE or not (command.queue or order.kind == Order.TRAIN):
            drop_orders(world, unit, True)
        if order.kind != Order.IDLE:
            world.orders[append_order(world, unit, order.kind)] = draft[0]
        if order.kind == Order.TRAIN:
            pay(world, unit.owner, order.type, 1)
            world.players[unit.owner].training += 1


@inline
def _is_doing(world: State, unit: Row, order: Row) -> bool:
    """Repeating an order must not restart it, or a bot that always does would get nowhere."""
    present = world.orders[unit.order]
    if unit.queued != 1 or present.kind != order.kind or order.kind == Order.TRAIN:
        return False
    same_place = order.target != 0 or (present.x == order.x and present.y == order.y)
    same_manner = present.type == order.type and present.pace == order.pace
    return present.target == order.target and same_place and same_manner
