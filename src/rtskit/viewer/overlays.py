"""A picture of a map, with what the AI library makes of it drawn on top."""

from collections.abc import Callable, Iterable

import numpy as np
from PIL import ImageColor

from rtskit.ai.spatial import survey, walking_influence
from rtskit.model import InputError, Map
from rtskit.model.errors import unknown
from rtskit.nav import NavMesh
from rtskit.viewer.picture import INK, SEAT_COLOURS, WHITE, Picture

_RESOURCE_COLOURS = ((120, 226, 255), (140, 240, 120), (255, 200, 80), (240, 140, 220))
_GOLDEN_ANGLE = 137.5  # between hues, so that regions with near numbers differ most


def map_picture(map: Map, overlays: Iterable[str] = (), side: int = 1024) -> Picture:
    """The terrain, resources and numbered starts, with any of `OVERLAYS`.

    >>> map_picture(Map(np.ones((8, 16))), ["mesh", "regions"], side=64).image().size
    (64, 32)
    """
    chosen = set(overlays)
    for name in chosen - OVERLAYS.keys():
        raise InputError(unknown("overlay", name, OVERLAYS))
    picture = Picture(map, side)
    for name, draw in OVERLAYS.items():
        if name in chosen:
            draw(picture, map)
    kinds = list(dict.fromkeys(deposit.type for deposit in map.deposits))
    for deposit in map.deposits:
        colour = _RESOURCE_COLOURS[kinds.index(deposit.type) % len(_RESOURCE_COLOURS)]
        picture.box((deposit.x, deposit.y), (1, 1), INK, colour)
    for seat, colour in zip(range(len(map.starts)), SEAT_COLOURS, strict=False):
        for index, base in enumerate(map.bases(seat)):
            picture.badge(base, colour, str(seat), radius=9 if index else 14)
    return picture


def _regions(picture: Picture, map: Map) -> None:
    regions = survey(map).regions
    hues = (int(region * _GOLDEN_ANGLE) % 360 for region in range(regions.max() + 1))
    colours = np.array([ImageColor.getrgb(f"hsl({hue},70%,65%)") for hue in hues], np.uint8)
    picture.tint(colours[regions], 0.6 * map.walkable)


def _influence(picture: Picture, map: Map) -> None:
    """Each cell takes the colour of the seat with most influence, by how much it leads."""
    if not map.starts:
        raise InputError(f"{map.name or 'map'}: influence spreads from starts, and it has none")
    reach = max(map.width, map.height)
    best, second = np.zeros((2, *map.walkable.shape))
    holder = np.zeros(map.walkable.shape, np.uint8)
    for seat in range(len(map.starts)):
        field = walking_influence(map, map.bases(seat), reach)
        holder[field > best] = seat % len(SEAT_COLOURS)
        best, second = np.maximum(best, field), np.maximum(second, np.minimum(best, field))
    lead = (best - second) / max(float((best - second).max()), 1e-9)
    picture.tint(np.array(SEAT_COLOURS, np.uint8)[holder], 0.75 * np.sqrt(lead))


def _mesh(picture: Picture, map: Map) -> None:
    mesh = NavMesh(map.walkable)
    for corners in mesh.vertices[mesh.triangles[:, [0, 1, 2, 0]]]:
        picture.line(corners, (*WHITE, 150), 1)


def _chokes(picture: Picture, map: Map) -> None:
    for choke in survey(map).chokes:
        picture.line([choke.a, choke.b], WHITE, 6).line([choke.a, choke.b], (200, 30, 40), 3)


def _sites(picture: Picture, map: Map) -> None:
    found = survey(map)
    for site in found.sites:
        picture.box(site.centre, (found.base_size,) * 2, WHITE)


# In the order in which they are drawn.
OVERLAYS: dict[str, Callable[[Picture, Map], None]] = {
    "regions": _regions,
    "influence": _influence,
    "mesh": _mesh,
    "chokes": _chokes,
    "sites": _sites,
}
