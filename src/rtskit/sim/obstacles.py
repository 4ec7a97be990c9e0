"""Blocked tiles: as they are, for collisions, and as each player knows them, for paths."""

import numpy as np

from rtskit.kernels import inline, inner
from rtskit.nav.board import Board, new_board, set_open
from rtskit.sim.arithmetic import scaled, squared_distance
from rtskit.sim.state import NOBODY, REALLY_BLOCKED, TILE, TILE_BITS, Row, State

_WALL = 2 * REALLY_BLOCKED - 1  # terrain: blocked, and known to all


def lay_obstacles(
    walkable: np.ndarray, sites: np.ndarray, players: int, spans: np.ndarray
) -> tuple[np.ndarray, Board]:
    """`ground` and `board` from nothing. Bit NOBODY of a site's `known_by` says that it stands."""
    ground = np.where(walkable, np.uint16(0), np.uint16(_WALL))
    for site in sites[sites["id"] != 0]:
        rows = slice(*(site["y"] + np.array([-1, 1]) * site["half_height"]) // TILE)
        columns = slice(*(site["x"] + np.array([-1, 1]) * site["half_width"]) // TILE)
        ground[rows, columns] |= np.uint16(site["known_by"])
    layers = [_room(ground & (1 << seat) == 0, span) for seat in range(players) for span in spans]
    return ground, new_board(np.array(layers))


def _room(free: np.ndarray, span: int) -> np.ndarray:
    """The top left cells of all free squares that are `span` cells wide."""
    for _ in range(span - 1):
        padded = np.pad(free, (0, 1))
        free = free & padded[1:, :-1] & padded[:-1, 1:] & padded[1:, 1:]
    return free


@inline
def layer_of(world: State, seat: int, span_index: int) -> int:
    return seat * len(world.spans) + span_index


@inline
def footprint(x: int, y: int, half_width: int, half_height: int) -> tuple[int, int, int, int]:
    """The cells under a rectangle, or the one at a point: left, top, right, bottom, inclusive."""
    left, top = (x - half_width) >> TILE_BITS, (y - half_height) >> TILE_BITS
    right, bottom = (x + half_width - 1) >> TILE_BITS, (y + half_height - 1) >> TILE_BITS
    return left, top, max(left, right), max(top, bottom)


@inline
def snapped(centre: int, half_size: int) -> int:
    """The nearest centre that puts a building's edges on the grid."""
    return (((centre - half_size + TILE // 2) >> TILE_BITS) << TILE_BITS) + half_size


@inner
def cells_free(world: State, left: int, top: int, right: int, bottom: int, knower: int) -> bool:
    """Whether a block of cells is on the map and free, as far as `knower` knows (NOBODY: truly)."""
    ground = world.ground
    if left < 0 or top < 0 or right >= ground.shape[1] or bottom >= ground.shape[0]:
        return False
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            if ground[row, column] >> knower & 1:
                return False
    return True


@inner
def mark_site(world: State, site: Row, knower: int, blocked: bool) -> None:
    """Record that `knower` takes a site to be blocked or free. NOBODY stands for the truth."""
    left, top, right, bottom = footprint(site.x, site.y, site.half_width, site.half_height)
    bit = 1 << knower
    site.known_by = site.known_by | bit if blocked else site.known_by & ~bit
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            cell = world.ground[row, column]
            world.ground[row, column] = cell | bit if blocked else cell & ~bit
    if knower == NOBODY:
        return
    world.players[knower].layout += 1
    for span_index in range(len(world.spans)):
        extra, layer = world.spans[span_index] - 1, layer_of(world, knower, span_index)
        for row in range(max(top - extra, 0), bottom + 1):
            for column in range(max(left - extra, 0), right + 1):
                free = cells_free(world, column, row, column + extra, row + extra, knower)
                set_open(world.board, layer, column, row, free)


@inline
def clear_of_walls(world: State, x: int, y: int, radius: int) -> bool:
    """Whether a circle is on the map and overlaps no blocked tile."""
    ground = world.ground
    left, top, right, bottom = footprint(x, y, radius, radius)
    if left < 0 or top < 0 or right >= ground.shape[1] or bottom >= ground.shape[0]:
        return False
    half = TILE // 2
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            if ground[row, column] & REALLY_BLOCKED:
                dx, dy = x - column * TILE - half, y - row * TILE - half
                if squared_distance(dx, dy, half, half) < radius * radius:
                    return False
    return True


@inner
def line_is_clear(
    world: State, x0: int, y0: int, x1: int, y1: int, half_side: int, knower: int
) -> bool:
    """Whether a square can slide along a line and touch nothing that `knower` knows of."""
    if y1 < y0:
        x0, y0, x1, y1 = x1, y1, x0, y0
    for row in range((y0 - half_side) >> TILE_BITS, ((y1 + half_side - 1) >> TILE_BITS) + 1):
        enter, leave = x0, x1
        if y1 > y0:  # the part of the line along which the square is in this row
            enter = x0 + scaled(x1 - x0, max(row * TILE - half_side - y0, 0), y1 - y0)
            leave = x1 - scaled(x1 - x0, max(y1 - (row + 1) * TILE - half_side, 0), y1 - y0)
        left = (min(enter, leave) - half_side) >> TILE_BITS
        right = (max(enter, leave) + half_side - 1) >> TILE_BITS
        if not cells_free(world, left, row, right, row, knower):
            return False
    return True
