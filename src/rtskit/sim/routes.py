"""Where a walking unit aims next: straight at its goal, or along a smoothed path from `nav`."""

from rtskit.kernels import inline, inner
from rtskit.nav.board import is_open, route
from rtskit.sim.arithmetic import clamp, length, scaled
from rtskit.sim.obstacles import footprint, layer_of, line_is_clear
from rtskit.sim.state import (
    ARRIVED,
    BY_WAYPOINTS,
    CUT_OFF,
    DIRECT,
    MAX_WAYPOINTS,
    TILE,
    TILE_BITS,
    UNPLANNED,
    Row,
    State,
)

FAR = 1 << 30
_LOOK_EVERY = 4
_CUT_CORNERS_WITHIN = 4 * TILE


@inline
def head_for_point(unit: Row, gait: int, x: int, y: int) -> None:
    unit.goal_half_width = unit.goal_half_height = unit.goal_margin = 0
    _head_for(unit, gait, x, y)


@inline
def head_for_edge(unit: Row, gait: int, x: int, y: int, shape: Row) -> None:
    """Walk until touching something of this shape that is centred on (x, y)."""
    unit.goal_half_width, unit.goal_half_height = shape.half_width, shape.half_height
    unit.goal_margin = unit.radius + shape.radius + 4  # the rounding of a step must not collide
    _head_for(unit, gait, x, y)


@inline
def _head_for(unit: Row, gait: int, x: int, y: int) -> None:
    unit.gait, unit.goal_x, unit.goal_y = gait, x, y
    drift = abs(x - unit.planned_x) + abs(y - unit.planned_y)
    if drift >= TILE and 8 * drift >= abs(x - unit.x) + abs(y - unit.y):
        unit.journey = UNPLANNED


@inline
def is_due(world: State, unit: Row) -> bool:
    """Costly checks take turns: each unit makes them every few ticks."""
    return (world.clock[0].tick + (unit.id >> 4)) % _LOOK_EVERY == 0


@inline
def next_aim(world: State, unit: Row, kind: Row) -> tuple[int, int]:
    """Keep the unit's route up to date, and give the point to step toward."""
    due = is_due(world, unit)
    if unit.planned_layout != world.players[unit.owner].layout and unit.journey != ARRIVED:
        unit.journey = UNPLANNED
    if unit.journey == BY_WAYPOINTS or (due and unit.stuck):
        _review(world, unit, kind, due)
    if unit.journey == UNPLANNED:
        unit.stuck = unit.turn = 0
        _plan(world, unit, kind)
    return aim_at(world, unit, kind, unit.waypoint)


@inline
def aim_at(world: State, unit: Row, kind: Row, waypoint: int) -> tuple[int, int]:
    """A waypoint, or after the last one, the goal."""
    if unit.journey == BY_WAYPOINTS and waypoint < unit.waypoint_count:
        row, column = divmod(unit.waypoints[waypoint], world.constants[0].width)
        return _centre(kind, column), _centre(kind, row)
    if not unit.goal_margin:
        return unit.goal_x, unit.goal_y
    x = clamp(unit.x, unit.goal_x - unit.goal_half_width, unit.goal_x + unit.goal_half_width)
    y = clamp(unit.y, unit.goal_y - unit.goal_half_height, unit.goal_y + unit.goal_half_height)
    dx, dy = unit.x - x, unit.y - y
    distance = max(length(dx, dy), unit.goal_margin)
    return x + scaled(dx, unit.goal_margin, distance), y + scaled(dy, unit.goal_margin, distance)


@inner
def _review(world: State, unit: Row, kind: Row, due: bool) -> None:
    """Pass a waypoint as soon as the next is in view, and plan again if jostled behind a wall."""
    x, y = aim_at(world, unit, kind, unit.waypoint)
    if unit.journey == BY_WAYPOINTS:
        distance = abs(x - unit.x) + abs(y - unit.y)
        passed = distance <= 4
        if not passed and (due or distance <= kind.speed) and distance < _CUT_CORNERS_WITHIN:
            next_x, next_y = aim_at(world, unit, kind, unit.waypoint + 1)
            passed = _can_walk(world, unit, kind, unit.x, unit.y, next_x, next_y)
        if passed:
            unit.waypoint += 1
            unit.closest = FAR
            if unit.waypoint == unit.waypoint_count:
                unit.journey = UNPLANNED
            return
    under_way = unit.journey == BY_WAYPOINTS or unit.journey == DIRECT
    if under_way and due and unit.stuck and not _can_walk(world, unit, kind, unit.x, unit.y, x, y):
        _plan(world, unit, kind)
        x, y = aim_at(world, unit, kind, 0)
        unit.closest, unit.turn = length(x - unit.x, y - unit.y), 0  # a new plan is no progress


