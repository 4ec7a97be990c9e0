"""Training units and raising buildings."""

from rtskit.kernels import inline, inner
from rtskit.model.orders import Reason
from rtskit.sim.arithmetic import squared_distance
from rtskit.sim.lifecycle import spawn
from rtskit.sim.obstacles import cells_free, footprint
from rtskit.sim.placement import go_inside
from rtskit.sim.queues import abandon_order, finish_order, obstacle_to_making, pay
from rtskit.sim.routes import head_for_edge
from rtskit.sim.state import CUT_OFF, NOBODY, ON_MAP, TILE, WALK, Row, State


@inner
def train(world: State, maker: Row, order: Row) -> None:
    maker.work += 1
    if maker.work < world.kinds[order.type].build_ticks:
        return
    unit = world.units[spawn(world, order.type, maker.owner, maker.x, maker.y, 0)]
    constants = world.constants[0]
    # It comes out toward the middle of the map, which favours no start.
    go_inside(world, unit, maker, constants.width * TILE // 2, constants.height * TILE // 2)
    world.players[maker.owner].units_made += 1
    finish_order(world, maker)


@inner
def build(world: State, builder: Row, order: Row) -> None:
    kind = world.kinds[order.type]
    arrived = _is_near(builder, kind, order.x, order.y, world.constants[0].reach + 1)
    # Until it arrives, only what the player knows can end the walk.
    left, top, right, bottom = footprint(order.x, order.y, kind.half_width, kind.half_height)
    if not cells_free(world, left, top, right, bottom, NOBODY if arrived else builder.owner):
        abandon_order(world, builder, Reason.SITE_BLOCKED)
    elif arrived:
        _break_ground(world, builder, order)
    elif builder.journey == CUT_OFF:
        abandon_order(world, builder, Reason.UNREACHABLE)
    else:
        head_for_edge(builder, WALK, order.x, order.y, kind)


@inline
def _is_near(unit: Row, kind: Row, x: int, y: int, gap: int) -> bool:
    """Whether a round unit's edge is less than `gap` from a footprint centred on (x, y)."""
    limit = unit.radius + gap
    return squared_distance(unit.x - x, unit.y - y, kind.half_width, kind.half_height) < limit**2


@inline
def is_on_footprint(unit: Row, kind: Row, x: int, y: int) -> bool:
    return unit.presence == ON_MAP and _is_near(unit, kind, x, y, 0)


@inline
def _break_ground(world: State, builder: Row, order: Row) -> None:
    seat, kind, others = builder.owner, world.kinds[order.type], world.clock[0].unit_count
    reason = obstacle_to_making(world, seat, order.type)
    for unit in world.units[:others]:
        stays = (unit.owner != seat and unit.owner != NOBODY) or not world.kinds[unit.type].speed
        if stays and is_on_footprint(unit, kind, order.x, order.y):
            reason = Reason.SITE_BLOCKED
    if reason != Reason.ACCEPTED:
        abandon_order(world, builder, reason)
        return
    pay(world, seat, order.type, 1)
    building = world.units[spawn(world, order.type, seat, order.x, order.y, 0)]
    building.unbuilt, building.hp = kind.build_ticks, _hp_when(kind, kind.build_ticks)
    world.owned[seat, order.type] -= 1
    for unit in world.units[:others]:
        if unit.id == builder.id or is_on_footprint(unit, kind, order.x, order.y):
            go_inside(world, unit, building, unit.x, unit.y)
    builder.host = building.id
    finish_order(world, builder)


@inner
def continue_construction(world: State, building: Row) -> None:
    kind = world.kinds[building.type]
    building.hp += _hp_when(kind, building.unbuilt - 1) - _hp_when(kind, building.unbuilt)
    building.unbuilt -= 1
    if not building.unbuilt:
        world.owned[building.owner, building.type] += 1
        world.players[building.owner].buildings_made += 1


@inline
def _hp_when(kind: Row, unbuilt: int) -> int:
    """An unharmed building grows from a tenth of its hit points."""
    return kind.hp - kind.hp * 9 * unbuilt // (10 * kind.build_ticks)
