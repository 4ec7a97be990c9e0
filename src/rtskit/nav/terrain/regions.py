"""Cutting the ground into regions, along the straight spans of its chokes."""

import math
from collections import defaultdict
from numbers import Real
from typing import NamedTuple

import numpy as np
import scipy

from rtskit.kernels import kernel
from rtskit.model import InputError
from rtskit.model.map import Point
from rtskit.nav.checks import Terrain, as_walkable
from rtskit.nav.terrain.passes import find_passes
from rtskit.nav.terrain.yards import find_yards

NARROWING = 0.7
_LARGEST_RADIUS = 1 / 32  # of the map's side, or an empty plain would hide the small rooms in it
_SMALLEST_RADIUS = 2.0  # in tiles
_CLUTTER = 2.0  # times `min_radius`: an obstacle no longer than this bounds no choke
_SPAN_SLACK = 2.5  # tiles beyond a pass's clearance in which its far wall is sought


class Choke(NamedTuple):
    """The shortest line across a narrow way between two regions."""

    a: Point  # each end touches a wall, or the edge of the map
    b: Point
    regions: tuple[int, int]  # the lower number first

    @property
    def centre(self) -> Point:
        return (self.a[0] + self.b[0]) / 2, (self.a[1] + self.b[1]) / 2

    @property
    def width(self) -> float:
        """In tiles."""
        return math.dist(self.a, self.b)


class Regions(NamedTuple):
    labels: np.ndarray  # int32 [y, x]: 0 on walls, else the region, from 1
    chokes: tuple[Choke, ...]  # narrowest first


class _Span(NamedTuple):
    walls: np.ndarray  # the (x, y) of the wall cell at each end
    cells: np.ndarray  # flat indices of the walkable cells between them


def find_regions(
    walkable: Terrain, *, min_radius: float | None = None, narrowing: float = NARROWING
) -> Regions:
    """Split a `Map`, a `Grid` or the nonzero cells of an array [y, x] into regions and chokes.

    A region has room for a circle of `min_radius` tiles, unless it is a whole island; the default
    suits the map's scale, and also admits a smaller yard that is walled off in open country.
    A choke is at most `narrowing` times as wide as the rooms that it joins.

    >>> walkable = np.ones((11, 23))
    >>> walkable[:4, 11] = walkable[7:, 11] = 0
    >>> labels, (door,) = find_regions(walkable)
    >>> door.centre, door.width, door.regions
    ((11.5, 5.5), 3.0, (1, 2))
    """
    check_options(min_radius, narrowing)
    ground = np.pad(as_walkable(walkable), 1)
    yards = np.zeros_like(ground)
    if min_radius is None:
        # It follows the map's own scale, so that a map gives like regions at any resolution.
        mean = wall_distance(ground).sum() / max(ground.sum(), 1)
        min_radius = max(_SMALLEST_RADIUS, min(mean, _LARGEST_RADIUS * max(ground.shape)))
        if min_radius > _SMALLEST_RADIUS:
            pieces, clearance, _ = _cut(ground, yards, _SMALLEST_RADIUS, narrowing)
            yards = find_yards(pieces, clearance, min_radius)
    labels, clearance, spans = _cut(ground, yards, min(min_radius, max(ground.shape)), narrowing)
    chokes = [choke for span in spans if (choke := _choke(span, labels))]
    radii = np.zeros(labels.max() + 1)
    np.maximum.at(radii, labels.ravel(), clearance.ravel())
    numbers, chokes = _join_open_borders(radii, chokes)
    return Regions(numbers[labels[1:-1, 1:-1]], tuple(sorted(chokes, key=lambda c: c.width)))


def check_options(min_radius: float | None, narrowing: float) -> None:
    """Refuse options that `find_regions` cannot use."""
    if min_radius is not None and not (isinstance(min_radius, Real) and 0 < min_radius < math.inf):
        raise InputError(f"min_radius is a number of tiles above 0, not {min_radius!r}")
    if not (isinstance(narrowing, Real) and 0 < narrowing < 1):
        raise InputError(f"narrowing is between 0 and 1, not {narrowing!r}")


def _cut(
    ground: np.ndarray, yards: np.ndarray, min_radius: float, narrowing: float
) -> tuple[np.ndarray, np.ndarray, list[_Span]]:
    """The labels of the rooms, the clearance, and the spans between the rooms."""
    min_radii = np.where(yards, _SMALLEST_RADIUS, float(min_radius))
    clearance = wall_distance(_without_clutter(ground, yards, _CLUTTER * min_radius))
    spans = _spans(ground, clearance, find_passes(clearance, min_radii, float(narrowing)))
    return _label(ground, spans, clearance, min_radii), clearance, spans


def _join_open_borders(radii: np.ndarray, chokes: list[Choke]) -> tuple[np.ndarray, list[Choke]]:
    """Each region's new number, and the chokes that remain.

    A row of rocks has narrow gaps, yet holds nobody back. So two regions join if the gaps between
    them add up to more than the smaller is wide.
    """
    owners = np.arange(len(radii))
    while True:
        gaps: dict[tuple[int, ...], float] = defaultdict(float)
        for choke in chokes:
            gaps[choke.regions] += choke.width
        openness = {pair: gap / (2 * radii[list(pair)].min()) for pair, gap in gaps.items()}
        joined: set[int] = set()  # each once a round, since joining changes its borders
        for one, other in sorted(openness, key=openness.__getitem__, reverse=True):
            if openness[one, other] > 1 and joined.isdisjoint((one, other)):
                joined |= {one, other}
                owners[other], radii[one] = one, max(radii[one], radii[other])
        if not joined:
            numbers = np.unique(owners, return_inverse=True)[1].astype(np.int32)
            return numbers, _renumbered(chokes, numbers)
        owners = owners[owners]
        chokes = _renumbered(chokes, owners)


