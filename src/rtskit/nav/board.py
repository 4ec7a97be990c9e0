"""Paths for other kernels, such as the engine's. Python callers want `Grid`."""

import numpy as np

from rtskit.kernels import inner
from rtskit.nav.areas import ANY_AREA, NOWHERE, area_at, nearest_cell, refresh
from rtskit.nav.bits import Board, is_open, new_board, set_open
from rtskit.nav.search import Search, find_path, new_search, trace_corners

__all__ = ["Board", "Search", "is_open", "new_board", "new_search", "route", "set_open"]


@inner
def route(
    board: Board,
    search: Search,
    layer: int,
    start_x: int,
    start_y: int,
    left: int,
    top: int,
    right: int,
    bottom: int,
    corners: np.ndarray,
) -> int:
    """Find a shortest path to the reachable cell that is nearest to an inclusive box of cells.

    Of equally near cells, the one nearest the start is taken. A closed start is first replaced by
    the nearest open cell. The path's turning points, without the start and with the end, go into
    `corners` (int32 [capacity, 2]) as far as they fit. Returns how many the whole path has: 0 if
    there is nowhere better to go. The result depends only on the open cells and the arguments.
    """
    refresh(board, layer)
    rows, areas = board.rows, board.areas
    x, y = start_x, start_y
    if not is_open(board, layer, x, y):
        x, y = nearest_cell(rows, areas, layer, ANY_AREA, (x, y, x, y), x, y)
        if x == NOWHERE:
            return 0
    area = area_at(rows, areas, layer, x, y)
    goal_x, goal_y = nearest_cell(rows, areas, layer, area, (left, top, right, bottom), x, y)
    goal = find_path(board, search, layer, x, y, goal_x, goal_y)
    return trace_corners(search.nodes, goal, corners)
