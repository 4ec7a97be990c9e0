"""The engine's speed on one core, beside its peers.

    python benchmarks/engine.py [ROW...] [--peers PYTHON] [--json FILE]

PYTHON is an environment with benchmarks/peers/requirements.txt installed. Each row runs in a fresh
process, after a warm-up. Times are by the wall clock, so use a quiet machine.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np

import rtskit
from rtskit.cli.output import print_table
from rtskit.model.files import check_writable, write_atomically

PEERS = Path(__file__).parent / "peers"


class Figure(NamedTuple):
    measure: str
    value: float
    unit: str
    detail: str = ""


def timed(function, *arguments):
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


def army(world, seat):
    return world.units[world.units["owner"] == seat]


def centre(units):
    return units["x"].mean(), units["y"].mean()


def charge(world, seat):
    """Send a seat's idle units at the middle of the enemy."""
    own = army(world, seat)
    idle = own[own["order"] == rtskit.Order.IDLE]
    return rtskit.Orders().attack_move(idle, centre(army(world, 1 - seat)))


def marines_fight(seed):
    """Living-unit ticks and seconds, from the first order to the end of the game."""
    from rtskit.maps import map_for_play

    rules = rtskit.load_rules("marines")
    world = rtskit.World(rules, map_for_play(rules, seed=seed), seed=seed)
    # Counting the living at each tick would be timed too, so a twin plays the same game for that.
    twin, unit_ticks, seconds = world.copy(), 0, 0.0
    while not world.over:
        for seat in (0, 1):
            orders = charge(world, seat)
            if len(orders):
                seconds += timed(world.give, seat, orders)
                twin.give(seat, orders)
        seconds += timed(world.step, rules.ticks(5))
        while twin.tick < world.tick:
            unit_ticks += int((twin.units["owner"] >= 0).sum())
            twin.step()
    assert world.hash() == twin.hash() and not world.timed_out
    return unit_ticks, seconds


def fight(seeds=20):
    marines_fight(seeds)
    unit_ticks, seconds = np.sum([marines_fight(seed) for seed in range(seeds)], axis=0)
    detail = f"50 v 50 marines, {seeds} whole fights"
    return [fight_figure("rtskit", unit_ticks / seconds, detail)]


def fight_figure(simulator, rate, detail):
    return Figure(f"fight: {simulator}", rate / 1e6, "M unit-ticks/s", detail)


def run_peer(python, script):
    done = subprocess.run([python, PEERS / script], stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def smax(python):
    rows = run_peer(python, "smax_fight.py")

    def best(label, **wanted):
        row = max((r for r in rows if wanted.items() <= r.items()), key=lambda r: r["rate"])
        detail = f"its best: {row['scenario']}, batch {row['batch']}, {row['alive']:.0%} alive"
        return fight_figure(label, row["rate"], detail)

    return [
        best("SMAX", observations=True),
        best("SMAX, 50 v 50", observations=True, scenario="50m"),
        best("SMAX, no observations", observations=False),
        best("SMAX, no observations, 50 v 50", observations=False, scenario="50m"),
    ]


def magent(python):
    rows = run_peer(python, "magent_fight.py")

    def best(label, rate, among):
        row = max(among, key=lambda row: row[rate])
        return fight_figure(label, row[rate], f"its best: {row['units']:,} units")

    same_size = [row for row in rows if row["units"] == 98]
    return [
        best("MAgent2 core, step only", "rate", rows),
        best("MAgent2 core, step only, 49 v 49", "rate", same_size),
        best("MAgent2 core, with orders and deaths", "whole_rate", rows),
        best("MAgent2 core, with orders and deaths, 49 v 49", "whole_rate", same_size),
    ]


def skirmish(seeds=10):
    rtskit.play(seed=seeds)
    results = [rtskit.play(seed=seed) for seed in range(seeds)]
    assert not any(result.forfeits for result in results)
    speed = sum(r.game_seconds for r in results) / sum(r.wall_seconds for r in results)
    slowest = min(r.game_seconds / r.wall_seconds for r in results)
    detail = f"commander v commander, {seeds} games; slowest {slowest:,.0f}"
    return [Figure("skirmish", speed, "x real time", detail)]


def crowd_world(obstacles, side=512, squads=50, squad_size=100):
    """Two lines of squads that face each other across the middle of the map."""
    walkable = np.ones((side, side), bool)
    random = np.random.default_rng(0)
    while 1 - walkable.mean() < obstacles:
        (x, y), (width, height) = random.integers(0, side, 2), random.integers(2, 7, 2)
        walkable[y : y + height, x : x + width] = False
    field = rtskit.Map(walkable, starts=((1, 1), (side - 1, side - 1)))
    world = rtskit.World(rtskit.load_rules("marines"), field, 2, populate=False)
    orders = [rtskit.Orders(), rtskit.Orders()]
    for y in (np.arange(squads) + 0.5) * side / squads:
        for seat, x in enumerate((side / 2 - 12, side / 2 + 12)):
            squad = world.add("marine", seat, (x, y), squad_size)
            orders[seat].attack_move(squad, (side - x, y))
    return world, orders


def crowd(obstacles):
    """Timed from the first order until half have fallen, since a thinning crowd is easier."""
    marines_fight(0)
    world, orders = crowd_world(obstacles)
    units, per_second = len(world.units), world.rules.ticks_per_second
    seconds = sum(timed(world.give, seat, orders[seat]) for seat in (0, 1))
    while len(world.units) > units / 2:
        assert not world.over, "the armies did not fight"
        seconds += timed(world.step, per_second)
    name = f"crowd, {obstacles:.0%} obstacles"
    detail = f"{units:,} marines on 512 x 512, for {world.tick} ticks, until half had fallen"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return [
        Figure(name, world.tick / per_second / seconds, "x real time", detail),
        Figure(f"{name}: memory", peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024), "MB"),
    ]


