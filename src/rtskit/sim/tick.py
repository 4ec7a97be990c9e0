"""The phases of a tick, in order."""

from rtskit.kernels import inner, kernel
from rtskit.model.orders import Order
from rtskit.sim.errands import run_errands
from rtskit.sim.gathering import gather
from rtskit.sim.index import rebuild_index
from rtskit.sim.lifecycle import tidy
from rtskit.sim.movement import move_units
from rtskit.sim.placement import let_units_out
from rtskit.sim.production import build, continue_construction, train
from rtskit.sim.shared import share
from rtskit.sim.sight import update_memory
from rtskit.sim.state import ON_MAP, State
from rtskit.sim.victory import judge
from rtskit.sim.weapons import fire_weapons


@kernel
def advance(state: State, ticks: int, economy: bool | None) -> None:
    """Play up to `ticks` ticks. With 0, only bring the world up to date after an edit.

    Numba drops a branch on an argument that is None, so a game without an economy never compiles
    that part.
    """
    world = share(state)
    clock = world.clock[0]
    _settle(world, False, economy)
    for _ in range(ticks):
        if clock.over:
            return
        fire_weapons(world)
        run_errands(world)
        if economy is not None:
            _work(world)
        move_units(world)
        clock.tick += 1
        _settle(world, True, economy)


@inner
def _work(world: State) -> None:
    for unit in world.units[: world.clock[0].unit_count]:
        if unit.presence != ON_MAP:
            continue
        order = world.orders[unit.order]
        if unit.unbuilt:
            continue_construction(world, unit)
        elif order.kind == Order.GATHER:
            gather(world, unit, order)
        elif order.kind == Order.BUILD:
            build(world, unit, order)
        elif order.kind == Order.TRAIN:
            train(world, unit, order)


@inner
def _settle(world: State, played: bool, economy: bool | None) -> None:
    judge(world, played)
    edited = world.clock[0].unsettled
    if edited:
        tidy(world)
    rebuild_index(world)
    if economy is not None and played:
        let_units_out(world)
    if played or edited:
        update_memory(world)
