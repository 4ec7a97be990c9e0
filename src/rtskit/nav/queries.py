"""The kernels behind `Grid`'s calls, on layer 0 of a board.

The busiest take a `Board` and a `Search` as loose arrays, which makes a cheaper call from Python.
"""

import numpy as np

from rtskit.kernels import inner, kernel
from rtskit.nav.areas import ANY_AREA, NOWHERE, area_at, nearest_cell, refresh
from rtskit.nav.bits import Board, is_open, set_open, unsigned
from rtskit.nav.search import Search, find_path, trace_corners


@kernel
def connected(
    rows: np.ndarray,
    columns: np.ndarray,
    areas: np.ndarray,
    stale: np.ndarray,
    x: int,
    y: int,
    other_x: int,
    other_y: int,
) -> bool:
    """Whether two cells are walkable and in one area."""
    board = Board(rows, columns, areas, stale)
    if not (is_open(board, 0, x, y) and is_open(board, 0, other_x, other_y)):
        return False
    refresh(board, 0)
    area = area_at(board.rows, board.areas, 0, x, y)
    return area == area_at(board.rows, board.areas, 0, other_x, other_y)


@kernel
def nearest_free(board: Board, x: int, y: int) -> tuple[int, int]:
    """The walkable cell nearest to a cell; or NOWHERE."""
    return nearest_cell(board.rows, board.areas, 0, ANY_AREA, (x, y, x, y), x, y)


@kernel
def nearest_on_level(walkable: np.ndarray, heights: np.ndarray, x: int, y: int) -> tuple[int, int]:
    """The nearest walkable cell that is as high as a cell; or NOWHERE."""
    height, width = walkable.shape
    best_x = best_y = NOWHERE
    best = height * height + width * width
    ring = 0
    while ring * ring < best and ring < max(height, width):
        for to_y in range(max(y - ring, 0), min(y + ring + 1, height)):
            if abs(to_y - y) == ring:
                columns = range(max(x - ring, 0), min(x + ring + 1, width))
            else:
                columns = range(x - ring, x + ring + 1, 2 * ring)
            for to_x in columns:
                gap = (to_x - x) * (to_x - x) + (to_y - y) * (to_y - y)
                free = gap < best and 0 <= to_x < width and walkable[to_y, to_x]
                if free and heights[to_y, to_x] == heights[y, x]:
                    best_x, best_y, best = to_x, to_y, gap
        ring += 1
    return best_x, best_y


@kernel
def set_cells(
    rows: np.ndarray,
    columns: np.ndarray,
    areas: np.ndarray,
    stale: np.ndarray,
    walkable: np.ndarray,
    cells: np.ndarray,
    value: bool,
) -> None:
    """Open or close cells, on a board and in the array that it was made from."""
    for index in range(len(cells)):
        x, y = cells[index, 0], cells[index, 1]
        set_open(Board(rows, columns, areas, stale), 0, x, y, value)
        walkable[y, x] = value


@kernel
def shortest_path(
    rows: np.ndarray,
    columns: np.ndarray,
    areas: np.ndarray,
    stale: np.ndarray,
    nodes: np.ndarray,
    node_at: np.ndarray,
    heap: np.ndarray,
    points: np.ndarray,
    x: int,
    y: int,
    goal_x: int,
    goal_y: int,
) -> tuple[int, int]:
    """Write a path's cells, and count them and its diagonals: 0 if there is no path."""
    board = Board(rows, columns, areas, stale)
    if not connected(rows, columns, areas, stale, x, y, goal_x, goal_y):
        return 0, 0
    goal = find_path(board, Search(nodes, node_at, heap), 0, x, y, goal_x, goal_y)
    return _fill_in(points, trace_corners(nodes, goal, points), x, y)


@inner
def _fill_in(points: np.ndarray, corners: int, start_x: int, start_y: int) -> tuple[int, int]:
    """Replace a path's turning points by all its cells. Returns its cells and diagonal steps."""
    count, diagonals = 1, 0
    x, y = start_x, start_y
    for corner in range(corners):
        wide, high = abs(points[corner, 0] - x), abs(points[corner, 1] - y)
        count += max(wide, high)
        diagonals += min(wide, high)
        x, y = points[corner, 0], points[corner, 1]
    # From the end, so that no turning point is overwritten before it is read.
    place = count - 1
    for corner in range(corners - 2, -2, -1):
        to_x = points[corner, 0] if corner >= 0 else start_x
        to_y = points[corner, 1] if corner >= 0 else start_y
        dx, dy = (to_x > x) - (to_x < x), (to_y > y) - (to_y < y)
        while x != to_x or y != to_y:
            points[unsigned(place), 0], points[unsigned(place), 1] = x, y
            x, y, place = x + dx, y + dy, place - 1
    points[0, 0], points[0, 1] = x, y
    return count, diagonals
