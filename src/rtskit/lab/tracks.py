"""Turning the units of each tick into the keys that `frames` reads."""

from typing import Any

import numpy as np

from rtskit.kernels import inline, inner, kernel
from rtskit.lab.frames import FIELDS, STEPS_PER_TILE, STEPS_WHEN_BUILT
from rtskit.lab.packing import pack

CHUNK_TICKS = 512
TOLERANCE = 2.0  # how many steps the line between two keys may stray from the true position

_AXES = 2  # the first FIELDS are x and y
_FIELD_COUNT = len(FIELDS)
_READY = FIELDS.index("ready")

# What is remembered of one unit. Tracks lie in a hash table by id, where 0 marks a free row.
_TRACK = np.dtype(
    [
        ("id", "i4"),
        ("first", "i4"),
        ("last", "i4"),
        ("values", "i4", _FIELD_COUNT),  # at the tick `last`
        ("key_tick", "i4", _AXES),
        ("key_value", "i4", _AXES),
        ("least_slope", "f8", _AXES),  # of a line from that key that passes near all points since
        ("most_slope", "f8", _AXES),
    ],
    align=True,
)
_KEY = np.dtype([("field", "i4"), ("row", "i4"), ("tick", "i4"), ("value", "i4")])


class ChunkWriter:
    """Takes the units of one tick after another, for as long as it has room."""

    def __init__(self, start: int, units: int) -> None:
        self.start = start
        self.ticks = 0
        # For each tick and field, a sum over the exact values, to find where two runs part.
        self.checksums = np.zeros((CHUNK_TICKS, _FIELD_COUNT), np.int64)
        self._tracks = np.zeros(1 << (3 * units + 512).bit_length(), _TRACK)
        self._keys = np.empty(max(2**17, 4 * _FIELD_COUNT * units), _KEY)
        self._values = np.zeros(_FIELD_COUNT, np.int64)
        self._track_count = self._key_count = 0

    def has_room(self, units: int) -> bool:
        return (
            self.ticks < CHUNK_TICKS
            and self._track_count + units < len(self._tracks)
            and self._key_count + _FIELD_COUNT * units <= len(self._keys)
        )

    def add(self, units: np.ndarray) -> None:
        born, self._key_count = _follow(
            units,
            self.ticks,
            self._tracks,
            self._keys,
            self._key_count,
            self._values,
            self.checksums,
        )
        self._track_count += born
        self.ticks += 1

    def blocks(self) -> dict[str, bytes]:
        """The finished chunk, by field name."""
        rows = np.flatnonzero(self._tracks["id"])
        rows = rows[np.argsort(self._tracks["id"][rows])]
        tracks = self._tracks[rows]
        origins = np.zeros(len(self._tracks), np.int64)
        origins[rows] = np.arange(len(rows)) * self.ticks
        fields, key_rows, ticks, values = self._keys[: self._key_count].view((np.int32, 4)).T.copy()
        blocks = {"units": pack(np.r_[_steps(tracks["id"]), tracks["first"], tracks["last"]])}
        for field, name in enumerate(FIELDS):
            chosen = np.flatnonzero(fields == field)
            times, keyed = origins[key_rows[chosen]] + ticks[chosen], values[chosen]
            if field < _AXES:
                unfinished = tracks["key_tick"][:, field] < tracks["last"]
                times = np.r_[times, (origins[rows] + tracks["last"])[unfinished]]
                keyed = np.r_[keyed, tracks["values"][unfinished, field]]
            order = np.argsort(times)
            blocks[name] = pack(np.r_[_steps(times[order]), _steps(keyed[order])])
        return blocks


def _steps(values: np.ndarray) -> np.ndarray:
    return np.diff(values, prepend=0)


@kernel
def _follow(
    units: np.ndarray,
    tick: int,
    tracks: np.ndarray,
    keys: np.ndarray,
    count: int,
    values: np.ndarray,
    checksums: np.ndarray,
) -> tuple[int, int]:
    """Add this tick's keys. Returns the number of new tracks, and of keys in all."""
    born = 0
    for index in range(len(units)):
        unit = units[index]
        row = _find(tracks, unit.id)
        track = tracks[row]
        _read(unit, tick, track.values[_READY], values)
        for field in range(_FIELD_COUNT):
            checksums[tick, field] += values[field] * (unit.id | 1)
        values[0], values[1] = _in_steps(unit.x), _in_steps(unit.y)
        is_new = track.id == 0
        if is_new:
            track.id, track.first = unit.id, tick
            born += 1
        for axis in range(_AXES):
            if is_new:
                _start_line(track, axis, tick, values[axis])
                count = _add_key(keys, count, axis, row, tick, values[axis])
            else:
                if not _line_reaches(track, axis, tick, values[axis]):
                    _start_line(track, axis, tick - 1, track.values[axis])
                    count = _add_key(keys, count, axis, row, tick - 1, track.values[axis])
                _narrow_line(track, axis, tick, values[axis])
            track.values[axis] = values[axis]
        for field in range(_AXES, _FIELD_COUNT):
            if is_new or values[field] != track.values[field]:
                count = _add_key(keys, count, field, row, tick, values[field])
                track.values[field] = values[field]
        track.last = tick
    return born, count


@inline
def _find(tracks: np.ndarray, id: int) -> int:
    """The row that holds this id, or the free one where it belongs."""
    mask = len(tracks) - 1
    row = (id * 2654435761 >> 16) & mask
    while tracks[row].id != id and tracks[row].id != 0:
        row = (row + 1) & mask
    return row


@inline
def _read(unit: Any, tick: int, ready: int, values: np.ndarray) -> None:
    """The unit's FIELDS, with the position still fine enough to show any difference."""
    values[0], values[1] = int(unit.x * 65536), int(unit.y * 65536)
    values[2], values[3], values[4] = unit.type, unit.owner, unit.hp
    values[5], values[6], values[7] = int(unit.built * STEPS_WHEN_BUILT), unit.amount, unit.inside
    values[8], values[9], values[10] = unit.order, _in_steps(unit.goal_x), _in_steps(unit.goal_y)
    values[11] = unit.victim
    values[12] = tick + unit.cooldown if unit.cooldown > 0 else min(ready, tick)


@inner
def _in_steps(tiles: float) -> int:
    return int(tiles * STEPS_PER_TILE + 0.5)


@inline
def _add_key(keys: np.ndarray, count: int, field: int, row: int, tick: int, value: int) -> int:
    key = keys[count]
    key.field, key.row, key.tick, key.value = field, row, tick, value
    return count + 1


# A position gets a key only when one straight line no longer fits it ("swinging door" compression).


@inline
def _start_line(track: Any, axis: int, tick: int, value: int) -> None:
    track.key_tick[axis], track.key_value[axis] = tick, value
    track.least_slope[axis], track.most_slope[axis] = -np.inf, np.inf


@inline
def _line_reaches(track: Any, axis: int, tick: int, value: int) -> bool:
    rise, run = value - track.key_value[axis], tick - track.key_tick[axis]
    return track.least_slope[axis] * run <= rise <= track.most_slope[axis] * run


@inline
def _narrow_line(track: Any, axis: int, tick: int, value: int) -> None:
    rise, per_tick = value - track.key_value[axis], 1 / (tick - track.key_tick[axis])
    track.least_slope[axis] = max(track.least_slope[axis], (rise - TOLERANCE) * per_tick)
    track.most_slope[axis] = min(track.most_slope[axis], (rise + TOLERANCE) * per_tick)
