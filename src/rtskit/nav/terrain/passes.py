"""The narrowest place of each way between two rooms.

Clearance, the distance to the nearest wall, is read as a landscape whose hills are rooms. Cells
join from the highest down. Where two hills meet they become one, unless the meeting place is well
below both summits: then it is a pass.
"""

import numpy as np
import scipy

from rtskit.kernels import inline, inner, kernel

_NOT_YET = -1


def find_passes(clearance: np.ndarray, min_radii: np.ndarray, narrowing: float) -> np.ndarray:
    """The passes as (x, y) rows, widest first. `clearance` is 0 all round its edge.

    A hill is a room only if its summit reaches `min_radii` [y, x] there.
    """
    width = clearance.shape[1]
    cells = np.flatnonzero(clearance)
    # Along an even corridor, the cells far from both rooms come last, so the pass is midway.
    nearby = scipy.ndimage.uniform_filter(clearance, 2 * int(min_radii.max()) + 5)
    order = cells[np.argsort(-(clearance + 1e-4 * nearby).ravel()[cells], kind="stable")]
    ring = np.array([1, width + 1, width, width - 1, -1, -width - 1, -width, 1 - width])
    summits = np.full(clearance.size, _NOT_YET, np.int32)
    found = np.empty(len(cells), np.int64)
    count = _descend(clearance.ravel(), order, ring, min_radii.ravel(), narrowing, summits, found)
    return np.column_stack(np.divmod(found[:count], width)[::-1])


@inline
def _summit(summits: np.ndarray, cell: int) -> int:
    while summits[cell] != cell:
        summits[cell] = summits[summits[cell]]
        cell = summits[cell]
    return cell


@inner
def _bridges(summits: np.ndarray, ring: np.ndarray, cell: int) -> bool:
    """Whether the higher neighbours of a cell lie apart, as they do on either side of a pass."""
    ways = 0
    for side in range(0, 8, 2):
        corner, following = cell + ring[side + 1], cell + ring[(side + 2) % 8]
        joined_on = summits[corner] != _NOT_YET and summits[following] != _NOT_YET
        ways += summits[cell + ring[side]] != _NOT_YET and not joined_on
    return ways > 1


@kernel
def _descend(
    clearance: np.ndarray,
    order: np.ndarray,
    ring: np.ndarray,
    min_radii: np.ndarray,
    narrowing: float,
    summits: np.ndarray,
    found: np.ndarray,
) -> int:
    count = 0
    for index in range(len(order)):
        cell = order[index]
        own, between_rooms = _NOT_YET, False
        for side in range(0, 8, 2):
            if summits[cell + ring[side]] == _NOT_YET:
                continue
            other = _summit(summits, cell + ring[side])
            if own in (_NOT_YET, other):
                own = other
                continue
            low, high = (own, other) if clearance[own] < clearance[other] else (other, own)
            if clearance[low] < min_radii[low] or clearance[cell] > narrowing * clearance[low]:
                summits[low] = own = high
            else:
                between_rooms = True
        summits[cell] = cell if own == _NOT_YET else own
        if between_rooms and _bridges(summits, ring, cell):
            found[count] = cell
            count += 1
    return count
