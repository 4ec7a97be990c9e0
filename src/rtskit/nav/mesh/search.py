"""Shortest any-angle paths, after Polyanya (IJCAI 2017).

This is A* on two kinds of node. A cone is what a root (the start, or a corner of a wall) sees
through one edge; it spreads through the next triangle, and may split at the far vertex. A corner
that a cone sees becomes a root in its turn, with cones for only the ground that it hid.
"""

import math
from typing import NamedTuple

import numpy as np

from rtskit.kernels import inline, inner, kernel
from rtskit.nav.mesh.geometry import NONE, others, position, turn, turn_to

OUT_OF_ROOM = -1
_ROUNDING = 1e-10  # a smaller cross product is zero; among vertices, all are exact

Vector = tuple[float, float]

VERTEX = np.dtype(
    [
        ("cost", np.float64),  # of the best walk to it so far
        ("parent", np.int32),
        ("leaving", np.int32),  # a half-edge that starts here: on an outline, the wall
        ("before", np.int32),  # on its outline, or NONE
    ],
    align=True,
)
# A cone turns from its first ray to its last in the positive sense. A corner has NONE for an edge.
NODE = np.dtype(
    [("root", np.int32), ("edge", np.int32)]
    + [(name, np.float64) for name in ("cost", "first_x", "first_y", "last_x", "last_y")]
)
ENTRY = np.dtype([("estimate", np.float64), ("node", np.int64)])
_NODES, _QUEUED, _GOAL_VERTEX = range(3)  # the counters


class Search(NamedTuple):
    """A mesh with scratch space. The last two points and vertices are the start and the goal."""

    points: np.ndarray
    corners: np.ndarray
    twins: np.ndarray
    vertices: np.ndarray
    nodes: np.ndarray
    heap: np.ndarray
    counters: np.ndarray


def new_search(points: np.ndarray, corners: np.ndarray, twins: np.ndarray, room: int) -> Search:
    """Prepare for searches of up to `room` nodes."""
    vertices = np.zeros(len(points) + 2, VERTEX)
    walls = np.flatnonzero(twins == NONE)
    vertices["leaving"][corners] = np.arange(len(corners))
    vertices["leaving"][corners[walls]] = walls
    vertices["before"] = NONE
    vertices["before"][corners[walls - walls % 3 + (walls + 1) % 3]] = corners[walls]
    points = np.concatenate([points, np.zeros((2, 2))])
    nodes, heap = np.empty(room, NODE), np.empty(room + 1, ENTRY)
    return Search(points, corners, twins, vertices, nodes, heap, np.zeros(3, np.int64))


@inline
def _towards(search: Search, a: int, b: int) -> Vector:
    (ax, ay), (bx, by) = position(search.points, a), position(search.points, b)
    return bx - ax, by - ay


@inline
def _cross(a: Vector, b: Vector) -> float:
    return a[0] * b[1] - a[1] * b[0]


@inline
def _side(a: Vector, b: Vector) -> int:
    cross = _cross(a, b)
    return int(cross > _ROUNDING) - int(cross < -_ROUNDING)


@inline
def _length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


@inner
def _push(
    search: Search, root: int, edge: int, first: Vector, last: Vector, remaining: float
) -> None:
    heap, counters = search.heap, search.counters
    index, cost = counters[_NODES], search.vertices[root].cost
    counters[_NODES] += 1
    if index >= len(search.nodes):
        return
    node = search.nodes[index]
    node.root, node.edge, node.cost = root, edge, cost
    node.first_x, node.first_y = first
    node.last_x, node.last_y = last
    place = counters[_QUEUED] = counters[_QUEUED] + 1
    while place > 1 and heap[place >> 1].estimate > cost + remaining:
        heap[place] = heap[place >> 1]
        place >>= 1
    heap[place].estimate, heap[place].node = cost + remaining, index


@inline
def _pop(search: Search) -> int:
    heap, last = search.heap, search.counters[_QUEUED]
    search.counters[_QUEUED] = last - 1
    best, place = heap[1].node, 1
    while 2 * place < last:
        child = 2 * place + (heap[2 * place + 1].estimate < heap[2 * place].estimate)
        if heap[child].estimate >= heap[last].estimate:
            break
        heap[place] = heap[child]
        place = child
    heap[place] = heap[last]
    return best


