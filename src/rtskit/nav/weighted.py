"""Cheapest paths and fields where cells differ in cost: A*, or with no goal Dijkstra's algorithm.

A step costs its length times the mean of its two cells' costs, since half of it lies in each. Cells
here are flat indices, y * width + x.
"""

import math
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from rtskit.kernels import inline, inner, kernel
from rtskit.nav.bits import signed, unsigned
from rtskit.nav.distances import AT_GOAL, DIAGONAL_EXTRA, LEGAL_STEPS, STEPS
from rtskit.nav.frontier import (
    NO_BUCKET,
    RING,
    Frontier,
    clear,
    new_frontier,
    next_bucket,
    put_in_bucket,
    put_in_heap,
    take_from_bucket,
    take_from_heap,
)
from rtskit.nav.queries import connected

_NO_GOAL = -1
_SOUTH = STEPS.index((0, 1))  # its offset is the map's width
_HALF_LENGTHS = np.array([0.5, math.sqrt(0.5)] * 4)
_DX, _DY = np.array(STEPS).T.copy()

_TINY = 1e-300  # a least cost below this is too narrow for a bucket
# A way must be better by more than rounding, or equal ways would keep replacing each other.
_MARGIN = 1 + 2.0**-46

# Moves are gathered from many cells and then made, so that the processor can overlap their work.
_BATCH = 256

# By [step that arrived, open neighbours]. A turn sharper than a right angle never pays.
_AHEAD = [sum(1 << (step + turn) % 8 for turn in range(-2, 3)) for step in range(8)]
_ONWARD = np.array([*_AHEAD, 255], np.uint8)[:, np.newaxis] & LEGAL_STEPS


class Ground(NamedTuple):
    """What a search walks on."""

    neighbours: np.ndarray  # uint8 [cell]: see `open_neighbours`
    offsets: np.ndarray  # int64 [step]: from a cell to that neighbour
    costs: np.ndarray  # float [cell]
    least: float  # no cost is lower


class Scratch(NamedTuple):
    """Space for one search at a time."""

    links: np.ndarray  # these three are a Frontier
    used: np.ndarray
    heap: np.ndarray
    arrivals: np.ndarray  # uint8 [cell]: the last step of the best way there
    reached: np.ndarray  # uint32: the cells that have a cost
    moves: np.ndarray  # int64: cell * 8 + step, for the steps about to be taken


def new_scratch(cells: int) -> Scratch:
    """Make space for searches on a map of this many cells."""
    return Scratch(
        *new_frontier(cells),
        np.empty(cells, np.uint8),
        np.empty(cells + 1, np.uint32),
        np.empty(_BATCH + 8, np.int64),
    )


@inline
def _cost_after(ground: Ground, cell: int, cost: float, step: int) -> float:
    to = unsigned(cell + ground.offsets[unsigned(step)])
    both = np.float64(ground.costs[unsigned(cell)]) + ground.costs[to]
    return cost + both * _HALF_LENGTHS[unsigned(step)]


@inline
def _propose(ground: Ground, scratch: Scratch, count: int, cell: int) -> int:
    """Add to the `count` moves those from a cell that beat the best known way to a neighbour."""
    at = unsigned(cell)
    steps = signed(_ONWARD[scratch.arrivals[at], ground.neighbours[at]])
    here = scratch.links[at].cost * _MARGIN
    while steps:
        step = trailing_zeros(steps)
        steps &= steps - 1
        known = scratch.links[unsigned(cell + ground.offsets[unsigned(step)])].cost
        scratch.moves[unsigned(count)] = cell << 3 | step
        count += _cost_after(ground, cell, here, step) < known
    return count


@inline
def _propose_from_bucket(ground: Ground, scratch: Scratch, bucket: int) -> int:
    """Take cells until their moves make a batch. Counts them: 0 means the bucket is empty."""
    count = 0
    while count < _BATCH:
        cell = take_from_bucket(scratch.links, bucket)
        if cell < 0:
            break
        count = _propose(ground, scratch, count, cell)
    return count


@inline
def _cuts_corner(ground: Ground, cell: int, step: int) -> bool:
    """Whether a step is a diagonal past a cell of infinite cost."""
    side = step & 1
    left = ground.costs[unsigned(cell + ground.offsets[unsigned(step - side)])]
    right = ground.costs[unsigned(cell + ground.offsets[unsigned((step + side) & 7)])]
    return (left == np.inf) | (right == np.inf)


@inline
def _octile(dx: int, dy: int) -> float:
    return max(abs(dx), abs(dy)) + min(abs(dx), abs(dy)) * DIAGONAL_EXTRA


@inline
def _seed(ground: Ground, scratch: Scratch, count: int, cell: int) -> int:
    """Add a cell to the `count` that a search starts from, and return their new number."""
    if ground.costs[cell] == np.inf or scratch.links[cell].cost == 0:
        return count
    scratch.links[cell].cost, scratch.arrivals[cell], scratch.reached[count] = 0, AT_GOAL, cell
    put_in_bucket(Frontier(scratch.links, scratch.used, scratch.heap), 0, cell)
    return count + 1


