"""One unit's step among walls and other units.

Units never push each other. One that is blocked queues behind friends going its way, and follows
the edge of anything else. That alone would jam for good in a gap, so a unit that makes no progress
starts `squeezing`: it may overlap friends until it is clear of them again.
"""

import numpy as np

from rtskit.kernels import inline, inner
from rtskit.model.orders import Order
from rtskit.sim.arithmetic import clamp, scaled
from rtskit.sim.index import NO_SLOT, cells_around
from rtskit.sim.obstacles import clear_of_walls
from rtskit.sim.state import (
    ARRIVED,
    CHASE,
    NOBODY,
    ON_MAP,
    REALLY_BLOCKED,
    STAND,
    TILE,
    TILE_BITS,
    Row,
    State,
)

# Another unit, relative to the one that moves, and the least squared distance to keep from it.
NEIGHBOUR = np.dtype([(name, "i8") for name in ("dx", "dy", "keep", "slot")], align=True)

FREE, WALL = -1, -2  # what stops a step, when it isn't a slot

# A notch is a sixteenth of a full turn.
_ONE = 1 << 14
_COSINES = np.rint(_ONE * np.cos(np.arange(16) * np.pi / 8)).astype(np.int64)
_QUEUE_NOTCHES = 3
_SLIDE_NOTCHES = 4
_EDGE_NOTCHES = 11
_RETURN_NOTCHES = 2  # how fast it turns back; any faster and it would swing to and fro in a pocket
_JOSTLED_ENOUGH = 6  # times its patience; then it squeezes for the rest of its order
_LAST_RESORT = 8  # after so many times its patience, it passes even friends ahead of it


@inline
def find_neighbours(world: State, x: int, y: int, radius: int, gap: int, but: int) -> int:
    """Fill `world.neighbours` with the round units within `gap` of a circle, and count them."""
    constants, units, links, heads = world.constants[0], world.units, world.links, world.tile_heads
    # The index dates from the start of the tick, and some have taken a step since.
    distance = radius + gap + constants.max_radius + constants.max_speed
    left, right = cells_around(x, distance, constants.width, 0)
    top, bottom = cells_around(y, distance, constants.height, 0)
    count = 0
    for row in range(top, bottom):
        for tile in range(row * constants.width + left, row * constants.width + right):
            slot = heads[tile]
            while slot != NO_SLOT:
                other = units[slot]
                dx, dy, touch = other.x - x, other.y - y, radius + other.radius
                near = dx * dx + dy * dy < (touch + gap) * (touch + gap)
                if near and slot != but and other.presence == ON_MAP:
                    found = world.neighbours[count]
                    found.dx, found.dy, found.keep, found.slot = dx, dy, touch * touch, slot
                    count += 1
                slot = links[slot].next_in_tile
    return count


@inner
def has_room(world: State, x: int, y: int, radius: int, but: int) -> bool:
    """Whether a circle touches no wall, and no unit except the one in the slot `but`."""
    return clear_of_walls(world, x, y, radius) and not find_neighbours(world, x, y, radius, 0, but)


@inline
def stands(unit: Row) -> bool:
    return unit.gait == STAND or unit.journey >= ARRIVED


@inline
def is_long_jostled(unit: Row, kind: Row) -> bool:
    return unit.jostled > _JOSTLED_ENOUGH * kind.patience


@inline
def relax_neighbours(world: State, unit: Row, kind: Row, count: int) -> None:
    """Start or stop squeezing, and lower the distances that the unit must keep to match."""
    overlaps = False
    for near in world.neighbours[:count]:
        apart = near.dx * near.dx + near.dy * near.dy
        if apart < near.keep:
            overlaps, near.keep = True, apart  # moving apart is always allowed
    jammed = not stands(unit) and (unit.stuck >= kind.patience or is_long_jostled(unit, kind))
    if jammed and not unit.squeezing:
        unit.turn = 0
    unit.squeezing = jammed or (overlaps and unit.squeezing != 0)
    if unit.squeezing:
        for near in world.neighbours[:count]:
            if _may_pass(world, unit, kind, world.units[near.slot]):
                near.keep = 0


@inner
def _may_pass(world: State, unit: Row, kind: Row, other: Row) -> bool:
    if other.owner != unit.owner:
        return other.owner == NOBODY and world.kinds[other.type].speed > 0
    if stands(unit):  # on its way out of a crowd
        return True
    if world.orders[other.order].kind == Order.HOLD:
        return False
    if unit.gait == CHASE and other.victim:  # or a choke would hold any number of shooters
        return False
    if not _goes_the_same_way(unit, other) or unit.stuck >= _LAST_RESORT * kind.patience:
        return True
    # Measured along both headings, so that two never each wait for the other.
    along_x, along_y = unit.heading_x + other.heading_x, unit.heading_y + other.heading_y
    return (other.x - unit.x) * along_x + (other.y - unit.y) * along_y <= 0


