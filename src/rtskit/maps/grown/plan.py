"""The plan of a map: round zones with a level each, and the roads between them."""

from typing import NamedTuple

import numpy as np

from rtskit.maps.draws import Draws
from rtskit.maps.ground import NoRoom
from rtskit.maps.grown.frame import (
    Frame,
    gaps,
    heading,
    inland,
    length,
    to_segments,
    turned,
    usable_share,
)
from rtskit.maps.grown.kinds import LAKE, Kind

_MOST_ZONES = 160  # on a larger map they grow instead
_JITTER = 0.3  # of its radius: how far a zone may move from where the other players have it
_ISLAND_SHARE = 0.62  # of an island map is left for zones, after the straits
_SPOTS = 60  # drawn for each zone, to choose from
_CLIMB = 0.12  # a road that climbs one level counts as this much longer
_TIE = 0.01  # so that rounding cannot give one player a road and deny another


class Zone(NamedTuple):
    at: np.ndarray
    radius: float
    level: int
    player: int  # -1 for the middle of the map


class Plan(NamedTuple):
    zones: list[Zone]  # each player's main, then each player's natural expansion, then the rest
    roads: list[tuple[int, int]]  # between zones; each main's only road comes first


def draw_plan(frame: Frame, kind: Kind, main: float, zone: float, draws: Draws) -> Plan:
    """`main` and `zone` are the radii of a main base and of an ordinary zone."""
    mains = _mains(frame, kind, main, draws)
    starts = np.array([zone.at for zone in mains]).T
    zones = mains + _naturals(frame, kind, mains, zone, draws)
    if not kind.strait:
        level = kind.centres[draws.below(len(kind.centres))]
        radius = zone * draws.between(0.9, 1.2 + frame.players / 16)
        if length(np.array([zone.at for zone in zones]).T).min() > 1.7 * radius:
            zones.append(Zone(np.zeros(2), radius, level, -1))
    zones += _others(frame, kind, zones, starts, zone, draws)
    roads = [(player, frame.players + player) for player in range(frame.players)]
    roads += _roads(zones, frame.players, kind)
    if frame.drawings < frame.players and not frame.symmetric:
        zones = _varied(zones, frame.players, draws)
    return Plan(_graded(zones, roads, frame.players), roads)


def _mains(frame: Frame, kind: Kind, radius: float, draws: Draws) -> list[Zone]:
    """Evenly spaced round the middle, and as far out as they fit."""
    spread = 1 / 8 if frame.is_round else 1 / 14  # else near the corners, which are farthest apart
    x, y = heading((2 * draws.below(4) + 1) / 8 + draws.between(-spread, spread))
    reach = frame.half - radius - (kind.strait or 1)
    if reach.min() < 0 or reach.max() < radius / 2:
        raise NoRoom("bases")
    stretch = 1 if frame.is_round else (1 + 3 / max(abs(x), abs(y))) / 4
    at = np.array([x, y]) * reach * stretch
    players = range(frame.players)
    return [Zone(frame.for_player(at, p), radius, kind.main_level, p) for p in players]


def _naturals(
    frame: Frame, kind: Kind, mains: list[Zone], radius: float, draws: Draws
) -> list[Zone]:
    """Beside each main, turned from the way to the middle as far as there is room."""
    starts, main = np.array([zone.at for zone in mains]).T, mains[0]
    inward = -main.at / length(main.at) * (main.radius + radius * 0.95)
    angle = draws.between(0.08, 0.2) * (1 - 2 * draws.below(2))
    for tenths in range(10, -1, -1):
        at = main.at + turned(inward, angle * tenths / 10)
        room = min(frame.inset(at), inland(at, starts)) - kind.strait / 2
        if gaps(starts, at).argmin() == 0 and room >= radius * 1.1:
            break
    level = kind.main_level - 1
    return [Zone(frame.for_player(at, p), radius, level, p) for p in range(frame.players)]


