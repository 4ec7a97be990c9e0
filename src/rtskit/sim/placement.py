"""Units going off the map into a building, and finding room to come out.

New units, builders, and those who stood on a building site all come out the same way.
"""

from rtskit.kernels import inline, inner
from rtskit.sim.arithmetic import clamp, scaled
from rtskit.sim.index import NO_SLOT, add_to_index, slot_of
from rtskit.sim.obstacles import line_is_clear
from rtskit.sim.queues import leave_patch
from rtskit.sim.state import INSIDE, NOBODY, ON_MAP, STAND, UNPLANNED, Row, State
from rtskit.sim.steering import has_room

_RINGS = 16
_RETRY_TICKS = 8


@inner
def go_inside(world: State, unit: Row, host: Row, toward_x: int, toward_y: int) -> None:
    """Take a unit off the map. It will come out beside `host`, as near the point as it can."""
    leave_patch(world, unit)
    unit.presence, unit.gait, unit.journey = INSIDE, STAND, UNPLANNED
    unit.x, unit.y, unit.goal_x, unit.goal_y = host.x, host.y, toward_x, toward_y
    unit.goal_half_width = host.half_width + host.radius
    unit.goal_half_height = host.half_height + host.radius
    unit.stuck = unit.squeezing = unit.victim = 0


@inner
def let_units_out(world: State) -> None:
    """Needs a tidy table, to find new buildings, and a fresh index, to list nobody twice."""
    for slot in range(world.clock[0].unit_count):
        unit = world.units[slot]
        if unit.presence != INSIDE:
            continue
        if unit.host:
            host = slot_of(world, unit.host, NO_SLOT)
            if host != NO_SLOT and world.units[host].unbuilt:
                continue
            unit.host = 0
        if unit.waited % _RETRY_TICKS == 0 and _find_room(world, unit):
            unit.presence, unit.waited, unit.work = ON_MAP, 0, 0
            unit.origin_x, unit.origin_y = unit.x, unit.y
            add_to_index(world, slot)
        else:
            unit.waited += 1


@inline
def _find_room(world: State, unit: Row) -> bool:
    """Search rectangular rings outward, and move to the best free spot of the first with one."""
    for ring in range(_RINGS):
        margin = (2 * ring + 1) * (unit.radius + 2)
        half_width, half_height = unit.goal_half_width + margin, unit.goal_half_height + margin
        steps = max(half_width, half_height) // unit.radius
        best, best_x, best_y = -1, 0, 0
        for spot in range(8 * steps):
            dx, dy = _on_ring(spot, steps, half_width, half_height)
            x, y = unit.x + dx, unit.y + dy
            distance = (x - unit.goal_x) ** 2 + (y - unit.goal_y) ** 2
            if (best < 0 or distance < best) and _is_way_out(world, unit, dx, dy):
                best, best_x, best_y = distance, x, y
        if best >= 0:
            unit.x, unit.y = best_x, best_y
            return True
    return False


@inline
def _on_ring(spot: int, steps: int, half_width: int, half_height: int) -> tuple[int, int]:
    side, along = divmod(spot, 2 * steps)
    sign = 1 if side & 1 else -1
    if side < 2:
        return sign * scaled(half_width, along - steps, steps), sign * half_height
    return sign * half_width, -sign * scaled(half_height, along - steps, steps)


@inline
def _is_way_out(world: State, unit: Row, dx: int, dy: int) -> bool:
    """The spot must be free, and not on the far side of a wall."""
    door_x = unit.x + clamp(dx, -unit.goal_half_width - 2, unit.goal_half_width + 2)
    door_y = unit.y + clamp(dy, -unit.goal_half_height - 2, unit.goal_half_height + 2)
    x, y = unit.x + dx, unit.y + dy
    return has_room(world, x, y, unit.radius, NO_SLOT) and line_is_clear(
        world, door_x, door_y, x, y, 1, NOBODY
    )
