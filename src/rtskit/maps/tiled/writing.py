"""Writing a map as Tiled's JSON."""

import base64
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from PIL import Image

from rtskit.maps.tiled.meaning import FORMAT, FORMAT_PROPERTY
from rtskit.model import Map
from rtskit.model.files import write_atomically

TILE_IMAGE = "rtskit-tiles.png"  # only Tiled needs it, and it cannot be put inside the map
_PIXELS = 16
_GROUND = "#7fa862"
_WALL, _WATER, _HIGH_GROUND = range(1, 4)
_TILE_COLOURS = [(74, 70, 72, 255), (66, 126, 176, 255), (255, 244, 200, 80)]


def write_tiled(map: Map, path: Path) -> None:
    levels = range(1, int(map.heights.max()) + 1)
    layers = [_tile_layer(f"height {n}", map.heights >= n, _HIGH_GROUND) for n in levels]
    layers.append(_tile_layer("water", map.water, _WATER))
    layers.append(_tile_layer("walls", ~map.walkable & ~map.water, _WALL))
    objects = [item | {"id": id} for id, item in enumerate(_objects(map), 1)]
    layers.append(
        {"type": "objectgroup", "name": "objects", "draworder": "topdown", "objects": objects}
    )
    common = {"x": 0, "y": 0, "opacity": 1, "visible": True}
    document = {
        "type": "map",
        "version": "1.10",
        "orientation": "orthogonal",
        "renderorder": "right-down",
        "infinite": False,
        "width": map.width,
        "height": map.height,
        "tilewidth": _PIXELS,
        "tileheight": _PIXELS,
        "backgroundcolor": _GROUND,
        "nextlayerid": len(layers) + 1,
        "nextobjectid": len(objects) + 1,
        "properties": _properties({FORMAT_PROPERTY: FORMAT}),
        "tilesets": [_tileset()],
        "layers": [layer | common | {"id": id} for id, layer in enumerate(layers, 1)],
    }
    with write_atomically(path) as file:
        file.write(msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n")
    if not path.with_name(TILE_IMAGE).exists():
        pixels = np.array([_TILE_COLOURS], np.uint8).repeat(_PIXELS, 0).repeat(_PIXELS, 1)
        with write_atomically(path.with_name(TILE_IMAGE)) as file:
            Image.fromarray(pixels).save(file, "PNG")


def _tile_layer(name: str, cells: np.ndarray, tile: int) -> dict[str, Any]:
    numbers = cells.astype("<u4") * tile
    return {
        "type": "tilelayer",
        "name": name,
        "width": cells.shape[1],
        "height": cells.shape[0],
        "encoding": "base64",
        "compression": "zlib",
        "data": base64.b64encode(zlib.compress(numbers.tobytes())).decode(),
    }


def _objects(map: Map) -> Iterator[dict[str, Any]]:
    for seat in range(len(map.starts)):
        start, *outposts = map.bases(seat)
        yield _point("start", *start, seat=seat)
        yield from (_point("outpost", *outpost, seat=seat) for outpost in outposts)
    for deposit in map.deposits:
        yield _point("resource", deposit.x, deposit.y, unit=deposit.type, amount=deposit.amount)


def _point(kind: str, x: float, y: float, **properties: str | int | None) -> dict[str, Any]:
    place = {"x": float(x) * _PIXELS, "y": float(y) * _PIXELS, "width": 0, "height": 0}
    plain = {"name": "", "point": True, "rotation": 0, "visible": True}
    return {"type": kind, "properties": _properties(properties)} | place | plain


def _properties(values: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {"name": name, "type": "string", "value": value}
        if isinstance(value, str)
        else {"name": name, "type": "int", "value": int(value)}
        for name, value in values.items()
        if value is not None
    ]


def _tileset() -> dict[str, Any]:
    count = len(_TILE_COLOURS)
    image = {"image": TILE_IMAGE, "imagewidth": count * _PIXELS, "imageheight": _PIXELS}
    grid = {"tilewidth": _PIXELS, "tileheight": _PIXELS, "margin": 0, "spacing": 0}
    return {"name": "rtskit", "firstgid": 1, "tilecount": count, "columns": count} | image | grid
