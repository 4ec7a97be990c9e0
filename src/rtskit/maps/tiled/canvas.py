"""A Tiled map's layers and objects, as cells and points."""

import base64
import itertools
import math
import zlib

import numpy as np

from rtskit.maps.tiled.document import Chunk, Document, Layer, Object
from rtskit.model import InputError
from rtskit.model.errors import blaming
from rtskit.model.map import Point
from rtskit.model.ruleset import MAX_SIDE

WITHOUT_FLIPS = 2**28 - 1  # the top bits of a tile's number say how it is turned
MAX_TILES = 2**29  # in all the layers that are read

_ANY_HEADER = zlib.MAX_WBITS + 32  # zlib's or gzip's
# The point of a tile object that its position gives, as a share of its size.
_ANCHORS = {
    (row + column) or "center": (across / 2, down / 2)
    for down, row in enumerate(("top", "", "bottom"))
    for across, column in enumerate(("left", "", "right"))
}
_CIRCLE = np.linspace(0, 2 * math.pi, 48, endpoint=False)


class Canvas:
    """An infinite map is cut to the tiles that are drawn on it."""

    def __init__(self, document: Document, layers: list[Layer]) -> None:
        if document.orientation not in ("orthogonal", "isometric"):
            raise InputError(f"its orientation is {document.orientation}; tiles must be squares")
        self.isometric = document.orientation == "isometric"
        # On an isometric map, objects are measured along its axes, in tile heights.
        across = document.tileheight if self.isometric else document.tilewidth
        self._tile = np.array([across, document.tileheight])
        self._tiles_read = 0
        self.left, self.top, right, bottom = 0, 0, document.width, document.height
        if document.infinite:
            self.left, self.top, right, bottom = self._drawn_extent(layers)
        self.shape = bottom - self.top, right - self.left
        _check_size(*self.shape[::-1])

    def tiles(self, layer: Layer) -> np.ndarray:
        """A tile layer's tile numbers, [y, x], with 0 for none."""
        numbers = np.zeros(self.shape, np.uint32)
        whole = Chunk(0, 0, layer.width, layer.height, layer.data)
        has_whole = bool(layer.data.strip() if isinstance(layer.data, str) else layer.data)
        for chunk in layer.chunks or [whole] * has_whole:
            x, y = chunk.x - self.left, chunk.y - self.top
            block = self._decoded(layer, chunk)[max(-y, 0) :, max(-x, 0) :]
            window = numbers[max(y, 0) :, max(x, 0) :][: block.shape[0], : block.shape[1]]
            window[:] = block[: window.shape[0], : window.shape[1]]
        return numbers

    def covered(self, layer: Layer) -> np.ndarray:
        """The cells that hold any tile, whose middle lies in a shape, or that a line crosses."""
        if layer.type == "tilelayer":
            return self.tiles(layer) != 0
        cells = np.zeros(self.shape, bool)
        for item in layer.objects:
            (_trace if item.polyline else _fill)(cells, self.outline(layer, item))
        return cells

    def centre(self, layer: Layer, item: Object) -> Point:
        corners = self.outline(layer, item)
        x, y = ((corners.min(axis=0) + corners.max(axis=0)) / 2).tolist()
        return x, y

    def outline(self, layer: Layer, item: Object) -> np.ndarray:
        """An object's corners, n × 2, in tiles."""
        size = np.array([item.width, item.height])
        if vertices := item.polygon or item.polyline:
            corners = np.array([(vertex.x, vertex.y) for vertex in vertices])
        elif item.ellipse:
            corners = (np.column_stack([np.cos(_CIRCLE), np.sin(_CIRCLE)]) + 1) * size / 2
        else:
            corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size
        if item.gid and self.isometric:  # it stands on the bottom corner of its cell
            corners = (np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) - 1) * self._tile
        elif item.gid:
            corners = corners - size * _ANCHORS.get(item.objectalignment, _ANCHORS["bottomleft"])
        cosine, sine = math.cos(math.radians(item.rotation)), math.sin(math.radians(item.rotation))
        corners = corners @ np.array([(cosine, sine), (-sine, cosine)]) + (item.x, item.y)
        if not self.isometric:
            corners += (layer.offsetx, layer.offsety)
        return corners / self._tile - (self.left, self.top)

    def _drawn_extent(self, layers: list[Layer]) -> tuple[int, int, int, int]:
        boxes = []
        for layer in layers:
            for chunk in layer.chunks:
                ys, xs = self._decoded(layer, chunk).nonzero()
                if len(xs):
                    box = np.array([xs.min(), ys.min(), xs.max() + 1, ys.max() + 1])
                    boxes.append(box + (chunk.x, chunk.y) * 2)
        if not boxes:
            raise InputError("it is an infinite map with no tiles, and so has no size")
        left, top, _, _ = np.min(boxes, axis=0).tolist()
        _, _, right, bottom = np.max(boxes, axis=0).tolist()
        return left, top, right, bottom

    def _decoded(self, layer: Layer, chunk: Chunk) -> np.ndarray:
        with blaming(f"layer {layer.name!r}"):
            _check_size(chunk.width, chunk.height)
            count = chunk.width * chunk.height
            self._tiles_read += count
            if self._tiles_read > MAX_TILES:
                raise InputError(f"the layers hold more than the limit of {MAX_TILES:,} tiles")
            if layer.compression not in ("", "zlib", "gzip"):
                raise InputError(
                    f"{layer.compression} compression is not read: "
                    "in Map Properties, set the Tile Layer Format to CSV or zlib"
                )
            try:
                numbers = _numbers(layer, chunk.data, count)
            except (ValueError, OverflowError, zlib.error) as error:
                raise InputError(f"damaged tile data ({error})") from None
            if len(numbers) != count:
                raise InputError(f"its tiles do not fill {chunk.width} × {chunk.height} exactly")
            return (numbers & WITHOUT_FLIPS).reshape(chunk.height, chunk.width)


def _check_size(width: int, height: int) -> None:
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise InputError(f"a map is 1 to {MAX_SIDE:,} tiles a side, not {width:,} × {height:,}")


def _numbers(layer: Layer, data: str | list[int], count: int) -> np.ndarray:
    if isinstance(data, list):
        return np.array(data, np.uint32)
    if layer.encoding != "base64":
        return np.fromstring(data.strip(), np.uint32, sep=",")
    packed = base64.b64decode(data)
    if layer.compression:
        packed = zlib.decompressobj(_ANY_HEADER).decompress(packed, 4 * (count + 1))
    return np.frombuffer(packed, "<u4")


def _trace(cells: np.ndarray, corners: np.ndarray) -> None:
    for start, end in itertools.pairwise(corners):
        samples = int(min(2 * np.abs(end - start).max(), 16 * MAX_SIDE)) + 2
        points = np.floor(np.linspace(start, end, samples)).astype(np.int64)
        x, y = points[((points >= 0) & (points < cells.shape[::-1])).all(axis=1)].T
        cells[y, x] = True


def _fill(cells: np.ndarray, corners: np.ndarray) -> None:
    """Set the cells whose middles lie in a polygon, by the even-odd rule."""
    limits = cells.shape[::-1]
    left, top = np.clip(np.floor(corners.min(axis=0)), 0, limits).astype(int)
    right, bottom = np.clip(np.ceil(corners.max(axis=0)), 0, limits).astype(int)
    y, x = np.arange(top, bottom)[:, None] + 0.5, np.arange(left, right) + 0.5
    inside = np.zeros((len(y), len(x)), bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        if y0 != y1:
            inside ^= ((y0 <= y) != (y1 <= y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    cells[top:bottom, left:right] |= inside
