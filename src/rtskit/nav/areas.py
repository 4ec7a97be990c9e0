"""Connected areas, labelled by runs of open cells so that relabelling a map is cheap.

Run k of row y, counted from the left, has the index k * (height + 2) + y. Most maps have few runs a
row, and so touch only the start of `Board.areas`. An area's label is the index of one of its runs.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from rtskit.kernels import inline, inner, kernel
from rtskit.nav.bits import OPEN, Board, mark_stops, unsigned

ANY_AREA = -1
NOWHERE = -1  # as a coordinate
_FAR = 1 << 62


@inline
def next_run(rows: np.ndarray, layer: int, y: int, x: int) -> tuple[int, int]:
    """The first run of a row from x on: its first cell, and the one after its last; or NOWHERE."""
    line, word = unsigned(y + 1), (x + 1) >> 6
    found = rows[layer, OPEN, line, unsigned(word)] & (-1 << ((x + 1) & 63))
    while found == 0:
        word += 1
        if word == rows.shape[3]:
            return NOWHERE, NOWHERE
        found = rows[layer, OPEN, line, unsigned(word)]
    first = word * 64 + trailing_zeros(found) - 1
    found = ~found & -(found & -found)  # the closed cells after the first open one
    while found == 0:
        word += 1
        found = ~rows[layer, OPEN, line, unsigned(word)]
    return first, word * 64 + trailing_zeros(found) - 1


@inline
def _root(areas: np.ndarray, layer: int, run: int) -> int:
    while areas[layer, run] != run:
        areas[layer, run] = areas[layer, areas[layer, run]]
        run = areas[layer, run]
    return run


@inner
def _label_runs(rows: np.ndarray, areas: np.ndarray, layer: int) -> None:
    """Join each run to those that it touches in the row above, by union-find."""
    stride = rows.shape[2]
    for y in range(stride - 2):
        run, above = y, y - 1
        first, end = next_run(rows, layer, y, 0)
        above_first, above_end = next_run(rows, layer, y - 1, 0)
        while first != NOWHERE:
            root = areas[layer, run] = run
            while above_first != NOWHERE and above_first < end:
                if above_end > first:
                    other = _root(areas, layer, above)
                    areas[layer, root] = other
                    root = other
                if above_end > end:
                    break
                above += stride
                above_first, above_end = next_run(rows, layer, y - 1, above_end)
            run += stride
            first, end = next_run(rows, layer, y, end)


@inline
def refresh(board: Board, layer: int) -> None:
    """Catch up with any edits. The other functions here, and searches, rely on this."""
    if board.stale[layer]:
        mark_stops(board.rows, layer)
        mark_stops(board.columns, layer)
        _label_runs(board.rows, board.areas, layer)
        board.stale[layer] = False


@inner
def area_at(rows: np.ndarray, areas: np.ndarray, layer: int, x: int, y: int) -> int:
    """The label of an open cell."""
    run = y
    end = next_run(rows, layer, y, 0)[1]
    while end <= x:
        run += rows.shape[2]
        end = next_run(rows, layer, y, end)[1]
    return _root(areas, layer, run)


@inner
def nearest_cell(
    rows: np.ndarray,
    areas: np.ndarray,
    layer: int,
    area: int,
    box: tuple[int, int, int, int],
    from_x: int,
    from_y: int,
) -> tuple[int, int]:
    """The cell of an area that is nearest to an inclusive box, and then to a point; or NOWHERE."""
    left, top, right, bottom = box
    height = rows.shape[2] - 2
    best_x = best_y = NOWHERE
    best_gap = best_walk = _FAR
    middle = min(max(top, 0), height - 1)
    for step in (1, -1):
        y = middle if step > 0 else middle - 1
        while 0 <= y < height:
            gap_y = max(top - y, y - bottom, 0)
            if gap_y * gap_y > best_gap:
                break
            run = y
            first, end = next_run(rows, layer, y, 0)
            while first != NOWHERE:
                x = min(max(min(max(from_x, left), right), first), end - 1)
                gap_x = max(left - x, x - right, 0)
                gap = gap_x * gap_x + gap_y * gap_y
                walk = (x - from_x) * (x - from_x) + (y - from_y) * (y - from_y)
                nearer = gap < best_gap or (gap == best_gap and walk < best_walk)
                if nearer and (area == ANY_AREA or _root(areas, layer, run) == area):
                    best_x, best_y, best_gap, best_walk = x, y, gap, walk
                run += rows.shape[2]
                first, end = next_run(rows, layer, y, end)
            y += step
    return best_x, best_y


@kernel
def number_areas(board: Board, numbers: np.ndarray, cells: np.ndarray) -> None:
    """Number the areas of layer 0 from 1, in reading order, into `cells`.

    `numbers` has a place for each run. Both arrays start as zeros.
    """
    refresh(board, 0)
    count = 0
    for y in range(cells.shape[0]):
        run = y
        first, end = next_run(board.rows, 0, y, 0)
        while first != NOWHERE:
            area = _root(board.areas, 0, run)
            if numbers[area] == 0:
                count += 1
                numbers[area] = count
            for x in range(first, end):
                cells[y, x] = numbers[area]
            run += board.rows.shape[2]
            first, end = next_run(board.rows, 0, y, end)
