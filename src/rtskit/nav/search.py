"""Shortest paths by jump point search, on bitboards.

After Harabor and Grastien, "Improving Jump Point Search" (ICAPS 2014): lines are scanned a word at
a time, and the turn from a diagonal to a straight line is not a node. So the way from a node to
its child is always diagonal first, then straight. Coordinates here count from the border.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from rtskit.kernels import inline, inner
from rtskit.nav.bits import BACKWARD_STOPS, FORWARD_STOPS, Board, bit, signed, unsigned

# Their ratio is within 2e-9 of √2, and the longest path's cost still fits in a key.
STRAIGHT, DIAGONAL = 13_860, 19_601

# A heap key is a node's estimate above its inverted index, so that the newest wins a tie.
_INDEX_BITS = 24
_INDEX_MASK = (1 << _INDEX_BITS) - 1
_WORST_KEY = (1 << 63) - 1
_EXPANDED = -1

_STRAY_SHARE, _STRAY_LEAST = 8, 16 * STRAIGHT

NODE = np.dtype(
    [
        ("cost", np.int64),
        ("parent", np.int32),
        ("place", np.int32),  # in the heap, or _EXPANDED
        ("x", np.int16),
        ("y", np.int16),
        ("dx", np.int16),  # the step that arrived here
        ("dy", np.int16),
    ]
)


class Search(NamedTuple):
    """Scratch space for one search at a time. Its contents never matter."""

    nodes: np.ndarray  # NODE, in the order found
    node_at: np.ndarray  # uint32 [y, x]; believed only if that node is in use and points back
    heap: np.ndarray  # int64 keys


def new_search(height: int, width: int) -> Search:
    """Make scratch space for boards of this size. Only the pages that get used take memory."""
    return Search(
        nodes=np.empty(height * width, NODE),
        node_at=np.zeros((height + 2, width + 2), np.uint32),
        heap=np.empty(height * width + 1, np.int64),
    )


@inline
def _octile(dx: int, dy: int) -> int:
    dx, dy = abs(dx), abs(dy)
    return max(dx, dy) * STRAIGHT + min(dx, dy) * (DIAGONAL - STRAIGHT)


@inline
def _node_of(key: int) -> int:
    return unsigned(~key & _INDEX_MASK)


@inline
def _sift_up(heap: np.ndarray, nodes: np.ndarray, place: int, key: int) -> None:
    """Put a key in the heap, whose root is at 1, at or above a vacant place."""
    while place > 1 and heap[unsigned(place >> 1)] > key:
        moved = heap[unsigned(place)] = heap[unsigned(place >> 1)]
        nodes[_node_of(moved)].place = place
        place >>= 1
    heap[unsigned(place)] = key
    nodes[_node_of(key)].place = place


@inline
def _pop(heap: np.ndarray, nodes: np.ndarray, size: int) -> int:
    """Take the best node from a heap that had this size."""
    best, last = _node_of(heap[1]), heap[unsigned(size)]
    heap[unsigned(size)] = _WORST_KEY
    # Sinking the hole to the bottom needs no branch that the processor could guess wrong.
    place = 1
    while 2 * place < size:
        child = 2 * place + (heap[unsigned(2 * place + 1)] < heap[unsigned(2 * place)])
        moved = heap[unsigned(place)] = heap[unsigned(child)]
        nodes[_node_of(moved)].place = place
        place = child
    _sift_up(heap, nodes, place, last)
    nodes[best].place = _EXPANDED
    return signed(best)


@inline
def _jump(
    lines: np.ndarray, layer: int, line: int, start: int, step: int, goal_line: int, goal: int
) -> int:
    """Scan a row or column for the next place where a path may turn or end. 0 if there is none."""
    at = start + step
    word = at >> 6
    if step > 0:
        stops = lines[layer, FORWARD_STOPS, unsigned(line), unsigned(word)] >> (at & 63)
        while stops == 0:
            word += 1
            at = word * 64
            stops = lines[layer, FORWARD_STOPS, unsigned(line), unsigned(word)]
        at += trailing_zeros(stops)
    else:
        stops = lines[layer, BACKWARD_STOPS, unsigned(line), unsigned(word)] << (~at & 63)
        while stops == 0:
            word -= 1
            at = word * 64 + 63
            stops = lines[layer, BACKWARD_STOPS, unsigned(line), unsigned(word)]
        at -= leading_zeros(stops)
    if line == goal_line and start * step < goal * step <= at * step:
        return goal
    return at * bit(lines, layer, line, at)


@inline
def _offer(
    search: Search,
    sizes: tuple[int, int],
    parent: int,
    cell: tuple[int, int],
    arrival: tuple[int, int],
    cost: int,
    goal: tuple[int, int],
) -> tuple[int, int]:
    """Record a way to a cell, if it is the best yet. `sizes` counts the nodes and the heap."""
    count, size = sizes
    x, y = cell
    index = signed(search.node_at[unsigned(y), unsigned(x)])
    node = search.nodes[unsigned(index if index < count else 0)]
    if index < count and node.x == x and node.y == y:
        if cost >= node.cost:
            return sizes
        place = node.place
    else:
        index, place = count, _EXPANDED
        count += 1
        search.node_at[unsigned(y), unsigned(x)] = index
        node = search.nodes[unsigned(index)]
        node.x, node.y = cell
    if place == _EXPANDED:
        size += 1
        place = size
    node.cost, node.parent = cost, parent
    node.dx, node.dy = arrival
    estimate = cost + _octile(x - goal[0], y - goal[1])
    _sift_up(search.heap, search.nodes, place, estimate << _INDEX_BITS | ~index & _INDEX_MASK)
    return count, size


@inline
def _sweep(
    board: Board,
    search: Search,
    layer: int,
    sizes: tuple[int, int],
    parent: int,
    heading: tuple[int, int],
    axes: tuple[bool, bool],
    goal: tuple[int, int],
) -> tuple[int, int]:
    """Offer every turning place in one quadrant of a node, with the lines that bound it.

    `axes` says whether to scan the node's own row, and its own column.
    """
    node = search.nodes[unsigned(parent)]
    x, y, cost = signed(node.x), signed(node.y), node.cost
    dx, dy = heading
    along_row, along_column = axes
    rows = board.rows
    # A diagonal that strays this far waits in the heap, so short searches don't cross the map.
    limit = cost + _octile(x - goal[0], y - goal[1])
    limit += limit // _STRAY_SHARE + _STRAY_LEAST
    while True:
        to = _jump(rows, layer, y, x, dx, goal[1], goal[0]) if along_row else 0
        if to:
            further = cost + abs(to - x) * STRAIGHT
            sizes = _offer(search, sizes, parent, (to, y), (dx, 0), further, goal)
        to = _jump(board.columns, layer, x, y, dy, goal[0], goal[1]) if along_column else 0
        if to:
            further = cost + abs(to - y) * STRAIGHT
            sizes = _offer(search, sizes, parent, (x, to), (0, dy), further, goal)
        sides = bit(rows, layer, y, x + dx) & bit(rows, layer, y + dy, x)
        if not sides & bit(rows, layer, y + dy, x + dx):
            return sizes
        x, y, cost = x + dx, y + dy, cost + DIAGONAL
        remaining = _octile(x - goal[0], y - goal[1])
        if remaining == 0 or cost + remaining > limit:
            return _offer(search, sizes, parent, (x, y), heading, cost, goal)
        along_row = along_column = True


@inline
def _onward_quadrants(rows: np.ndarray, layer: int, x: int, y: int, dx: int, dy: int) -> int:
    """A bit for each quadrant in which a shortest path may go on, after the step (dx, dy)."""
    if dx == 0 and dy == 0:
        return 0b1111
    if dx and dy:
        return 1 << _quadrant(dx, dy)
    # After a straight step, it may turn to either side on which a wall has just ended.
    left = bit(rows, layer, y - dx, x + dy) & ~bit(rows, layer, y - dx - dy, x + dy - dx)
    right = bit(rows, layer, y + dx, x - dy) & ~bit(rows, layer, y + dx - dy, x - dy - dx)
    return left << _quadrant(dx + dy, dy - dx) | right << _quadrant(dx - dy, dy + dx)


@inline
def _quadrant(dx: int, dy: int) -> int:
    return (dx < 0) + 2 * (dy < 0)


@inner
def find_path(
    board: Board, search: Search, layer: int, start_x: int, start_y: int, goal_x: int, goal_y: int
) -> int:
    """Search between two cells of one area, on a refreshed layer, and return the goal's node.

    Parents lead from there to the start, which is node 0. The arguments are plain map coordinates.
    """
    on_layer = unsigned(layer)
    goal = (goal_x + 1, goal_y + 1)
    sizes = _offer(search, (0, 0), 0, (start_x + 1, start_y + 1), (0, 0), 0, goal)
    while True:
        index = _pop(search.heap, search.nodes, sizes[1])
        sizes = (sizes[0], sizes[1] - 1)
        node = search.nodes[unsigned(index)]
        if node.x == goal[0] and node.y == goal[1]:
            return index
        quadrants = _onward_quadrants(board.rows, on_layer, node.x, node.y, node.dx, node.dy)
        swept = 0
        while quadrants != swept:
            quadrant = trailing_zeros(quadrants ^ swept)
            heading = (1 - (quadrant & 1) * 2, 1 - (quadrant & 2))
            # Neighbouring quadrants share half of the node's row or column: scan it once.
            axes = (swept >> (quadrant ^ 2) & 1 == 0, swept >> (quadrant ^ 1) & 1 == 0)
            sizes = _sweep(board, search, on_layer, sizes, index, heading, axes, goal)
            swept |= 1 << quadrant


@inner
def trace_corners(nodes: np.ndarray, goal: int, corners: np.ndarray) -> int:
    """Write as many of a found path's turning points as fit, and return how many there are."""
    # Turn the chain of parents round, to walk it from the start.
    index, following = goal, 0
    while index:
        parent = nodes[index].parent
        nodes[index].parent = following
        index, following = parent, index
    x, y = nodes[0].x - 1, nodes[0].y - 1
    count = last_dx = last_dy = 0
    while following:
        to_x, to_y = nodes[following].x - 1 - x, nodes[following].y - 1 - y
        dx, dy = (to_x > 0) - (to_x < 0), (to_y > 0) - (to_y < 0)
        steps = min(abs(to_x), abs(to_y)) if dx and dy else abs(to_x + to_y)
        x, y = x + dx * steps, y + dy * steps
        count += dx != last_dx or dy != last_dy
        last_dx, last_dy = dx, dy
        if count <= corners.shape[0]:
            corners[count - 1, 0], corners[count - 1, 1] = x, y
        if to_x == dx * steps and to_y == dy * steps:
            following = nodes[following].parent
    return count
