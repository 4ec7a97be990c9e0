"""Giving a map what it lacks for a game: starts, outposts and resources, all fair."""

import dataclasses
import math

import numpy as np

from rtskit.maps.clusters import Cluster, Patches, lay_cluster, patch_size
from rtskit.maps.draws import Draws
from rtskit.maps.ground import (
    MARGIN,
    TILE,
    Cell,
    Ground,
    NoRoom,
    Size,
    centre_of,
    corner_of,
    hundredths,
)
from rtskit.maps.sites import Sites
from rtskit.model import Deposit, Map, Rules
from rtskit.nav import Grid

_BEST_ROOM = 70  # percent of the roomiest site's room; each failed attempt asks for less
DEPOT_GAP = 3  # open tiles between a far cluster and its depot's site
DEPOT_WALK = (DEPOT_GAP + 1) * TILE
_CAMP = (2, 2)  # stands for the base where players start with no building
OUTPOST_LEAD = 16  # tiles, so that armies start out of each other's range


def base_size(rules: Rules) -> Size:
    spec = rules.spec
    sizes = (spec.units[name].size for name, count in spec.start.units.items() if count)
    return next(filter(None, sizes), _CAMP)


def home_walk(rules: Rules, draws: Draws) -> int:
    """From the edge of a start's base to one of its home clusters."""
    nearest, farthest = (int(tiles * TILE) for tiles in rules.spec.map.home_distance)
    from_centre = nearest + draws.below(farthest - nearest + 1)
    return max(from_centre - (min(base_size(rules)) - 1) * TILE // 2, (MARGIN + 1) * TILE)


def furnish(rules: Rules, bare: Map, players: int, draws: Draws) -> Map:
    """Add what the map lacks, or raise `NoRoom`. A map that lacks nothing is returned as it is."""
    if bare.starts and not _lacks_outposts(rules, bare) and not _lacks_deposits(rules, bare):
        return bare
    grid = Grid(bare.walkable)
    for room in range(_BEST_ROOM, 0, -5):
        try:
            return Furnisher(rules, bare, grid, draws).run(players, room)
        except NoRoom:
            continue
    return Furnisher(rules, bare, grid, draws).run(players, 0)


def _lacks_outposts(rules: Rules, map: Map) -> bool:
    return rules.spec.map.bases > 1 and not any(map.outposts)


def _lacks_deposits(rules: Rules, map: Map) -> bool:
    options = rules.spec.map
    return not map.deposits and bool(options.home_clusters or options.far_clusters)


class Furnisher:
    """One attempt. With `mirrored` it furnishes one seat, and the other gets the mirror image."""

    def __init__(
        self, rules: Rules, bare: Map, grid: Grid, draws: Draws, *, mirrored: bool = False
    ) -> None:
        self.rules, self.options, self.bare, self.draws = rules, rules.spec.map, bare, draws
        self.base, self.patches = base_size(rules), Patches(rules)
        self.ground = Ground(bare.walkable if bare.starts else _largest_area(grid), mirrored)
        for deposit in bare.deposits:
            size = patch_size(rules, deposit.type)
            self.ground.block(corner_of((deposit.x, deposit.y), size), size, margin=1)
        self.sites = Sites(self.ground, grid, self.base, draws)
        self.home_patches: list[tuple[Cell, Cell]] = []  # each after its start

    def run(self, players: int, room: int = _BEST_ROOM) -> Map:
        bare = self.bare
        starts = [corner_of(start, self.base) for start in bare.starts[: self._seats()]]
        starts = starts or self._choose_starts(players, room)
        given = [corner_of(point, self.base) for points in bare.outposts for point in points]
        for base in (*starts, *given):
            self.sites.take(base)
            self.ground.block(base, self.base, MARGIN)
        everyone = [image for start in starts for image in self.ground.images(start, self.base)]
        fields = [self.sites.walks_from(start) for start in everyone]
        needs_deposits = _lacks_deposits(self.rules, bare)
        patches = self._home_clusters(starts) if needs_deposits else []
        rounds = self._outposts(fields) if _lacks_outposts(self.rules, bare) else []
        patches += self._far_clusters(fields) if needs_deposits else []
        points = self._centres(starts, self.base)
        outposts = list(zip(*(self._centres(cells, self.base) for cells in rounds), strict=True))
        seats = range(len(points)) if bare.starts else self.draws.order(len(points))
        deposits = tuple(
            Deposit(x, y, name)
            for name, cell, size in self.patches.fill(patches)
            for x, y in self._centres([cell], size)
        )
        return dataclasses.replace(
            bare,
            starts=bare.starts or tuple(points[seat] for seat in seats),
            outposts=tuple(outposts[seat] for seat in seats) if outposts else bare.outposts,
            deposits=bare.deposits or deposits,
        )

    def _seats(self) -> int | None:
        return 1 if self.ground.mirrored else None

    def _centres(self, cells: list[Cell], size: Size) -> list[tuple[float, float]]:
        return [
            centre_of(image, size) for cell in cells for image in self.ground.images(cell, size)
        ]

    def _choose_starts(self, players: int, room: int) -> list[Cell]:
        allowed = self.sites.roomy(room)
        if self.bare.deposits and allowed.any():
            # Resources that are already there decide: every start is equally far from some.
            xs, ys = self.sites.middles()
            field = self.sites.grid.distances([(d.x, d.y) for d in self.bare.deposits])
            errors = abs(
                hundredths(field[ys, xs]) - int(sum(self.options.home_distance) * TILE / 2)
            )
            allowed &= errors <= errors[allowed].min() + TILE
        reach = math.ceil(self.options.home_distance[1]) if self.options.home_clusters else 0
        gap = max(2 * reach + 4, 2 * (max(self.base) + 2 * MARGIN))
        return self.sites.spread(allowed, players, gap)

    def _home_clusters(self, starts: list[Cell]) -> list[Cell]:
        for _ in range(self.options.home_clusters):
            walk = home_walk(self.rules, self.draws)
            for start in starts:
                patches = self._cluster(start, walk)
                self.home_patches += [(start, patch) for patch in patches]
        return [patch for _, patch in self.home_patches]

    def _outposts(self, fields: list[np.ndarray]) -> list[list[Cell]]:
        rounds = []
        for _ in range(self.options.bases - 1):
            spacing = max(self.base) + 2 * MARGIN + 1
            rounds.append(self.sites.matched(fields, spacing, OUTPOST_LEAD, "bases"))
            for outpost in rounds[-1]:
                self.ground.block(outpost, self.base, MARGIN)
        return rounds

    def _far_clusters(self, fields: list[np.ndarray]) -> list[Cell]:
        patches = []
        spacing = max(self.base) + 2 * (DEPOT_GAP + 2)
        for _ in range(self.options.far_clusters):
            depots = self.sites.matched(fields, spacing, 0, "resources")
            for depot in depots:
                self.ground.reserve(depot, self.base, MARGIN)
            for depot in depots:
                patches += self._cluster(depot, DEPOT_WALK)
        return patches

    def _cluster(self, base: Cell, walk: int) -> list[Cell]:
        wish = Cluster(len(self.patches.types), self.patches.slot, walk)
        return lay_cluster(self.ground, self.bare.walkable, base, self.base, wish, self.draws)


def _largest_area(grid: Grid) -> np.ndarray:
    sizes = np.bincount(grid.areas.ravel(), minlength=2)
    return grid.areas == 1 + sizes[1:].argmax()