@inner
def _plan(world: State, unit: Row, kind: Row) -> None:
    unit.planned_x, unit.planned_y = unit.goal_x, unit.goal_y
    unit.planned_layout = world.players[unit.owner].layout
    unit.journey, unit.waypoint, unit.waypoint_count, unit.closest = DIRECT, 0, 0, FAR
    x, y = aim_at(world, unit, kind, 0)
    unit.route_length = length(x - unit.x, y - unit.y)
    if _can_walk(world, unit, kind, unit.x, unit.y, x, y):
        return
    layer = layer_of(world, unit.owner, kind.span_index)
    column, row = _cell(kind, unit.x), _cell(kind, unit.y)
    left, top, right, bottom = _goal_cells(unit, kind)
    corners = world.corners
    count = route(world.board, world.search, layer, column, row, left, top, right, bottom, corners)
    if count:
        _smooth(world, unit, kind, min(count, len(corners)))
    elif _needs_centring(world, unit, kind, layer, column, row):
        corners[0, 0], corners[0, 1] = column, row
        _smooth(world, unit, kind, 1)
    else:
        here = left == column and top == row
        in_a_wall = not is_open(world.board, layer, left, top)
        unit.journey = ARRIVED if not unit.goal_margin and (here or in_a_wall) else CUT_OFF


@inner
def walk_to(world: State, unit: Row, site: Row) -> int:
    """About how far the unit must walk to a fixed object, or FAR if it knows no way."""
    kind, corners = world.kinds[unit.type], world.corners
    left, top, right, bottom = _cells_under(kind, site.x, site.y, site.half_width, site.half_height)
    layer = layer_of(world, unit.owner, kind.span_index)
    column, row, total = _cell(kind, unit.x), _cell(kind, unit.y), 0
    count = route(world.board, world.search, layer, column, row, left, top, right, bottom, corners)
    for corner in corners[:count]:
        total += length((corner[0] - column) * TILE, (corner[1] - row) * TILE)
        column, row = corner[0], corner[1]
    short_by = max(left - column, column - right, top - row, row - bottom)
    return total if short_by <= 1 or count > len(corners) else FAR


@inline
def _needs_centring(world: State, unit: Row, kind: Row, layer: int, column: int, row: int) -> bool:
    """In the best cell, the goal may yet come into view from its middle."""
    off_centre = abs(unit.x - _centre(kind, column)) + abs(unit.y - _centre(kind, row))
    return off_centre > 4 and is_open(world.board, layer, column, row)


@inline
def _goal_cells(unit: Row, kind: Row) -> tuple[int, int, int, int]:
    if not unit.goal_half_width:
        column, row = _cell(kind, unit.goal_x), _cell(kind, unit.goal_y)
        return column, row, column, row
    return _cells_under(kind, unit.goal_x, unit.goal_y, unit.goal_half_width, unit.goal_half_height)


@inline
def _cells_under(
    kind: Row, x: int, y: int, half_width: int, half_height: int
) -> tuple[int, int, int, int]:
    """The cells in which a unit of this kind would overlap a rectangle."""
    left, top, right, bottom = footprint(x, y, half_width, half_height)
    return max(left - kind.span + 1, 0), max(top - kind.span + 1, 0), right, bottom


@inner
def _smooth(world: State, unit: Row, kind: Row, count: int) -> None:
    """Keep only the corners that can't be cut."""
    corners, width = world.corners, world.constants[0].width
    x, y, corner = unit.x + 0, unit.y + 0, 0
    unit.journey, unit.route_length = BY_WAYPOINTS, 0
    while corner < count and unit.waypoint_count < MAX_WAYPOINTS:
        while corner + 1 < count:
            column, row = corners[corner + 1, 0], corners[corner + 1, 1]
            if not _can_walk(world, unit, kind, x, y, _centre(kind, column), _centre(kind, row)):
                break
            corner += 1
        column, row = corners[corner, 0], corners[corner, 1]
        unit.waypoints[unit.waypoint_count] = row * width + column
        unit.waypoint_count += 1
        unit.route_length += length(_centre(kind, column) - x, _centre(kind, row) - y)
        x, y, corner = _centre(kind, column), _centre(kind, row), corner + 1


@inline
def _can_walk(world: State, unit: Row, kind: Row, x0: int, y0: int, x1: int, y1: int) -> bool:
    # The square is narrower than the unit, which may stand touching a corner. Steering slides it
    # round what that misses. It is still too wide for any gap that the unit doesn't fit.
    narrowest = (kind.span - 1) * TILE // 2 + 1
    half_side = max(unit.radius * 2 // 3, narrowest)
    return line_is_clear(world, x0, y0, x1, y1, half_side, unit.owner)


@inline
def _cell(kind: Row, position: int) -> int:
    """A wide unit's cell is the top left one of the square that it needs."""
    return max(position - (kind.span - 1) * TILE // 2, 0) >> TILE_BITS


@inline
def _centre(kind: Row, cell: int) -> int:
    return cell * TILE + kind.span * TILE // 2
