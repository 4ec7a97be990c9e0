"""`Picture`: a map's terrain, to draw on in tiles."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from rtskit.model import Map
from rtskit.model.files import PathLike, write_atomically
from rtskit.viewer.terrain import paint_terrain

Colour = tuple[int, int, int]

# Okabe and Ito's palette, which people with any common colour blindness can tell apart.
SEAT_COLOURS: tuple[Colour, ...] = (
    (0, 114, 178),
    (213, 94, 0),
    (240, 228, 66),
    (204, 121, 167),
    (86, 180, 233),
    (230, 159, 0),
    (0, 158, 115),
    (30, 30, 30),
)
WHITE, INK = (255, 255, 255), (24, 24, 28)

_FINE = 2  # it is drawn this much larger, and reduced, since Pillow's lines are jagged


def is_picture(path: PathLike) -> bool:
    """Whether `Picture.save` wrote this file. Any other PNG may be somebody's map."""
    with Path(path).open("rb") as file:
        return b"tEXtSoftware\0rtskit" in file.read(64)


class Picture:
    """About `side` pixels along the map's longer side, and at least one to a tile.

    >>> Picture(Map(np.ones((10, 20))), side=100).line([(1, 1), (9, 5)], WHITE).image().size
    (100, 50)
    """

    def __init__(self, map: Map, side: int = 1024) -> None:
        pixels = max(1, round(side / max(map.width, map.height)))
        self._fine = _FINE if pixels > 1 else 1
        self._scale = pixels * self._fine
        terrain = paint_terrain(map, pixels)
        self._canvas = terrain.resize((map.width * self._scale, map.height * self._scale))
        self._pen = ImageDraw.Draw(self._canvas, "RGBA")

    def tint(self, colours: ArrayLike, opacity: ArrayLike) -> "Picture":
        """Lay one colour, or one for each cell, over the map. `opacity` is [y, x], 0 to 1."""
        alpha = np.clip(opacity, 0, 1) * 255
        cells = np.dstack([np.broadcast_to(colours, (*alpha.shape, 3)), alpha]).astype(np.uint8)
        sheet = Image.fromarray(cells).resize(self._canvas.size, Image.Resampling.NEAREST)
        self._canvas.paste(sheet, mask=sheet)
        return self

    def line(self, points: ArrayLike, colour: tuple[int, ...], width: float = 2) -> "Picture":
        """`width` is in pixels."""
        spots = np.multiply(points, self._scale).ravel().tolist()
        self._pen.line(spots, colour, max(1, round(width * self._fine)), joint="curve")
        return self

    def box(
        self, centre: ArrayLike, size: ArrayLike, outline: Colour, fill: Colour | None = None
    ) -> "Picture":
        corners = (
            np.outer([-0.5, 0.5], np.asarray(size, float)) + np.asarray(centre, float)
        ) * self._scale
        self._pen.rectangle(
            corners.ravel().tolist(), fill, outline, self._fine * (1 if fill else 2)
        )
        return self

    def badge(
        self, centre: ArrayLike, colour: Colour, text: str = "", radius: int = 12
    ) -> "Picture":
        """A disc of `radius` pixels, with a character or two on it."""
        x, y = np.multiply(centre, self._scale).tolist()
        self._pen.circle((x, y), radius * self._fine, colour, WHITE, 2 * self._fine)
        font = ImageFont.load_default(1.2 * radius * self._fine)
        self._pen.text((x, y), text, INK if sum(colour) > 450 else WHITE, font, "mm")
        return self

    def image(self) -> Image.Image:
        return self._canvas.reduce(self._fine)

    def save(self, path: PathLike) -> None:
        """Write a PNG."""
        with write_atomically(path) as file:
            text = PngInfo()
            text.add_text("Software", "rtskit")
            self.image().save(file, "PNG", pnginfo=text)
