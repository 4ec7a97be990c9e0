"""The frames of a replay: what they hold, and reading any tick without the engine.

A game is cut into chunks that stand alone. In a chunk, each field of each unit is a list of keys
(tick, value). A position is interpolated between its keys; any other field keeps its last value.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from rtskit.lab.packing import read_block

STEPS_PER_TILE = 32
STEPS_WHEN_BUILT = 100

# `ready` is the tick at which the weapon can fire again, so it changes only with a shot.
FIELDS = (
    *("x", "y", "type", "owner", "hp", "built", "amount", "inside"),
    *("order", "goal_x", "goal_y", "victim", "ready"),
)
_IN_TILES = ("x", "y", "goal_x", "goal_y")

# One row per unit, building or patch. The fields mean what they do in an observation.
FRAME_UNIT = np.dtype(
    [(name, "f4") for name in (*_IN_TILES, "built")]
    + [(name, "i4") for name in ("id", "type", "owner", "hp", "amount", "order", "victim")]
    + [("cooldown", "i4"), ("inside", "?")]
)


class Frame(NamedTuple):
    """The whole world at one tick, before the orders of that tick."""

    tick: int
    units: np.ndarray  # FRAME_UNIT rows, sorted by id
    stock: np.ndarray  # [seat, resource]


class _Keys(NamedTuple):
    times: np.ndarray  # rising: the unit's index times the chunk's length, plus the tick
    values: np.ndarray


class Chunk:
    """One decoded chunk. Its ticks are counted from its own start."""

    def __init__(self, arrays: Mapping[str, np.ndarray], index: int) -> None:
        self.start, self.end = arrays["frames/starts"][index : index + 2].tolist()
        lives = read_block(arrays, "frames/units", index).reshape(3, -1)
        self._ids, self._first, self._last = np.cumsum(lives[0]), lives[1], lives[2]
        self._keys = {
            name: self._decode(read_block(arrays, f"frames/{name}", index)) for name in FIELDS
        }

    def units(self, tick: int) -> np.ndarray:
        now = tick - self.start
        present = np.flatnonzero((self._first <= now) & (now <= self._last))
        units = np.zeros(len(present), FRAME_UNIT)
        if not len(present):
            return units
        units["id"] = self._ids[present]
        moments = present * (self.end - self.start) + now
        for name, (times, values) in self._keys.items():
            if name in ("x", "y"):
                column = np.interp(moments, times, values)
            else:
                column = values[np.searchsorted(times, moments, side="right") - 1]
            if name == "ready":
                units["cooldown"] = np.maximum(column - now, 0)
            elif name == "built":
                units[name] = column / STEPS_WHEN_BUILT
            else:
                units[name] = column / STEPS_PER_TILE if name in _IN_TILES else column
        return units

    def _decode(self, block: np.ndarray) -> _Keys:
        """A block holds the keys' steps in time, then their steps in value."""
        time_steps, value_steps = block.reshape(2, -1)
        return _Keys(np.cumsum(time_steps), np.cumsum(value_steps, dtype=np.int32))
