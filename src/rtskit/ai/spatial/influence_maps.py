"""Who holds each cell, and what can be shot there.

A field is float [y, x], measured at the centre of each cell. `points` are (x, y) pairs or the rows
of an observation, and each other figure is one number for all of them or one each.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from rtskit.ai.spatial.checks import LIMIT, as_field, as_number, as_points, off_walls, per_point
from rtskit.kernels import inline, kernel
from rtskit.nav.bits import unsigned
from rtskit.nav.checks import Terrain, as_walkable, check_shape
from rtskit.nav.distances import distance_field, open_neighbours

_SHEET_CELLS = 1 << 16  # searched at once by `walking_influence`: few enough to stay in cache


class Threat(NamedTuple):
    """The damage to be expected in each cell."""

    ground: np.ndarray
    air: np.ndarray


def influence(
    terrain: Terrain, points: ArrayLike, ranges: ArrayLike, weights: ArrayLike = 1
) -> np.ndarray:
    """Each unit adds its weight within its range, and half of it out to twice that, walls or not.

    This is the influence map of the NUS entry in the 2007 ORTS competition.

    >>> influence(np.ones((1, 6)), [(0.5, 0.5)], ranges=2).tolist()
    [[1.0, 1.0, 1.0, 0.5, 0.5, 0.0]]
    """
    field = np.zeros(as_walkable(terrain).shape)
    at = as_points(points, field.shape)
    radii = per_point(ranges, "ranges", len(at))
    halves = per_point(weights, "weights", len(at), -LIMIT) / 2
    for times in (1, 2):
        _add_discs(field, at, times * radii, np.zeros(len(at)), halves)
    return field


def threat(
    terrain: Terrain,
    points: ArrayLike,
    ranges: ArrayLike,
    ground: ArrayLike = 1,
    air: ArrayLike = 0,
    *,
    air_ranges: ArrayLike | None = None,
    margin: ArrayLike = 2,
) -> Threat:
    """Each enemy adds its `ground` and `air` damage within range, fading to 0 over `margin` tiles.

    The margin allows for its moving: give a tower none. `air_ranges` defaults to `ranges`.

    >>> threat(np.ones((1, 5)), [(0.5, 0.5)], ranges=1, ground=8).ground.tolist()
    [[8.0, 8.0, 4.0, 0.0, 0.0]]
    """
    shape = as_walkable(terrain).shape
    at = as_points(points, shape)
    fades, radii = per_point(margin, "margin", len(at)), per_point(ranges, "ranges", len(at))
    air_radii = radii if air_ranges is None else per_point(air_ranges, "air_ranges", len(at))
    fields = Threat(np.zeros(shape), np.zeros(shape))
    _add_discs(fields.ground, at, radii, fades, per_point(ground, "ground", len(at)))
    _add_discs(fields.air, at, air_radii, fades, per_point(air, "air", len(at)))
    return fields


def walking_influence(
    terrain: Terrain, points: ArrayLike, reach: float, weights: ArrayLike = 1
) -> np.ndarray:
    """Each unit adds its weight in its own cell, falling evenly to 0 at a walk of `reach` tiles.

    So it goes round walls and not through them. A unit on a wall counts from the nearest free cell.

    >>> walking_influence([[1, 0, 1],
    ...                    [1, 1, 1]], [(0, 0)], reach=4).tolist()
    [[1.0, 0.0, 0.0], [0.75, 0.5, 0.25]]
    """
    walkable = as_walkable(terrain)
    cells = off_walls(terrain, points)
    amounts = per_point(weights, "weights", len(cells), -LIMIT)
    reach = max(as_number(reach, "reach"), 1.0)  # no other cell is nearer
    sides = np.array(walkable.shape[::-1])
    size = np.minimum(2 * math.ceil(reach) - 1, sides)
    corners = np.clip(cells - size // 2, 0, sides - size)
    windows = sliding_window_view(walkable, (size[1], size[0]))
    field = np.zeros(walkable.shape)
    batch = max(1, _SHEET_CELLS // int(size.prod()))
    for first in range(0, len(cells), batch):
        some = slice(first, first + batch)
        walks = _walks(windows[corners[some, 1], corners[some, 0]], cells[some] - corners[some])
        _add_walks(field, walks, corners[some], amounts[some], reach)
    return field


def front_line(own: ArrayLike, enemy: ArrayLike, terrain: Terrain | None = None) -> np.ndarray:
    """Bool [y, x]: the cells that `own` influence holds, beside one where the enemy's is greater.

    A cell is held if `own` is above 0 and no less than `enemy`. With `terrain`, walls take no part.

    >>> front_line([[3, 2, 1, 0]], [[0, 1, 2, 3]]).tolist()
    [[False, True, False, False]]
    """
    ours, theirs = as_field(own, "own"), as_field(enemy, "enemy")
    check_shape(theirs, "enemy", ours.shape)
    lost = theirs > ours
    held = ~lost & (ours > 0)
    if terrain is not None:
        walkable = as_walkable(terrain)
        check_shape(ours, "own", walkable.shape)
        lost, held = lost & walkable, held & walkable
    lost = np.pad(lost, 1)
    return held & (lost[:-2, 1:-1] | lost[2:, 1:-1] | lost[1:-1, :-2] | lost[1:-1, 2:])


def _walks(windows: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Distances within each window [n, y, x]. Stacked with a wall between, they are one search."""
    count, height, width = windows.shape
    sheet = np.zeros((count, height + 1, width), bool)
    sheet[:, :height] = windows
    sheet = sheet.reshape(-1, width)
    starts[:, 1] += np.arange(count) * (height + 1)
    walks, _ = distance_field(sheet, open_neighbours(sheet).ravel(), starts)
    return walks.reshape(count, height + 1, width)


@kernel
def _add_walks(
    field: np.ndarray, walks: np.ndarray, corners: np.ndarray, weights: np.ndarray, reach: float
) -> None:
    for unit in range(len(walks)):
        left, top, per_tile = corners[unit, 0], corners[unit, 1], weights[unit] / reach
        for y in range(walks.shape[1] - 1):
            for x in range(walks.shape[2]):
                field[top + y, unsigned(left + x)] += per_tile * max(reach - walks[unit, y, x], 0.0)


@inline
def _within(centre: float, radius: float, cells: int) -> tuple[int, int]:
    """Along one axis, the first cell whose middle is within `radius`, and one past the last."""
    return max(0, math.ceil(centre - radius - 0.5)), min(cells, math.floor(centre + radius + 0.5))


@kernel
def _add_discs(
    field: np.ndarray, points: np.ndarray, radii: np.ndarray, fades: np.ndarray, weights: np.ndarray
) -> None:
    for unit in range(len(points)):
        centre_x, centre_y = points[unit, 0], points[unit, 1]
        weight, fade, outer = weights[unit], fades[unit], radii[unit] + fades[unit]
        if weight == 0:
            continue
        top, bottom = _within(centre_y, outer, field.shape[0])
        for y in range(top, bottom):
            dy = y + 0.5 - centre_y
            half_chord = math.sqrt(max(outer * outer - dy * dy, 0.0))
            left, right = _within(centre_x, half_chord, field.shape[1])
            if fade == 0:
                for x in range(left, right):
                    field[unsigned(y), unsigned(x)] += weight
                continue
            for x in range(left, right):
                dx = x + 0.5 - centre_x
                share = (outer - math.sqrt(dx * dx + dy * dy)) / fade
                field[unsigned(y), unsigned(x)] += weight * min(max(share, 0.0), 1.0)
