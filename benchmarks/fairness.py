"""How fair generated maps are, by measurement and in play.

    python benchmarks/fairness.py [--seeds N] [--games N] [--bot BOT] [--jobs N]

Seeds start at 0. A count of 0 skips that part. The exit status is 1 if a row misses its target.
"""

import argparse
import functools
import itertools
import multiprocessing
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from typing import NamedTuple

import rtskit
from rtskit.maps import KINDS, check_map, new_map

SYMMETRIES = {"mirrored": True, "unmirrored": False}

Row = tuple[str, bool]  # a finding, and whether it meets its target

rules_named = functools.cache(rtskit.load_rules)


class Measured(NamedTuple):
    """One map. A spread is how far the largest seat's figure lies above the smallest's."""

    resources: float
    land: float
    resource_distance: float
    rival_distance: float
    reaches_all: bool
    seconds: float


def maps(options: argparse.Namespace, pool: Executor) -> Iterator[Row]:
    for players, kind, symmetry in itertools.product(
        options.players, options.kinds, options.symmetries
    ):
        job = functools.partial(_measure, options.rules, players, kind, SYMMETRIES[symmetry])
        found = list(pool.map(job, range(options.seeds), chunksize=10))
        worst = Measured(*map(max, zip(*found, strict=True)))
        reach = sum(each.reaches_all for each in found)
        text = (
            f"{kind}, {players} players, {symmetry}, {len(found)} seeds: worst spread of resources "
            f"{worst.resources:.1%}, land {worst.land:.1%}, walk to resources "
            f"{worst.resource_distance:.1%}, to a rival {worst.rival_distance:.1%}; "
            f"all reach on {reach}; median "
            f"{statistics.median(each.seconds for each in found) * 1000:.0f} ms a map"
        )
        even = worst.resources == 0 and worst.land <= 0.02 and worst.resource_distance <= 0.05
        yield text, even and reach == len(found)


def games(options: argparse.Namespace, pool: Executor) -> Iterator[Row]:
    """Seats are shuffled among the starts, so wins are also counted by where a start lies."""
    land_kinds = [kind for kind in options.kinds if kind != "islands"]
    for symmetry, kind in itertools.product(options.symmetries, land_kinds):
        job = functools.partial(_mirror, options.rules, options.bot, kind, SYMMETRIES[symmetry])
        decided = [won for won in pool.map(job, range(options.games)) if won]
        text = (
            f"{kind}, {symmetry}, {options.bot} v itself: {len(decided)} of {options.games} decided"
        )
        if not decided:
            yield text, False
            continue
        shares = [statistics.mean(column) for column in zip(*decided, strict=True)]
        text += "; seat 0 wins {:.1%}, the left start {:.1%}, the upper {:.1%}".format(*shares)
        yield text, all(0.45 <= share <= 0.55 for share in shares)


def _measure(rules: str, players: int, kind: str, symmetric: bool, seed: int) -> Measured:
    began = time.process_time()
    made = new_map(rules_named(rules), players, kind, seed, symmetric=symmetric)
    seconds = time.process_time() - began
    seats = check_map(made, rules_named(rules)).seats
    spreads = (_spread([getattr(seat, name) for seat in seats]) for name in Measured._fields[:4])
    return Measured(*spreads, all(seat.reaches_all for seat in seats), seconds)


def _spread(figures: list[float | None]) -> float:
    if not any(figures):
        return 0
    return max(figures) / min(figures) - 1 if all(figures) else float("inf")


def _mirror(rules: str, bot: str, kind: str, symmetric: bool, seed: int) -> tuple[bool, ...]:
    """Whether the winner had seat 0, the left start and the upper start. Empty for a draw."""
    made = new_map(rules_named(rules), 2, kind, seed, symmetric=symmetric)
    winners = rtskit.play(rules_named(rules), [bot, bot], map=made, seed=seed).winners
    if len(winners) != 1:
        return ()
    winner, loser = made.starts[winners[0]], made.starts[1 - winners[0]]
    return winners == [0], winner < loser, winner[::-1] < loser[::-1]


def main() -> int:
    parser = argparse.ArgumentParser(description="How fair generated maps are.")
    parser.add_argument("--seeds", type=int, default=1000, help="maps measured for each row")
    parser.add_argument("--games", type=int, default=1000, help="mirror matches for each row")
    parser.add_argument("--bot", default="commander")
    parser.add_argument("--rules", default="skirmish")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--players", nargs="+", type=int, default=range(1, 9))
    parser.add_argument("--symmetries", nargs="+", choices=SYMMETRIES, default=list(SYMMETRIES))
    parser.add_argument("--jobs", type=int, help="processes; by default one for each core")
    options, missed = parser.parse_args(), False
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn")) as pool:
        for part, count in ((maps, options.seeds), (games, options.games)):
            for text, met in part(options, pool) if count > 0 else ():
                print("ok  " if met else "MISS", text, flush=True)
                missed |= not met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
