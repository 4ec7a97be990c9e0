"""Choosing fair places for bases, by walking distance."""

import math

import numpy as np

from rtskit.maps.draws import Draws
from rtskit.maps.fairness import LAND_TOLERANCE, claims, shares, walks_from
from rtskit.maps.ground import (
    FAR,
    MARGIN,
    TILE,
    Cell,
    Ground,
    NoRoom,
    Size,
    centre_of,
    count_in_boxes,
    fits,
    hundredths,
    walks,
)
from rtskit.nav import Grid

MAX_SITES = 3000  # considered on one map
PLOT = (4, 3)  # a typical building
_YARD = 8  # how far from a base its other buildings stand
_MIN_PLOTS = 60  # places in the yard, overlapping, that take a plot with a lane round it
_SPREAD = 85  # a start may be this percentage of the farthest possible, so that seeds differ
_EQUAL = TILE  # walks that differ by less count as equal
_MOVES = 30  # tried for each start, to even out the land,
_MOVES_TILES = 2**23  # but fewer on a large map: each measures every tile
_STEPS = np.array([2, 4, 8, 16, 48])  # how far a move may go, in tiles
_TARGETS = 12  # tried for each round of matched sites


class Sites:
    """The places where a base fits, with the walk between them. A site is an index."""

    def __init__(self, ground: Ground, grid: Grid, size: Size, draws: Draws) -> None:
        self.ground, self.grid, self.size, self.draws = ground, grid, size, draws
        places = np.flatnonzero(fits(ground.open, size, MARGIN))
        self.ys, self.xs = np.divmod(draws.some(places, MAX_SITES), ground.width)
        plots = fits(ground.open, PLOT, 1)
        self.room = count_in_boxes(plots, (1, 1), _YARD)[self.ys, self.xs]
        self._clearance = np.full(len(self.xs), FAR)  # in tiles, to the nearest base
        if ground.mirrored:
            twin_x, twin_y = ground.twin((0, 0), size)
            self._clearance = np.maximum(abs(twin_x - 2 * self.xs), abs(twin_y - 2 * self.ys))

    def cell(self, site: int) -> Cell:
        return int(self.xs[site]), int(self.ys[site])

    def middles(self) -> tuple[np.ndarray, np.ndarray]:
        return self.xs + self.size[0] // 2, self.ys + self.size[1] // 2

    def walks_from(self, base: Cell) -> np.ndarray:
        """From a base's middle to each site's."""
        middle = base[0] + self.size[0] // 2, base[1] + self.size[1] // 2
        return walks(self.grid, middle, (1, 1), *self.middles())

    def take(self, base: Cell) -> None:
        for x, y in self.ground.images(base, self.size):
            self._clearance = np.minimum(self._clearance, self._gaps(x, y))

    def roomy(self, percent: int) -> np.ndarray:
        """A mask of the sites with room for more buildings: at least `percent` of the most."""
        return self.room >= max(_MIN_PLOTS, self.room.max(initial=0) * percent // 100)

    def spread(self, allowed: np.ndarray, players: int, gap: int, kept: int) -> list[Cell]:
        """Starts far apart, `gap` tiles at least, with as nearly equal land as can be found.

        Evening out the land keeps `kept` percent of the shortest walk between them.
        On mirrored ground only the first is returned.
        """
        sites = allowed.nonzero()[0]
        if not len(sites):
            raise NoRoom("bases")
        if self.ground.mirrored:
            chosen = [self._one_of_the_farthest(sites, self._clearance[sites])]
            closest = int(self._clearance[chosen[0]]) * TILE
        else:
            chosen, rivals = self._far_apart(sites, players)
            closest = min(rivals)
            if players > 1 and closest >= gap * TILE:
                chosen = self._even_land(sites, chosen, max(gap * TILE, closest * kept // 100))
        if closest < gap * TILE:
            raise NoRoom("bases")
        return [self.cell(site) for site in chosen]

    def matched(self, fields: list[np.ndarray], spacing: int, lead: int, what: str) -> list[Cell]:
        """Take a site for each seat, all as equally far from their own start and rivals as can be.

        `fields` holds the walks from each start. A site keeps `spacing` tiles from every base, and
        where there is a choice, its seat is `lead` tiles nearer to it than any rival.
        """
        free = self._clearance >= spacing
        free &= fits(self.ground.open, self.size, MARGIN)[self.ys, self.xs]
        free &= fits(~self.ground.reserved, self.size)[self.ys, self.xs]
        seats = range(1 if self.ground.mirrored else len(fields))
        views = [(fields[seat], nearest_other(fields, seat)) for seat in seats]
        if not self.ground.mirrored:
            apart = free & (self._clearance >= spacing * 3 // 2)
            if all((apart & leads(view, lead)).sum() >= _TARGETS for view in views):
                free = apart  # spread out, where that leaves every seat a choice
        target = self._fairest_target(views, free, lead, what)
        cells = []
        for view in views:
            sites = _options(view, free, lead, what)
            cell = self.cell(sites[_mismatch(view, sites, target).argmin()])
            self.take(cell)
            free &= self._clearance >= spacing
            cells.append(cell)
        return cells

    def _fairest_target(
        self, views: list[tuple[np.ndarray, np.ndarray]], free: np.ndarray, lead: int, what: str
    ) -> np.ndarray:
        """The walks, from home and from the nearest rival, that every seat can best match."""
        options = [_options(view, free, lead, what) for view in views]
        poorest = min(range(len(views)), key=lambda seat: len(options[seat]))
        tried = self.draws.some(options[poorest], _TARGETS)
        targets = np.stack([field[tried] for field in views[poorest]])[:, :, None]
        worst = np.zeros(len(tried), np.int64)
        for seat, (view, sites) in enumerate(zip(views, options, strict=True)):
            if seat != poorest:
                worst = np.maximum(worst, _mismatch(view, sites, targets).min(1))
        return targets[:, worst.argmin()]

    def _even_land(self, sites: np.ndarray, chosen: list[int], apart: int) -> list[int]:
        """Move one start at a time, keeping them `apart`, while their land grows more equal."""
        xs, ys = self.middles()
        middles = ys[sites], xs[sites]

        reached = self.grid.areas == self.grid.areas[middles][0]  # all sites are on one area

        def survey(site: int) -> tuple[np.ndarray, np.ndarray]:
            """The walk to every tile, and which sites are far enough away for a rival."""
            field = walks_from(self.grid, centre_of(self.cell(site), self.size))
            return field[reached], hundredths(field[middles]) >= apart

        surveys = [survey(site) for site in chosen]
        land = shares(claims(field for field, _ in surveys))
        for move in range(min(_MOVES * len(chosen), _MOVES_TILES // self.ground.open.size)):
            if max(land) <= min(land) * (1 + LAND_TOLERANCE):
                break
            seat = move % len(chosen)
            allowed = self._gaps(*self.cell(chosen[seat]))[sites] <= self.draws.pick(_STEPS)
            for _, far_enough in surveys[:seat] + surveys[seat + 1 :]:
                allowed &= far_enough
            if not allowed.any():
                continue
            site = self.draws.pick(sites[allowed])
            moved = [*surveys[:seat], survey(site), *surveys[seat + 1 :]]
            new_land = shares(claims(field for field, _ in moved))
            # The total is fixed, so the sum of squares is least when the shares are equal.
            if math.fsum(a * a for a in new_land) < math.fsum(a * a for a in land):
                chosen[seat], surveys, land = site, moved, new_land
        return chosen

    def _far_apart(self, sites: np.ndarray, players: int) -> tuple[list[int], list[int]]:
        """The sites, and the walk from each to the nearest other."""
        chosen = [self.draws.pick(sites)]
        if players == 1:
            return chosen, [FAR]
        fields = [self.walks_from(self.cell(chosen[0]))] * players
        chosen *= players

        def move(seat: int, site: int) -> None:
            chosen[seat], fields[seat] = site, self.walks_from(self.cell(site))

        def rivals() -> list[int]:
            return [int(nearest_other(fields, seat)[chosen[seat]]) for seat in range(players)]

        # The second round moves each start away from those that were placed after it.
        for seat in (*range(1, players), *range(players)):
            move(seat, self._one_of_the_farthest(sites, nearest_other(fields, seat)[sites]))
        closest = min(rivals())
        for seat in range(players):
            excess = abs(nearest_other(fields, seat) - closest)
            if excess[chosen[seat]] > _EQUAL:
                level = sites[excess[sites] <= max(_EQUAL, excess[sites].min())]
                move(seat, int(level[fields[seat][level].argmin()]))
        return chosen, rivals()

    def _one_of_the_farthest(self, sites: np.ndarray, distances: np.ndarray) -> int:
        return self.draws.pick(sites[distances * 100 >= distances.max() * _SPREAD])

    def _gaps(self, x: int, y: int) -> np.ndarray:
        return np.maximum(abs(self.xs - x), abs(self.ys - y))


def nearest_other(fields: list[np.ndarray], seat: int) -> np.ndarray:
    others = fields[:seat] + fields[seat + 1 :]
    return np.minimum.reduce(others) if others else np.full_like(fields[seat], FAR)


def leads(view: tuple[np.ndarray, np.ndarray], lead: int) -> np.ndarray:
    own, rival = view
    return (own + lead * TILE <= rival) & (own < FAR)


def _options(
    view: tuple[np.ndarray, np.ndarray], free: np.ndarray, lead: int, what: str
) -> np.ndarray:
    for wanted in (lead, 0):
        if len(sites := (free & leads(view, wanted)).nonzero()[0]):
            return sites
    raise NoRoom(what)


def _mismatch(
    view: tuple[np.ndarray, np.ndarray], sites: np.ndarray, target: np.ndarray
) -> np.ndarray:
    """The walk from home counts four times as much as a rival's."""
    own, rival = view
    return 4 * abs(own[sites] - target[0]) + abs(rival[sites] - target[1])
