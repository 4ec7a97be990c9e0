"""The static map: terrain, starts and resources. Every player knows all of it."""

from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from rtskit.model.errors import InputError, blaming
from rtskit.model.ruleset import MAX_SIDE

Point = tuple[float, float]

MAX_HEIGHT = 15
_LAYERS = ("walkable", "heights", "water")
_NOT_GIVEN: Any = None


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
    # Both are read-only [y, x], and all zero unless given.
    heights: np.ndarray = _NOT_GIVEN  # uint8 levels; walkable neighbours on two levels are a ramp
    water: np.ndarray = _NOT_GIVEN  # bool: the cells, among those not walkable, that are sea

    def __post_init__(self) -> None:
        shape, label = np.shape(self.walkable), self.name or "map"
        if len(shape) != 2 or not all(1 <= side <= MAX_SIDE for side in shape):
            raise InputError(f"{label}: a map is 1 to {MAX_SIDE:,} tiles a side, not {shape}")
        with blaming(label):
            self._keep("walkable", _layer("walkable", self.walkable, shape) != 0)
            heights = _layer("heights", self.heights, shape)
            if ((heights < 0) | (heights > MAX_HEIGHT) | (heights != np.floor(heights))).any():
                raise InputError(f"heights are whole numbers from 0 to {MAX_HEIGHT}")
            self._keep("heights", heights.astype(np.uint8))
            self._keep("water", (_layer("water", self.water, shape) != 0) & ~self.walkable)
        outposts = [point for points in self.outposts for point in points]
        for x, y in (*self.starts, *outposts, *((d.x, d.y) for d in self.deposits)):
            if not (0 <= x < self.width and 0 <= y < self.height):
                raise InputError(f"{label}: a start or resource at ({x:g}, {y:g}) is off the map")

    def _keep(self, name: str, cells: np.ndarray) -> None:
        cells = np.ascontiguousarray(cells)
        cells.flags.writeable = False
        object.__setattr__(self, name, cells)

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
        layers = {f"map/{name}": getattr(self, name) for name in _LAYERS}
        return msgspec.convert(header, MapHeader), layers

    @classmethod
    def unpack(cls, header: "MapHeader", arrays: dict[str, np.ndarray]) -> "Map":
        layers: dict[str, Any] = {name: arrays.get(f"map/{name}", np.empty(0)) for name in _LAYERS}
        return cls(**layers, **msgspec.structs.asdict(header))


class MapHeader(msgspec.Struct, frozen=True):
    name: str
    starts: tuple[Point, ...]
    outposts: tuple[tuple[Point, ...], ...]
    deposits: tuple[Deposit, ...]


def _layer(name: str, cells: Any, shape: tuple[int, ...]) -> np.ndarray:
    array = np.zeros(shape, np.uint8) if cells is _NOT_GIVEN else np.asarray(cells)
    if array.shape != shape or array.dtype.kind not in "biuf":
        raise InputError(
            f"{name} must be numbers of shape {shape}, not {array.dtype} {array.shape}"
        )
    if array.dtype.kind == "f" and np.isnan(array).any():
        raise InputError(f"{name} holds NaN")
    return array


def _plain(value: np.generic | np.ndarray) -> Any:
    return value.tolist()
