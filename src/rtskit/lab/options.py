"""The options of a game, checked before any map is made or kernel compiled."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from msgspec import Struct

from rtskit.model import InputError, Map, Rules
from rtskit.model.errors import whole_number
from rtskit.sim import World

MAX_SEED = 2**63 - 1
MAX_TICKS = 10**9
MAX_INCOME = 1000


class Options(Struct, frozen=True):
    """With the rules and the map, all that decides a game's first tick."""

    players: int
    seed: int
    tick_limit: int
    omniscient: list[int]
    income: dict[int, float]

    def make_world(self, rules: Rules, map: Map) -> World:
        return World(
            rules,
            map,
            self.players,
            self.seed,
            tick_limit=self.tick_limit,
            omniscient=self.omniscient,
            income=self.income,
        )


def checked_options(
    rules: Rules,
    players: int,
    seed: int,
    ticks: int | None,
    omniscient: Iterable[int] = (),
    income: Mapping[int, float] | None = None,
) -> Options:
    most = rules.spec.game.max_players
    if not 1 <= players <= most:
        seats = "1 bot" if most == 1 else f"1 to {most} bots"
        raise InputError(f"{rules.name} is played by {seats}, not {players}")
    placed = rules.spec.scenario.units if rules.spec.scenario else ()
    last_seat = max((placement.seat or 0 for placement in placed), default=0)
    if players <= last_seat:
        raise InputError(f"{rules.name} has units for seat {last_seat}: name {last_seat + 1} bots")
    return Options(
        players,
        whole_number("seed", seed, 0, MAX_SEED),
        rules.tick_limit if ticks is None else whole_number("ticks", ticks, 1, MAX_TICKS),
        sorted({whole_number("omniscient: a seat", seat, 0, players - 1) for seat in omniscient}),
        {
            whole_number("income: a seat", seat, 0, players - 1): _factor(factor)
            for seat, factor in (income or {}).items()
        },
    )


def _factor(value: Any) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) <= MAX_INCOME:
        raise InputError(f"income: a factor is from 0 to {MAX_INCOME}, not {value!r}")
    return float(value)
