"""The colours of the ground, lit from the top left."""

import numpy as np
from PIL import Image, ImageFilter

from rtskit.model import Map

_LEVELS = np.array([(112, 148, 86), (150, 170, 102), (190, 186, 128), (216, 206, 168)], np.float32)
_ROCK = np.array((98, 92, 90), np.float32)
_SHALLOWS, _DEEPS = np.array([(104, 166, 186), (42, 88, 136)], np.float32)
_BEACH = np.array((214, 200, 150), np.float32)


def paint_terrain(map: Map, pixels: int) -> Image.Image:
    """An RGB picture with `pixels` to a tile."""

    def enlarged(cells: np.ndarray, blur: float) -> np.ndarray:
        """From 0 to 1, [y, x, 1], blurred over so many tiles."""
        image = Image.fromarray(np.multiply(cells, 255).astype(np.uint8))
        image = image.resize((map.width * pixels, map.height * pixels), Image.Resampling.NEAREST)
        blurred = image.filter(ImageFilter.GaussianBlur(blur * pixels))
        return np.asarray(blurred, np.float32)[..., None] / 255

    def rounded(cells: np.ndarray) -> np.ndarray:
        return np.clip((enlarged(cells, 0.22) - 0.5) * max(pixels / 2, 1) + 0.5, 0, 1)

    rock = ~map.walkable & ~map.water
    top = max(int(map.heights.max()), 1)
    level = enlarged(map.heights / top, 0.5) * min(top, len(_LEVELS) - 1)
    colour = np.empty((*level.shape[:2], 3), np.float32)
    for channel in range(3):
        colour[..., channel] = np.interp(level[..., 0], range(len(_LEVELS)), _LEVELS[:, channel])
    colour *= 0.94 + 0.12 * enlarged(np.random.default_rng(0).random(rock.shape), 0.7)
    if map.water.any():
        colour += (_BEACH - colour) * np.minimum(3 * enlarged(map.water, 0.6), 1)
        depth = np.clip(2 * enlarged(map.water, 2) - 0.9, 0, 1)
        colour += (_SHALLOWS + (_DEEPS - _SHALLOWS) * depth - colour) * rounded(map.water)
    mound, shift = enlarged(rock, 0.4), max(1, pixels // 4)
    behind = np.pad(mound, ((shift, 0), (shift, 0), (0, 0)), "edge")[:-shift, :-shift]
    colour *= 1 - 0.4 * behind
    colour += (_ROCK * (1 + 1.1 * (mound - behind)) - colour) * rounded(rock)
    return Image.fromarray(colour.clip(0, 255).astype(np.uint8))
