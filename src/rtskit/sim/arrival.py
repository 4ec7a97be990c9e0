"""When a walk to a point has ended. Only one unit can stand on it; the others gather round."""

from rtskit.kernels import inline, inner
from rtskit.sim.arithmetic import length
from rtskit.sim.index import NO_SLOT
from rtskit.sim.obstacles import cells_free, footprint
from rtskit.sim.routes import aim_at, is_due
from rtskit.sim.state import ARRIVED, DIRECT, NOBODY, TILE, Row, State
from rtskit.sim.steering import find_neighbours, is_long_jostled, stands

_NEAR_ENOUGH = 2 * TILE  # for a unit that has long been kept from its goal
_FULL_PERCENT = 50  # how much of the ground a loose crowd covers


@inline
def judge_progress(world: State, unit: Row, kind: Row, count: int, distance: int) -> None:
    """After a step, with `count` neighbours, from `distance` short of the unit's aim."""
    if distance + kind.speed // 2 <= unit.closest:
        unit.closest, unit.stuck = distance, 0
    else:
        unit.stuck += 1
    if unit.goal_margin:  # the order knows when it is near enough to an object
        return
    if unit.x == unit.goal_x and unit.y == unit.goal_y:
        unit.journey = ARRIVED
    elif unit.stuck:
        _stop_if_long_jostled(world, unit, kind, count)
        if unit.journey == DIRECT or unit.waypoint == unit.waypoint_count - 1:
            _stop_if_kept_out(world, unit, kind, count)


@inline
def _stop_if_long_jostled(world: State, unit: Row, kind: Row, count: int) -> None:
    """Among obstacles, a straggler could otherwise circle a crowd for good, planning anew."""
    beside_one_who_stands = False
    for near in world.neighbours[:count]:
        other = world.units[near.slot]
        beside_one_who_stands |= stands(other)
        if is_long_jostled(unit, kind) and _has_ended_same_walk(unit, other):
            unit.journey = other.journey
    unit.jostled += beside_one_who_stands


@inner
def _stop_if_kept_out(world: State, unit: Row, kind: Row, count: int) -> None:
    left = length(unit.goal_x - unit.x, unit.goal_y - unit.y)
    gave_up = left < _NEAR_ENOUGH and unit.stuck > 2 * kind.patience
    if gave_up or left <= unit.radius:
        unit.journey = ARRIVED
        return
    for near in world.neighbours[:count]:
        other = world.units[near.slot]
        if _has_ended_same_walk(unit, other):
            x, y = aim_at(world, unit, kind, unit.waypoint)
            if is_due(world, unit) and _is_full(world, x, y, length(x - unit.x, y - unit.y)):
                unit.journey = other.journey
            return
        off_goal = length(unit.goal_x - other.x, unit.goal_y - other.y)
        if stands(other) and off_goal < unit.radius + other.radius:
            unit.journey = ARRIVED
            return


@inline
def _has_ended_same_walk(unit: Row, other: Row) -> bool:
    same_goal = abs(unit.goal_x - other.goal_x) + abs(unit.goal_y - other.goal_y) < TILE
    to_points = unit.goal_margin == 0 and other.goal_margin == 0
    return other.journey >= ARRIVED and other.owner == unit.owner and same_goal and to_points


@inline
def _is_full(world: State, x: int, y: int, radius: int) -> bool:
    """Whether walls and standing units fill a disc. If a unit stopped sooner, crowds grew tails."""
    covered = 0  # areas are counted without the factor of pi
    for near in world.neighbours[: find_neighbours(world, x, y, radius, 0, NO_SLOT)]:
        other = world.units[near.slot]
        if stands(other) and length(near.dx, near.dy) < radius:
            covered += other.radius * other.radius
    cells = free = 0
    left, top, right, bottom = footprint(x, y, radius, radius)
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            cells += 1
            free += cells_free(world, column, row, column, row, NOBODY)
    return 100 * covered * cells >= _FULL_PERCENT * radius * radius * free