@inline
def _wall_sides(search: Search, vertex: int, heading: Vector) -> tuple[int, int]:
    """To which side of a heading lie the two walls that meet at a vertex."""
    state = search.vertices[vertex]
    after = search.corners[others(state.leaving)[0]]
    return (
        _side(heading, _towards(search, vertex, state.before)),
        _side(heading, _towards(search, vertex, after)),
    )


@inner
def _reach(search: Search, root: int, vertex: int) -> None:
    """Note that a root sees a vertex, and queue it if it is the goal or a path can bend there."""
    state, goal = search.vertices[vertex], len(search.points) - 1
    if vertex != goal and state.before == NONE:
        return
    heading = _towards(search, root, vertex)
    cost = search.vertices[root].cost + _length(*heading)
    if cost >= state.cost - _ROUNDING:
        return
    state.cost, state.parent = cost, root
    if vertex != goal:
        one, other = _wall_sides(search, vertex, heading)
        after = search.corners[others(state.leaving)[0]]
        if one * other < 0 or turn(search.points, state.before, vertex, after) > 0:
            return
    _push(search, vertex, NONE, heading, heading, _length(*_towards(search, vertex, goal)))


@inner
def _queue_cone(search: Search, root: int, edge: int, first: Vector, last: Vector) -> None:
    """Queue a cone that leaves a triangle by an edge, with the shortest way on that it allows."""
    if search.twins[edge] == NONE or _side(first, last) < 0:
        return
    a, b = search.corners[edge], search.corners[search.twins[edge]]
    to_edge, along = _towards(search, root, a), _towards(search, a, b)
    x, y = _towards(search, root, len(search.points) - 1)
    depth = _cross(to_edge, along)
    short = depth - _cross((x, y), along)
    if short > 0:  # the goal is on the near side, so a path must come back: mirror it
        scale = 2 * short / (along[0] * along[0] + along[1] * along[1])
        x, y = x + scale * along[1], y - scale * along[0]
    remaining = _length(x, y)
    past_first, past_last = _cross(first, (x, y)) < 0, _cross(last, (x, y)) > 0
    if past_first or past_last:
        remaining = np.inf
        for ray in (first, last):
            rate = _cross(ray, along)
            scale = depth / rate if rate > _ROUNDING else 0.0
            via_x, via_y = ray[0] * scale, ray[1] * scale
            remaining = min(remaining, _length(via_x, via_y) + _length(x - via_x, y - via_y))
    _push(search, root, search.twins[edge], first, last, remaining)


@inner
def _has_goal(search: Search, edge: int) -> bool:
    """Whether the goal is in an edge's triangle, or on its sides."""
    points, corners, vertex = search.points, search.corners, search.counters[_GOAL_VERTEX]
    after, before = others(edge)
    a, b, c = corners[edge], corners[after], corners[before]
    if vertex != NONE:  # by number, since cells that touch at a corner have two in one place
        return vertex in (a, b, c)
    x, y = position(points, len(points) - 1)
    return (
        turn_to(points, a, b, x, y) >= 0
        and turn_to(points, b, c, x, y) >= 0
        and turn_to(points, c, a, x, y) >= 0
    )


@inner
def _spread(search: Search, root: int, edge: int, first: Vector, last: Vector) -> None:
    """Carry a cone through the triangle that it enters by an edge."""
    goal = len(search.points) - 1
    to_goal = _towards(search, root, goal)
    if _side(first, to_goal) >= 0 >= _side(last, to_goal) and _has_goal(search, edge):
        _reach(search, root, goal)
    after, before = others(edge)
    apex = search.corners[before]
    ray = _towards(search, root, apex)
    from_first, to_last = _side(first, ray), _side(ray, last)
    if from_first >= 0 and to_last >= 0:
        _reach(search, root, apex)
    if from_first > 0:
        _queue_cone(search, root, after, first, ray if to_last > 0 else last)
    if to_last > 0:
        _queue_cone(search, root, before, ray if from_first > 0 else first, last)


