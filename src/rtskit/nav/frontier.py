"""The queue of a weighted search: cells by estimated cost, nearly in order.

Estimates close to the lowest go in a ring of narrow buckets, each a circular list, where adding,
moving and taking a cell are a few stores. The others wait in a binary heap, so costs of any range
work. A bucket is not sorted, so a search must take up a cell again if it finds a better way to it.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from rtskit.kernels import inline, inner
from rtskit.nav.bits import signed, unsigned

RING = 256  # buckets
NO_BUCKET = 1 << 52  # and beyond it, floats cannot tell buckets apart

# A cell in no list links to itself. In the heap, `before` is minus its place there.
LINK = np.dtype([("cost", np.float64), ("before", np.int32), ("after", np.int32)])
ENTRY = np.dtype([("estimate", np.float64), ("walked", np.float32), ("cell", np.int32)])


class Frontier(NamedTuple):
    """Between searches, every cost is inf and every list is empty."""

    links: np.ndarray  # LINK: each cell's, then the head of each bucket
    used: np.ndarray  # int64: a bit for each bucket that may hold cells
    heap: np.ndarray  # ENTRY, with its root at 1


def new_frontier(cells: int) -> Frontier:
    """Make an empty queue for a map of this many cells."""
    # NumPy would ask for huge pages, in which rows of 1,024 cells fight over the same cache sets.
    links = np.frombuffer(bytearray((cells + RING) * LINK.itemsize), LINK)
    links["cost"] = np.inf
    links["before"] = links["after"] = np.arange(len(links), dtype=np.int32)
    return Frontier(links, np.zeros(RING // 64, np.int64), np.empty(cells + 1, ENTRY))


@inline
def _head(links: np.ndarray, bucket: int) -> int:
    return len(links) - RING + (bucket & (RING - 1))


@inline
def _unlink(links: np.ndarray, cell: int) -> None:
    before, after = links[unsigned(cell)].before, links[unsigned(cell)].after
    links[unsigned(before)].after = after
    links[unsigned(after)].before = before


@inline
def put_in_bucket(frontier: Frontier, bucket: int, cell: int) -> None:
    """Move a cell that is not in the heap to the end of a bucket."""
    links = frontier.links
    _unlink(links, cell)
    head = _head(links, bucket)
    last = links[unsigned(head)].before
    links[unsigned(cell)].before, links[unsigned(cell)].after = last, head
    links[unsigned(last)].after = links[unsigned(head)].before = cell
    frontier.used[unsigned((bucket & (RING - 1)) >> 6)] |= 1 << (bucket & 63)


@inline
def take_from_bucket(links: np.ndarray, bucket: int) -> int:
    """Take a bucket's first cell, or -1 if it is empty."""
    head = _head(links, bucket)
    cell = signed(links[unsigned(head)].after)
    if cell == head:
        return -1
    _unlink(links, cell)
    links[unsigned(cell)].before = links[unsigned(cell)].after = cell
    return cell


@inline
def next_bucket(used: np.ndarray, empty: int) -> int:
    """The next bucket that may hold cells, after the lowest has run empty; or NO_BUCKET."""
    used[unsigned((empty & (RING - 1)) >> 6)] &= ~(1 << (empty & 63))
    bucket = empty
    while bucket < empty + RING:
        ahead = used[unsigned((bucket & (RING - 1)) >> 6)] >> (bucket & 63)
        if ahead:
            return bucket + trailing_zeros(ahead)
        bucket = (bucket | 63) + 1
    return NO_BUCKET


@inline
def _precedes(heap: np.ndarray, place: int, estimate: float, walked: float) -> bool:
    # The shorter walk wins a tie, or paths would wander over ground that costs nothing.
    entry = heap[unsigned(place)]
    return (entry.estimate < estimate) | ((entry.estimate == estimate) & (entry.walked <= walked))


@inline
def _move(frontier: Frontier, source: int, place: int) -> None:
    frontier.heap[unsigned(place)] = frontier.heap[unsigned(source)]
    frontier.links[unsigned(frontier.heap[unsigned(place)].cell)].before = -place


@inner
def put_in_heap(frontier: Frontier, size: int, cell: int, estimate: float, walked: float) -> int:
    """Add a cell to the heap, or lower its estimate there. Returns the heap's new size."""
    place = -signed(frontier.links[unsigned(cell)].before)
    if place <= 0:
        _unlink(frontier.links, cell)
        place = size = size + 1
    while place > 1 and not _precedes(frontier.heap, place >> 1, estimate, walked):
        _move(frontier, place >> 1, place)
        place >>= 1
    entry = frontier.heap[unsigned(place)]
    entry.estimate, entry.walked, entry.cell = estimate, walked, cell
    frontier.links[unsigned(cell)].before = -place
    return size


@inner
def take_from_heap(frontier: Frontier, size: int) -> tuple[int, float]:
    """Take the best cell, and its `walked`, from a heap that had this size."""
    heap, links = frontier.heap, frontier.links
    cell, walked, last = signed(heap[1].cell), heap[1].walked, heap[unsigned(size)]
    place = 1
    while 2 * place < size:
        left = heap[unsigned(2 * place)]
        child = 2 * place + _precedes(heap, 2 * place + 1, left.estimate, left.walked)
        if child == size or not _precedes(heap, child, last.estimate, last.walked):
            break
        _move(frontier, child, place)
        place = child
    _move(frontier, size, place)
    links[unsigned(cell)].before = links[unsigned(cell)].after = cell
    return cell, walked


@inner
def clear(frontier: Frontier, cells: np.ndarray, count: int) -> None:
    """Empty the queue, given the `count` cells that have a cost."""
    links = frontier.links
    for index in range(count):
        link = links[cells[index]]
        link.cost, link.before, link.after = np.inf, cells[index], cells[index]
    for head in range(len(links) - RING, len(links)):
        links[unsigned(head)].before = links[unsigned(head)].after = head
    for word in range(len(frontier.used)):
        frontier.used[word] = 0
