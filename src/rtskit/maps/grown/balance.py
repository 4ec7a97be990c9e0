"""Making the players' land equal by walking distance, and deciding what is water."""

import numpy as np

from rtskit.maps.fairness import LAND_TOLERANCE, claims, shares, walks_from
from rtskit.maps.ground import NoRoom, corner_of, count_in_boxes, fits
from rtskit.maps.grown.frame import Frame, length
from rtskit.maps.grown.terrain import Terrain
from rtskit.model.map import Point
from rtskit.nav import Grid

_ROUNDS = 10
_MOST_LOST = 0.3  # of a player's land; a map that would lose more is drawn again
_RIM_FIRST = 8  # land at the rim counts as this much younger, so that the middle stays whole
_CAUTION = 0.8  # of the excess goes in one round, since a longer walk also moves the border


def even_out(
    frame: Frame, terrain: Terrain, lane: int, joined: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Take the youngest land back from those who have too much.

    Returns the walkable tiles, and the walks from each start, [player, y, x].
    """
    outward = length(frame.tiles()) / frame.half.max()
    walkable, age = terrain.walkable, (terrain.age + _RIM_FIRST * outward).ravel()
    for _ in range(_ROUNDS):
        walkable = passable(walkable, terrain.starts, lane, joined)
        grid = Grid(walkable)
        fields = np.array([walks_from(grid, start) for start in terrain.starts])
        owned = claims(fields)
        land = shares(owned)
        if max(land) <= min(land) * (1 + LAND_TOLERANCE / 2):
            return walkable, fields
        if min(land) < max(land) * (1 - _MOST_LOST) or frame.copies > 1:
            break
        for mask, size in zip(owned, land, strict=True):
            tiles = np.flatnonzero(mask.ravel() & (age > -np.inf))
            youngest = np.argsort(-age[tiles], kind="stable")[: int((size - min(land)) * _CAUTION)]
            walkable.flat[tiles[youngest]] = False
    raise NoRoom("land")


def passable(walkable: np.ndarray, starts: list[Point], lane: int, joined: bool) -> np.ndarray:
    """The ground that a square `lane` tiles wide can sweep from a start.

    With `joined` it must be able to go from each start to every other, and else to none.
    """
    square = lane, lane
    areas = Grid(fits(walkable, square)).areas
    homes = {int(areas[corner_of(start, square)[::-1]]) for start in starts}
    if 0 in homes or len(homes) != (1 if joined else len(starts)):
        raise NoRoom("roads")
    corners = np.isin(areas, list(homes))
    return count_in_boxes(corners[::-1, ::-1], square)[::-1, ::-1] > 0


def flood(terrain: Terrain, walkable: np.ndarray) -> np.ndarray:
    """The water: lakes, and any sea as far in as it can run. High ground keeps a rim of cliff."""
    rim = count_in_boxes(walkable & (terrain.heights > 0), (1, 1), 1) > 0
    shore = count_in_boxes(walkable, (1, 1), 1) > 0
    low = ~(walkable | rim | (terrain.rock & shore))
    if not terrain.coast:
        return low & (count_in_boxes(terrain.lakes, (1, 1), 1) > 0)
    hollows = Grid(low).areas
    wet = hollows[0], hollows[-1], hollows[:, 0], hollows[:, -1], hollows[terrain.lakes]
    return low & np.isin(hollows, np.concatenate(wet))
