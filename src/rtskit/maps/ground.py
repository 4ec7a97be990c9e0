"""The ground while it is being furnished: what is still open, and what must stay so."""

import math

import numpy as np

from rtskit.model import Rules
from rtskit.model.map import Point
from rtskit.nav import Grid

TILE = 100  # walks are whole hundredths of a tile, so that no rounding decides between two sites
FAR = 2**40  # the walk to where no path leads
MARGIN = 2  # open tiles round a base

Size = tuple[int, int]
Cell = tuple[int, int]  # also stands for a footprint, by its top left tile


class NoRoom(Exception):
    """Something does not fit. The text says what."""


class Ground:
    """With `mirrored`, whatever is put on it is also put half a turn round the centre."""

    def __init__(self, walkable: np.ndarray, mirrored: bool) -> None:
        self.open = walkable.copy()
        self.reserved = np.zeros_like(walkable)
        self.mirrored = mirrored
        self.height, self.width = walkable.shape

    def twin(self, cell: Cell, size: Size) -> Cell:
        return self.width - size[0] - cell[0], self.height - size[1] - cell[1]

    def images(self, cell: Cell, size: Size) -> list[Cell]:
        return [cell, self.twin(cell, size)] if self.mirrored else [cell]

    def reserve(self, cell: Cell, size: Size, margin: int) -> None:
        """Keep a footprint, and a margin round it, free of whatever comes later."""
        for image in self.images(cell, size):
            self.reserved[box(image, size, margin)] = True

    def block(self, cell: Cell, size: Size, margin: int) -> None:
        """Put down a fixed object. An open margin round it means that it cuts no route."""
        self.reserve(cell, size, margin)
        for image in self.images(cell, size):
            self.open[box(image, size)] = False


def base_building(rules: Rules) -> Size | None:
    """The footprint on each start and outpost. None where players start with no building."""
    spec = rules.spec
    sizes = (spec.units[name].size for name, count in spec.start.units.items() if count)
    return next(filter(None, sizes), None)


def box(cell: Cell, size: Size, margin: int = 0) -> tuple[slice, slice]:
    """The index of a footprint and its margin, cut to the map."""
    (x, y), (width, height) = cell, size
    return np.s_[max(0, y - margin) : y + height + margin, max(0, x - margin) : x + width + margin]


def centre_of(cell: Cell, size: Size) -> Point:
    return cell[0] + size[0] / 2, cell[1] + size[1] / 2


def corner_of(centre: Point, size: Size) -> Cell:
    x, y = (math.floor(middle - side / 2 + 0.5) for middle, side in zip(centre, size, strict=True))
    return max(0, x), max(0, y)


def count_in_boxes(mask: np.ndarray, size: Size, margin: int = 0) -> np.ndarray:
    """For a footprint at each [y, x], how many set tiles it and its margin cover."""
    rows, columns = mask.shape
    width, height = size[0] + 2 * margin, size[1] + 2 * margin
    sums = np.zeros((rows + height, columns + width), np.int32)
    sums[margin + 1 : margin + 1 + rows, margin + 1 : margin + 1 + columns] = mask
    sums.cumsum(0, out=sums)
    sums.cumsum(1, out=sums)
    strips = sums[height:] - sums[:rows]
    return strips[:, width:] - strips[:, :columns]


def fits(mask: np.ndarray, size: Size, margin: int = 0) -> np.ndarray:
    """Where a footprint and its margin lie wholly on set tiles."""
    return count_in_boxes(mask, size, margin) == (size[0] + 2 * margin) * (size[1] + 2 * margin)


def walks(grid: Grid, cell: Cell, size: Size, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """The walk from a footprint to each of some tiles, in hundredths of a tile."""
    columns = range(cell[0], min(cell[0] + size[0], grid.width))
    rows = range(cell[1], min(cell[1] + size[1], grid.height))
    return hundredths(grid.distances([(x, y) for y in rows for x in columns])[ys, xs])


def hundredths(tiles: np.ndarray) -> np.ndarray:
    return np.rint(np.minimum(tiles * TILE, FAR)).astype(np.int64)