@inline
def _goes_the_same_way(unit: Row, other: Row) -> bool:
    walks = other.owner == unit.owner and not stands(other)
    return walks and unit.heading_x * other.heading_x + unit.heading_y * other.heading_y > 0


@inner
def try_step(world: State, unit: Row, count: int, dx: int, dy: int, take: bool) -> int:
    """Give what stops a step, or FREE, and then with `take`, make it."""
    for near in world.neighbours[:count]:
        apart_x, apart_y = near.dx - dx, near.dy - dy
        if apart_x * apart_x + apart_y * apart_y < near.keep:
            return near.slot
    x, y = unit.x + dx, unit.y + dy
    if not clear_of_walls(world, x, y, unit.radius):
        return WALL
    # A small, fast unit could slip between two tiles that touch only at a corner.
    ground = world.ground
    beside = ground[unit.y >> TILE_BITS, x >> TILE_BITS]
    if beside & ground[y >> TILE_BITS, unit.x >> TILE_BITS] & REALLY_BLOCKED:
        return WALL
    if take:
        unit.x, unit.y, unit.vx, unit.vy = x, y, dx, dy
    return FREE


@inline
def step_straight(world: State, unit: Row, count: int) -> bool:
    """Go along the heading as far as is free. Gives whether that was the whole step."""
    for share in range(4, 0, -1):
        dx, dy = scaled(unit.heading_x, share, 4), scaled(unit.heading_y, share, 4)
        if try_step(world, unit, count, dx, dy, True) == FREE:
            return share == 4
    return False


@inline
def step_around(world: State, unit: Row, count: int) -> None:
    """Go along the heading, or as near to it as is free."""
    # From deep in a turn the way ahead may be free only because it leads back into the pocket.
    may_return = abs(unit.turn) <= 2 * _RETURN_NOTCHES or not count or unit.squeezing != 0
    blocker = try_step(world, unit, count, unit.heading_x, unit.heading_y, may_return)
    if blocker == FREE and may_return:
        unit.turn = 0
    else:
        _step_aside(world, unit, count, blocker)


@inner
def _step_aside(world: State, unit: Row, count: int, blocker: int) -> None:
    if blocker >= 0 and _goes_the_same_way(unit, world.units[blocker]):
        unit.turn = 0
        if not _turn_either_way(world, unit, count, _QUEUE_NOTCHES):
            try_step(
                world, unit, count, scaled(unit.heading_x, 1, 2), scaled(unit.heading_y, 1, 2), True
            )
    elif blocker == WALL:  # its route clears the walls, so it has only a corner to slide round
        unit.turn = 0
        kind = world.kinds[unit.type]
        snug = kind.span * TILE - 2 * unit.radius < kind.speed
        if not (snug and _line_up(world, unit, kind, count)):
            _turn_either_way(world, unit, count, _SLIDE_NOTCHES)
    elif unit.turn == 0:
        unit.turn = _turn_either_way(world, unit, count, _EDGE_NOTCHES)
    else:
        side = 1 if unit.turn > 0 else -1
        for notches in range(max(abs(unit.turn) - _RETURN_NOTCHES, 1), _EDGE_NOTCHES + 1):
            if _try_turn(world, unit, count, side * notches):
                unit.turn = side * notches
                return
        unit.turn = -side  # a dead end: try the other way round


@inner
def _line_up(world: State, unit: Row, kind: Row, count: int) -> bool:
    """Step along the lines through the middles of cells: a turned step would miss a snug gap."""
    along_x = abs(unit.heading_x) >= abs(unit.heading_y)
    for attempt in range(3):  # on along the main axis; onto the nearest line; on along the other
        on_x = along_x == (attempt == 0)
        position, heading = (unit.x, unit.heading_x) if on_x else (unit.y, unit.heading_y)
        past_line = (position - kind.span * TILE // 2) % TILE
        if attempt == 1:
            step = -past_line if past_line < TILE // 2 else TILE - past_line
        else:
            step = TILE - past_line if heading > 0 else -(past_line or TILE) * (heading < 0)
        step = clamp(step, -kind.speed, kind.speed)
        if step and try_step(world, unit, count, step * on_x, step * (not on_x), True) == FREE:
            return True
    return False


@inner
def _turn_either_way(world: State, unit: Row, count: int, most: int) -> int:
    """Take the smallest free turn. The right comes first, so that two who meet pass each other."""
    for attempt in range(2, 2 * most + 2):
        notches = -(attempt >> 1) if attempt & 1 else attempt >> 1
        if _try_turn(world, unit, count, notches):
            return notches
    return 0


@inline
def turned(x: int, y: int, notches: int) -> tuple[int, int]:
    cosine, sine = _COSINES[notches & 15], _COSINES[(notches - 4) & 15]
    return scaled(x * cosine - y * sine, 1, _ONE), scaled(x * sine + y * cosine, 1, _ONE)


@inline
def _try_turn(world: State, unit: Row, count: int, notches: int) -> bool:
    dx, dy = turned(unit.heading_x, unit.heading_y, notches)
    return try_step(world, unit, count, dx, dy, True) == FREE
