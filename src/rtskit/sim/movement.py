"""Moving every unit as its order asks.

Units move one after another in order of id, which is shuffled by the seed and favours no seat.
"""

from rtskit.kernels import inline, inner
from rtskit.sim.arithmetic import length, scaled
from rtskit.sim.arrival import judge_progress
from rtskit.sim.obstacles import line_is_clear
from rtskit.sim.routes import is_due, next_aim
from rtskit.sim.state import ARRIVED, CHASE, NOBODY, ON_MAP, STAND, STRAIGHT, Row, State
from rtskit.sim.steering import (
    find_neighbours,
    has_room,
    relax_neighbours,
    stands,
    step_around,
    step_straight,
    turned,
)

_ROOM_RINGS = 12


@inner
def move_units(world: State) -> None:
    for slot in range(world.clock[0].unit_count):
        unit = world.units[slot]
        was_blocked = unit.vx == 0 and unit.vy == 0 and unit.stuck > 0
        unit.vx = unit.vy = 0
        if unit.presence != ON_MAP or (unit.gait == STAND and (unit.mining or not unit.squeezing)):
            continue
        if was_blocked and unit.gait == CHASE and not is_due(world, unit):
            unit.stuck += 1  # or the back of a fighting crowd would try every turn at every tick
            continue
        kind = world.kinds[unit.type]
        distance = 0 if unit.gait == STAND else _set_heading(world, unit, kind)
        if stands(unit):
            unit.stuck = 0
            if not unit.squeezing:
                continue
            _head_for_room(world, slot, unit, kind)
        count = find_neighbours(world, unit.x, unit.y, unit.radius, kind.speed + 2, slot)
        if count or unit.squeezing:
            relax_neighbours(world, unit, kind, count)
        if unit.gait == STRAIGHT:
            if not step_straight(world, unit, count) or distance <= unit.pace:
                unit.journey = ARRIVED
        elif not stands(unit):
            step_around(world, unit, count)
            judge_progress(world, unit, kind, count, distance)
        elif unit.squeezing:
            step_around(world, unit, count)


@inline
def _set_heading(world: State, unit: Row, kind: Row) -> int:
    """Set the step that the unit would take in the open, and give the distance to its aim."""
    if unit.gait == STRAIGHT:
        unit.stuck = 0
        return _head_down_line(unit)
    x, y = next_aim(world, unit, kind)
    return _head_along(unit, x - unit.x, y - unit.y, kind.speed)


@inline
def _head_down_line(unit: Row) -> int:
    """Each step is measured from the line's origin, so that rounding never adds up to a drift."""
    dx, dy = unit.goal_x - unit.origin_x, unit.goal_y - unit.origin_y
    total = max(length(dx, dy), 1)
    done = ((unit.x - unit.origin_x) * dx + (unit.y - unit.origin_y) * dy + total // 2) // total
    along = min(done + unit.pace, total)
    unit.heading_x = unit.origin_x + (dx * along + total // 2) // total - unit.x
    unit.heading_y = unit.origin_y + (dy * along + total // 2) // total - unit.y
    return total - done


@inner
def _head_for_room(world: State, slot: int, unit: Row, kind: Row) -> None:
    """A unit that stops while overlapping others makes for the nearest free spot."""
    unit.turn = 0
    for ring in range(1, _ROOM_RINGS):
        distance = unit.radius * ring * (ring + 2) // 6
        for notch in range(16):
            dx, dy = turned(distance, 0, notch + (unit.id >> 4))
            x, y = unit.x + dx, unit.y + dy
            free = has_room(world, x, y, unit.radius, slot)
            if free and line_is_clear(world, unit.x, unit.y, x, y, 1, NOBODY):
                _head_along(unit, dx, dy, kind.speed)
                return


@inline
def _head_along(unit: Row, dx: int, dy: int, pace: int) -> int:
    distance = length(dx, dy)
    if distance > pace:
        dx, dy = scaled(dx, pace, distance), scaled(dy, pace, distance)
    unit.heading_x, unit.heading_y = dx, dy
    return distance