def _others(
    frame: Frame, kind: Kind, zones: list[Zone], starts: np.ndarray, radius: float, draws: Draws
) -> list[Zone]:
    """Fill each player's part of the map, always putting the next zone in the widest gap."""
    area = frame.size[0] * frame.size[1] * usable_share(frame.players)
    area *= _ISLAND_SHARE if kind.strait else 1
    area -= sum(4 * zone.radius * zone.radius for zone in zones)
    radius = max(radius, float(np.sqrt(max(area, 0) / kind.spacing / _MOST_ZONES)))
    each = max(1, round(area / (kind.spacing * radius * radius * frame.players)))
    spots = draws.fractions(2, _SPOTS * each * frame.players) * frame.half[:, None]
    owners = np.array([gaps(spots, start) for start in starts.T]).argmin(0)
    room = frame.inset(spots) + 1 - kind.strait
    if kind.strait:
        room = np.minimum(room, inland(spots, starts) - kind.strait / 2)
    elif frame.drawings < frame.players:  # a zone must also keep off its own copies
        room = np.minimum(room, length(frame.for_player(spots, 1) - spots) / 2)
    for zone in zones:
        room = np.minimum(room, gaps(spots, zone.at) - zone.radius)
    levels = [kind.zones[index % len(kind.zones)] for index in range(each)]
    orders = [draws.order(each) for _ in range(frame.drawings)]
    added = []
    for index in range(each):
        for drawing, order in enumerate(orders):
            # Any gap that is wide enough will do, so that the zones do not line the edge.
            own = np.where(owners == drawing, np.minimum(room, radius * 1.1), -np.inf)
            at = spots[:, own.argmax()]
            size = max(radius * 0.6, min(own.max(), radius * draws.between(0.8, 1.1)))
            for turn in range(frame.players // frame.drawings):
                zone = Zone(frame.for_player(at, turn), size, levels[order[index]], drawing + turn)
                room = np.minimum(room, gaps(spots, zone.at) - size)
                added.append(zone)
    return added


def _roads(zones: list[Zone], players: int, kind: Kind) -> list[tuple[int, int]]:
    """Join two dry zones unless a third is nearer to both: the relative neighbourhood graph.

    It is connected and has loops. Shortcuts add the level edges of the Gabriel graph.
    """
    places = np.array([zone.at for zone in zones]).T
    apart = length(places[:, :, None] - places[:, None])
    owners = np.array([zone.player for zone in zones])
    dry = np.array([zone.level != LAKE for zone in zones]) & (np.arange(len(zones)) >= players)
    allowed = dry & dry[:, None] & ((owners == owners[:, None]) | (not kind.strait))
    for main in zones[:players]:
        passing = to_segments(main.at[:, None, None], places[:, :, None], places[:, None])
        allowed &= passing > main.radius * 0.9
    levels = np.array([zone.level for zone in zones])
    climbs = abs(levels - levels[:, None])
    costs = np.where(allowed, apart * (1 + _CLIMB * climbs * climbs), np.inf)
    joined = np.maximum(costs[:, None], costs).min(2) >= costs - _TIE
    if kind.shortcuts:
        squares = apart * apart
        joined |= ((squares[:, None] + squares).min(2) >= squares - _TIE) & (climbs == 0)
    return [(a, b) for a, b in np.argwhere(np.triu(joined & allowed, 1)).tolist()]


def _varied(zones: list[Zone], players: int, draws: Draws) -> list[Zone]:
    """Move and resize each player's outer zones, and shuffle their levels."""
    varied = zones[: 2 * players]
    for zone in zones[2 * players :]:
        at = zone.at + draws.fractions(2) * zone.radius * _JITTER
        varied.append(zone._replace(at=at, radius=zone.radius * draws.between(0.85, 1.15)))
    for player in range(players):
        outer = range(2 * players, len(zones))
        dry = [i for i in outer if zones[i].player == player and zones[i].level != LAKE]
        for index, other in zip(dry, draws.order(len(dry)), strict=True):
            varied[index] = varied[index]._replace(level=zones[dry[other]].level)
    return varied


def _graded(zones: list[Zone], roads: list[tuple[int, int]], players: int) -> list[Zone]:
    """Lower zones until no road climbs more than one level. A main stays above its natural."""
    levels = [zone.level for zone in zones]
    for _ in range(max(levels)):
        for a, b in roads:
            levels[a], levels[b] = min(levels[a], levels[b] + 1), min(levels[b], levels[a] + 1)
    levels[:players] = [level + 1 for level in levels[players : 2 * players]]
    return [zone._replace(level=level) for zone, level in zip(zones, levels, strict=True)]
