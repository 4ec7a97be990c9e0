"""The static map: terrain, starts and resources. Every player knows all of it."""

from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from rtskit.model.errors import InputError
from rtskit.model.ruleset import MAX_SIDE

Point = tuple[float, float]


class Deposit(msgspec.Struct, frozen=True):
    """Where a resource patch stands: its centre, in tiles."""

    x: float
    y: float
    type: str | None = None  # a unit type that yields a resource; None is the ruleset's first
    amount: int | None = None  # None is the type's own amount


@dataclass(frozen=True, eq=False)
class Map:
    """Cell (x, y) is `walkable[y, x]`, and covers the square from (x, y) to (x + 1, y + 1)."""

    walkable: np.ndarray  # bool [y, x], read-only
    starts: tuple[Point, ...] = ()  # the centre of each seat's main base
    outposts: tuple[tuple[Point, ...], ...] = ()  # each seat's further starting bases, if any
    deposits: tuple[Deposit, ...] = ()
    name: str = ""

    def __post_init__(self) -> None:
        shape, label = np.shape(self.walkable), self.name or "map"
        if len(shape) != 2 or not all(1 <= side <= MAX_SIDE for side in shape):
            raise InputError(f"{label}: a map is 1 to {MAX_SIDE:,} tiles a side, not {shape}")
        walkable = np.array(self.walkable, dtype=bool, order="C")
        walkable.flags.writeable = False
        object.__setattr__(self, "walkable", walkable)
        outposts = [point for points in self.outposts for point in points]
        for x, y in (*self.starts, *outposts, *((d.x, d.y) for d in self.deposits)):
            if not (0 <= x < self.width and 0 <= y < self.height):
                raise InputError(f"{label}: a start or resource at ({x:g}, {y:g}) is off the map")

    @property
    def width(self) -> int:
        return int(self.walkable.shape[1])

    @property
    def height(self) -> int:
        return int(self.walkable.shape[0])

    def bases(self, seat: int) -> tuple[Point, ...]:
        """A seat's start, then its outposts."""
        return (self.starts[seat], *(self.outposts[seat] if seat < len(self.outposts) else ()))

    def pack(self) -> tuple["MapHeader", dict[str, np.ndarray]]:
        """The map as it is stored inside a save or a replay."""
        header = msgspec.to_builtins(
            MapHeader(self.name, self.starts, self.outposts, self.deposits), enc_hook=_plain
        )
        return msgspec.convert(header, MapHeader), {"map/walkable": self.walkable}

    @classmethod
    def unpack(cls, header: "MapHeader", arrays: dict[str, np.ndarray]) -> "Map":
        walkable = arrays.get("map/walkable", np.empty(0))
        return cls(walkable, header.starts, header.outposts, header.deposits, header.name)


class MapHeader(msgspec.Struct, frozen=True):
    name: str
    starts: tuple[Point, ...]
    outposts: tuple[tuple[Point, ...], ...]
    deposits: tuple[Deposit, ...]


def _plain(value: np.generic | np.ndarray) -> Any:
    return value.tolist()
