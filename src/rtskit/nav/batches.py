"""Many paths from one compiled call."""

import numpy as np

from rtskit.kernels import kernel
from rtskit.nav.bits import Board
from rtskit.nav.distances import DIAGONAL_EXTRA
from rtskit.nav.queries import shortest_path
from rtskit.nav.results import Path
from rtskit.nav.search import Search
from rtskit.nav.weighted import Ground, Scratch, cheapest_path

_POINTS_A_CALL = 1 << 22


def find_paths(
    board: Board, search: Search, weights: tuple[Ground, Scratch] | None, pairs: np.ndarray
) -> list[Path | None]:
    """A path or None for each row of `pairs`: int64 [n, 4], a start and a goal on the map."""
    # There is always room for one more path through every cell.
    longest = len(search.nodes)
    points = np.empty((longest + min(len(pairs) * longest, _POINTS_A_CALL), 2), np.int32)
    ends, measures = np.zeros(len(pairs) + 1, np.int64), np.empty((len(pairs), 2))
    paths: list[Path | None] = []
    while len(paths) < len(pairs):
        done = _fill(board, search, weights, pairs[len(paths) :], points, ends, measures)
        found, bounds = points[: ends[done]].copy(), ends[: done + 1].tolist()
        paths += [
            Path(found[first:end], length, cost) if end > first else None
            for first, end, (length, cost) in zip(
                bounds, bounds[1:], measures[:done].tolist(), strict=False
            )
        ]
    return paths


@kernel
def _fill(
    board: Board,
    search: Search,
    weights: tuple[Ground, Scratch] | None,
    pairs: np.ndarray,
    points: np.ndarray,
    ends: np.ndarray,
    measures: np.ndarray,
) -> int:
    """Write paths end to end, and each one's length and cost. Returns how many had room."""
    for index in range(len(pairs)):
        room = points[ends[index] :]
        if len(room) < len(search.nodes):
            return index
        pair = pairs[index, 0], pairs[index, 1], pairs[index, 2], pairs[index, 3]
        cost = 0.0
        # Numba spreads only plain tuples, hence the slices.
        if weights is None:
            count, diagonals = shortest_path(*board[:], *search[:], room, *pair)
        else:
            count, diagonals, cost = cheapest_path(
                *board[:], *weights[0][:], *weights[1][:], room, *pair
            )
        length = count - 1 + diagonals * DIAGONAL_EXTRA
        ends[index + 1] = ends[index] + count
        measures[index, 0], measures[index, 1] = length, length if weights is None else cost
    return len(pairs)
