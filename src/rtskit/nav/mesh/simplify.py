"""Simplify outlines by shaving corners off the walkable ground.

A corner goes only if the triangle that it takes away holds no other vertex. So outlines never touch
or cross, and the mesh never covers a wall. A shortest path gains nothing by crossing one straight
cut twice, so between points that remain on the mesh it is unchanged.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from rtskit.kernels import inline, kernel
from rtskit.nav.bits import unsigned
from rtskit.nav.mesh.geometry import NONE, position, squared_distance, turn, turn_to
from rtskit.nav.mesh.outline import AFTER, BEFORE, Outline, X, Y, is_roomy, span

_GONE = -2  # in place of the vertex before
_LONGEST_CUT = 32  # cells; it bounds the work for each corner


def simplify(outline: Outline, tolerance: float, spacing: int) -> np.ndarray:
    """The vertices that remain, in the same form and order. The outline is used up."""
    vertices = outline.vertices
    if tolerance == 0:
        return vertices
    longest = min(spacing * 3 // 2, _LONGEST_CUT)
    scratch = np.empty((2, len(vertices) + 1), np.int32)
    return vertices[: _simplify(*outline, min(tolerance, float(longest)), longest, scratch)]


@inline
def _stays_near(vertices: np.ndarray, traced: np.ndarray, a: int, b: int, limit: float) -> bool:
    """Whether all traced vertices from a to b are within the root of `limit` of that segment."""
    (ax, ay), (bx, by) = position(vertices, a), position(vertices, b)
    dx, dy = bx - ax, by - ay
    length = dx * dx + dy * dy
    allowed = int(limit * length)
    vertex = traced[unsigned(a)]
    while vertex != b:
        x, y = position(vertices, vertex)
        across, along = (x - ax) * dy - (y - ay) * dx, (x - ax) * dx + (y - ay) * dy
        beyond = max(-along, along - length, 0)
        if across * across + beyond * beyond > allowed:
            return False
        vertex = traced[unsigned(vertex)]
    return True


@inline
def _is_empty(vertices: np.ndarray, marks: np.ndarray, a: int, b: int, c: int) -> bool:
    """Whether a triangle, with its sides, holds no vertex but at its corners."""
    (ax, ay), (bx, by) = position(vertices, a), position(vertices, b)
    cx, cy = position(vertices, c)
    left, right = min(ax, bx, cx), max(ax, bx, cx)
    for word in range(left >> 6, (right >> 6) + 1):
        wanted = span(word, left, right)
        for y in range(min(ay, by, cy), max(ay, by, cy) + 1):
            found = marks[unsigned(y), unsigned(word)] & wanted
            while found:
                x = word * 64 + trailing_zeros(found)
                found &= found - 1
                ab, bc = turn_to(vertices, a, b, x, y), turn_to(vertices, b, c, x, y)
                ca = turn_to(vertices, c, a, x, y)
                if ((ab | bc | ca) >= 0) & (ab * bc + bc * ca + ca * ab > 0):
                    return False
    return True


@inline
def _has_room(outline: Outline, a: int, vertex: int, b: int) -> bool:
    """Whether there is open ground inward of a corner, as there is not in a one-cell corridor."""
    (ax, ay), (bx, by) = position(outline.vertices, a), position(outline.vertices, b)
    x, y = position(outline.vertices, vertex)
    return is_roomy(outline.cells, x + (ay > by) - (ay < by), y + (bx > ax) - (bx < ax), 1)


@inline
def _can_go(
    outline: Outline, traced: np.ndarray, vertex: int, tolerance: float, longest: int
) -> bool:
    vertices, marks = outline.vertices, outline.marks
    a, b = vertices[unsigned(vertex), BEFORE], vertices[unsigned(vertex), AFTER]
    if a < 0:
        return False
    area, length = turn(vertices, a, vertex, b), squared_distance(vertices, a, b)
    limit = tolerance * tolerance
    if (area < 0) | (length == 0) | (length > longest * longest) | (area * area > limit * length):
        return False
    if vertices[unsigned(b), AFTER] == vertices[unsigned(a), BEFORE]:
        return False  # every outline keeps four corners
    if area == 0:
        return True
    if length > limit + 1 and not _has_room(outline, a, vertex, b):
        return False  # a notch may go, but a corridor is not split along its length
    # By Pick's theorem, the smallest triangles have no grid points but their corners.
    return _stays_near(vertices, traced, a, b, limit) and (
        area == 1 or _is_empty(vertices, marks, a, vertex, b)
    )


@inline
def _close_up(vertices: np.ndarray, numbers: np.ndarray) -> int:
    count = 0
    for vertex in range(len(vertices)):
        numbers[vertex] = count
        for column in range(4):
            vertices[unsigned(count), column] = vertices[vertex, column]
        count += vertices[vertex, BEFORE] != _GONE
    for vertex in range(count):
        if vertices[vertex, BEFORE] != NONE:
            vertices[vertex, BEFORE] = numbers[vertices[vertex, BEFORE]]
            vertices[vertex, AFTER] = numbers[vertices[vertex, AFTER]]
    return count


@kernel
def _simplify(
    vertices: np.ndarray,
    marks: np.ndarray,
    cells: np.ndarray,
    tolerance: float,
    longest: int,
    scratch: np.ndarray,
) -> int:
    outline = Outline(vertices, marks, cells)
    traced, pending = scratch[0], scratch[1]
    for vertex in range(len(vertices)):
        traced[vertex] = vertices[vertex, AFTER]
    for newest in range(len(vertices)):
        pending[0], size = newest, 1
        while size:
            size -= 1
            vertex = pending[unsigned(size)]
            if not _can_go(outline, traced, vertex, tolerance, longest):
                continue
            row = unsigned(vertex)
            a, b, x = vertices[row, BEFORE], vertices[row, AFTER], vertices[row, X]
            vertices[unsigned(a), AFTER], vertices[unsigned(b), BEFORE] = b, a
            vertices[row, BEFORE] = _GONE
            marks[unsigned(vertices[row, Y]), unsigned(x >> 6)] &= ~(1 << (x & 63))
            # Neighbours that have had their turn get another.
            pending[unsigned(size)] = a
            size += a < newest
            pending[unsigned(size)] = b
            size += b < newest
    return _close_up(vertices, pending)
