"""Replace the steps of a path by a few straight legs between the centres of its cells."""

import math

import numpy as np

from rtskit.kernels import inline, inner, kernel
from rtskit.model.errors import InputError
from rtskit.nav.results import Path

_ROUNDING = 1 + 1e-12  # a straight leg replaces steps that cost the same


def smooth_path(walkable: np.ndarray, costs: np.ndarray | None, cells: np.ndarray) -> Path:
    """Straighten `cells` (int64 [n, 2], on the map; overwritten). `costs` is flat, if given."""
    if not len(cells):
        raise InputError("a path to smooth needs at least one point")
    legs = np.empty(len(cells))
    if (blocked := _price_legs(walkable, costs, cells, legs)) >= 0:
        x, y = cells[blocked]
        raise InputError(f"the path to smooth is blocked on its way to ({x}, {y})")
    count = len(cells)
    while (fewer := _skip_points(walkable, costs, cells, legs, count)) < count:
        count = fewer
    length = float(np.hypot(*np.diff(cells[:count], axis=0).T).sum())
    cost = length if costs is None else float(legs[:count].sum())
    return Path(cells[:count].astype(np.int32), length, cost)


@inline
def _cost_at(walkable: np.ndarray, costs: np.ndarray | None, x: int, y: int) -> float:
    if not walkable[y, x]:
        return np.inf
    return 1.0 if costs is None else costs[y * walkable.shape[1] + x]


@inner
def _leg_cost(
    walkable: np.ndarray, costs: np.ndarray | None, cells: np.ndarray, first: int, last: int
) -> float:
    """The cost along the line between two points: inf if it touches a wall, even at a corner."""
    x, y = cells[first, 0], cells[first, 1]
    wide, high = cells[last, 0] - x, cells[last, 1] - y
    dx, dy = (wide > 0) - (wide < 0), (high > 0) - (high < 0)
    # Time runs from 0 to `end` in whole numbers, so that a pass through a corner is seen exactly.
    half_column, half_row = max(abs(high), 1), max(abs(wide), 1)
    end = 2 * half_column * half_row
    next_column, next_row = half_column if dx else end, half_row if dy else end
    now, mean = 0, 0.0
    while True:
        leaves = min(next_column, next_row, end)
        mean += _cost_at(walkable, costs, x, y) * ((leaves - now) / end)
        if mean == np.inf:
            return mean
        if leaves == end:
            return mean * math.sqrt(wide * wide + high * high)
        if next_column == next_row:
            sides = _cost_at(walkable, costs, x + dx, y), _cost_at(walkable, costs, x, y + dy)
            if max(sides) == np.inf:
                return np.inf
        now = leaves
        if next_column == now:
            x, next_column = x + dx, now + 2 * half_column
        if next_row == now:
            y, next_row = y + dy, now + 2 * half_row


@kernel
def _price_legs(
    walkable: np.ndarray, costs: np.ndarray | None, cells: np.ndarray, legs: np.ndarray
) -> int:
    """Write the cost of the leg to each point. Returns the first blocked one, or -1."""
    for index in range(len(cells)):
        legs[index] = _leg_cost(walkable, costs, cells, max(index - 1, 0), index)
        if legs[index] == np.inf:
            return index
    return -1


@kernel
def _skip_points(
    walkable: np.ndarray, costs: np.ndarray | None, cells: np.ndarray, legs: np.ndarray, count: int
) -> int:
    """Drop, in place, points that a leg can skip at no extra cost. Returns how many are left."""
    kept, first = 1, 0
    while first < count - 1:
        # Doubling and halving the stride keeps a leg of n cells to about n log n work.
        last, cost, stride = first + 1, legs[first + 1], 1
        while stride and last < count - 1:
            further = min(last + stride, count - 1)
            round_about = cost
            for index in range(last + 1, further + 1):
                round_about += legs[index]
            direct = _leg_cost(walkable, costs, cells, first, further)
            if direct < np.inf and direct <= round_about * _ROUNDING:
                last, cost, stride = further, direct, 2 * stride
            else:
                stride //= 2
        cells[kept, 0], cells[kept, 1], legs[kept] = cells[last, 0], cells[last, 1], cost
        kept, first = kept + 1, last
    return kept
