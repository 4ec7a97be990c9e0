"""Splitting units into the groups that stand together."""

import math
from typing import NamedTuple

import numpy as np

from rtskit.ai.situation import Point
from rtskit.ai.spatial.neighbours import Buckets
from rtskit.kernels import inner, kernel

MAX_GROUPS = 48  # so that weighing each group against each other one stays cheap

_SUMS = np.dtype(
    [(name, "f8") for name in ("count", "weight", "x", "y", "squares", "off", "at_x", "at_y")]
)


class Group(NamedTuple):
    label: int
    size: int
    weight: float
    centre: Point
    radius: float
    anchor: Point  # where the member nearest the centre stands; the centre may be in a wall

    def gap(self, other: "Group") -> float:
        return math.dist(self.centre, other.centre) - self.radius - other.radius


def find_groups(
    rows: np.ndarray, weights: np.ndarray, shape: tuple[int, ...], link: float = 3.0
) -> tuple[list[Group], np.ndarray]:
    """The groups of some UNIT rows, and each row's label.

    Rows in touching cells of `link` tiles share a group. Cells grow if there are too many groups.
    """
    labels = np.empty(len(rows), np.int64)
    if not len(rows):
        return [], labels
    while (count := _label(*_chains(Buckets(rows, shape, link)), labels)) > MAX_GROUPS:
        link *= 2
    sums = np.zeros(count, _SUMS)
    _measure(rows, weights, labels, sums)
    return [
        Group(label, int(size), weight, (x, y), math.sqrt(2 * squares / size), (at_x, at_y))
        for label, (size, weight, x, y, squares, _, at_x, at_y) in enumerate(sums.tolist())
    ], labels


def _chains(buckets: Buckets) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return buckets.first, buckets.following, np.empty(len(buckets.rows), np.int64)


@kernel
def _label(first: np.ndarray, following: np.ndarray, stack: np.ndarray, labels: np.ndarray) -> int:
    """Flood over the occupied cells, emptying `first` on the way."""
    height, width = first.shape
    count = 0
    for y in range(height):
        for x in range(width):
            if first[y, x] < 0:
                continue
            _claim(first, following, labels, x, y, count)
            stack[0], size = y * width + x, 1
            while size:
                size -= 1
                at_y, at_x = stack[size] // width, stack[size] % width
                for near_y in range(max(0, at_y - 1), min(height, at_y + 2)):
                    for near_x in range(max(0, at_x - 1), min(width, at_x + 2)):
                        if first[near_y, near_x] >= 0:
                            _claim(first, following, labels, near_x, near_y, count)
                            stack[size] = near_y * width + near_x
                            size += 1
            count += 1
    return count


@inner
def _claim(
    first: np.ndarray, following: np.ndarray, labels: np.ndarray, x: int, y: int, label: int
) -> None:
    row = first[y, x]
    first[y, x] = -1
    while row >= 0:
        labels[row] = label
        row = following[row]


@kernel
def _measure(rows: np.ndarray, weights: np.ndarray, labels: np.ndarray, sums: np.ndarray) -> None:
    for i in range(len(rows)):
        group = sums[labels[i]]
        group.count += 1
        group.weight += weights[i]
        group.x += (rows[i].x - group.x) / group.count
        group.y += (rows[i].y - group.y) / group.count
        group.off = math.inf
    for i in range(len(rows)):
        group = sums[labels[i]]
        dx, dy = rows[i].x - group.x, rows[i].y - group.y
        off = dx * dx + dy * dy
        group.squares += off
        if off < group.off:
            group.off, group.at_x, group.at_y = off, rows[i].x, rows[i].y