@inner
def _look_round(search: Search, root: int, vertex: int, heading: Vector) -> None:
    """From a root at a vertex, open cones between its heading and the wall; all round, if none."""
    is_start = root != vertex
    one, other = (0, 0) if is_start else _wall_sides(search, vertex, heading)
    is_hidden = is_start or one + other < 0
    edge = first_edge = search.vertices[vertex].leaving
    while edge != NONE:
        far, back = others(edge)
        a, b = search.corners[far], search.corners[back]
        first, last = _towards(search, root, a), _towards(search, root, b)
        _reach(search, root, a)
        _reach(search, root, b)
        if _has_goal(search, edge):
            _reach(search, root, len(search.points) - 1)
        if one + other > 0 and _side(heading, first) <= 0 < _side(heading, last):
            is_hidden, first = True, heading
        ends_here = one + other < 0 and _side(heading, first) < 0 <= _side(heading, last)
        if is_hidden:
            _queue_cone(search, root, far, first, heading if ends_here else last)
        is_hidden &= not ends_here
        edge = NONE if search.twins[back] == first_edge else search.twins[back]


@inner
def _vertex_at(search: Search, triangle: int, end: int) -> int:
    for edge in range(3 * triangle, 3 * triangle + 3):
        if _length(*_towards(search, end, search.corners[edge])) < 1e-9:
            return search.corners[edge]
    return NONE


@inner
def _look_out(search: Search, start: int, triangle: int) -> int:
    """Open cones from the start in a triangle. Returns the twin of an edge that it lies on."""
    lies_on = NONE
    if _has_goal(search, 3 * triangle):
        _reach(search, start, start + 1)
    for edge in range(3 * triangle, 3 * triangle + 3):
        a, b = search.corners[edge], search.corners[others(edge)[0]]
        first, last = _towards(search, start, a), _towards(search, start, b)
        _reach(search, start, a)
        if _side(first, last) > 0:
            _queue_cone(search, start, edge, first, last)
        else:
            lies_on = search.twins[edge]
    return lies_on


@inner
def _begin(search: Search, start: int, triangle: int) -> None:
    vertex = _vertex_at(search, triangle, start)
    if vertex != NONE:
        search.vertices[vertex].cost = 0
        _look_round(search, start, vertex, (0.0, 0.0))
        return
    twin = _look_out(search, start, triangle)
    if twin != NONE:
        _look_out(search, start, twin // 3)


@inner
def _trace(search: Search, route: np.ndarray) -> int:
    """Write the vertices where the path bends, and its ends, from the goal back."""
    vertex, count = len(search.points) - 1, 0
    while vertex != NONE:
        if count >= 2 and turn(search.points, route[count - 2], route[count - 1], vertex) == 0:
            count -= 1
        route[count] = vertex
        vertex, count = search.vertices[vertex].parent, count + 1
    return count


@kernel
def find_path(search: Search, start_triangle: int, goal_triangle: int, route: np.ndarray) -> int:
    """Write a path's vertices backwards, and count them: 0 if there is none, or OUT_OF_ROOM."""
    vertices, counters = search.vertices, search.counters
    start, goal = len(vertices) - 2, len(vertices) - 1
    for vertex in range(len(vertices)):
        vertices[vertex].cost = np.inf
    vertices[start].cost, vertices[start].parent = 0, NONE
    counters[_NODES] = counters[_QUEUED] = 0
    counters[_GOAL_VERTEX] = _vertex_at(search, goal_triangle, goal)
    _begin(search, start, start_triangle)
    while counters[_QUEUED]:
        if counters[_NODES] > len(search.nodes):
            return OUT_OF_ROOM
        node = search.nodes[_pop(search)]
        root, first = node.root, (node.first_x, node.first_y)
        if node.cost > vertices[root].cost:
            continue
        if root == goal:
            return _trace(search, route)
        if node.edge == NONE:
            _look_round(search, root, root, first)
        else:
            _spread(search, root, node.edge, first, (node.last_x, node.last_y))
    return OUT_OF_ROOM if counters[_NODES] > len(search.nodes) else 0
