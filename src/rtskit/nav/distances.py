"""Walking distance from every cell to the nearest of some goals.

This is Dijkstra's algorithm with two savings. No step is shorter than 1, so all cells with the same
whole distance are final together, and three lists replace the heap (Dinitz's buckets). And of the
many equal paths, only those that take their diagonals first are followed, as in jump point search,
so most cells try one neighbour instead of eight.
"""

import functools
import math

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from rtskit.kernels import kernel
from rtskit.nav.bits import signed, unsigned

# Clockwise from east, so the odd ones are diagonal.
STEPS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
AT_GOAL = len(STEPS)  # in place of the step that arrived
DIAGONAL_EXTRA = math.sqrt(2) - 1

# Fixed point in floats: every sum of these is exact, so equal paths tie on every machine.
_LENGTHS = np.array([1, round(math.sqrt(2) * 2**28) / 2**28] * 4)


def _onward_steps() -> np.ndarray:
    """The steps worth trying from a cell, as bits, by [step that arrived, open neighbours]."""
    is_open = [np.arange(256) >> step & 1 for step in range(8)] * 2
    table = np.zeros((AT_GOAL + 1, 256), np.int64)
    for step in range(8):
        corner_free = is_open[step - 1] & is_open[step + 1] if step % 2 else 1
        table[AT_GOAL] |= (is_open[step] & corner_free) << step
        table[step] = 1 << step
        for side in (-1, 1):
            half_turn, turn = 1 << (step + side) % 8, 1 << (step + 2 * side) % 8
            wall_ended = 1 - is_open[step + 3 * side]
            table[step] |= half_turn if step % 2 else wall_ended * (half_turn | turn)
    return (table & table[AT_GOAL]).astype(np.uint8)


_ONWARD = _onward_steps()
LEGAL_STEPS = _ONWARD[AT_GOAL]


def open_neighbours(walkable: np.ndarray) -> np.ndarray:
    """For each cell, a bit for each of its eight neighbours that is walkable."""
    height, width = walkable.shape
    bordered = np.zeros((height + 2, width + 2), np.uint8)
    bordered[1:-1, 1:-1] = walkable
    neighbours = np.zeros((height, width), np.uint8)
    for dx, dy in reversed(STEPS):
        neighbours += neighbours
        neighbours |= bordered[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]
    return neighbours


@functools.cache
def flat_steps(width: int) -> np.ndarray:
    """What each step adds to the index y * width + x."""
    return np.array([dx + dy * width for dx, dy in STEPS], np.int64)


def distance_field(
    walkable: np.ndarray, neighbours: np.ndarray, goals: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Distances to `goals` (int64 [n, 2], on the map), and the step that arrived at each cell.

    Where no goal can be reached, the distance is inf and the step means nothing.
    """
    field = np.empty(walkable.shape)
    field.fill(np.inf)
    offsets = flat_steps(walkable.shape[1])
    arrivals = np.empty(field.size, np.uint8)
    fronts = np.empty((3, field.size), np.uint32)
    _spread(walkable, neighbours, offsets, goals, field.ravel(), arrivals, fronts)
    return field, arrivals


def steps_back(field: np.ndarray, arrivals: np.ndarray) -> np.ndarray:
    """Int8 [y, x, 2]: the (dx, dy) that undoes each arrival, and zeros where there was none."""
    known = np.where(field < np.inf, arrivals.reshape(field.shape), AT_GOAL)
    return (-np.array([*STEPS, (0, 0)], np.int8)).take(known, axis=0)


@kernel
def _spread(
    walkable: np.ndarray,
    neighbours: np.ndarray,
    offsets: np.ndarray,
    goals: np.ndarray,
    field: np.ndarray,
    arrivals: np.ndarray,
    fronts: np.ndarray,
) -> None:
    # The cells at the present whole distance, at one more and at two more.
    now, near, far = 0, 1, 2
    now_size = near_size = far_size = 0
    for index in range(len(goals)):
        x, y = goals[index, 0], goals[index, 1]
        goal = y * walkable.shape[1] + x
        if walkable[y, x] and field[goal] != 0:
            field[goal], arrivals[goal], fronts[now, now_size] = 0, AT_GOAL, goal
            now_size += 1
    far_from = 2.0
    while now_size or near_size:
        for place in range(now_size):
            cell = fronts[now, place]
            here = field[cell]
            steps = signed(_ONWARD[arrivals[cell], neighbours[cell]])
            while steps:
                step = trailing_zeros(steps)
                steps &= steps - 1
                to = unsigned(cell + offsets[step])
                distance, known = here + _LENGTHS[step], field[to]
                if distance < known:
                    field[to], arrivals[to] = distance, step
                    if distance < far_from <= known:
                        fronts[near, unsigned(near_size)] = to
                        near_size += 1
                    elif known == np.inf:
                        fronts[far, unsigned(far_size)] = to
                        far_size += 1
        now, near, far = near, far, now
        now_size, near_size, far_size = near_size, far_size, 0
        far_from += 1
