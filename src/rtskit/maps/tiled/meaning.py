"""What a Tiled map means for a game: its walls, water, heights, starts and resources."""

import functools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
import numpy as np

from rtskit.maps.tiled.canvas import WITHOUT_FLIPS, Canvas
from rtskit.maps.tiled.document import (
    Document,
    Layer,
    Marked,
    Object,
    Template,
    Tile,
    Tileset,
    flattened,
    read_file,
)
from rtskit.model import Deposit, InputError, Map
from rtskit.model.errors import blaming, unknown
from rtskit.model.map import MAX_HEIGHT, Point
from rtskit.model.ruleset import MAX_PLAYERS

FORMAT = 1
FORMAT_PROPERTY = "rtskit_format"
WALL_NAMES = ("walls", "wall", "collision", "collisions", "obstacles")
WALL_PROPERTIES = ("wall", "collides", "solid")

_HEIGHT_NAME = re.compile(r"height[ _-]?([0-9]{1,9})")


def read_tiled(path: Path, walls: Sequence[str] = ()) -> Map:
    """`walls` names the layers that block, in place of those that the file's own names mark."""
    document = read_file(path, Document)
    with blaming(path):
        if (version := document.get(FORMAT_PROPERTY)) not in (None, str(FORMAT), f"{FORMAT}.0"):
            raise InputError(f"this rtskit reads map format {FORMAT}, not {version}")
        reading = _Reading(path, document)
        water = reading.covered(reading.named(["water"]))
        walkable, heights = ~reading.walls(walls) & ~water, reading.heights()
        starts, outposts = reading.bases()
        deposits = reading.deposits()
    return Map(walkable, starts, outposts, deposits, path.stem, heights, water)


