"""How strong the shipped bots are.

    python benchmarks/strength.py MAPS [--only ROW ...] [--jobs N]

MAPS holds movingai/sc1 and movingai/wc3maps512. Seeds start at 0; tuning uses 10,000 and up.
The exit status is 1 if a row misses its target.
"""

import argparse
import multiprocessing
import statistics
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import rtskit
from rtskit.ai.situation import distances, place

SPARRING = ("rush", "turtle", "expand")
MAP_SETS = ("sc1", "wc3maps512")

Row = tuple[str, bool | None]  # a finding, and whether it meets its target, if it has one


class AttackMove(rtskit.Bot):
    """Sends each idle unit at the nearest enemy."""

    def act(self, obs: rtskit.Observation) -> rtskit.Orders:
        orders, mobile = rtskit.Orders(), obs.rules.types["speed"][obs.units["type"]] > 0
        for unit in obs.units[mobile & (obs.units["order"] == rtskit.Order.IDLE)]:
            orders.attack_move(unit, obs.enemies[distances(obs.enemies, place(unit)).argmin()])
        return orders


class NearestPatches(rtskit.Bot):
    """Spreads its workers over the patches nearest to its base, as many to each as can work."""

    def act(self, obs: rtskit.Observation) -> rtskit.Orders:
        workers, patches = obs.mine("worker"), obs.patches
        patches = patches[distances(patches, obs.game.map.starts[0]).argsort()]
        places = np.repeat(patches, obs.rules.types["gatherers"][patches["type"]])
        return rtskit.Orders(wait=obs.game.tick_limit).gather(workers, places[: len(workers)])


def sparring(options: argparse.Namespace) -> Iterator[Row]:
    for rival in SPARRING:
        result = rtskit.match("skirmish", "commander", rival, games=100, jobs=options.jobs)
        razed = result.wins_by_razing / max(result.wins, 1)
        text = f"commander v {rival}: {_tally(result)}, {razed:.0%} of wins by razing"
        yield text, result.score >= 0.75 and razed >= 0.8 and not any(result.forfeits)


def battles(options: argparse.Namespace) -> Iterator[Row]:
    for rules in ("tanks", "marines"):
        result = rtskit.match(rules, "commander", AttackMove, games=100, jobs=options.jobs)
        yield f"commander v attack-move in {rules}: {_tally(result)}", result.score > 0.5


def gathering(options: argparse.Namespace) -> Iterator[Row]:
    for name, bot in (("commander", "commander"), ("the nearest patches", NearestPatches)):
        scores = [rtskit.play("gathering", [bot], seed=seed).scores[0] for seed in range(50)]
        yield f"gathering, {name}: {statistics.mean(scores):,.0f} over {len(scores)} maps", None


def maps(options: argparse.Namespace) -> Iterator[Row]:
    folders = [options.maps / "movingai" / name for name in MAP_SETS]
    files = sorted(file for folder in folders for file in folder.glob("*.map"))
    for bot in ("commander", *SPARRING):
        razed = _in_parallel(options, _razes_idle, [bot] * len(files), files)
        missed = [file.name for file, done in zip(files, razed, strict=True) if not done]
        text = f"{bot} razes idle on {sum(razed)} of {len(files)} maps {' '.join(missed)}"
        yield text.strip(), bool(files) and not missed


def seats(options: argparse.Namespace) -> Iterator[Row]:
    decided = [won for won in _in_parallel(options, _mirror_winners, range(1000)) if won]
    share = decided.count([0]) / len(decided)
    text = f"commander v itself: seat 0 wins {share:.1%} of {len(decided)} decided games"
    yield text, 0.45 <= share <= 0.55


def _razes_idle(bot: str, file: Path) -> bool:
    result = rtskit.play("skirmish", [bot, "idle"], map=file)
    return result.winners == [0] and result.ending != "time limit"


def _mirror_winners(seed: int) -> list[int]:
    return rtskit.play("skirmish", ["commander", "commander"], seed=seed).winners


def _in_parallel(options: argparse.Namespace, function: Callable, *arguments: object) -> list:
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn")) as pool:
        return list(pool.map(function, *arguments))


def _tally(result: "rtskit.lab.MatchResult") -> str:
    return f"{result.score:.0%} ({result.wins} won, {result.draws} drawn, {result.losses} lost)"


def main() -> int:
    rows = {row.__name__: row for row in (sparring, battles, gathering, maps, seats)}
    parser = argparse.ArgumentParser(description="How strong the shipped bots are.")
    parser.add_argument("maps", type=Path, help="the folder that holds movingai/")
    parser.add_argument("--only", nargs="+", choices=rows, default=list(rows))
    parser.add_argument("--jobs", type=int, help="processes; by default one for each core")
    options = parser.parse_args()
    if "maps" in options.only and not (options.maps / "movingai").is_dir():
        parser.error(f"{options.maps} holds no movingai folder")
    missed = False
    for name in options.only:
        for text, met in rows[name](options):
            print({True: "ok  ", False: "MISS", None: "    "}[met], text, flush=True)
            missed |= met is False
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
