"""Triangulate outlines, with their holes and inner points, in one sweep down the map.

The sweep line crosses walkable ground in strips, each between a left and a right wall. A strip's
untriangulated top is two chains, which run from those walls to its newest vertex. The next vertex
in the strip always sees that one: it joins both chains, and makes a triangle of each corner that
it can cut off them.
"""

from typing import NamedTuple

import numpy as np

from rtskit.kernels import inline, kernel
from rtskit.nav.bits import unsigned
from rtskit.nav.mesh.geometry import NONE, join, turn
from rtskit.nav.mesh.outline import AFTER, BEFORE, Y

# A strip: its chains' newest links, the vertex where its right wall starts, and its neighbours.
_LEFT, _RIGHT, _WALL, _WEST, _EAST = range(5)
# A link of a chain: its vertex, the link before it, and the gap between those two.
_VERTEX, _OLDER, _GAP = range(3)
_LINKS, _GAPS, _EDGES = range(3)  # the counts
_WEST_END = 0  # an empty strip, which heads the list


class _Sweep(NamedTuple):
    vertices: np.ndarray
    strips: np.ndarray  # numbered one above the vertex that opens them
    strip_of: np.ndarray  # for the wall that starts at each vertex
    links: np.ndarray
    gaps: np.ndarray  # a line between two vertices: the first half-edge laid along it, or NONE
    counts: np.ndarray
    corners: np.ndarray
    twins: np.ndarray


