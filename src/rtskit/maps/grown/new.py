"""`new_map`: draw maps from a seed until one is fair."""

import math
from numbers import Integral

from rtskit.maps.clusters import Patches, patch_type
from rtskit.maps.draws import Draws
from rtskit.maps.fairness import check_map
from rtskit.maps.furnish import DEPOT_WALK, base_size, home_walk
from rtskit.maps.ground import MARGIN, NoRoom, Size, box, corner_of
from rtskit.maps.grown.balance import even_out, flood, passable
from rtskit.maps.grown.bases import Settler, can_turn, draw_layout
from rtskit.maps.grown.frame import Frame, usable_share
from rtskit.maps.grown.kinds import KINDS, STYLES, Kind
from rtskit.maps.grown.plan import draw_plan
from rtskit.maps.grown.terrain import YARD, draw_terrain
from rtskit.model import InputError, Map, Rules
from rtskit.model.errors import unknown
from rtskit.model.files import PathLike
from rtskit.model.rules_file import load_rules

MAX_SIZE = 512
_ATTEMPTS = 120
_ATTEMPTS_PER_SIZE = 20  # after these, a map whose size was not given grows by an eighth
_MIDDLE = 0.6  # the ground between the players, as a share of what each has
_FIELDS = 4  # zones for each player that hold no base


def new_map(
    rules: Rules | PathLike = "skirmish",
    players: int = 2,
    kind: str = "open",
    seed: int = 0,
    *,
    symmetric: bool = True,
    size: int | tuple[int, int] | None = None,
) -> Map:
    """A random map that is ready to play under `rules`, and that `check_map` calls fair.

    `kind` is one of `KINDS`. With `symmetric`, each player's ground is the same drawing turned round
    the middle: tile for tile with 2 or 4 players, and as nearly as tiles allow with other counts.
    `size` is a side or (width, height), in tiles; by default it suits the players and the rules.
    The method follows Shawn Shoemaker's "Random Map Generation for Strategy Games" (2004).

    >>> made = new_map("skirmish", players=3, kind="cliffs", seed=1)
    >>> made.name, len(made.starts), check_map(made).fair
    ('cliffs', 3, True)
    """
    rules = load_rules(rules)
    if kind not in KINDS:
        raise InputError(unknown("kind of map", str(kind), KINDS))
    players = _whole(
        f"{rules.name}: the number of players", players, 1, rules.spec.game.max_players
    )
    draws = Draws(_whole("the seed", seed, 0, 2**63 - 1))
    maker = _Maker(rules, players, kind, bool(symmetric))
    sides = maker.natural_size() if size is None else _sides(size, players)
    for attempt in range(1, _ATTEMPTS + 1):
        try:
            return maker.attempt(sides, draws)
        except NoRoom:
            if size is None and attempt % _ATTEMPTS_PER_SIZE == 0:
                sides = (min(MAX_SIZE, sides[0] + sides[0] // 16 * 2),) * 2
    usual = maker.natural_size()[0]
    raise InputError(
        f"{rules.name}: found no fair {kind} map of {sides[0]} × {sides[1]} tiles "
        f"for {players} player{'s' * (players > 1)}"
        + (f"; the usual size is {usual} × {usual}" if size is not None else "")
    )


class _Maker:
    """What the rules ask of a map, in tiles, and one attempt to meet it."""

    def __init__(self, rules: Rules, players: int, name: str, symmetric: bool) -> None:
        self.rules, self.players, self.name, self.symmetric = rules, players, name, symmetric
        self.kind: Kind = STYLES[name]
        options, self.base, patches = rules.spec.map, base_size(rules), Patches(rules)
        yields = patch_type(rules) is not None
        self.home_clusters = options.home_clusters * yields
        wanted = yields and (options.far_clusters or options.home_clusters)
        extra = options.far_clusters + self.kind.extra_clusters
        self.far_clusters = max(extra, min(options.far_clusters, 1)) if wanted else 0
        self.widest = max(1, math.ceil(2 * rules.types["radius"].max()))
        self.lane = max(3, self.widest)  # no gap in the terrain is narrower
        patch = max(patches.slot)
        home = options.home_distance[1] + patch + 2 if self.home_clusters else 0
        self.zone = max(9, max(self.base) / 2 + patch + 5.5) + (self.lane - 3)
        self.main = max(self.zone + 4, home / YARD)

    def natural_size(self) -> Size:
        """Room for each zone and the gaps round it, and no less than the ruleset's size."""
        zones = self.far_clusters + self.rules.spec.map.bases - 1 + _FIELDS
        each = 4 * self.main * self.main + 4.6 * self.zone * self.zone * zones
        area = each * (self.players + _MIDDLE) * self.kind.room / usable_share(self.players)
        side = max(2 * math.ceil(math.sqrt(area) / 2), *self.rules.spec.map.size)
        return (min(side, MAX_SIZE),) * 2

    def attempt(self, size: Size, draws: Draws) -> Map:
        rules, kind, players = self.rules, self.kind, self.players
        exact = self.symmetric and (players == 2 or (players == 4 and can_turn(rules)))
        frame = Frame(size, players, self.symmetric, players if exact else 1)
        plan = draw_plan(frame, kind, self.main, self.zone, draws)
        terrain = draw_terrain(frame, kind, plan, self.base, self.lane, draws)
        walkable, fields = even_out(frame, terrain, self.lane, joined=not kind.strait)
        terrain = terrain._replace(walkable=walkable)
        settler = Settler(rules, frame, terrain, fields, kind.wealth, draws)
        walks = [home_walk(rules, draws) for _ in range(self.home_clusters)]
        settler.settle_homes(draw_layout(rules, walks, draws))
        if self.far_clusters:
            settler.settle(draw_layout(rules, [DEPOT_WALK], draws), self.far_clusters)
        rounds = settler.settle(draw_layout(rules, [], draws), rules.spec.map.bases - 1)
        seats, water = draws.order(players), flood(terrain, walkable)
        made = Map(
            walkable,
            starts=tuple(terrain.starts[seat] for seat in seats),
            outposts=tuple(tuple(bases[seat] for bases in rounds) for seat in seats if rounds),
            deposits=tuple(settler.deposits),
            name=self.name,
            heights=terrain.heights * ~water,
            water=water,
        )
        self._check_bases(settler)
        if not check_map(made, rules).fair:
            raise NoRoom("resources")
        return made

    def _check_bases(self, settler: Settler) -> None:
        """Every base has its margin, and the widest unit can get to it past the patches."""
        for centre in settler.bases:
            if not settler.ground.open[box(corner_of(centre, self.base), self.base, MARGIN)].all():
                raise NoRoom("bases")
        if self.widest > 1:
            starts = settler.terrain.starts
            swept = passable(settler.ground.open, starts, self.widest, not self.kind.strait)
            if not all(swept[int(y), int(x)] for x, y in settler.bases):
                raise NoRoom("roads")


def _sides(size: int | tuple[int, int], players: int) -> Size:
    pair = size if isinstance(size, tuple | list) and len(size) == 2 else (size, size)
    width, height = (_whole("a side of the map", side, 32, MAX_SIZE) for side in pair)
    if width != height and players > 2:
        raise InputError(f"a map for {players} players is square, not {width} × {height}")
    return width, height


def _whole(what: str, value: object, lowest: int, highest: int) -> int:
    if not isinstance(value, Integral) or not lowest <= int(value) <= highest:
        raise InputError(f"{what} must be a whole number, {lowest} to {highest:,}, not {value!r}")
    return int(value)
