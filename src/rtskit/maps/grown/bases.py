"""Bases and their resources. Every player gets the same layouts, at matched walks from home."""

import math
from typing import NamedTuple

import numpy as np

from rtskit.maps.clusters import Patches, patch_type
from rtskit.maps.draws import Draws
from rtskit.maps.furnish import OUTPOST_LEAD, base_size
from rtskit.maps.ground import (
    MARGIN,
    Ground,
    NoRoom,
    box,
    corner_of,
    fits,
    hundredths,
)
from rtskit.maps.grown.frame import Frame, gaps, inland
from rtskit.maps.grown.layouts import Layout
from rtskit.maps.grown.terrain import Terrain
from rtskit.model import Deposit, Rules
from rtskit.model.map import Point

_LEAD = 4  # tiles by which a patch is nearer to its owner than to any rival
_SITES = 400  # weighed for each base
_CONTESTED = 0.85  # the share of a player's sites that are nearer to home than its last base
_ELBOW_ROOM = 20  # tiles that bases like to have between them
_DETOURS = np.arange(-24, 25, 2)  # tiles by which a round's walk may differ from the wish
# What a site costs, in tiles from where it was wanted:
_PER_TILE_OF_ERROR = 8
_PER_PATCH_ON_ROAD = 1.5


class Options(NamedTuple):
    """The places where one player could put a layout."""

    sites: np.ndarray  # [2, option]: the base's centre
    ways: np.ndarray
    walks: np.ndarray  # from home to the mean patch, or to a base that has none
    on_road: np.ndarray  # how many patches would stand on a road


