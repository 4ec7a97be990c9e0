"""The outlines of walkable ground, and points in its open areas, found 64 cells at a time.

Vertices come out in reading order, as the sweep needs them. Where two walkable cells touch only at
a corner, each gets a vertex of its own, so nothing joins them.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from rtskit.kernels import inline, kernel
from rtskit.nav.bits import unsigned
from rtskit.nav.mesh.geometry import NONE

X, Y, BEFORE, AFTER = range(4)  # the columns of `Outline.vertices`


class Outline(NamedTuple):
    vertices: np.ndarray  # int32 [n, 4]; an inner point has NONE before and after it
    marks: np.ndarray  # int64 [y, word]: a bit for each place that has a vertex
    cells: np.ndarray  # int64 [y + 1, word]: a bit for each walkable cell


def trace(walkable: np.ndarray, spacing: int) -> Outline:
    """Find every corner, and a vertex every `spacing` cells on straight walls and open ground."""
    height, width = walkable.shape
    words = width // 64 + 1
    packed = np.zeros((height + 2, words * 8), np.uint8)
    packed[1:-1, : (width + 7) // 8] = np.packbits(walkable, axis=1, bitorder="little")
    cells = packed.view(np.int64)
    marks = np.zeros((height + 1, words), np.int64)
    count = _mark(cells, spacing, np.zeros(words, np.int64), marks)
    vertices = np.empty((count, 4), np.int32)
    _link(cells, marks, np.empty(width + 1, np.int32), vertices)
    return Outline(vertices, marks, cells)


@inline
def span(word: int, first: int, last: int) -> int:
    """The bits of a word that lie in an inclusive range of columns, which must overlap it."""
    return (-1 << max(first - word * 64, 0)) & ~(-2 << min(last - word * 64, 63))


@inline
def _around(cells: np.ndarray, y: int, word: int) -> tuple[int, int, int, int]:
    """For 64 grid points, whether the cell is walkable to the NW, NE, SW and SE."""
    ne, se = cells[y, word], cells[y + 1, word]
    nw, sw = ne << 1, se << 1
    if word:
        nw |= cells[y, word - 1] >> 63 & 1
        sw |= cells[y + 1, word - 1] >> 63 & 1
    return nw, ne, sw, se


@inline
def _count_bits(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


@inline
def is_roomy(cells: np.ndarray, x: int, y: int, margin: int) -> bool:
    """Whether all cells within a margin of a grid point, in x and y, are walkable."""
    first, last = x - margin, x + margin - 1
    if first < 0 or y < margin or last >> 6 >= cells.shape[1] or y + margin >= len(cells):
        return False
    for word in range(first >> 6, (last >> 6) + 1):
        wanted = span(word, first, last)
        for row in range(y - margin + 1, y + margin + 1):
            if ~cells[row, word] & wanted:
                return False
    return True


@kernel
def _mark(cells: np.ndarray, spacing: int, columns: np.ndarray, marks: np.ndarray) -> int:
    """Set the bit of each place that gets a vertex, and count the vertices."""
    for x in range(0, len(columns) * 64, spacing):
        columns[x >> 6] |= 1 << (x & 63)
    count = 0
    for y in range(len(marks)):
        on_lattice = y % spacing == 0
        for word in range(len(columns)):
            nw, ne, sw, se = _around(cells, y, word)
            north, south, west, east = nw ^ ne, sw ^ se, nw ^ sw, ne ^ se
            found = (north | south) & (west | east) | east & columns[word]
            if on_lattice:
                found |= north
                candidates = columns[word] & se
                while candidates:
                    bit = trailing_zeros(candidates)
                    candidates &= candidates - 1
                    if is_roomy(cells, word * 64 + bit, y, (spacing + 2) // 3):
                        found |= 1 << bit
            marks[y, word] = found
            count += _count_bits(found) + _count_bits(north & south & west & east)
    return count


@inline
def _connect(vertices: np.ndarray, earlier: int, later: int, forward: int) -> None:
    a, b = (earlier, later) if forward else (later, earlier)
    vertices[unsigned(a), AFTER], vertices[unsigned(b), BEFORE] = b, a


@inline
def _place(vertices: np.ndarray, vertex: int, x: int, y: int) -> None:
    row = unsigned(vertex)
    vertices[row, X], vertices[row, Y] = x, y
    vertices[row, BEFORE] = vertices[row, AFTER] = NONE


@kernel
def _link(cells: np.ndarray, marks: np.ndarray, above: np.ndarray, vertices: np.ndarray) -> None:
    """Write the vertices, and join each along its walls to the last in its row and its column."""
    count = beside = 0
    for y in range(len(marks)):
        for word in range(marks.shape[1]):
            found = marks[y, word]
            around = _around(cells, y, word)
            while found:
                bit = trailing_zeros(found)
                found &= found - 1
                x = word * 64 + bit
                nw, ne = around[0] >> bit & 1, around[1] >> bit & 1
                sw, se = around[2] >> bit & 1, around[3] >> bit & 1
                upper = count
                lower = upper + ((nw ^ ne) & (nw ^ sw) & (sw ^ se))  # differs where cells touch
                _place(vertices, upper, x, y)
                _place(vertices, lower, x, y)
                if nw != ne:
                    _connect(vertices, above[unsigned(x)], upper, nw)
                if nw != sw:
                    _connect(vertices, beside, upper if nw else lower, sw)
                above[unsigned(x)], beside, count = lower, upper if ne else lower, lower + 1
