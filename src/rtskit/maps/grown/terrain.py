"""From a plan to tiles: clumps of land, then cliffs, ramps, lakes and boulders."""

import math
from typing import NamedTuple

import numpy as np

from rtskit.maps.draws import Draws
from rtskit.maps.ground import Size, box, centre_of, corner_of, count_in_boxes
from rtskit.maps.grown.frame import Frame, gaps, inland, length
from rtskit.maps.grown.kinds import LAKE, Kind
from rtskit.maps.grown.plan import Plan
from rtskit.model.map import Point

# Noise, as heights by wavelength, in tiles.
_BENDS = {21.0: 4.5, 8.0: 1.7}
_BOULDERS = {4.5: 1.0}
_LAKE_SIZE = 0.85  # of its zone's radius
_YARD = 0.8  # of a main's radius: this much is always flat and clear
_SHORE = 2  # tiles of sea at the edge of an island map


class Terrain(NamedTuple):
    """Layers are [y, x]."""

    starts: list[Point]
    naturals: list[Point]
    walkable: np.ndarray
    heights: np.ndarray
    rock: np.ndarray  # cliffs and boulders, which stay dry even beside water
    springs: np.ndarray  # unwalkable ground that is joined to one of these is water
    roads: np.ndarray
    mains: np.ndarray
    age: np.ndarray  # low where the land grew first, and -inf where it must stay


def draw_terrain(
    frame: Frame, kind: Kind, plan: Plan, base: Size, lane: int, draws: Draws
) -> Terrain:
    """Circles and straight roads are drawn on bent coordinates, which makes them look natural."""
    players, tiles, noise = frame.players, frame.tiles(), frame.noise(_BENDS, draws)
    bent = tiles + noise[:2]
    cells = [(zone.at + frame.half).clip(0, frame.half * 2 - 1).astype(int) for zone in plan.zones]
    centres = np.array([zone.at + noise[:2, y, x] for zone, (x, y) in zip(plan.zones, cells, strict=True)]).T
    starts = _starts(frame, plan, base)
    zones, age, lakes = _zones(plan, bent, centres)
    yards = np.zeros_like(lakes)
    for player, start in enumerate(starts):
        yard = gaps(tiles, start - frame.half) <= plan.zones[player].radius * _YARD
        zones[_widened(yard)] = player
        yards |= yard
    mains, width = zones < players, max(kind.road, lane + 1)
    roads = _roads(frame, plan.roads[players:], bent, centres, width) & ~_widened(mains)
    roads |= _roads(frame, plan.roads[:players], bent, centres, width)
    edge = frame._replace(players=1).inset(tiles)  # to the edge of the map itself
    age += noise[2] * 0.35 + np.maximum(0, 3 + noise[2] * 0.5 - edge) * 2
    sea = np.zeros_like(lakes)
    if kind.strait:
        offshore = inland(bent, centres[:, :players]) - kind.strait / 2
        age += np.maximum(0, 4 + noise[2] * 0.5 - np.minimum(offshore, edge - _SHORE)) * 2
        sea = (offshore < 0) | (edge < _SHORE)
    kept = (roads | yards) & ~sea
    age[lakes | sea], age[kept] = np.inf, -np.inf
    land = _rounded(_clumps(frame, kind, age, tiles, starts)) & ~sea | kept
    heights = frame.copied(np.array([max(zone.level, 0) for zone in plan.zones], np.uint8)[zones])
    mains, roads = frame.copied(mains), frame.copied(roads)
    rock = (_steps(heights) > roads) | (_steps(mains.astype(np.uint8)) > roads)
    rock |= _boulders(frame, kind, draws) & ~kept & ~mains
    rock &= land
    coast = draws.between(0, 1) < kind.coast
    springs = lakes | ((edge < 1) & coast)
    naturals = [_point(zone.at + frame.half) for zone in plan.zones[players : 2 * players]]
    layers = map(frame.copied, (land & ~rock, heights, rock, springs, roads, mains, age))
    return Terrain(starts, naturals, *layers)


