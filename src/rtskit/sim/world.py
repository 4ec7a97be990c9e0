"""`World`: one game in progress."""

import copy
import hashlib
import operator
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np

from rtskit.model import Game, InputError, Map, Observation, Order, Orders, Reason, Refusal, Rules
from rtskit.model.files import PathLike
from rtskit.model.map import Point
from rtskit.model.orders import ORDER
from rtskit.model.rules_file import load_rules
from rtskit.model.ruleset import STATS
from rtskit.sim import guess, invariants, saves, setup, storage
from rtskit.sim.commands import give_orders, new_draft
from rtskit.sim.gathering import FULL_INCOME
from rtskit.sim.seeding import place_first
from rtskit.sim.state import DEAD, NOBODY, State
from rtskit.sim.tables import blank_state
from rtskit.sim.tick import advance
from rtskit.sim.views import view

# Raise this whenever the same rules, map, seed and orders would give another hash.
ENGINE_VERSION = 1

MAX_TICKS = 10**9
MAX_INCOME = 1000

_ORDERS = {order.value: order for order in Order}


class World:
    """A game, with nothing hidden. Bots get only its observations.

    Seat i starts at `map.bases(i)`. `omniscient` seats see through fog, and `income` multiplies
    what a seat's gatherers deliver. With `populate=False` the world starts empty.

    >>> from rtskit import Map, Orders, load_rules
    >>> world = World(load_rules("marines"), Map(np.ones((8, 20))), 2, populate=False)
    >>> pair, lone = world.add("marine", 0, (2, 4), count=2), world.add("marine", 1, (18, 4))
    >>> world.give(0, Orders().attack_move(pair, (18, 4)))
    ()
    >>> world.step(400)
    >>> world.over, world.winners
    (True, [0])
    """

    def __init__(
        self,
        rules: Rules | PathLike,
        map: Map,
        players: int | None = None,
        seed: int = 0,
        *,
        tick_limit: int | None = None,
        omniscient: Sequence[int] = (),
        income: Mapping[int, float] | None = None,
        populate: bool = True,
    ) -> None:
        rules = load_rules(rules)
        game = rules.spec.game
        self.rules, self.map = rules, map
        self.players = game.players if players is None else operator.index(players)
        self.seed = operator.index(seed)
        self.tick_limit = rules.tick_limit if tick_limit is None else operator.index(tick_limit)
        if not 1 <= self.players <= game.max_players:
            raise InputError(f"{rules.name}: takes 1 to {game.max_players} players, not {players}")
        if not 0 <= self.seed < 2**63:
            raise InputError(f"a seed is 0 to 2**63 - 1, not {seed}")
        if not 1 <= self.tick_limit <= MAX_TICKS:
            raise InputError(f"a game lasts 1 to {MAX_TICKS:,} ticks, not {self.tick_limit}")
        self.omniscient = tuple(sorted({self._checked(seat) for seat in omniscient}))
        self._key = self._derived_seed("world")
        self._games: dict[int, Game] = {}
        self._economy = True if rules.makes.any() or rules.gathers.any() else None
        self._state = self._starting_state(income or {})
        if populate:
            for resource, amount in rules.spec.start.stock.items():
                self._state.stock[: self.players, rules.resources.index(resource)] = amount
            setup.populate(self)

    @classmethod
    def from_observation(
        cls, obs: Observation, assumed: np.ndarray | None = None, seed: int = 0
    ) -> Self:
        """A world to look ahead in, made from one player's knowledge alone.

        `assumed` holds UNIT rows (type, owner, x, y and, unless 0, hp) for units that it infers.
        The player's units carry on with their present orders, and all others are idle and poor.
        Under fog a rival may have more than is known, so only with `assumed` can it be beaten.
        """
        game = obs.game
        omniscient = [game.seat] if game.omniscient else []
        world = cls(
            game.rules,
            game.map,
            game.players,
            seed,
            tick_limit=game.tick_limit,
            omniscient=omniscient,
            populate=False,
        )
        guess.fill_from(world, obs, assumed)
        return world

    # Playing

    def game(self, seat: int) -> Game:
        """What a seat's bot is told at the start."""
        seat = self._checked(seat)
        if seat not in self._games:
            self._games[seat] = self._game_for(seat)
        return self._games[seat]

    def observe(self, seat: int) -> Observation:
        """What a seat knows now."""
        state, seat = self._state, self._checked(seat)
        stock = np.frombuffer(state.stock[seat].tobytes(), np.int64)
        count = state.refusal_counts[seat]
        refused = tuple(_refusal(*row) for row in state.refusals[seat, :count].tolist() if count)
        groups = view(state, seat)
        return Observation(self.game(seat), self.tick, stock, *groups, self.alive, refused)

    def give(self, seat: int, orders: Orders | np.ndarray) -> tuple[Refusal, ...]:
        """Give a seat's orders, or ORDER rows, and return those that are refused.

        Its observations show these, and any that fail later, until it next gives orders.
        """
        seat = self._checked(seat)
        self._state.refusal_counts[seat] = 0
        if not len(orders):
            return ()
        rows = orders.table(self.rules) if isinstance(orders, Orders) else np.array(orders, ORDER)
        rows, reasons = rows.reshape(-1), np.empty(rows.size, np.int64)
        self._state = storage.with_room(self._state, len(rows))
        if not give_orders(self._state, seat, rows, reasons, new_draft()):
            return ()
        failed = np.flatnonzero(reasons)
        refused = (rows["unit"][failed], rows["kind"][failed], reasons[failed])
        return tuple(map(_refusal, *(column.tolist() for column in refused)))

    def step(self, ticks: int = 1) -> None:
        """Play some ticks in one compiled call, or as many as the game has left."""
        if operator.index(ticks) < 0:
            raise InputError(f"a world cannot step back {-ticks} ticks; keep a copy instead")
        advance(self._state, int(min(ticks, MAX_TICKS)), self._economy)

    def forfeit(self, *seats: int) -> None:
        """These seats lose at once, together, and their units leave the map."""
        if not self.over:
            self._state.players["forfeited"][[self._checked(seat) for seat in seats]] = 1
            self.step(0)

    def add(
        self,
        type: str,
        seat: int | None,
        at: Point,
        count: int = 1,
        hp: int | None = None,
        amount: int | None = None,
    ) -> np.ndarray:
        """Put units on the free ground nearest to a point, and give their ids. None is neutral.

        If only some fit, those stay, and it raises `InputError`.
        """
        unit = setup.template(self, type, None if seat is None else self._checked(seat), hp, amount)
        before = storage.in_use(self._state, "units")["id"].copy()
        setup.pack(self, unit, at, count)
        return np.setdiff1d(storage.in_use(self._state, "units")["id"], before, assume_unique=True)

    # Reading

    @property
    def tick(self) -> int:
        return int(self._state.clock["tick"][0])

    @property
    def units(self) -> np.ndarray:
        """Everything, without fog, as read-only UNIT rows sorted by id."""
        return view(self._state, NOBODY)[0]

    @property
    def unit_count(self) -> int:
        return int(self._state.clock["unit_count"][0])

    @property
    def stock(self) -> np.ndarray:
        """A copy of every player's resources: [seat, resource]."""
        return self._state.stock[: self.players].copy()

    @property
    def alive(self) -> tuple[bool, ...]:
        return tuple(map(bool, self._state.players["alive"][: self.players].tolist()))

    @property
    def over(self) -> bool:
        return bool(self._state.clock["over"][0])

    @property
    def timed_out(self) -> bool:
        """Whether the time limit ended the game, with nobody having won it outright."""
        return self.over and sum(self.alive) >= min(self.players, 2)

    @property
    def stats(self) -> list[dict[str, int]]:
        """For each seat, the counts that `model.ruleset.STATS` lists."""
        units = storage.in_use(self._state, "units")
        living = units["presence"] != DEAD
        hp_left = np.bincount(units["owner"][living], units["hp"][living], self.players)
        return [
            {name: int(hp if name == "hp_left" else player[name]) for name in STATS}
            for player, hp in zip(self._state.players[: self.players], hp_left, strict=False)
        ]

    @property
    def rankings(self) -> list[tuple[int, ...]]:
        """For each seat, the sums that the ruleset ranks by. Higher is better."""
        ranking = self.rules.spec.victory.ranking
        return [
            tuple(sum(stats[name] * weight for name, weight in term.items()) for term in ranking)
            for stats in self.stats
        ]

    @property
    def scores(self) -> list[int]:
        return [ranking[0] for ranking in self.rankings]

    @property
    def winners(self) -> list[int]:
        """Empty for a draw, a game of one player, or one that is not over."""
        if not self.over or self.players == 1:
            return []
        seats = [seat for seat, alive in enumerate(self.alive) if alive]
        rankings = self.rankings
        best = [seat for seat in seats if rankings[seat] == max(rankings[s] for s in seats)]
        return best if len(best) == 1 else []

    def hash(self) -> str:
        """A digest of the whole game state, the same on every machine."""
        return storage.state_hash(self._state)

    def field_hashes(self) -> dict[str, int]:
        """A checksum of each field, such as "units.x", to tell where two worlds differ."""
        return storage.field_hashes(self._state)

    def check(self) -> None:
        """Raise `AssertionError` if the world breaks a law of the engine. For tests: it is slow."""
        invariants.check(self._state, self.map)

    # Keeping

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._state = storage.copy_state(self._state)
        return twin

    def save(self, path: PathLike) -> None:
        saves.write(self, path)

    @classmethod
    def load(cls, path: PathLike) -> "World":
        return saves.read(cls, path)

    # For the other modules of this package

    def _checked(self, seat: int) -> int:
        if not 0 <= operator.index(seat) < self.players:
            raise InputError(f"there is no seat {seat}: the seats are 0 to {self.players - 1}")
        return int(seat)

    def _place(self, candidates: np.ndarray, wanted: int, viewer: int | None = None) -> int:
        """Place the first `wanted` CANDIDATEs that have room, and count them."""
        self._state = storage.with_room(self._state, wanted)
        placed = place_first(self._state, candidates, wanted, 0 if viewer is None else 1 << viewer)
        storage.sort_units(self._state)
        self.step(0)
        return placed

    def _derived_seed(self, purpose: str) -> int:
        return int.from_bytes(hashlib.sha256(f"{self.seed} {purpose}".encode()).digest()[:7])

    def _game_for(self, seat: int) -> Game:
        seed, sees_all = self._derived_seed(f"bot {seat}") % 2**32, seat in self.omniscient
        rules = Rules(copy.deepcopy(self.rules.spec))  # a bot may write to its tables
        return Game(rules, self.map, seat, self.players, self.tick_limit, seed, sees_all)

    def _starting_state(self, income: Mapping[int, float]) -> State:
        state = blank_state(self.rules, self.map, self.players)
        state.clock["key"], state.clock["tick_limit"] = self._key, self.tick_limit
        players = state.players[: self.players]
        players["alive"], players["income"] = 1, FULL_INCOME
        players["last_raze_tick"] = self.tick_limit
        players["sees_all"] = not self.rules.spec.game.fog
        players["sees_all"][list(self.omniscient)] = 1
        for seat, factor in income.items():
            if not 0 <= factor <= MAX_INCOME:
                raise InputError(f"an income factor is 0 to {MAX_INCOME}, not {factor}")
            players["income"][self._checked(seat)] = round(factor * FULL_INCOME)
        return state


def _refusal(unit: int, order: int, reason: int) -> Refusal:
    return Refusal(unit, _ORDERS.get(order, Order.IDLE), Reason(reason))
