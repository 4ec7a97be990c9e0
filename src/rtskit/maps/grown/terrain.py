"""From a plan to tiles: clumps of land, then cliffs, ramps, lakes and boulders."""

import math
from typing import NamedTuple

import numpy as np

from rtskit.maps.draws import Draws
from rtskit.maps.ground import Size, box, centre_of, corner_of, count_in_boxes
from rtskit.maps.grown.frame import Frame, gaps, inland, to_segments, usable_share
from rtskit.maps.grown.kinds import LAKE, Kind
from rtskit.maps.grown.plan import Plan
from rtskit.model.map import Point

# Noise, as heights by wavelength, in tiles.
_BENDS = {21.0: 4.5, 8.0: 1.7}
_BOULDERS = {5.0: 1.0}
_LAKE_SIZE = 0.85  # of its zone's radius
_MAIN_SPILL = 2  # tiles that a main may spread beyond its radius
YARD = 0.8  # of the radius of a main or a natural: this much is always land
_SHORE = 2  # tiles of sea at the edge of an island map


class Terrain(NamedTuple):
    """Layers are [y, x]."""

    starts: list[Point]
    naturals: list[Point]
    walkable: np.ndarray
    heights: np.ndarray
    rock: np.ndarray  # cliffs and boulders, which stay dry even beside water
    lakes: np.ndarray
    roads: np.ndarray
    mains: np.ndarray
    age: np.ndarray  # low where the land grew first, and -inf where it must stay
    coast: bool  # the land ends in sea, not rock


def draw_terrain(
    frame: Frame, kind: Kind, plan: Plan, base: Size, lane: int, draws: Draws
) -> Terrain:
    """`base` is the size of a main building, and `lane` the least width of a road."""
    sketch = _Sketch(frame, kind, plan, base, lane, draws)
    roads, yards, players = sketch.roads(plan.roads[frame.players :]), sketch.yards(), frame.players
    heights, age, lakes, mains = sketch.zones(clear=_widened(roads), yards=_widened(yards))
    roads = roads & ~_widened(mains) | sketch.roads(plan.roads[:players])
    shores, sea = sketch.shores()
    kept = (roads | yards | sketch.naturals() & ~mains) & ~sea
    age += shores
    age[lakes | sea], age[kept] = np.inf, -np.inf
    land = _rounded(sketch.clumps(age)) & ~sea | kept
    heights, mains, roads = map(frame.copied, (heights, mains, roads))
    # A road opens a step of one level, and no more.
    rock = (_steps(heights) > roads) | (_steps(mains.astype(np.uint8)) > roads)
    rock |= _boulders(frame, kind, draws) & ~kept & ~mains
    walkable, rock, lakes, age = map(frame.copied, (land & ~rock, land & rock, lakes, age))
    naturals = [_point(zone.at + frame.half) for zone in plan.zones[players : 2 * players]]
    coast = draws.between(0, 1) < kind.coast
    return Terrain(
        sketch.starts, naturals, walkable, heights, rock, lakes, roads, mains, age, coast
    )


