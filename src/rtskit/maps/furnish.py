"""Giving a map what it lacks for a game: starts, outposts and resources, as fair as can be."""

import dataclasses
import math

import numpy as np

from rtskit.maps.clusters import Aim, Cluster, Patches, lay_cluster, patch_size
from rtskit.maps.draws import Draws
from rtskit.maps.fairness import DISTANCE_TOLERANCE, LAND_TOLERANCE, check_map, walks_from
from rtskit.maps.ground import (
    FAR,
    MARGIN,
    TILE,
    Cell,
    Ground,
    NoRoom,
    Size,
    base_building,
    centre_of,
    corner_of,
    hundredths,
)
from rtskit.maps.sites import Sites, leads, nearest_other
from rtskit.model import Deposit, Map, Rules
from rtskit.nav import Grid

_BEST_ROOM = 70  # percent of the roomiest site's room
# Asked for by each attempt on given terrain. More would leave only the open middle of many maps.
_ROOMS = (50, 50, 45, 45, 40, 35, 30, 25, 20, 15, 10, 5)
_EFFORT = 24  # over the number of players: how many layouts are compared, if none is fair
_KEPT = 80  # percent of the walk between starts that evening out the land must keep
_DEPOT_LEAD = 14  # a far cluster's depot is this many tiles nearer to its owner than to a rival,
_PATCH_LEAD = 4  # and every patch this many
DEPOT_GAP = 3  # open tiles between a far cluster and its depot's site
DEPOT_WALK = (DEPOT_GAP + 1) * TILE
_CAMP = (2, 2)  # stands for the base where players start with no building
OUTPOST_LEAD = 16  # tiles, so that armies start out of each other's range


def base_size(rules: Rules) -> Size:
    return base_building(rules) or _CAMP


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
    candidates: list[tuple[tuple[float, ...], Map]] = []
    for room in _ROOMS:
        try:
            made = Furnisher(rules, bare, grid, draws).run(players, room)
        except NoRoom:
            continue
        unfairness = _unfairness(rules, bare, made)
        candidates.append((unfairness, made))
        if not any(unfairness) or len(candidates) >= _EFFORT // players:
            break
    if candidates:
        return min(candidates, key=lambda candidate: candidate[0])[1]
    return Furnisher(rules, bare, grid, draws, patch_lead=None).run(players, 0)


def _unfairness(rules: Rules, bare: Map, made: Map) -> tuple[float, ...]:
    """How far the seats differ beyond what is fair, gravest first, in what furnishing decides."""
    seats = check_map(made, rules).seats
    land = 0 if bare.starts else _excess([seat.land for seat in seats], LAND_TOLERANCE)
    walks = [seat.resource_distance for seat in seats], [seat.outpost_distance for seat in seats]
    return (
        _excess([seat.resources for seat in seats], 0),
        land + sum(_excess([walk or 0 for walk in row], DISTANCE_TOLERANCE) for row in walks),
    )


def _excess(figures: list[float], tolerance: float) -> float:
    return max(0, max(figures) - min(figures) * (1 + tolerance)) / max(*figures, 1)


def _lacks_outposts(rules: Rules, map: Map) -> bool:
    return rules.spec.map.bases > 1 and not any(map.outposts)


def _lacks_deposits(rules: Rules, map: Map) -> bool:
    options = rules.spec.map
    return not map.deposits and bool(options.home_clusters or options.far_clusters)


class Furnisher:
    """One attempt. With `mirrored` it furnishes one seat, and the other gets the mirror image."""

    def __init__(
        self,
        rules: Rules,
        bare: Map,
        grid: Grid,
        draws: Draws,
        *,
        mirrored: bool = False,
        patch_lead: int | None = _PATCH_LEAD,
    ) -> None:
        self.rules, self.options, self.bare, self.draws = rules, rules.spec.map, bare, draws
        self.base, self.patches = base_size(rules), Patches(rules)
        self.ground = Ground(bare.walkable if bare.starts else _largest_area(grid), mirrored)
        for deposit in bare.deposits:
            size = patch_size(rules, deposit.type)
            self.ground.block(corner_of((deposit.x, deposit.y), size), size, margin=1)
        self.sites = Sites(self.ground, grid, self.base, draws)
        self.home_patches: list[tuple[Cell, Cell]] = []  # each after its start
        self.patch_lead = patch_lead  # None lets a cramped map have patches anywhere
        self.aims: list[Aim] = []  # for each seat; a mirror needs none
        self.surplus: list[int] = []  # how much farther each seat's clusters are than was aimed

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
        if needs_deposits and not self.ground.mirrored:
            self._take_aim(starts)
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
        # For the sake of equal land, later attempts accept closer starts too. More than two
        # players would then be too cramped for their resources.
        kept = _KEPT if players > 2 else _KEPT - max(0, _ROOMS[0] - room) // 2
        return self.sites.spread(allowed, players, gap, kept)

    def _take_aim(self, starts: list[Cell]) -> None:
        grid = self.sites.grid
        fields = [hundredths(walks_from(grid, centre_of(start, self.base))) for start in starts]
        for seat, field in enumerate(fields):
            side = field < FAR
            if self.patch_lead is not None:
                side = leads((field, nearest_other(fields, seat)), self.patch_lead)
            self.aims.append(Aim(side, field, 0))
            self.surplus.append(0)

    def _home_clusters(self, starts: list[Cell]) -> list[Cell]:
        for _ in range(self.options.home_clusters):
            walk = home_walk(self.rules, self.draws)
            from_home = walk + (min(self.base) - 1) // 2 * TILE * 6 // 5  # 6/5: partly diagonal
            for seat, start in enumerate(starts):
                patches = self._cluster(seat, start, walk, from_home)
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
        lead = 0 if self.ground.mirrored else _DEPOT_LEAD
        for _ in range(self.options.far_clusters):
            depots = self.sites.matched(fields, spacing, lead, "resources")
            for depot in depots:
                self.ground.reserve(depot, self.base, MARGIN)
            walks = [
                aim.total([depot], self.base) for aim, depot in zip(self.aims, depots, strict=False)
            ]
            from_home = sum(walks) // len(depots)
            for seat, depot in enumerate(depots):
                patches += self._cluster(seat, depot, DEPOT_WALK, from_home)
        return patches

    def _cluster(self, seat: int, base: Cell, walk: int, from_home: int) -> list[Cell]:
        """`walk` from the base. It makes up for what the seat's others missed `from_home` by."""
        wish = Cluster(len(self.patches.types), self.patches.slot, walk)
        aim = self.aims[seat]._replace(walk=from_home - self.surplus[seat]) if self.aims else None
        patches = lay_cluster(
            self.ground, self.bare.walkable, base, self.base, wish, self.draws, aim
        )
        if aim:
            self.surplus[seat] = aim.total(patches, wish.size) // wish.patches - aim.walk
        return patches


def _largest_area(grid: Grid) -> np.ndarray:
    sizes = np.bincount(grid.areas.ravel(), minlength=2)
    return grid.areas == 1 + sizes[1:].argmax()
