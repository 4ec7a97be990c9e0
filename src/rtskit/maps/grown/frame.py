"""The map's shape and symmetry, and noise that shares that symmetry.

A seed must give the same map on every machine. So floats meet only +, -, *, / and the square root,
which IEEE 754 defines to the bit, and sines are rounded before use.
"""

import math
from typing import NamedTuple

import numpy as np

from rtskit.kernels import kernel
from rtskit.maps.draws import Draws
from rtskit.maps.ground import Size
from rtskit.model.map import Point

_LATTICE = 64  # the noise repeats after this many waves; a power of two


class Frame(NamedTuple):
    """Points here are offsets from the middle of the map, in arrays of shape [2, ...]."""

    size: Size
    players: int
    symmetric: bool  # every player has the same drawing, turned round the middle
    copies: int  # 2 or 4 if the drawing is copied tile for tile, else 1

    @property
    def drawings(self) -> int:
        """How many players get zones of their own. More than two would too seldom come out even."""
        return 2 if self.players == 2 and not self.symmetric else 1

    @property
    def half(self) -> np.ndarray:
        return np.array(self.size) / 2

    @property
    def is_round(self) -> bool:
        """Whether the land keeps to a disc, because the players could not share the corners."""
        return usable_share(self.players) < 1

    def tiles(self) -> np.ndarray:
        """The centre of every tile: [2, y, x]."""
        return np.indices(self.size[::-1])[::-1] + (0.5 - self.half)[:, None, None]

    def inset(self, points: np.ndarray) -> np.ndarray:
        """How far inside the land's limits some points lie."""
        return self.half[0] - length(points) if self.is_round else self.to_edge(points)

    def to_edge(self, points: np.ndarray) -> np.ndarray:
        return np.minimum(self.half[0] - abs(points[0]), self.half[1] - abs(points[1]))

    def for_player(self, points: np.ndarray, player: int) -> np.ndarray:
        """Points of the first player's, turned to where another has them."""
        return turned(points, player / self.players)

    def copied(self, layer: np.ndarray) -> np.ndarray:
        """A layer with its first half or quarter copied over the rest, if the map has copies."""
        first = np.arange(layer.size).reshape(layer.shape)
        for _ in range(self.copies - 1):
            first = np.minimum(first, np.rot90(first, 4 // self.copies))
        return layer.ravel()[first]

    def images(self, point: Point) -> list[Point]:
        """A point in the map's own coordinates, and its copies, in the order of the players."""
        offset = np.array(point) - self.half
        places = (turned(offset, copy / self.copies) + self.half for copy in range(self.copies))
        return [(float(x), float(y)) for x, y in places]

    def noise(self, waves: dict[float, float], draws: Draws) -> np.ndarray:
        """Smooth noise [3, y, x]: a vector and a number. `waves` maps lengths to heights."""
        total = np.zeros((3, *self.size[::-1]))
        turns = self.players if self.symmetric else 1
        tilt = draws.between(0, 1)  # hides the lattice
        for wave, height in waves.items():
            lattice = draws.fractions(_LATTICE, _LATTICE, 3) * (height / math.sqrt(turns))
            origin = draws.between(0, 1) + 16 * _LATTICE  # far enough that nothing is negative
            for turn in range(turns):
                _add_noise(total, lattice, *heading(tilt + turn / turns), float(wave), origin)
        return total


def usable_share(players: int) -> float:
    """How much of a square map the land may cover: all of it, or a disc."""
    return 1 if players in (1, 2, 4) else 0.8


def heading(turns: float) -> tuple[float, float]:
    """The unit vector at an angle given in whole turns."""
    return round(math.cos(turns * math.tau), 6), round(math.sin(turns * math.tau), 6)


def turned(points: np.ndarray, turns: float) -> np.ndarray:
    cos, sin = heading(turns)
    return np.array([points[0] * cos - points[1] * sin, points[0] * sin + points[1] * cos])


def length(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(vectors[0] * vectors[0] + vectors[1] * vectors[1])


def gaps(points: np.ndarray, point: np.ndarray | Point) -> np.ndarray:
    """The straight distance from each of some points to one."""
    dx, dy = points[0] - point[0], points[1] - point[1]
    return np.sqrt(dx * dx + dy * dy)


def to_segments(points: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The straight distance from points to the segments from `a` to `b`. All three broadcast."""
    way, offsets = b - a, points - a
    along = (offsets[0] * way[0] + offsets[1] * way[1]) / np.maximum((way * way).sum(0), 1)
    return length(offsets - way * along.clip(0, 1))


def inland(points: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """How far points lie from the line midway between their two nearest starts, [2, players]."""
    nearest = second = np.full(points.shape[1:], np.inf)
    if starts.shape[1] == 1:
        return nearest
    for start in starts.T:
        gap = gaps(points, start)
        nearest, second = np.minimum(nearest, gap), np.minimum(second, np.maximum(nearest, gap))
    return (second * second - nearest * nearest) / (2 * gaps(starts[:, 0], starts[:, 1]))


@kernel
def _add_noise(
    total: np.ndarray, lattice: np.ndarray, cos: float, sin: float, wave: float, origin: float
) -> None:
    """Add value noise from a turned lattice. Its vectors turn with it."""
    _, height, width = total.shape
    for y in range(height):
        for x in range(width):
            dx, dy = (x + 0.5 - width / 2) / wave, (y + 0.5 - height / 2) / wave
            u, v = origin + dx * cos + dy * sin, origin + dy * cos - dx * sin
            column, row = int(u), int(v)
            u, v = u - column, v - row
            u, v = u * u * (3 - 2 * u), v * v * (3 - 2 * v)
            along = across = number = 0.0
            for down in range(2):
                for right in range(2):
                    weight = (u if right else 1 - u) * (v if down else 1 - v)
                    i, j = (row + down) & (_LATTICE - 1), (column + right) & (_LATTICE - 1)
                    along += weight * lattice[i, j, 0]
                    across += weight * lattice[i, j, 1]
                    number += weight * lattice[i, j, 2]
            total[0, y, x] += along * cos - across * sin
            total[1, y, x] += along * sin + across * cos
            total[2, y, x] += number