def _renumbered(chokes: list[Choke], numbers: np.ndarray) -> list[Choke]:
    pairs = (sorted(numbers[list(choke.regions)].tolist()) for choke in chokes)
    return [
        Choke(choke.a, choke.b, (low, high))
        for choke, (low, high) in zip(chokes, pairs, strict=True)
        if low != high
    ]


def wall_distance(ground: np.ndarray) -> np.ndarray:
    """From the centre of each cell to the side of the nearest wall cell."""
    return np.maximum(scipy.ndimage.distance_transform_edt(ground) - 0.5, 0)


def _without_clutter(ground: np.ndarray, yards: np.ndarray, size: float) -> np.ndarray:
    """Open the lone trees and rocks: a player sees a field, not the gaps between them."""
    obstacles, _ = scipy.ndimage.label(~ground, np.ones((3, 3)))
    boxes = scipy.ndimage.find_objects(obstacles)
    is_open = np.array([True] + [max(y.stop - y.start, x.stop - x.start) <= size for y, x in boxes])
    is_open[obstacles[0, 0]] = False
    is_open[obstacles[scipy.ndimage.binary_dilation(yards) & ~ground]] = False
    return is_open[obstacles]


def _spans(ground: np.ndarray, clearance: np.ndarray, passes: np.ndarray) -> list[_Span]:
    """A span for each pass, narrowest first, leaving out any that would run into another."""
    shore = scipy.ndimage.binary_dilation(clearance > 0, np.ones((3, 3))) & (clearance == 0)
    taken = np.zeros(ground.size, bool)
    spans = []
    for x, y in passes[::-1].tolist():
        walls = _facing_walls(shore, x, y, clearance[y, x] + _SPAN_SLACK)
        if walls is None:
            continue
        line = np.linspace(walls[0], walls[1], np.ptp(walls, axis=0).max() + 1).round().astype(int)
        cells = line[:, 1] * ground.shape[1] + line[:, 0]
        cells = cells[ground.ravel()[cells]]
        if len(cells) and not taken[cells[len(cells) // 4 : len(cells) * 3 // 4 + 1]].any():
            taken[_with_neighbours(cells, ground.shape[1])] = True
            spans.append(_Span(walls, cells))
    return spans


def _facing_walls(shore: np.ndarray, x: int, y: int, reach: float) -> np.ndarray | None:
    """The closest two wall cells that lie on opposite sides of a pass."""
    left, top = max(0, x - int(reach)), max(0, y - int(reach))
    window = shore[top : y + int(reach) + 1, left : x + int(reach) + 1]
    offsets = np.argwhere(window)[:, ::-1] + (left - x, top - y)
    lengths = np.hypot(*offsets.T)
    offsets, lengths = offsets[lengths <= reach], lengths[lengths <= reach]
    cosines = offsets @ offsets[lengths.argmin()] / (lengths * lengths.min())
    near, far = offsets[cosines > 0.5], offsets[cosines < -0.5]
    if not len(far):
        return None
    gaps = np.square(np.maximum(abs(near[:, None] - far) - 1, 0)).sum(axis=2)
    off_centre = lengths[cosines > 0.5, None] + lengths[cosines < -0.5]
    one, other = divmod(int((gaps + 1e-6 * off_centre).argmin()), len(far))
    return np.array([near[one], far[other]]) + np.array([x, y])


def _with_neighbours(cells: np.ndarray, width: int) -> np.ndarray:
    return (cells[:, None] + (0, 1, -1, width, -width)).ravel()


def _label(
    ground: np.ndarray, spans: list[_Span], clearance: np.ndarray, min_radii: np.ndarray
) -> np.ndarray:
    """Number the pieces between the spans. The spans, and pieces with no room, join a neighbour."""
    cut = ground.copy()
    for span in spans:
        cut.ravel()[span.cells] = False
    pieces, count = scipy.ndimage.label(cut)
    areas = np.bincount(pieces.ravel())[pieces]  # so that a sliver behind a rock is no room
    roomy = cut & (clearance >= min_radii) & (areas >= math.pi * min_radii**2)
    kept = np.bincount(pieces[roomy], minlength=count + 1) > 0
    labels = (kept.cumsum() * kept).astype(np.int32)[pieces]
    _grow(labels.ravel(), ground.ravel(), ground.shape[1], np.empty(ground.size, np.int32))
    islets, _ = scipy.ndimage.label(ground & (labels == 0))
    return np.where(islets, islets + np.int32(kept.sum()), labels)


@kernel
def _grow(labels: np.ndarray, ground: np.ndarray, width: int, queue: np.ndarray) -> None:
    """Spread labels over the unlabelled ground, breadth first."""
    first = end = 0
    for cell in range(len(labels)):
        if labels[cell]:
            queue[end] = cell
            end += 1
    while first < end:
        cell = queue[first]
        first += 1
        for beside in (cell + 1, cell - 1, cell + width, cell - width):
            if ground[beside] and not labels[beside]:
                labels[beside], queue[end] = labels[cell], beside
                end += 1


def _choke(span: _Span, labels: np.ndarray) -> Choke | None:
    """None if the span has one region on both sides."""
    touched = labels.ravel()[_with_neighbours(span.cells, labels.shape[1])]
    regions, counts = np.unique(touched[touched > 0], return_counts=True)
    if len(regions) < 2:
        return None
    low, high = sorted(regions[counts.argsort(kind="stable")[-2:]].tolist())
    # The facing sides or corners of the two walls, with the padding taken off.
    towards = np.sign(span.walls[::-1] - span.walls)
    a, b = sorted(map(tuple, (span.walls - 0.5 + towards / 2).tolist()))
    return Choke(a, b, (low, high))