class _Sketch:
    """Circles and straight roads are drawn on bent coordinates, which makes them look natural."""

    def __init__(
        self, frame: Frame, kind: Kind, plan: Plan, base: Size, lane: int, draws: Draws
    ) -> None:
        self.frame, self.kind, self.plan, self.lane = frame, kind, plan, lane
        self.tiles, noise = frame.tiles(), frame.noise(_BENDS, draws)
        self.bent, self.roughness = self.tiles + noise[:2], noise[2]
        places = np.array([zone.at for zone in plan.zones])
        xs, ys = (places + frame.half).clip(0, frame.half * 2 - 1).astype(int).T
        self.centres = places.T + noise[:2, ys, xs]  # so that bending moves no zone's middle
        own = places[: frame.players // frame.copies] + frame.half
        starts = [centre_of(corner_of(_point(place), base), base) for place in own]
        self.starts = [image for start in starts for image in frame.images(start)]
        self.from_starts = np.array([gaps(self.tiles, at - frame.half) for at in self.starts])

    def yards(self) -> np.ndarray:
        return self.from_starts.min(0) <= self.plan.zones[0].radius * YARD

    def naturals(self) -> np.ndarray:
        zones = self.plan.zones[self.frame.players : 2 * self.frame.players]
        return np.any([gaps(self.tiles, zone.at) <= zone.radius * YARD for zone in zones], axis=0)

    def roads(self, roads: list[tuple[int, int]]) -> np.ndarray:
        """A bent track, then widened by a true square, so that no bend can pinch a road."""
        paved = np.zeros(self.roughness.shape, bool)
        margin = math.ceil(self.kind.road / 2 + 1.5 * sum(_BENDS.values()))
        for a, b in roads:
            ends = self.centres[:, [a, b]]
            corner = (ends.min(1) + self.frame.half).astype(int).tolist()
            window = box(corner, np.ptp(ends, axis=1).astype(int).tolist(), margin)
            level = self.plan.zones[a].level == self.plan.zones[b].level
            width = self.kind.road if level else self.kind.ramp
            away = to_segments(self.bent[:, *window], *ends.T[:, :, None, None])
            paved[window] |= away <= width / 2 - 1
        return count_in_boxes(paved, (1, 1), self.lane // 2) > 0

    def zones(
        self, clear: np.ndarray, yards: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Each tile's level and its distance beyond any zone, then the lakes and the mains.

        A main covers its yard, and nothing else that must stay `clear`.
        """
        zones, players = self.plan.zones, self.frame.players
        heights = np.zeros(clear.shape, np.uint8)
        nearest, outside, main = np.full((3, *clear.shape), np.inf)
        lakes = np.zeros_like(clear)
        for index, zone in enumerate(zones):
            beyond = gaps(self.bent, self.centres[:, index]) - zone.radius
            if zone.level == LAKE:
                lakes |= beyond < zone.radius * (_LAKE_SIZE - 1)
            else:
                np.minimum(outside, beyond, out=outside)
            if index < players:
                np.minimum(main, beyond, out=main)
            else:
                heights[beyond < nearest] = max(zone.level, 0)
                np.minimum(nearest, beyond, out=nearest)
        mains = (main < np.minimum(nearest, _MAIN_SPILL)) & ~clear | yards
        levels = np.array([zone.level for zone in zones[:players]], np.uint8)
        heights[mains] = levels[self.from_starts[:, mains].argmin(0)]
        # Land grows up to a lake as it does round a zone, so that the lake has a shore.
        return heights, np.minimum(outside, nearest + 1.5), lakes & ~mains, mains

    def shores(self) -> tuple[np.ndarray, np.ndarray]:
        """How much later land comes to a tile that is near its limits, and where it never does."""
        room = self.frame.to_edge(self.tiles)
        if strait := self.kind.strait:
            offshore = inland(self.bent, self.centres[:, : self.frame.players]) - strait / 2
            room = np.minimum(room - _SHORE, offshore)
        delay = self.roughness * 0.35 + np.maximum(0, 3 + self.roughness * 0.7 - room) * 2
        return delay, room < 0

    def clumps(self, age: np.ndarray) -> np.ndarray:
        """Grow each player's clump outward from its roads and zones, until all are of one size."""
        frame, owners, limits = self.frame, self.from_starts.argmin(0), []
        quota = int(age.size * self.kind.land * usable_share(frame.players) / frame.players)
        for player in range(frame.players):
            ages = age[(owners == player) & (age < np.inf)]
            last = min(quota, len(ages) - 1)
            limits.append(np.partition(ages, last)[last] if len(ages) else -np.inf)
        return age <= np.array(limits)[owners]


def _point(pair: np.ndarray) -> Point:
    return float(pair[0]), float(pair[1])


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