class Settler:
    """Places bases round by round. On a map of copies it decides for the first player alone."""

    def __init__(
        self,
        rules: Rules,
        frame: Frame,
        terrain: Terrain,
        fields: np.ndarray,
        wealth: float,
        draws: Draws,
    ) -> None:
        self.rules, self.frame, self.terrain, self.draws = rules, frame, terrain, draws
        self.fields, self.wealth = fields, wealth
        self.base, self.sizes = base_size(rules), Patches(rules).sizes
        self.ground = Ground(terrain.walkable, mirrored=False)
        self.players = range(frame.players // frame.copies)
        self.bases: list[Point] = []
        self.deposits: list[Deposit] = []
        self._ahead = np.zeros(len(self.players))  # each player's walks so far, less the targets
        self._own = [self._own_land(player) for player in self.players]

    def settle_homes(self, layout: Layout) -> None:
        """Each start's patches go behind it, away from its ramp."""
        for player in self.players:
            start = np.array(self.terrain.starts[player])
            options = self._options(player, layout, start[:, None], self._patch_places())
            places = np.moveaxis(start + layout.offsets[options.ways], -1, 0)
            away = hundredths(gaps(places, self.terrain.naturals[player])).sum(1)
            self._put(layout, options, int(away.argmax()))

    def settle(self, layout: Layout, count: int) -> list[list[Point]]:
        """Give each player `count` bases: its natural expansion first, contested ground last.

        Returns each round's bases, by player.
        """
        rounds: list[list[Point]] = []
        first = len(self.bases) == self.frame.players
        self._ahead[:] = 0
        for index in range(count):
            natural = first and index == 0
            options = self._everyones_options(layout, natural)
            if natural:
                walks = [self._natural_walk(player, each) for player, each in enumerate(options)]
            else:
                walks = [_ranked(each.walks, _CONTESTED * (index + 1) / count) for each in options]
            target = self._within_reach(options, math.fsum(walks) / len(walks))
            rounds.append([])
            for player, each in enumerate(options):
                errors = each.walks + self._ahead[player] - target
                best = self._best(player, each, errors, natural)
                self._ahead[player] = errors[best]
                rounds[-1] += self._put(layout, each, best)
        return rounds

    def _own_land(self, player: int) -> np.ndarray:
        rivals = np.delete(self.fields, player, 0).min(0, initial=np.inf)
        return self.terrain.walkable & (self.fields[player] + _LEAD <= rivals)

    def _patch_places(self) -> dict[str | None, np.ndarray]:
        ground = self.ground
        return {
            name: fits(ground.open, size, 1) & fits(~ground.reserved, size)
            for name, size in self.sizes.items()
        }

    def _everyones_options(self, layout: Layout, natural: bool) -> list[Options]:
        ground, places = self.ground, self._patch_places()
        free = fits(ground.open & ~self.terrain.mains, self.base, MARGIN)
        free &= fits(~ground.reserved, self.base)
        options = []
        for player in self.players:
            ys, xs = (free & self._own[player]).nonzero()
            sites = np.array([xs + self.base[0] / 2, ys + self.base[1] / 2])
            wanted = self._clearance(sites) >= max(self.base) + 2 * MARGIN + 3
            if natural:
                away = gaps(sites, self.terrain.naturals[player])
                wanted &= away <= away.min(initial=np.inf) + 2 * max(self.base)
            if not layout.types:  # armies start here, and must be out of each other's range
                wanted &= inland(sites, np.array(self.terrain.starts).T) >= OUTPOST_LEAD / 2
            chosen = self.draws.some(np.flatnonzero(wanted), _SITES)
            options.append(self._options(player, layout, sites[:, chosen], places))
        return options

    def _options(
        self, player: int, layout: Layout, sites: np.ndarray, places: dict[str | None, np.ndarray]
    ) -> Options:
        width, height = self.frame.size
        shape = len(layout.offsets), sites.shape[1]
        valid, on_road, walks = np.ones(shape, bool), np.zeros(shape), np.zeros(shape)
        field, middles = self.fields[player], sites.astype(int)
        usable = {name: (mask & self._own[player]).ravel() for name, mask in places.items()}
        for patch, name in enumerate(layout.types):
            corners = layout.offsets[:, patch] - np.array(self.sizes[name]) / 2
            xs = (corners[:, :1] + sites[0]).astype(int).clip(0, width - 1)
            tiles = (corners[:, 1:] + sites[1]).astype(int).clip(0, height - 1) * width + xs
            valid &= usable[name][tiles]
            on_road += self.terrain.roads.ravel()[tiles]
            walks += field.ravel()[tiles] / len(layout.types)
        if not layout.types:
            walks += field[middles[1], middles[0]]
        ways, chosen = valid.nonzero()
        if not len(ways):
            raise NoRoom("resources" if layout.types else "bases")
        return Options(sites[:, chosen], ways, walks[valid], on_road[valid])

    def _natural_walk(self, player: int, options: Options) -> float:
        away = gaps(options.sites, self.terrain.naturals[player])
        return float(options.walks[(away + options.on_road * _PER_PATCH_ON_ROAD).argmin()])

    def _within_reach(self, options: list[Options], wish: float) -> float:
        """A walk near the one wished for, that every player has a site to match."""
        targets, worst = wish + _DETOURS, np.zeros(len(_DETOURS))
        for each, ahead in zip(options, self._ahead, strict=True):
            worst = np.maximum(worst, abs(each.walks + ahead - targets[:, None]).min(1))
        return float(targets[(worst * _PER_TILE_OF_ERROR + abs(_DETOURS)).argmin()])

    def _best(self, player: int, options: Options, errors: np.ndarray, natural: bool) -> int:
        costs = abs(errors) * (_PER_TILE_OF_ERROR if len(self.players) > 1 else 0.5)
        costs += options.on_road * _PER_PATCH_ON_ROAD
        if natural:
            costs += gaps(options.sites, self.terrain.naturals[player])
        else:
            costs -= np.minimum(self._clearance(options.sites), _ELBOW_ROOM) * 2
        return int(costs.argmin())

    def _clearance(self, sites: np.ndarray) -> np.ndarray:
        offsets = sites[:, None] - np.array(self.bases).T[:, :, None]
        return gaps(offsets, (0, 0)).min(0)

    def _put(self, layout: Layout, options: Options, index: int) -> list[Point]:
        x, y = options.sites[:, index].tolist()
        bases = self.frame.images((x, y))
        for base in bases:
            self.ground.reserve(corner_of(base, self.base), self.base, MARGIN)
        self.bases += bases
        for name, (dx, dy) in zip(layout.types, layout.offsets[options.ways[index]], strict=True):
            size = self.sizes[name]
            for centre in self.frame.images((x + dx, y + dy)):
                if not self.ground.open[box(corner_of(centre, size), size, 1)].all():
                    raise NoRoom("resources")  # a neighbour took the place in this same round
                self.ground.block(corner_of(centre, size), size, margin=1)
                self.deposits.append(Deposit(*centre, name, self._amount(name)))
        return bases

    def _amount(self, name: str | None) -> int | None:
        unit = patch_type(self.rules, name)
        if self.wealth == 1 or unit is None or unit.yields is None:
            return None
        return math.ceil(unit.yields.amount * self.wealth)


def _ranked(values: np.ndarray, share: float) -> float:
    return float(np.sort(values)[int(len(values) * share)])
