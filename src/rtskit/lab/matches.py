"""Comparing two bots over many games."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec
import numpy as np
from rich import progress as bars
from rich.console import Console

from rtskit.lab.entrants import BotLike, Entrant, enter
from rtskit.lab.games import Complaint, run_game
from rtskit.lab.interval import score_interval
from rtskit.lab.options import Options, checked_options
from rtskit.lab.results import GameResult, MatchGame, MatchResult, Outcome, Tally
from rtskit.lab.workers import available_cores, run_tasks
from rtskit.maps import map_for_play
from rtskit.model import Map, Orders, Rules
from rtskit.model.errors import whole_number
from rtskit.model.files import PathLike
from rtskit.model.rules_file import load_rules

MAX_GAMES = 10_000_000
MAX_JOBS = 256
MAX_TRACEBACKS = 3  # for each bot

_POINTS = {"win": 1.0, "draw": 0.5, "loss": 0.0}


def match(
    rules: Rules | PathLike,
    a: BotLike,
    b: BotLike,
    *,
    games: int = 100,
    seed: int = 0,
    map: Map | PathLike | np.ndarray | None = None,
    scale: int | None = None,
    ticks: int | None = None,
    jobs: int | None = None,
    progress: bool = True,
) -> MatchResult:
    """Play A against B in pairs of games that share a seed and a map, with the seats swapped.

    In a one-player ruleset, a "game" is both playing one seed alone, and the ranking decides it.
    `jobs` is the number of processes, by default one for each core; it never changes the result.
    With `progress`, a bar is drawn if stderr is a terminal.

    >>> result = match("marines", "idle", "idle", games=2, ticks=8, jobs=1)
    >>> result.draws, result.score
    (2, 0.5)
    """
    rules = load_rules(rules)
    entrants = enter(a, copies=True), enter(b, copies=True)
    players = min(2, rules.spec.game.players)
    options = checked_options(rules, players, seed, ticks)
    games = whole_number("games", games, 1, MAX_GAMES)
    jobs = available_cores() if jobs is None else whole_number("jobs", jobs, 1, MAX_JOBS)
    referee = _Referee(rules, map, scale, entrants, options)
    referee.warm_up(next(_schedule(options, games)))

    rounds: dict[int, _Verdict] = {}
    shown: dict[str, set[str]] = {}
    answers = run_tasks(referee.play, _schedule(options, games), jobs)
    with _progress_bar(progress) as bar, closing(answers):
        task = bar.add_task("", total=games)
        for round_, (verdict, complaints) in answers:
            rounds[round_.number] = verdict
            _show_new(complaints, shown)
            bar.update(task, advance=len(verdict.games), refresh=True)
    return _summarise(referee, [rounds[number] for number in sorted(rounds)])


class _Round(NamedTuple):
    """The games on one seed."""

    number: int
    seed: int
    games: int

    def __str__(self) -> str:
        return f"the games of seed {self.seed}"


class _Verdict(NamedTuple):
    games: list[MatchGame]
    as_pair: Outcome | None = None  # both games ranked as one


def _schedule(options: Options, games: int) -> Iterator[_Round]:
    """An odd game is left without its twin."""
    for number, played in enumerate(range(0, games, options.players)):
        # Mixed, not added, so that matches with neighbouring seeds share no games.
        seed = np.random.SeedSequence(options.seed, spawn_key=(number,)).generate_state(1)[0]
        yield _Round(number, int(seed), min(options.players, games - played))


@dataclass(frozen=True)
class _Referee:
    """Plays any round of one match. Each worker gets a copy."""

    rules: Rules
    source: Map | PathLike | np.ndarray | None
    scale: int | None
    entrants: tuple[Entrant, Entrant]
    options: Options

    def warm_up(self, round_: _Round) -> None:
        """Compile the engine here, once, and find an unfit map before any worker starts."""
        map, options = self._prepare(round_)
        world = options.make_world(self.rules, map)
        world.observe(0)
        world.give(0, Orders().stop(1))
        world.step()
        world.hash()

    def play(self, round_: _Round) -> tuple[_Verdict, list[Complaint]]:
        map, options = self._prepare(round_)
        a, b = self.entrants
        alone = options.players == 1
        seatings = [[a], [b]] if alone else [[a, b], [b, a]][: round_.games]
        played = [run_game(self.rules, map, seating, options) for seating in seatings]
        results = [result for result, _ in played]
        verdict = _judge_solos(*results) if alone else _judge_duels(results)
        return verdict, [complaint for _, complaints in played for complaint in complaints]

    def _prepare(self, round_: _Round) -> tuple[Map, Options]:
        map = map_for_play(self.rules, self.source, self.options.players, round_.seed, self.scale)
        return map, msgspec.structs.replace(self.options, seed=round_.seed)


def _judge_duels(results: list[GameResult]) -> _Verdict:
    """A has seat 0 in the first game, and seat 1 in the second."""
    games = [
        MatchGame(
            seed=result.seed,
            seat=seat,
            outcome=_compare(seat in result.winners, 1 - seat in result.winners),
            ending=result.ending,
            ticks=result.ticks,
            scores=(result.scores[seat], result.scores[1 - seat]),
            forfeited=(_forfeited(result, seat), _forfeited(result, 1 - seat)),
            hash=result.hash,
        )
        for seat, result in enumerate(results)
    ]
    if len(results) == 1:
        return _Verdict(games)
    first, second = results
    of_a = np.add(_standing(first, 0), _standing(second, 1)).tolist()
    of_b = np.add(_standing(first, 1), _standing(second, 0)).tolist()
    return _Verdict(games, _compare(of_a, of_b))


def _judge_solos(a: GameResult, b: GameResult) -> _Verdict:
    both_failed = a.forfeits and b.forfeits
    game = MatchGame(
        seed=a.seed,
        seat=0,
        outcome="draw" if both_failed else _compare(_standing(a, 0), _standing(b, 0)),
        ending="forfeit" if b.forfeits else a.ending,
        ticks=a.ticks,
        scores=(a.scores[0], b.scores[0]),
        forfeited=(_forfeited(a, 0), _forfeited(b, 0)),
        hash=a.hash,
        hash_b=b.hash,
    )
    return _Verdict([game])


def _standing(result: GameResult, seat: int) -> tuple[int, ...]:
    """A seat's ranking, in which no score makes up for a forfeit."""
    return (-_forfeited(result, seat), *result.rankings[seat])


