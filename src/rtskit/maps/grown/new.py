"""`new_map`: draw maps from a seed until one is fair."""

import math

from rtskit.maps.clusters import patch_type
from rtskit.maps.draws import Draws
from rtskit.maps.fairness import check_map
from rtskit.maps.furnish import DEPOT_WALK, base_size, home_walk
from rtskit.maps.ground import MARGIN, NoRoom, Size, box, corner_of
from rtskit.maps.grown.balance import even_out, flood, passable
from rtskit.maps.grown.bases import Settler
from rtskit.maps.grown.frame import Frame, usable_share
from rtskit.maps.grown.kinds import KINDS, STYLES, Kind
from rtskit.maps.grown.layouts import can_turn, draw_layout
from rtskit.maps.grown.plan import draw_plan
from rtskit.maps.grown.terrain import YARD, draw_terrain
from rtskit.model import InputError, Map, Rules
from rtskit.model.errors import unknown, whole_number
from rtskit.model.files import PathLike
from rtskit.model.rules_file import load_rules

MAX_SIZE = 512
_ATTEMPTS = 120
_ATTEMPTS_PER_SIZE = 20  # after these, a map whose size was not given grows
_GROWTH = 1.125
_RIVAL_SPREAD = 1.15  # the longest walk to a nearest rival, over the shortest
_MIDDLE = 0.6  # the ground between the players, as a share of what each has
_LANE = 3  # no gap in the terrain is narrower
_ZONE = 9  # the least radius of an ordinary zone
_BUILDING_ROOM = 4  # a main's radius is at least this much more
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

    `kind` is one of `KINDS`. With `symmetric`, each player's ground is the same drawing, turned
    round the middle: tile for tile with 2 or 4 players, and else as nearly as tiles allow.
    `size` is a side or (width, height), in tiles; by default it suits the players and the rules.
    The method follows Shawn Shoemaker's "Random Map Generation for Strategy Games" (2004).

    >>> made = new_map("skirmish", players=3, kind="cliffs", seed=1)
    >>> made.name, len(made.starts), check_map(made).fair
    ('cliffs', 3, True)
    """
    rules = load_rules(rules)
    if kind not in KINDS:
        raise InputError(unknown("kind of map", str(kind), KINDS))
    players = whole_number(
        f"{rules.name}: the number of players", players, 1, rules.spec.game.max_players
    )
    draws = Draws(whole_number("the seed", seed, 0, 2**63 - 1))
    maker = _Maker(rules, players, kind, bool(symmetric), draws)
    sides = maker.natural_size() if size is None else _sides(size, players)
    for attempt in range(1, _ATTEMPTS + 1):
        try:
            return maker.attempt(sides, draws)
        except NoRoom:
            if size is None and attempt % _ATTEMPTS_PER_SIZE == 0:
                maker.zone, maker.main = maker.zone * _GROWTH, maker.main * _GROWTH
                sides = maker.natural_size()
    hint = "" if size is None else "; the usual size is {} × {}".format(*maker.natural_size())
    raise InputError(
        f"{rules.name}: found no fair {kind} map of {sides[0]} × {sides[1]} tiles "
        f"for {players} player{'s' * (players > 1)}{hint}"
    )


class _Maker:
    """What the rules ask of a map, in tiles, and one attempt to meet it."""

    def __init__(
        self, rules: Rules, players: int, name: str, symmetric: bool, draws: Draws
    ) -> None:
        self.rules, self.players, self.name, self.symmetric = rules, players, name, symmetric
        self.kind: Kind = STYLES[name]
        options, self.base = rules.spec.map, base_size(rules)
        yields = patch_type(rules) is not None
        wanted = yields and (options.far_clusters or options.home_clusters)
        extra = options.far_clusters + self.kind.extra_clusters
        self.far_clusters = max(extra, min(options.far_clusters, 1)) if wanted else 0
        self.widest = max(1, math.ceil(2 * rules.types["radius"].max()))
        self.lane = max(_LANE, self.widest)
        walks = [home_walk(rules, draws) for _ in range(options.home_clusters * yields)]
        self.home = draw_layout(rules, walks, draws)
        self.far = draw_layout(rules, [DEPOT_WALK] if self.far_clusters else [], draws)
        self.outpost = draw_layout(rules, [], draws)
        self.zone = (
            max(_ZONE, max(self.base) / 2 + MARGIN + 3, self.far.reach + 1) + self.lane - _LANE
        )
        self.main = max(self.zone + _BUILDING_ROOM, self.home.reach / YARD)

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
        settler.settle_homes(self.home)
        settler.settle(self.far, self.far_clusters)
        rounds = settler.settle(self.outpost, rules.spec.map.bases - 1)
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
        report = check_map(made, rules)
        rivals = [seat.rival_distance or 0 for seat in report.seats]
        if not report.fair or max(rivals) > min(rivals) * _RIVAL_SPREAD:
            raise NoRoom("fair shares")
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
    width, height = (whole_number("a side of the map", side, 32, MAX_SIZE) for side in pair)
    if width != height and players > 2:
        raise InputError(f"a map for {players} players is square, not {width} × {height}")
    return width, height
