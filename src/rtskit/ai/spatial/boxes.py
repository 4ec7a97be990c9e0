"""Rectangles of tiles."""

import math
from typing import NamedTuple

from rtskit.model.map import Point


class Box(NamedTuple):
    """The tiles from (left, top) up to, but not including, (right, bottom)."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, centre: Point, size: tuple[int, int]) -> "Box":
        left, top = (math.floor(centre[axis] - size[axis] / 2 + 0.5) for axis in (0, 1))
        return cls(left, top, left + size[0], top + size[1])

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def cells(self) -> tuple[slice, slice]:
        """An index into [y, x] arrays."""
        left, top, right, bottom = (max(0, side) for side in self)
        return slice(top, bottom), slice(left, right)

    def grown(self, tiles: int) -> "Box":
        return Box(self.left - tiles, self.top - tiles, self.right + tiles, self.bottom + tiles)

    def joined(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))