def copy(ticks=16, repeats=200):
    """A copy of a 200-unit skirmish world as its armies meet, against its next ticks."""
    from rtskit.maps import map_for_play

    rules = rtskit.load_rules("skirmish")
    world = rtskit.World(rules, map_for_play(rules))
    ends = world.map.starts[:2]
    for seat in (0, 1):
        count = (200 - len(world.units)) // (2 - seat)
        squad = world.add("marine", seat, ends[seat], count)
        world.give(seat, rtskit.Orders().attack_move(squad, ends[1 - seat]))
    while not world.over and not world.stats[0]["damage_dealt"]:
        world.step()
    tick = statistics.median(timed(world.copy().step, ticks) for _ in range(repeats)) / ticks
    seconds = statistics.median(timed(world.copy) for _ in range(repeats))
    detail = f"{len(world.units)} units: {seconds * 1e6:.0f} us a copy, {tick * 1e6:.1f} us a tick"
    return [Figure("copy", seconds / tick, "ticks", detail)]


def recording(seeds=5):
    def play(seed, path=None):
        return min(timed(lambda: rtskit.play(seed=seed, replay=path)) for _ in range(2))

    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{seed}.rtsr") for seed in range(seeds)]
        plain, recorded = np.sum([(play(s), play(s, path)) for s, path in enumerate(paths)], axis=0)
        largest = max(paths, key=lambda path: path.stat().st_size)
        game = rtskit.replay(largest)
        ticks = np.random.default_rng(0).integers(0, game.ticks, 50)
        seek = max(timed(game.frame, tick) for tick in ticks)
        minutes = f"the largest of {seeds}: {game.game_seconds / 60:.1f} minutes"
        return [
            Figure("recording", 100 * (recorded / plain - 1), "% slower", "writing included"),
            Figure("recording: size", largest.stat().st_size / 1e6, "MB", minutes),
            Figure("recording: seek", seek * 1e3, "ms", "the worst of 50"),
        ]


def command_seconds(*arguments, **environment):
    command = [sys.executable, "-m", "rtskit", *arguments]
    environment = os.environ | environment
    return timed(lambda: subprocess.run(command, env=environment, capture_output=True, check=True))


def cold():
    with tempfile.TemporaryDirectory() as cache:
        first, second = (command_seconds("play", NUMBA_CACHE_DIR=cache) for _ in range(2))
    detail = f"`rtskit play` took {first:.1f} s, then {second:.1f} s"
    return [Figure("cold compile", first - second, "s", detail)]


def start():
    warm = statistics.median(command_seconds("play", "--ticks", "1") for _ in range(5))
    usage = statistics.median(command_seconds("--help") for _ in range(5))
    return [
        Figure("warm start", warm, "s", "`rtskit play --ticks 1`"),
        Figure("--help", usage, "s"),
    ]


ROWS = {
    "fight": fight,
    "smax": smax,
    "magent": magent,
    "skirmish": skirmish,
    "crowd": partial(crowd, 0.0),
    "crowd-obstacles": partial(crowd, 0.1),
    "copy": copy,
    "recording": recording,
    "cold": cold,
    "start": start,
}
PEER_ROWS = ("smax", "magent")


def use_one_core():
    """Child processes inherit both settings."""
    os.environ["OMP_NUM_THREADS"] = "1"
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    else:
        print("This system cannot pin a process, so SMAX may use several cores.", file=sys.stderr)


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of: {', '.join(ROWS)}")
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("--json", metavar="FILE", help="also write the figures to this file")
    arguments = parser.parse_args()
    possible = [row for row in ROWS if arguments.peers or row not in PEER_ROWS]
    for row in set(arguments.rows) - set(possible):
        parser.error(f"{row} needs --peers" if row in ROWS else f"unknown row {row!r}")
    arguments.rows = arguments.rows or possible
    if arguments.json:
        try:
            check_writable(arguments.json)
        except rtskit.InputError as error:
            parser.error(str(error))
    return arguments


def main():
    arguments = parse_arguments()
    use_one_core()
    figures = []
    for row in arguments.rows:
        print(f"Measuring {row}...", file=sys.stderr)
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            peers = [arguments.peers] if row in PEER_ROWS else []
            figures += fresh.submit(ROWS[row], *peers).result()
    rows = ([f.measure, f"{f.value:,.2f}", f.unit, f.detail] for f in figures)
    print_table(["measure", "value", "unit", "detail"], rows)
    if arguments.json:
        with write_atomically(arguments.json) as file:
            file.write(json.dumps([figure._asdict() for figure in figures], indent=2).encode())


if __name__ == "__main__":
    main()