def _forfeited(result: GameResult, seat: int) -> bool:
    return any(forfeit.seat == seat for forfeit in result.forfeits)


def _compare(a: Any, b: Any) -> Outcome:
    return "win" if a > b else "loss" if a < b else "draw"


def _summarise(referee: _Referee, rounds: list[_Verdict]) -> MatchResult:
    games = [game for verdict in rounds for game in verdict.games]
    pairs = [[verdict.as_pair] for verdict in rounds if verdict.as_pair]
    return MatchResult(
        **_tally([[game.outcome for game in verdict.games] for verdict in rounds]),
        rules=referee.rules.name,
        a=referee.entrants[0].name,
        b=referee.entrants[1].name,
        seed=referee.options.seed,
        games=len(games),
        wins_by_razing=sum((game.outcome, game.ending) == ("win", "razed") for game in games),
        forfeits=(sum(g.forfeited[0] for g in games), sum(g.forfeited[1] for g in games)),
        pairs=_tally(pairs) if pairs and referee.rules.spec.victory.paired else None,
        results=games,
    )


def _tally(groups: Sequence[Sequence[Outcome]]) -> Tally:
    outcomes = [outcome for group in groups for outcome in group]
    wins, draws, losses = (outcomes.count(outcome) for outcome in ("win", "draw", "loss"))
    interval = score_interval([[_POINTS[outcome] for outcome in group] for group in groups])
    return Tally(wins, draws, losses, (wins + draws / 2) / len(outcomes), interval)


def _show_new(complaints: list[Complaint], shown: dict[str, set[str]]) -> None:
    """A broken bot fails in every game, and its author needs to read that only once."""
    for complaint in complaints:
        seen = shown.setdefault(complaint.bot, set())
        if complaint.traceback not in seen and len(seen) < MAX_TRACEBACKS:
            seen.add(complaint.traceback)
            print(complaint, file=sys.stderr)


def _progress_bar(wanted: bool) -> bars.Progress:
    console = Console(stderr=True)
    return bars.Progress(
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TextColumn("games"),
        bars.TimeRemainingColumn(),
        console=console,
        disable=not (wanted and (console.is_terminal or console.is_jupyter)),
        transient=True,
        auto_refresh=False,  # its thread could hold a lock while a worker is forked
        redirect_stdout=False,
        redirect_stderr=False,
    )