class _Reading:
    def __init__(self, path: Path, document: Document) -> None:
        self.folder, self.document = path.parent, document
        self.layers = list(flattened(document.layers))
        self.canvas = Canvas(document, self.layers)
        self._read = functools.cache(read_file)
        for layer in self.layers:
            layer.objects = [self._completed(item) for item in layer.objects]

    def named(self, names: Sequence[str]) -> list[Layer]:
        """The layers that have, or are in a group that has, one of these names."""
        wanted = set(map(_plain, names))
        return [layer for layer in self.layers if wanted & _names(layer)]

    def covered(self, layers: list[Layer]) -> np.ndarray:
        cells = np.zeros(self.canvas.shape, bool)
        for layer in layers:
            cells |= self.canvas.covered(layer)
        return cells

    def walls(self, chosen: Sequence[str]) -> np.ndarray:
        names = [layer.name for layer in self.layers]
        for name in chosen:
            if not self.named([name]):
                raise InputError(unknown("layer", name, names))
        if layers := self.named(chosen or WALL_NAMES):
            return self.covered(layers)
        numbers = [
            entry.firstgid + tile.id
            for entry in self.document.tilesets
            for tile in self._opened(self.folder, entry).tiles
            if _is_wall(tile)
        ]
        marked = [
            msgspec.structs.replace(layer, objects=solid)
            for layer in self.layers
            if (solid := list(filter(_is_wall, layer.objects)))
        ]
        if not (numbers or marked or self.named(["water"])):
            raise InputError(
                f"it does not say where its walls are. Its layers are {str(names)[1:-1]}. "
                "Name one 'walls' in Tiled, or choose one with --walls NAME (walls= in load_map)"
            )
        cells = self.covered(marked)
        for layer in self.layers:
            if layer.type == "tilelayer":
                cells |= np.isin(self.canvas.tiles(layer), numbers)
        return cells

    def heights(self) -> np.ndarray:
        heights = np.zeros(self.canvas.shape, np.uint8)
        for layer in self.layers:
            for found in filter(None, map(_HEIGHT_NAME.fullmatch, _names(layer))):
                if (level := int(found[1])) > MAX_HEIGHT:
                    raise InputError(f"layer {layer.name!r}: the highest level is {MAX_HEIGHT}")
                heights = np.maximum(heights, self.canvas.covered(layer) * np.uint8(level))
        return heights

    def bases(self) -> tuple[tuple[Point, ...], tuple[tuple[Point, ...], ...]]:
        """Starts with no seat take the free seats, in the order in which they were made."""
        found = list(self._objects("start"))
        if len(found) > MAX_PLAYERS:
            raise InputError(f"it has {len(found)} starts, and the limit is {MAX_PLAYERS}")
        starts: dict[int, Point] = {}
        for item, point in sorted(found, key=lambda pair: pair[0].get("seat") is None):
            seat = _number(item, "seat", 0, len(found) - 1)
            if seat in starts:
                raise InputError(f"object {item.id}: seat {seat} has two starts")
            starts[min(set(range(len(found))) - starts.keys()) if seat is None else seat] = point
        outposts: list[list[Point]] = [[] for _ in found]
        for item, point in self._objects("outpost"):
            if not found or (seat := _number(item, "seat", 0, len(found) - 1)) is None:
                raise InputError(f"object {item.id}: an outpost needs the `seat` of a start")
            outposts[seat].append(point)
        in_order = tuple(starts[seat] for seat in range(len(found)))
        return in_order, tuple(map(tuple, outposts)) if any(outposts) else ()

    def deposits(self) -> tuple[Deposit, ...]:
        return tuple(
            Deposit(*point, item.get("unit") or None, _number(item, "amount", 1, 2**31 - 1))
            for item, point in self._objects("resource")
        )

    def _objects(self, kind: str) -> Iterator[tuple[Object, Point]]:
        pairs = [(layer, item) for layer in self.layers for item in layer.objects]
        for layer, item in sorted(pairs, key=lambda pair: pair[1].id):
            if (item.kind or _plain(item.name)) == kind:
                x, y = self.canvas.centre(layer, item)
                if not (0 <= x < self.canvas.shape[1] and 0 <= y < self.canvas.shape[0]):
                    raise InputError(f"object {item.id}: a {kind} at ({x:g}, {y:g}) is off the map")
                yield item, (x, y)

    def _completed(self, item: Object) -> Object:
        """An object inherits what it does not say from its template, and then from its tile."""
        folder, tilesets = self.folder, self.document.tilesets
        if item.template:
            template = self._read(folder / item.template, Template)
            if template.tileset and not item.gid:  # it numbers its tile in its own way
                folder, tilesets = (folder / item.template).parent, [template.tileset]
            fields = ("name", "width", "height", "gid", "ellipse", "polygon", "polyline")
            inherited = {f: getattr(item, f) or getattr(template.object, f) for f in fields}
            item = _inheriting(msgspec.structs.replace(item, **inherited), template.object)
        number = item.gid & WITHOUT_FLIPS
        earlier = [entry for entry in tilesets if 0 < entry.firstgid <= number]
        if not earlier:
            return item
        entry = max(earlier, key=lambda entry: entry.firstgid)
        tileset = self._opened(folder, entry)
        tile = next((t for t in tileset.tiles if t.id == number - entry.firstgid), Tile())
        return msgspec.structs.replace(
            _inheriting(item, tile), objectalignment=tileset.objectalignment
        )

    def _opened(self, folder: Path, entry: Tileset) -> Tileset:
        """A tileset in another file is opened only if something needs it. ":/" is Tiled's own."""
        if not entry.source or entry.source.startswith((":/", "qrc:")):
            return entry
        return self._read(folder / entry.source, Tileset)


def _inheriting(item: Object, parent: Marked) -> Object:
    properties = parent.properties + item.properties
    return msgspec.structs.replace(item, class_=item.kind or parent.kind, properties=properties)


def _names(layer: Layer) -> set[str]:
    return set(map(_plain, [layer.name, *layer.groups]))


def _is_wall(tile: Marked) -> bool:
    return tile.kind == "wall" or any(
        _plain(tile.get(key) or "") == "true" for key in WALL_PROPERTIES
    )


def _plain(name: str) -> str:
    return name.strip().lower()


def _number(item: Object, name: str, lowest: int, highest: int) -> int | None:
    text = item.get(name)
    if text is None:
        return None
    digits = text.removesuffix(".0")
    if not (digits.isdecimal() and len(digits) < 12 and lowest <= int(digits) <= highest):
        raise InputError(
            f"object {item.id}: `{name}` is a whole number, {lowest} to {highest:,}, not {text!r}"
        )
    return int(digits)
