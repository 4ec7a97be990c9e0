"""Random maps in the style of the ORTS competition: open ground with small obstacles."""

import dataclasses
import math

import numpy as np

from rtskit.maps.draws import Draws
from rtskit.maps.furnish import Furnisher
from rtskit.maps.ground import Cell, Ground, NoRoom, Size, box, corner_of, fits
from rtskit.maps.obstacles import scatter_obstacles
from rtskit.maps.sites import PLOT
from rtskit.model import InputError, Map, Rules
from rtskit.model.map import Point
from rtskit.model.ruleset import MAX_SIDE, Scenario
from rtskit.nav import Grid

NAME = "random"
_ATTEMPTS = 6  # at each size
_SIZES = 16  # each a quarter larger than the last
_PLOTS = 4  # kept free for buildings, within this many tiles of each start:
_PLOT_REACH = 14
_ROOM_FOR = 4  # players that the ruleset's size is taken to hold


def random_map(rules: Rules, players: int, draws: Draws) -> Map:
    """Furnish empty ground, then put obstacles round the furniture."""
    furnished, ground = _furnished_plain(rules, players, draws)
    return dataclasses.replace(furnished, walkable=_terrain(rules, ground, draws))


def random_terrain(rules: Rules, players: int, draws: Draws) -> Map:
    """Obstacles alone, for a scenario that places everything itself."""
    width, height = rules.spec.map.size
    ground = Ground(np.ones((height, width), bool), mirrored=players == 2)
    return Map(_terrain(rules, ground, draws), name=NAME)


def _terrain(rules: Rules, ground: Ground, draws: Draws) -> np.ndarray:
    for placed in (rules.spec.scenario or Scenario()).units:
        unit = rules.spec.units[placed.type]
        across = math.isqrt(placed.count - 1) + 1
        side = math.ceil(across * max(unit.size or (2 * (unit.radius or 0),)))
        if placed.at[0] < ground.width and placed.at[1] < ground.height:
            ground.reserve(corner_of(placed.at, (side, side)), (side, side), margin=1)
    ground.reserved |= ground.reserved[::-1, ::-1] & ground.mirrored
    share = rules.spec.map.obstacles
    return ~scatter_obstacles(ground.open, ground.reserved, share, ground.mirrored, draws)


def _furnished_plain(rules: Rules, players: int, draws: Draws) -> tuple[Map, Ground]:
    size = _first_size(rules, players)
    for _ in range(_SIZES):
        walkable = np.ones(size[::-1], bool)
        grid = Grid(walkable)
        for _ in range(_ATTEMPTS):
            plain = Map(walkable, _fixed_starts(rules, size, players, draws), name=NAME)
            furnisher = Furnisher(rules, plain, grid, draws, mirrored=players == 2)
            try:
                furnished = furnisher.run(players)
                if rules.makes[:, rules.types["fixed"]].any():
                    for start in furnished.starts[: 1 if players == 2 else None]:
                        _reserve_plots(furnisher.ground, start)
            except NoRoom as error:
                missing = str(error)
                continue
            if players > 2:  # with no mirror, only clear lanes keep the walks equal
                for start, patch in furnisher.home_patches:
                    _reserve_lane(furnisher.ground, start, furnisher.base, patch)
            return furnished, furnisher.ground
        if min(size) == MAX_SIDE:
            break
        size = _grown(size)
    raise InputError(f"{rules.name}: map: found no room for the {missing} on a random map")


def _first_size(rules: Rules, players: int) -> Size:
    size = width, height = rules.spec.map.size
    while size[0] * size[1] * _ROOM_FOR < width * height * players and max(size) < MAX_SIDE:
        size = _grown(size)
    if scatter := rules.spec.start.scatter:
        if players <= 2:
            size = max(size[0], players * scatter[0]), max(size[1], scatter[1])
        else:
            side = (_ring_side(players) + 1) * max(scatter)
            size = max(size[0], side), max(size[1], side)
    return min(size[0], MAX_SIDE), min(size[1], MAX_SIDE)


def _grown(size: Size) -> Size:
    width, height = (min(MAX_SIDE, side + max(4, side // 4)) for side in size)
    return width, height


def _ring_side(players: int) -> int:
    return 1 if players <= 4 else 2


def _fixed_starts(rules: Rules, size: Size, players: int, draws: Draws) -> tuple[Point, ...]:
    """The starts that are not left to chance: of scattered armies, and of a lone player."""
    (width, height), scatter = size, rules.spec.start.scatter
    if players == 1:
        return ((width // 2, height // 2),) if scatter else ()
    if not scatter:
        return ()
    if players == 2:
        places = [(scatter[0] / 2, height / 2), (width - scatter[0] / 2, height / 2)]
    else:
        places = _round_the_edge(size, max(scatter), players)
    return tuple(places[seat] for seat in draws.order(players))


def _round_the_edge(size: Size, box: int, players: int) -> list[Point]:
    """Neighbouring places on a square ring, so that each is as far from its nearest rival."""
    steps = _ring_side(players)
    side = min(size) - box
    edge = [box / 2 + side * step // steps for step in range(steps + 1)]
    ring = [(x, edge[0]) for x in edge[:-1]] + [(edge[-1], y) for y in edge[:-1]]
    ring += [(x, edge[-1]) for x in edge[:0:-1]] + [(edge[0], y) for y in edge[:0:-1]]
    return ring[:players]


def _reserve_lane(ground: Ground, start: Cell, size: Size, patch: Cell) -> None:
    left, top = min(start[0], patch[0]), min(start[1], patch[1])
    right, bottom = max(start[0] + size[0], patch[0] + 1), max(start[1] + size[1], patch[1] + 1)
    ground.reserve((left, top), (right - left, bottom - top), margin=0)


def _reserve_plots(ground: Ground, start: Point) -> None:
    x, y = int(start[0]), int(start[1])
    window = box((x, y), (0, 0), _PLOT_REACH)
    for _ in range(_PLOTS):
        ys, xs = fits(~ground.reserved[window], PLOT).nonzero()
        if not len(xs):
            raise NoRoom("buildings")
        xs, ys = xs + window[1].start, ys + window[0].start
        nearest = (abs(xs + PLOT[0] // 2 - x) + abs(ys + PLOT[1] // 2 - y)).argmin()
        ground.reserve((int(xs[nearest]), int(ys[nearest])), PLOT, margin=1)
