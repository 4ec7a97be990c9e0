"""Playing one game."""

import os
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numba.core import event

from rtskit.lab.entrants import BotLike, Entrant, enter
from rtskit.lab.loop import GameLoop, Watcher
from rtskit.lab.options import Options, checked_options
from rtskit.lab.recorder import Recorder
from rtskit.lab.replays import write_replay
from rtskit.lab.results import GameResult
from rtskit.maps import map_for_play
from rtskit.model import Bot, InputError, Map, Rules
from rtskit.model.archive import SIGNATURE
from rtskit.model.files import PathLike, check_writable
from rtskit.model.rules_file import load_rules

DEFAULT_BOT = "commander"


def play(
    rules: Rules | PathLike = "skirmish",
    bots: Sequence[BotLike] | None = None,
    *,
    map: Map | PathLike | np.ndarray | None = None,
    scale: int | None = None,
    seed: int = 0,
    ticks: int | None = None,
    replay: PathLike | None = None,
    omniscient: Iterable[int] = (),
    income: Mapping[int, float] | None = None,
    watchers: Sequence[Watcher] = (),
) -> GameResult:
    """Play a game, with one of `bots` in each seat: names, files, classes or instances.

    With no bots, `commander` takes each of the ruleset's default seats. With no `map`, one is made
    from the seed. `scale` divides a map's sides, `ticks` replaces the time limit, and `replay`
    names a file to record to. The seats in `omniscient` see through fog, and `income` multiplies
    what the given seats gather. A bot that raises forfeits, and its traceback goes to stderr.

    >>> result = play("marines", ["idle", "idle"], ticks=16)
    >>> result.ending, result["game_seconds"]
    ('time limit', 2.0)
    """
    rules = load_rules(rules)
    entrants = _seat(bots, rules)
    options = checked_options(rules, len(entrants), seed, ticks, omniscient, income)
    if replay is not None:
        check_writable(replay, SIGNATURE)
    map = map_for_play(rules, map, options.players, options.seed, scale)
    recorder = Recorder()
    watchers = watchers if replay is None else (*watchers, recorder)
    result, complaints = run_game(rules, map, entrants, options, watchers)
    for complaint in complaints:
        print(complaint, file=sys.stderr)
    if replay is not None:
        write_replay(replay, rules, map, options, result, recorder)
    return result


class Complaint(NamedTuple):
    """A forfeit, as told to the bot's author."""

    bot: str
    when: str
    traceback: str

    def __str__(self) -> str:
        return f"rtskit: {self.bot} forfeits {self.when}:\n{self.traceback.rstrip()}"


def run_game(
    rules: Rules,
    map: Map,
    entrants: Sequence[Entrant],
    options: Options,
    watchers: Sequence[Watcher] = (),
) -> tuple[GameResult, list[Complaint]]:
    """Play a game whose arguments are all loaded and checked."""
    world = options.make_world(rules, map)
    # Kernels are compiled or loaded on first use, which may be at any point of the game.
    compiling: list[float] = []
    with event.install_timer("numba:compiler_lock", compiling.append):
        started = time.perf_counter()
        loop = GameLoop(world, [entrant.make for entrant in entrants], watchers)
        loop.run()
        elapsed = time.perf_counter() - started
    result = GameResult(
        rules=rules.name,
        map=map.name,
        bots=[entrant.name for entrant in entrants],
        seed=options.seed,
        winners=world.winners,
        ending=loop.ending,
        ticks=world.tick,
        game_seconds=world.tick / rules.ticks_per_second,
        wall_seconds=elapsed - sum(compiling),
        hash=world.hash(),
        scores=world.scores,
        rankings=world.rankings,
        stats=world.stats,
        omniscient=options.omniscient,
        income=options.income,
        forfeits=loop.forfeits,
    )
    complaints = [
        Complaint(
            entrants[forfeit.seat].name,
            f"in seat {forfeit.seat} at tick {forfeit.tick} of seed {options.seed}",
            loop.tracebacks[forfeit.seat],
        )
        for forfeit in loop.forfeits
    ]
    return result, complaints


def _seat(bots: Sequence[BotLike] | None, rules: Rules) -> list[Entrant]:
    if isinstance(bots, str | os.PathLike | Bot | type):
        raise InputError(f"bots is a list with one bot for each seat, not {bots!r}")
    bots = list(bots or [DEFAULT_BOT] * rules.spec.game.players)
    instances = [id(bot) for bot in bots if isinstance(bot, Bot)]
    if len(set(instances)) < len(instances):
        raise InputError("one instance of a bot cannot play two seats: pass its class instead")
    return [enter(bot) for bot in bots]
