"""Laying a cluster of resource patches in a loose arc round a base."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rtskit.maps.draws import Draws
from rtskit.maps.ground import FAR, TILE, Cell, Ground, NoRoom, Size, box, fits, walks
from rtskit.model import Rules
from rtskit.model.ruleset import UnitType
from rtskit.nav import Grid

MAX_STRAY = 3 * TILE  # how far one patch may lie off the arc
MAX_MEAN_ERROR = TILE // 4  # of a cluster's walk
_ERROR_WEIGHT = 5  # a tile off the arc costs as much as this many tiles along it
_ANCHORS = 8
_AIMED_ANCHORS = 32


class Cluster(NamedTuple):
    patches: int
    size: Size  # of one patch
    walk: int  # from the base's footprint to the mean patch


class Aim(NamedTuple):
    """Keeps a cluster on its owner's side, and as far from home as its rivals' are."""

    side: np.ndarray  # bool [y, x]: where a patch's middle may be
    from_home: np.ndarray  # [y, x]: the walk from the owner's start
    walk: int  # wanted from there to the mean patch

    def total(self, patches: list[Cell], size: Size) -> int:
        return sum(int(self.from_home[y + size[1] // 2, x + size[0] // 2]) for x, y in patches)


class Patches:
    """What each cluster holds: the first type that yields each resource, in turn."""

    def __init__(self, rules: Rules) -> None:
        firsts: dict[str, str] = {}
        for name, unit in rules.spec.units.items():
            if unit.yields:
                firsts.setdefault(unit.yields.resource, name)
        names: list[str | None] = list(firsts.values()) if len(firsts) > 1 else [None]
        count = max(rules.spec.map.patches, len(names))
        self.types = [names[index % len(names)] for index in range(count)]
        self.sizes = {name: patch_size(rules, name) for name in names}
        widths, heights = zip(*self.sizes.values(), strict=True)
        self.slot: Size = max(widths), max(heights)  # holds a patch of any type

    def fill(self, slots: list[Cell]) -> Iterator[tuple[str | None, Cell, Size]]:
        """The type, place and size of the patch in each slot of some whole clusters."""
        for (x, y), name in zip(slots, itertools.cycle(self.types)):
            size = width, height = self.sizes[name]
            yield name, (x + (self.slot[0] - width) // 2, y + (self.slot[1] - height) // 2), size


def patch_type(rules: Rules, name: str | None = None) -> UnitType | None:
    """What a `Deposit` of this type is. None if it names none and nothing yields."""
    if name is not None:
        return rules.spec.units[rules.names[rules.type_id(name)]]
    return next((unit for unit in rules.spec.units.values() if unit.yields), None)


def patch_size(rules: Rules, name: str | None = None) -> Size:
    unit = patch_type(rules, name)
    return (unit and unit.size) or (1, 1)


def lay_cluster(
    ground: Ground,
    terrain: np.ndarray,
    base: Cell,
    base_size: Size,
    wish: Cluster,
    draws: Draws,
    aim: Aim | None = None,
) -> list[Cell]:
    """Put the patches on the ground, each with open tiles all round, and return their places."""
    xs, ys, errors = _places(ground, terrain, base, base_size, wish)
    if aim:
        own = aim.side[ys + wish.size[1] // 2, xs + wish.size[0] // 2]
        xs, ys, errors = xs[own], ys[own], errors[own]
    if len(xs) < wish.patches:
        raise NoRoom("resources")
    anchors = _anchors(xs, ys, errors, wish, _AIMED_ANCHORS if aim else _ANCHORS, draws)
    arcs = (_arc(ground, xs, ys, errors, wish, anchor) for anchor in anchors)
    patches = _nearest_aim(filter(None, arcs), aim, wish) if aim else next(arcs)
    if not patches:
        raise NoRoom("resources")
    for patch in patches:
        ground.block(patch, wish.size, margin=1)
    return patches


def _nearest_aim(arcs: Iterator[list[Cell]], aim: Aim, wish: Cluster) -> list[Cell]:
    best: list[Cell] = []
    least = FAR
    for arc in arcs:
        miss = abs(aim.total(arc, wish.size) // wish.patches - aim.walk)
        if miss < least:
            best, least = arc, miss
        if least <= MAX_MEAN_ERROR:
            break
    return best


def _arc(
    ground: Ground, xs: np.ndarray, ys: np.ndarray, errors: np.ndarray, wish: Cluster, anchor: int
) -> list[Cell]:
    """The patches round one of the places. Empty if they do not fit."""
    along = TILE * (abs(xs - xs[anchor]) + abs(ys - ys[anchor]))
    costs = along + _ERROR_WEIGHT * abs(errors)
    usable = np.ones(len(xs), bool)
    patches, total_error = [], 0
    for _ in range(wish.patches):
        left = usable.nonzero()[0]
        if not len(left):
            return []
        # Each patch makes up for the errors of those before it, so that the mean walk is exact.
        best = left[(costs[left] + _ERROR_WEIGHT * abs(errors[left] + total_error)).argmin()]
        total_error += int(errors[best])
        patch = int(xs[best]), int(ys[best])
        patches.append(patch)
        for x, y in ground.images(patch, wish.size):
            usable &= _apart(xs - x, ys - y, wish.size)
    return patches if abs(total_error) <= max(MAX_MEAN_ERROR * wish.patches, TILE) else []


def _places(
    ground: Ground, terrain: np.ndarray, base: Cell, base_size: Size, wish: Cluster
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where a patch could stand near the arc: x, y, and how much too long the walk there is."""
    window = box(base, base_size, (wish.walk + MAX_STRAY) // TILE + max(wish.size) + 1)
    top, left = window[0].start, window[1].start
    free = fits(ground.open[window], wish.size, 1) & fits(~ground.reserved[window], wish.size)
    ys, xs = free.nonzero()
    middles = xs + wish.size[0] // 2, ys + wish.size[1] // 2
    local_base = base[0] - left, base[1] - top
    errors = walks(Grid(terrain[window]), local_base, base_size, *middles) - wish.walk
    xs, ys = xs + left, ys + top
    near = abs(errors) <= MAX_STRAY
    if ground.mirrored:
        twin_x, twin_y = ground.twin((0, 0), wish.size)
        near &= _apart(twin_x - 2 * xs, twin_y - 2 * ys, wish.size)
    return xs[near], ys[near], errors[near]


def _anchors(
    xs: np.ndarray, ys: np.ndarray, errors: np.ndarray, wish: Cluster, count: int, draws: Draws
) -> list[int]:
    """Middles for the arc: a few random places, those with most room beside them first."""
    on_arc = (abs(errors) <= abs(errors).min() + TILE // 2).nonzero()[0]
    tried = draws.some(on_arc, count)
    gaps = abs(xs[tried, None] - xs[on_arc]) + abs(ys[tried, None] - ys[on_arc])
    return tried[np.argsort(-(gaps <= wish.patches).sum(1), kind="stable")].tolist()


def _apart(dx: np.ndarray, dy: np.ndarray, size: Size) -> np.ndarray:
    return (abs(dx) > size[0]) | (abs(dy) > size[1])
