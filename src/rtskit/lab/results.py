"""What games and matches report. Each class is also the shape of a command's `--json`."""

from typing import Any, Literal

from msgspec import Struct

Ending = Literal["razed", "time limit", "forfeit"]  # "razed" is any defeat that the rules define
Outcome = Literal["win", "draw", "loss"]


class Report(Struct, frozen=True):
    """Fields can be read as attributes or by key, and `dict(report)` works."""

    def keys(self) -> tuple[str, ...]:
        return self.__struct_fields__

    def __contains__(self, key: str) -> bool:
        return key in self.__struct_fields__

    def __getitem__(self, key: str) -> Any:
        if key not in self:
            raise KeyError(key)
        return getattr(self, key)


class Forfeit(Report, frozen=True):
    """A bot's failure, which cost it the game."""

    seat: int
    tick: int
    error: str  # the exception's type and message


class GameResult(Report, frozen=True):
    """One game. Lists other than `winners`, `omniscient` and `forfeits` are by seat."""

    rules: str
    map: str
    bots: list[str]
    seed: int
    winners: list[int]  # empty for a draw or a one-player game
    ending: Ending
    ticks: int
    game_seconds: float
    wall_seconds: float  # the world and its bots, without compiling, loading or map making
    hash: str
    scores: list[int]
    rankings: list[tuple[int, ...]]  # the score, then the ruleset's tie-breaks
    stats: list[dict[str, int]]
    omniscient: list[int]
    income: dict[int, float]  # for the seats that were given a factor
    forfeits: list[Forfeit]


class MatchGame(Report, frozen=True):
    """One game of a match, as A saw it. In a one-player ruleset, A's game and B's on one seed."""

    seed: int  # `play` with this seed and these seats repeats the game
    seat: int
    outcome: Outcome
    ending: Ending
    ticks: int
    scores: tuple[int, int]  # A's and B's
    forfeited: tuple[bool, bool]  # A and B
    hash: str
    hash_b: str | None = None  # of B's own game, in a one-player ruleset


class Tally(Report, frozen=True):
    """A's record. The score counts a draw as half a win."""

    wins: int
    draws: int
    losses: int
    score: float
    ci: tuple[float, float]  # a 95% interval on the score


class MatchResult(Tally, frozen=True):
    rules: str
    a: str
    b: str
    seed: int
    games: int
    wins_by_razing: int
    forfeits: tuple[int, int]  # A's and B's
    pairs: Tally | None  # each pair of games ranked as one, if the ruleset asks for that
    results: list[MatchGame]