@inner
def _search(ground: Ground, scratch: Scratch, count: int, goal: int) -> int:
    """Spread from the seeds until the goal's cost is final. Returns how many cells have a cost."""
    links, heap = scratch.links, scratch.heap
    frontier = Frontier(links, scratch.used, heap)
    width = ground.offsets[_SOUTH]
    goal_x, goal_y = goal % width, goal // width
    pull = 0.0 if goal == _NO_GOAL else ground.least
    bucket_width = ground.least if ground.least > _TINY else 0.0
    per_cost = 1 / bucket_width if bucket_width else 0.0
    bucket = heap_size = 0
    while True:
        moves, walked = _propose_from_bucket(ground, scratch, bucket), 0.0
        if not moves:
            following = next_bucket(scratch.used, bucket)
            in_ring = np.inf if following == NO_BUCKET else following * bucket_width
            in_heap = heap[1].estimate if heap_size else np.inf
            if min(in_ring, in_heap) >= (np.inf if goal == _NO_GOAL else links[goal].cost):
                return count
            if in_ring <= in_heap:
                bucket = following
                continue
            cell, walked = take_from_heap(frontier, heap_size)
            heap_size -= 1
            bucket = max(bucket, int(min(in_heap * per_cost, following, NO_BUCKET - RING)))
            moves = _propose(ground, scratch, 0, cell)
        ring_end = (bucket + RING - 1) * bucket_width
        for index in range(moves):
            cell, step = scratch.moves[index] >> 3, scratch.moves[index] & 7
            to = cell + ground.offsets[unsigned(step)]
            link = links[unsigned(to)]
            cost = _cost_after(ground, cell, links[unsigned(cell)].cost, step)
            if cost >= link.cost or _cuts_corner(ground, cell, step):
                continue
            scratch.reached[unsigned(count)] = to
            count += link.cost == np.inf
            link.cost, scratch.arrivals[unsigned(to)] = cost, step
            y = signed(unsigned(to) // unsigned(width))
            estimate = cost + pull * _octile(to - y * width - goal_x, y - goal_y)
            if estimate < ring_end and link.before >= 0:
                put_in_bucket(frontier, max(int(estimate * per_cost), bucket), to)
            else:
                further = walked + 2 * _HALF_LENGTHS[unsigned(step)]
                heap_size = put_in_heap(frontier, heap_size, to, estimate, further)


@inline
def _trace(ground: Ground, arrivals: np.ndarray, cell: int, points: np.ndarray) -> tuple[int, int]:
    """Write the cells from one back to its seed. Returns the cells and diagonal steps."""
    x, y = cell % ground.offsets[_SOUTH], cell // ground.offsets[_SOUTH]
    count = diagonals = 0
    while True:
        points[unsigned(count), 0], points[unsigned(count), 1] = x, y
        count += 1
        step = arrivals[unsigned(cell)]
        if step == AT_GOAL:
            return count, diagonals
        diagonals += step & 1
        cell, x, y = cell - ground.offsets[step], x - _DX[step], y - _DY[step]


@inline
def _reverse(points: np.ndarray, count: int) -> None:
    for first in range(count // 2):
        last = unsigned(count - 1 - first)
        for axis in range(2):
            points[first, axis], points[last, axis] = points[last, axis], points[first, axis]


@kernel
def cheapest_path(
    rows: np.ndarray,
    columns: np.ndarray,
    areas: np.ndarray,
    stale: np.ndarray,
    neighbours: np.ndarray,
    offsets: np.ndarray,
    costs: np.ndarray,
    least: float,
    links: np.ndarray,
    used: np.ndarray,
    heap: np.ndarray,
    arrivals: np.ndarray,
    reached: np.ndarray,
    moves: np.ndarray,
    points: np.ndarray,
    x: int,
    y: int,
    goal_x: int,
    goal_y: int,
) -> tuple[int, int, float]:
    """Write a path's cells. Returns its cells (0 if none), diagonals and cost.

    The first arguments are a `Board`, a `Ground` and a `Scratch`: loose arrays make a cheaper call.
    """
    ground = Ground(neighbours, offsets, costs, least)
    scratch = Scratch(links, used, heap, arrivals, reached, moves)
    start, goal = y * offsets[_SOUTH] + x, goal_y * offsets[_SOUTH] + goal_x
    if not connected(rows, columns, areas, stale, x, y, goal_x, goal_y):
        return 0, 0, np.inf
    # A search into dear ground floods all that is cheaper first, so begin at the dearer end.
    source, target = (goal, start) if costs[goal] > costs[start] else (start, goal)
    count = _search(ground, scratch, _seed(ground, scratch, 0, source), target)
    cost = links[target].cost
    cells, diagonals = _trace(ground, arrivals, target, points) if cost < np.inf else (0, 0)
    if source == start:
        _reverse(points, cells)
    clear(Frontier(links, used, heap), reached, count)
    return cells, diagonals, cost


def cost_field(
    walkable: np.ndarray, ground: Ground, scratch: Scratch, goals: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """As `distance_field`, in costs. The arrivals last until the next search."""
    field = np.empty(walkable.shape)
    cells = goals @ (1, walkable.shape[1])
    _spread(ground, scratch, cells[walkable.take(cells)], field.ravel())
    return field, scratch.arrivals


@kernel
def _spread(ground: Ground, scratch: Scratch, goals: np.ndarray, field: np.ndarray) -> None:
    count = 0
    for index in range(len(goals)):
        count = _seed(ground, scratch, count, goals[index])
    count = _search(ground, scratch, count, _NO_GOAL)
    for cell in range(len(field)):
        field[cell] = scratch.links[cell].cost
    clear(Frontier(scratch.links, scratch.used, scratch.heap), scratch.reached, count)
