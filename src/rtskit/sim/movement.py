"""Moving every unit as its order asks, and deciding when a walk has ended.

Units move one after another in order of id, which is shuffled by the seed and favours no seat.
"""

from rtskit.kernels import inline, inner
from rtskit.sim.arithmetic import length, scaled
from rtskit.sim.routes import next_aim
from rtskit.sim.state import ARRIVED, DIRECT, ON_MAP, STAND, STRAIGHT, TILE, Row, State
from rtskit.sim.steering import (
    find_neighbours,
    has_ended_same_walk,
    relax_neighbours,
    step_around,
    step_straight,
)

_NEAR_ENOUGH = 2 * TILE  # for a unit that has long been kept from its goal


@inner
def move_units(world: State) -> None:
    for slot in range(world.clock[0].unit_count):
        unit = world.units[slot]
        unit.vx = unit.vy = 0
        if unit.presence != ON_MAP or (unit.gait == STAND and (unit.mining or not unit.squeezing)):
            continue
        kind = world.kinds[unit.type]
        distance = _set_heading(world, unit, kind)
        count = find_neighbours(world, unit.x, unit.y, unit.radius, kind.speed + 2, slot)
        if count or unit.squeezing:
            relax_neighbours(world, unit, kind, count)
        if unit.gait == STRAIGHT:
            if not step_straight(world, unit, count) or distance <= unit.pace:
                unit.journey = ARRIVED
        elif unit.gait == STAND or unit.journey >= ARRIVED:
            if unit.squeezing:
                _leave_crowd(world, unit, kind, count)
        else:
            step_around(world, unit, count)
            _judge_progress(world, unit, kind, count, distance)


@inline
def _set_heading(world: State, unit: Row, kind: Row) -> int:
    """Set the step that the unit would take in the open, and give the distance to its aim."""
    if unit.gait == STAND:
        return 0
    if unit.gait == STRAIGHT:
        x, y, pace = unit.goal_x, unit.goal_y, unit.pace
        unit.stuck = 0
    else:
        x, y = next_aim(world, unit, kind)
        pace = kind.speed
    if unit.journey >= ARRIVED and unit.gait != STRAIGHT:
        unit.stuck = 0
        return 0
    dx, dy = x - unit.x, y - unit.y
    distance = length(dx, dy)
    if distance > pace:
        dx, dy = scaled(dx, pace, distance), scaled(dy, pace, distance)
    unit.heading_x, unit.heading_y = dx, dy
    return distance


@inner
def _leave_crowd(world: State, unit: Row, kind: Row, count: int) -> None:
    """A unit that stops while overlapping others keeps going until it stands alone."""
    size = length(unit.heading_x, unit.heading_y)
    if size:
        unit.heading_x = scaled(unit.heading_x, kind.speed, size)
        unit.heading_y = scaled(unit.heading_y, kind.speed, size)
    else:
        unit.heading_x = kind.speed
    unit.gait, unit.turn = STAND, 0
    relax_neighbours(world, unit, kind, count)
    step_around(world, unit, count)
    unit.heading_x, unit.heading_y = unit.vx, unit.vy


@inline
def _judge_progress(world: State, unit: Row, kind: Row, count: int, distance: int) -> None:
    if distance + kind.speed // 2 <= unit.closest:
        unit.closest, unit.stuck = distance, 0
    else:
        unit.stuck += 1
    if unit.goal_margin:  # the order knows when it is near enough to an object
        return
    if unit.x == unit.goal_x and unit.y == unit.goal_y:
        unit.journey = ARRIVED
    elif unit.stuck:
        _stop_if_kept_out(world, unit, kind, count)


@inner
def _stop_if_kept_out(world: State, unit: Row, kind: Row, count: int) -> None:
    """Only one unit can stand on a point. The others end their walk round it."""
    left = length(unit.goal_x - unit.x, unit.goal_y - unit.y)
    gave_up = left < _NEAR_ENOUGH and unit.stuck > 2 * kind.patience
    if unit.journey == DIRECT and (gave_up or left <= unit.radius):
        unit.journey = ARRIVED
        return
    # It first tries to get round a crowd, for longer the larger that is, so the crowd grows round.
    if unit.stuck < min(2 + left // (2 * kind.speed), 3 * kind.patience):
        return
    for near in world.neighbours[:count]:
        other = world.units[near.slot]
        if has_ended_same_walk(unit, other):
            unit.journey = other.journey
            return
        off_goal = length(unit.goal_x - other.x, unit.goal_y - other.y)
        if other.gait == STAND and off_goal < unit.radius + other.radius:
            unit.journey = ARRIVED
            return
