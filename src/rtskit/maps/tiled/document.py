"""The parts of a Tiled file that matter to a game, read from its JSON or its XML.

pytiled-parser is not used, because it unpacks tiles without a limit, one byte at a time.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar
from xml.etree import ElementTree

import msgspec
from msgspec import Meta, Struct, field

from rtskit.model import InputError
from rtskit.model.errors import blaming
from rtskit.model.files import read_text

MAX_BYTES = 2**28

Pixels = Annotated[float, Meta(ge=-1e9, le=1e9)]
Count = Annotated[int, Meta(ge=0, le=2**32 - 1)]
Kind = TypeVar("Kind")


class Property(Struct):
    name: str
    value: Any = ""


class Marked(Struct, kw_only=True):
    """Anything that can have a class and custom properties."""

    name: str = ""
    type: str = ""  # its class, except in Tiled 1.9
    class_: str = field(name="class", default="")
    properties: list[Property] = []

    @property
    def kind(self) -> str:
        return (self.class_ or self.type).strip().lower()

    def get(self, name: str) -> str | None:
        """A custom property as text, which is how XML holds them all."""
        values = [item.value for item in self.properties if item.name.strip().lower() == name]
        return str(values[-1]).strip() if values else None


class Vertex(Struct):
    x: Pixels
    y: Pixels


class Object(Marked):
    id: int = 0
    x: Pixels = 0
    y: Pixels = 0
    width: Pixels = 0
    height: Pixels = 0
    rotation: Pixels = 0
    gid: Count = 0
    ellipse: bool = False
    polygon: list[Vertex] = []
    polyline: list[Vertex] = []
    template: str = ""
    objectalignment: str = "unspecified"  # not in the file: its tileset's


class Chunk(Struct):
    x: Annotated[int, Meta(ge=-(2**31), le=2**31)] = 0
    y: Annotated[int, Meta(ge=-(2**31), le=2**31)] = 0
    width: Count = 0
    height: Count = 0
    data: str | list[Count] = ""


class Layer(Struct):
    type: str
    name: str = ""
    width: Count = 0
    height: Count = 0
    offsetx: Pixels = 0
    offsety: Pixels = 0
    encoding: str = "csv"
    compression: str = ""
    data: str | list[Count] = ""
    chunks: list[Chunk] = []
    objects: list[Object] = []
    layers: list["Layer"] = []
    groups: list[str] = []  # not in the file: the names of those that it is in


class Tile(Marked):
    id: Count = 0


class Tileset(Struct):
    firstgid: Count = 1
    source: str = ""
    objectalignment: str = "unspecified"
    tiles: list[Tile] = []


class Template(Struct):
    object: Object
    tileset: Tileset | None = None


class Document(Marked):
    width: Count
    height: Count
    tilewidth: Annotated[int, Meta(ge=1)]
    tileheight: Annotated[int, Meta(ge=1)]
    layers: list[Layer]
    orientation: str = "orthogonal"
    infinite: bool = False
    tilesets: list[Tileset] = []


def read_file(path: Path, kind: type[Kind]) -> Kind:
    """A map (`Document`), `Tileset` or `Template`."""
    text = read_text(path, MAX_BYTES).lstrip()
    with blaming(path):
        try:
            if text.startswith("<"):
                return msgspec.convert(_as_json(ElementTree.fromstring(text)), kind, strict=False)
            return msgspec.json.decode(text, type=kind, strict=False)
        except (ElementTree.ParseError, ValueError, RecursionError) as error:
            raise InputError(f"not a Tiled file, or a damaged one: {error}") from None


def flattened(layers: list[Layer], group: Layer | None = None) -> Iterator[Layer]:
    """Tile and object layers, out of their groups, with the groups' offsets added."""
    for layer in layers:
        if group:
            layer.groups = [*group.groups, group.name]
            layer.offsetx += group.offsetx
            layer.offsety += group.offsety
        if layer.type == "group":
            yield from flattened(layer.layers, layer)
        elif layer.type in ("tilelayer", "objectgroup"):
            yield layer


_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "chunk": "chunks"}


def _as_json(element: ElementTree.Element) -> dict[str, Any]:
    """An element as Tiled would have written it in JSON."""
    found: dict[str, Any] = dict(element.attrib)
    if element.tag == "map":
        found["layers"] = []
    if element.tag in ("data", "chunk"):
        found["data"] = (
            [tile.get("gid", 0) for tile in element.findall("tile")] or element.text or ""
        )
    for child in element:
        if child.tag in _LAYER_TYPES:
            layer = _as_json(child) | {"type": _LAYER_TYPES[child.tag]}
            found.setdefault("layers", []).append(layer)
        elif child.tag == "properties":
            found["properties"] = [{"value": item.text or ""} | item.attrib for item in child]
        elif child.tag == "data":
            found |= _as_json(child)
        elif child.tag == "ellipse":
            found["ellipse"] = True
        elif child.tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            found[child.tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif element.tag == "template":
            found[child.tag] = _as_json(child)
        elif child.tag in _LISTS and not (child.tag == "tile" and "data" in found):
            found.setdefault(_LISTS[child.tag], []).append(_as_json(child))
    return found