def _point(pair: np.ndarray) -> Point:
    return float(pair[0]), float(pair[1])


def _starts(frame: Frame, plan: Plan, base: Size) -> list[Point]:
    mains = plan.zones[: frame.players // frame.copies]
    starts = [centre_of(corner_of(_point(main.at + frame.half), base), base) for main in mains]
    return [image for start in starts for image in frame.images(start)]


def _zones(
    plan: Plan, bent: np.ndarray, centres: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each tile's zone, how far it lies outside the nearest dry one, and whether it is lake."""
    zones = np.zeros(bent.shape[1:], np.intp)
    nearest, outside = np.full((2, *zones.shape), np.inf)
    lakes = np.zeros(zones.shape, bool)
    for index, zone in enumerate(plan.zones):
        beyond = gaps(bent, centres[:, index]) - zone.radius
        zones[beyond < nearest] = index
        np.minimum(nearest, beyond, out=nearest)
        if zone.level == LAKE:
            lakes |= beyond < zone.radius * (_LAKE_SIZE - 1)
        else:
            np.minimum(outside, beyond, out=outside)
    # Land grows up to a lake as it does round a zone, so that the lake has a shore.
    return zones, np.minimum(outside, nearest + 1.5), lakes


def _roads(
    frame: Frame, roads: list[tuple[int, int]], bent: np.ndarray, centres: np.ndarray, width: float
) -> np.ndarray:
    paved = np.zeros(bent.shape[1:], bool)
    margin = math.ceil(width / 2 + 1.5 * sum(_BENDS.values()))
    for a, b in roads:
        ends = centres[:, [a, b]] + frame.half[:, None]
        (left, top), (wide, high) = ends.min(1).astype(int), np.ptp(ends, axis=1).astype(int)
        window = box((left, top), (wide, high), margin)
        way = centres[:, b] - centres[:, a]
        offsets = bent[:, *window] - centres[:, a, None, None]
        along = (offsets[0] * way[0] + offsets[1] * way[1]) / max((way * way).sum(), 1)
        paved[window] |= length(offsets - way[:, None, None] * along.clip(0, 1)) <= width / 2
    return paved


def _clumps(
    frame: Frame, kind: Kind, age: np.ndarray, tiles: np.ndarray, starts: list[Point]
) -> np.ndarray:
    """Grow each player's clump outward from its roads and zones, until all are of one size."""
    owners = np.array([gaps(tiles, start - frame.half) for start in starts]).argmin(0)
    quota = int(age.size * kind.land * (0.82 if frame.is_round else 1) / frame.players)
    limits = []
    for player in range(frame.players):
        ages = age[(owners == player) & (age < np.inf)]
        last = min(quota, len(ages) - 1)
        limits.append(np.partition(ages, last)[last] if len(ages) else -np.inf)
    return age <= np.array(limits)[owners]


def _boulders(frame: Frame, kind: Kind, draws: Draws) -> np.ndarray:
    lumps = frame.noise(_BOULDERS, draws)[2]
    rank = int((lumps.size - 1) * (1 - kind.boulders))
    return _rounded(lumps > np.partition(lumps.ravel(), rank)[rank], 4)


def _steps(levels: np.ndarray) -> np.ndarray:
    """The difference between the highest and the lowest of each tile and its eight neighbours."""
    padded = np.pad(levels, 1, "edge")
    height, width = levels.shape
    around = np.array([padded[y : y + height, x : x + width] for y, x in np.ndindex(3, 3)])
    return np.ptp(around, axis=0)


def _widened(mask: np.ndarray) -> np.ndarray:
    return count_in_boxes(mask, (1, 1), 1) > 0


def _rounded(mask: np.ndarray, votes: int = 5) -> np.ndarray:
    return count_in_boxes(mask, (1, 1), 1) >= votes
