"""Growing, copying and hashing the tables of a `State`."""

import hashlib
import zlib
from typing import Any

import numpy as np

from rtskit.nav.board import Board
from rtskit.sim.state import GAME_TABLES, ROW_COUNTS, SAVED_TABLES, State


def in_use(state: State, name: str) -> np.ndarray:
    """A table without its spare rows."""
    table: np.ndarray = getattr(state, name)
    return table[: state.clock[ROW_COUNTS[name]][0]] if name in ROW_COUNTS else table


def with_tables(state: State, tables: dict[str, Any]) -> State:
    return state._replace(**tables)


def with_room(state: State, rows: int) -> State:
    """Kernels can't allocate, so make room for `rows` more of everything, and all that is owed."""
    clock = state.clock[0]
    objects = rows + clock["promised"]
    for name, extra in (("units", objects), ("sites", objects), ("orders", rows)):
        table, needed = getattr(state, name), clock[ROW_COUNTS[name]] + extra
        if needed > len(table):
            grown = np.zeros(needed + needed // 4, table.dtype)
            grown.view(np.uint8)[: table.nbytes] = table.view(np.uint8)
            state = with_tables(state, {name: grown})
    return state


def copy_state(state: State) -> State:
    # A copy of the bytes is several times faster than one of the records.
    tables = {name: _copy_bytes(getattr(state, name)) for name in (*SAVED_TABLES, "ground")}
    return with_tables(state, tables | {"board": Board(*[array.copy() for array in state.board])})


def _copy_bytes(table: np.ndarray) -> np.ndarray:
    return np.ndarray(table.shape, table.dtype, bytearray(table.view(np.uint8).data))


def state_hash(state: State) -> str:
    digest = hashlib.sha256()
    for name in GAME_TABLES:
        digest.update(in_use(state, name).view(np.uint8).data)
    return digest.hexdigest()[:16]


def field_hashes(state: State) -> dict[str, int]:
    return {
        key: zlib.crc32(column.tobytes()) for key, column in columns(state, GAME_TABLES).items()
    }


def columns(state: State, names: tuple[str, ...]) -> dict[str, np.ndarray]:
    """Views of the rows in use, keyed as "units.x" or, for a plain array, as "stock"."""
    found: dict[str, np.ndarray] = {}
    for name in names:
        table = in_use(state, name)
        fields = table.dtype.names
        found |= {f"{name}.{field}": table[field] for field in fields} if fields else {name: table}
    return found


def sort_units(state: State) -> None:
    """Sort by id here after adding many, since the engine's own sort suits only a few."""
    units = in_use(state, "units")
    rows = units.view(np.uint8).reshape(len(units), units.itemsize)
    rows[:] = rows[np.argsort(units["id"], kind="stable")]
    state.clock["sorted_count"] = len(units)
