"""Terrain alone, as a black-and-white picture or a NumPy array."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, PngImagePlugin

from rtskit.model import InputError, Map
from rtskit.model.archive import array_in
from rtskit.model.errors import blaming
from rtskit.model.files import read_bytes, write_atomically
from rtskit.model.ruleset import MAX_SIDE

MAX_BYTES = 2**28
_MOST_GREY = 0.2  # the share of pixels that soft edges may account for


def read_png(path: Path) -> Map:
    """A pixel is a tile. Black is wall; white, or transparent, is walkable."""
    data = read_bytes(path, MAX_BYTES)
    with blaming(path):
        try:
            image = PngImagePlugin.PngImageFile(io.BytesIO(data))  # this reads only the header
            if max(image.size) > MAX_SIDE:
                raise InputError(f"a map is 1 to {MAX_SIDE:,} tiles a side, not {image.size}")
            light = _lightness(image)
        except InputError:
            raise
        except (OSError, SyntaxError, ValueError) as error:
            raise InputError(f"not a PNG picture, or a damaged one ({error})") from None
        if (grey := ((light > 63) & (light < 192)).mean()) > _MOST_GREY:
            raise InputError(f"a map is black and white, but {grey:.0%} of this is in between")
    return Map(light > 127, name=path.stem)


def _lightness(image: Image.Image) -> np.ndarray:
    """From 0 to 255. A mask saved with its values as they were, 0 and 1, is stretched to that."""
    if image.mode.startswith("I"):  # 16 bits, which Pillow would clip
        light = np.asarray(image)
        light = light >> 8 if light.max() > 255 else light
    else:
        paper = Image.new("RGBA", image.size, "white")
        light = np.asarray(Image.alpha_composite(paper, image.convert("RGBA")).convert("L"))
    return light * 255 if light.max() == 1 else light


def write_png(map: Map, path: Path) -> None:
    with write_atomically(path) as file:
        Image.fromarray(map.walkable).save(file, "PNG")


def read_npy(path: Path) -> Map:
    """Nonzero cells are walkable."""
    data = read_bytes(path, MAX_BYTES)
    try:
        cells = array_in(data)
    except (ValueError, OverflowError, TypeError) as error:
        raise InputError(f"{path}: not a NumPy array of numbers ({error})") from None
    with blaming(path):
        return Map(cells, name=path.stem)


def write_npy(map: Map, path: Path) -> None:
    with write_atomically(path) as file:
        np.save(file, map.walkable)
