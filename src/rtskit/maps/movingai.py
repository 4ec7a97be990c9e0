"""The map format of the Moving AI grid benchmarks (N. Sturtevant, 2012)."""

from pathlib import Path

import numpy as np

from rtskit.model import InputError, Map
from rtskit.model.errors import blaming
from rtskit.model.files import read_text
from rtskit.model.ruleset import MAX_SIDE

MAX_BYTES = 2**25
OPEN, BLOCKED = ".GS", "@OTW"

_HEADER = ("type octile", "height N", "width N", "map")
_WALL, _OPEN, _WATER, _UNKNOWN = range(4)
_TILES = np.full(128, _UNKNOWN, np.uint8)
_TILES[list((OPEN + OPEN.lower()).encode())] = _OPEN
_TILES[list((BLOCKED + BLOCKED.lower()).encode())] = _WALL
_TILES[list(b"Ww")] = _WATER

Line = tuple[int, str]  # its number in the file, and its text


def read_movingai(path: Path) -> Map:
    numbered = enumerate(read_text(path, MAX_BYTES).splitlines(), 1)
    lines = [(number, text) for number, line in numbered if (text := line.strip())]
    with blaming(path):
        height, width = _read_header(lines[: len(_HEADER)])
        _check_rows(lines, height, width)
        tiles = _read_tiles(lines[len(_HEADER) :])
    return Map(tiles == _OPEN, name=path.stem, water=tiles == _WATER)


def _read_header(lines: list[Line]) -> tuple[int, int]:
    if not lines:
        raise InputError("the file is empty")
    sides: dict[str, int] = {}
    for (number, text), expected in zip(lines, _HEADER, strict=False):
        key, *values = text.lower().split()
        if expected.endswith("N") and key in {"height", "width"} - sides.keys():
            sides[key] = _side(number, key, " ".join(values))
        elif [key, *values] != expected.split():
            cause = f"expected {expected!r}, found {text[:30]!r}"
            raise InputError(f"line {number}: not a Moving AI map: {cause}")
    if len(lines) < len(_HEADER):
        raise InputError(f"line {lines[-1][0]}: the file ends before {_HEADER[len(lines)]!r}")
    return sides["height"], sides["width"]


def _side(number: int, key: str, value: str) -> int:
    if not (value.isdecimal() and len(value) < 10 and 1 <= int(value) <= MAX_SIDE):
        raise InputError(f"line {number}: the {key} must be 1 to {MAX_SIDE:,}, not {value[:30]!r}")
    return int(value)


def _check_rows(lines: list[Line], height: int, width: int) -> None:
    rows = lines[len(_HEADER) :]
    if len(rows) < height:
        raise InputError(f"line {lines[-1][0]}: the file ends after {len(rows)} of {height} rows")
    if len(rows) > height:
        raise InputError(f"line {rows[height][0]}: more rows than the height of {height}")
    for number, text in rows:
        if len(text) != width:
            raise InputError(f"line {number}: {len(text)} tiles, but the width is {width}")


def _read_tiles(rows: list[Line]) -> np.ndarray:
    codes = np.frombuffer("".join(text for _, text in rows).encode("ascii", "replace"), np.uint8)
    tiles = _TILES[codes].reshape(len(rows), -1)
    if tiles.max() == _UNKNOWN:
        y, x = divmod(int(tiles.argmax()), tiles.shape[1])
        number, text = rows[y]
        cause = f"unknown tile {text[x]!r}; the tiles are {OPEN} (open) and {BLOCKED} (blocked)"
        raise InputError(f"line {number}, column {x + 1}: {cause}")
    return tiles