def triangulate(vertices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The `corners` and `twins` of triangles that fill an outline."""
    count = len(vertices)
    corners, twins = np.empty(6 * count, np.int32), np.empty(6 * count, np.int32)
    edges = _sweep(
        vertices,
        np.empty((count + 1, 5), np.int32),
        np.empty(count, np.int32),
        np.empty((4 * count, 3), np.int32),
        np.empty(4 * count, np.int32),
        np.zeros(3, np.int64),
        corners,
        twins,
    )
    return corners[:edges], twins[:edges]


@inline
def _new_link(sweep: _Sweep, vertex: int, older: int, gap: int) -> int:
    link = sweep.counts[_LINKS]
    sweep.counts[_LINKS] = link + 1
    row = unsigned(link)
    sweep.links[row, _VERTEX], sweep.links[row, _OLDER], sweep.links[row, _GAP] = vertex, older, gap
    return link


@inline
def _new_gap(sweep: _Sweep, edge: int) -> int:
    gap = sweep.counts[_GAPS]
    sweep.counts[_GAPS], sweep.gaps[unsigned(gap)] = gap + 1, edge
    return gap


@inline
def _lay(sweep: _Sweep, edge: int, gap: int) -> None:
    join(sweep.twins, edge, sweep.gaps[unsigned(gap)])
    sweep.gaps[unsigned(gap)] = edge


@inline
def _extend(sweep: _Sweep, link: int, gap: int, vertex: int, is_left: bool) -> int:
    """Add a vertex to a chain, across a gap from its newest link. Returns the new link."""
    links, corners = sweep.links, sweep.corners
    while links[unsigned(link), _OLDER] != NONE:
        older = links[unsigned(link), _OLDER]
        a, b = links[unsigned(older), _VERTEX], links[unsigned(link), _VERTEX]
        if not is_left:
            a, b = b, a
        if turn(sweep.vertices, a, b, vertex) <= 0:
            break
        edge = sweep.counts[_EDGES]
        sweep.counts[_EDGES] = edge + 3
        corners[unsigned(edge)], corners[unsigned(edge + 1)] = a, b
        corners[unsigned(edge + 2)] = vertex
        behind, ahead = (edge + 1, edge + 2) if is_left else (edge + 2, edge + 1)
        _lay(sweep, edge, links[unsigned(link), _GAP])
        _lay(sweep, behind, gap)
        sweep.twins[unsigned(ahead)] = NONE
        link, gap = older, _new_gap(sweep, ahead)
    return _new_link(sweep, vertex, link, gap)


@inline
def _advance(sweep: _Sweep, strip: int, vertex: int) -> None:
    strips, row, gap = sweep.strips, unsigned(strip), _new_gap(sweep, NONE)
    strips[row, _LEFT] = _extend(sweep, strips[row, _LEFT], gap, vertex, True)
    strips[row, _RIGHT] = _extend(sweep, strips[row, _RIGHT], gap, vertex, False)


@inline
def _restart_left(sweep: _Sweep, strip: int, vertex: int) -> None:
    """Begin a strip's left wall, and so its left chain, at a vertex."""
    sweep.strips[strip, _LEFT] = _new_link(sweep, vertex, NONE, NONE)
    sweep.strip_of[sweep.vertices[vertex, BEFORE]] = strip


@inline
def _restart_right(sweep: _Sweep, strip: int, vertex: int) -> None:
    sweep.strips[strip, _RIGHT] = _new_link(sweep, vertex, NONE, NONE)
    sweep.strips[strip, _WALL], sweep.strip_of[vertex] = vertex, strip


@inline
def _take_right(sweep: _Sweep, strip: int, other: int) -> None:
    """Give a strip the right wall and chain of another."""
    strips = sweep.strips
    strips[strip, _RIGHT], strips[strip, _WALL] = strips[other, _RIGHT], strips[other, _WALL]
    sweep.strip_of[strips[strip, _WALL]] = strip


@inline
def _insert(strips: np.ndarray, strip: int, west: int) -> None:
    east = strips[west, _EAST]
    strips[strip, _WEST], strips[strip, _EAST] = west, east
    strips[west, _EAST] = strips[east, _WEST] = strip


@inline
def _remove(strips: np.ndarray, strip: int) -> None:
    west, east = strips[strip, _WEST], strips[strip, _EAST]
    strips[west, _EAST], strips[east, _WEST] = east, west


@inline
def _last_west_of(sweep: _Sweep, strip: int, vertex: int) -> int:
    """Of the strips that are wholly west of a vertex, the nearest, given any one of them."""
    while sweep.strips[unsigned(strip), _EAST] != _WEST_END:
        east = sweep.strips[unsigned(strip), _EAST]
        wall = sweep.strips[unsigned(east), _WALL]
        if turn(sweep.vertices, wall, sweep.vertices[unsigned(wall), AFTER], vertex) >= 0:
            break
        strip = east
    return strip


@inline
def _visit(sweep: _Sweep, vertex: int, west: int) -> int:
    """Take in a vertex, given a strip to its west. Returns one for the next vertex in its row."""
    strips = sweep.strips
    before, after = sweep.vertices[vertex, BEFORE], sweep.vertices[vertex, AFTER]
    ends_right, ends_left = 0 <= before < vertex, 0 <= after < vertex
    if ends_right or ends_left:
        strip = sweep.strip_of[before if ends_right else vertex]
    else:
        west = _last_west_of(sweep, west, vertex)
        if before != NONE and turn(sweep.vertices, before, vertex, after) > 0:  # the top of ground
            _insert(strips, vertex + 1, west)
            _restart_left(sweep, vertex + 1, vertex)
            _restart_right(sweep, vertex + 1, vertex)
            return west
        strip = strips[west, _EAST]
    _advance(sweep, strip, vertex)
    if ends_right and ends_left:
        other = sweep.strip_of[vertex]
        if other != strip:  # the bottom of an obstacle, not of ground
            _advance(sweep, other, vertex)
            _take_right(sweep, strip, other)
        _remove(strips, other)
    elif ends_right:
        _restart_right(sweep, strip, vertex)
    elif ends_left:
        _restart_left(sweep, strip, vertex)
    elif before != NONE:  # the top of an obstacle
        _insert(strips, vertex + 1, strip)
        _take_right(sweep, vertex + 1, strip)
        _restart_left(sweep, vertex + 1, vertex)
        _restart_right(sweep, strip, vertex)
    return strips[strip, _WEST]


@kernel
def _sweep(
    vertices: np.ndarray,
    strips: np.ndarray,
    strip_of: np.ndarray,
    links: np.ndarray,
    gaps: np.ndarray,
    counts: np.ndarray,
    corners: np.ndarray,
    twins: np.ndarray,
) -> int:
    sweep = _Sweep(vertices, strips, strip_of, links, gaps, counts, corners, twins)
    west = strips[_WEST_END, _WEST] = strips[_WEST_END, _EAST] = _WEST_END
    for vertex in range(len(vertices)):
        if vertex and vertices[vertex, Y] != vertices[vertex - 1, Y]:
            west = _WEST_END
        west = _visit(sweep, vertex, west)
    return counts[_EDGES]
