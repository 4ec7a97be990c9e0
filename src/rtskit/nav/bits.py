"""Bitboards: the open cells of a stack of layers, 64 to a word, by row and by column.

Cell (x, y) is bit x + 1 of row y + 1, and bit y + 1 of column x + 1. That closed border ends every
scan, so none needs to test for the edge of the map. Words are signed, as Numba turns arithmetic
that mixes signed and unsigned integers into floats.
"""

from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np

from rtskit.kernels import inline, inner

# The planes of `Board.rows` and `Board.columns`. A stop is where a scan that way along a line must
# end: at a wall, or just past the end of a wall beside the line, where a shortest path may turn.
OPEN, FORWARD_STOPS, BACKWARD_STOPS = range(3)
_LOW_BITS = (1 << 63) - 1

# Casts for kernels. An unsigned index skips Numba's test for one that counts from the end.
signed = cast(Callable[[int], int], np.int64)
unsigned = cast(Callable[[int], int], np.uint64)


class Board(NamedTuple):
    """A stack of layers of one size. Copy it with `Board(*[a.copy() for a in board])`."""

    rows: np.ndarray  # int64 [layer, plane, y + 1, word]
    columns: np.ndarray  # int64 [layer, plane, x + 1, word]
    areas: np.ndarray  # int32 [layer, run]: see areas.py
    stale: np.ndarray  # bool [layer]: its stops and areas are older than its open cells


def new_board(open_cells: np.ndarray) -> Board:
    """Make a board from bool [layer, y, x]."""
    layers, height, width = open_cells.shape
    row_words, column_words = (width + 2 + 63) // 64, (height + 2 + 63) // 64
    board = Board(
        rows=np.zeros((layers, 3, height + 2, row_words), np.int64),
        columns=np.zeros((layers, 3, width + 2, column_words), np.int64),
        areas=np.zeros((layers, (width + 1) // 2 * (height + 2)), np.int32),
        stale=np.ones(layers, np.bool_),
    )
    bordered = np.zeros((column_words * 64, row_words * 64), np.bool_)
    for layer, cells in enumerate(open_cells):
        bordered[1 : height + 1, 1 : width + 1] = cells
        by_row = np.packbits(bordered[: height + 2], axis=1, bitorder="little")
        board.rows[layer, OPEN] = by_row.view("<i8")
        board.columns[layer, OPEN] = _pack_columns(bordered)[: width + 2].view("<i8")
    return board


def _pack_columns(cells: np.ndarray) -> np.ndarray:
    """As `np.packbits` of the transpose, which misses the cache on every cell of a large map."""
    eights = cells.view(np.uint8).reshape(-1, 8, cells.shape[1])
    packed = np.einsum("ybx,b->yx", eights, 1 << np.arange(8, dtype=np.uint8))
    return np.ascontiguousarray(packed.T)


@inline
def bit(lines: np.ndarray, layer: int, line: int, place: int) -> int:
    """1 if a place on a row or column is open, else 0. Both count from the border."""
    return (lines[layer, OPEN, unsigned(line), unsigned(place >> 6)] >> (place & 63)) & 1


@inline
def is_open(board: Board, layer: int, x: int, y: int) -> bool:
    """Whether a cell can be walked on. None off the map can."""
    if x < 0 or y < 0 or x >= board.columns.shape[2] - 2 or y >= board.rows.shape[2] - 2:
        return False
    return bit(board.rows, layer, y + 1, x + 1) != 0


@inner
def set_open(board: Board, layer: int, x: int, y: int, open: bool) -> None:
    """Open or close a cell. Cells off the map stay closed."""
    on_map = 0 <= x < board.columns.shape[2] - 2 and 0 <= y < board.rows.shape[2] - 2
    if on_map and bit(board.rows, layer, y + 1, x + 1) != open:
        board.rows[layer, OPEN, y + 1, (x + 1) >> 6] ^= 1 << ((x + 1) & 63)
        board.columns[layer, OPEN, x + 1, (y + 1) >> 6] ^= 1 << ((y + 1) & 63)
        board.stale[layer] = True


@inner
def mark_stops(lines: np.ndarray, layer: int) -> None:
    """Work out both planes of stops, for rows or for columns, from the open cells."""
    words = lines.shape[3]
    for line in range(1, lines.shape[2] - 1):
        for word in range(words):
            forward = backward = ~lines[layer, OPEN, line, word]
            for side in (line - 1, line + 1):
                beside = lines[layer, OPEN, side, word]
                before = (lines[layer, OPEN, side, word - 1] >> 63) & 1 if word else 0
                after = lines[layer, OPEN, side, word + 1] << 63 if word + 1 < words else 0
                forward |= beside & ~(beside << 1 | before)
                backward |= beside & ~((beside >> 1) & _LOW_BITS | after)
            lines[layer, FORWARD_STOPS, line, word] = forward
            lines[layer, BACKWARD_STOPS, line, word] = backward
