"""Saving a world by field name, and loading it without trusting the file."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from rtskit.model import InputError, Map
from rtskit.model.archive import read_archive, write_archive
from rtskit.model.errors import blaming
from rtskit.model.files import PathLike
from rtskit.model.map import MapHeader
from rtskit.model.rules_file import rules_from_builtins
from rtskit.sim import invariants
from rtskit.sim.obstacles import lay_obstacles
from rtskit.sim.state import ROW_COUNTS, SAVED_TABLES, State
from rtskit.sim.storage import columns, in_use, with_room, with_tables

if TYPE_CHECKING:
    from rtskit.sim.world import World

FORMAT = 1


class _Header(msgspec.Struct):
    rules: Any
    map: MapHeader
    players: int
    seed: int
    tick_limit: int
    omniscient: tuple[int, ...]


def write(world: World, path: PathLike) -> None:
    map_header, arrays = world.map.pack()
    header = _Header(
        world.rules.spec, map_header, world.players, world.seed, world.tick_limit, world.omniscient
    )
    write_archive(path, "save", FORMAT, header, arrays | columns(world._state, SAVED_TABLES))


def read(world_class: type[World], path: PathLike) -> World:
    header, arrays = read_archive(path, "save", FORMAT, _Header)
    with blaming(path):
        world = world_class(
            rules_from_builtins(header.rules),
            Map.unpack(header.map, arrays),
            header.players,
            header.seed,
            tick_limit=header.tick_limit,
            omniscient=header.omniscient,
            populate=False,
        )
        try:
            state = _filled(world._state, arrays)
            # Kernels don't check their indices, so a damaged save must not reach them.
            invariants.check_references(state, world.map, world.players)
        except (AssertionError, KeyError, ValueError, TypeError) as error:
            raise InputError(f"a damaged save ({error})") from None
    sites = in_use(state, "sites")
    ground, board = lay_obstacles(world.map.walkable, sites, world.players, state.spans)
    world._state = with_room(state._replace(ground=ground, board=board), 0)
    return world


def _filled(blank: State, arrays: dict[str, np.ndarray]) -> State:
    sizes = {"units": "units.id", "orders": "orders.kind", "sites": "sites.id"}
    tables = {
        name: np.zeros(len(arrays[key]), getattr(blank, name).dtype) for name, key in sizes.items()
    }
    state = with_tables(blank, tables)
    for name, field in ROW_COUNTS.items():
        state.clock[field] = len(tables[name])
    for key, column in columns(state, SAVED_TABLES).items():
        if arrays[key].shape != column.shape:
            raise ValueError(f"{key} has the wrong shape")
        np.copyto(column, arrays[key], "safe")
    return state
