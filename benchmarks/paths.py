"""Time `Grid` against other Python pathfinders, through the Python call, with points returned.

    pip install -r benchmarks/peers/nav-requirements.txt
    python benchmarks/paths.py [FOLDER of Moving AI maps and scenarios]

It uses the folder's maps, then generated caves and mazes, and ends with a line for each target.
Each peer gets its map ready beforehand, and the fastest in each measure is the one compared. Only
w9-pathfinding and SciPy solve exactly our problem: the others cut corners, and pyastar2d's
diagonals cost 1.
"""

import argparse
import math
import time
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from statistics import geometric_mean

import dijkstra3d
import numpy as np
import pyastar2d
import tcod.path
from path_cases import Query, cost_arrays, generated_cases, real_cases, scenarios, short_queries
from scipy import sparse
from scipy.sparse import csgraph
from w9_pathfinding import envs, pf

from rtskit.nav import Costs, Grid

Peers = dict[str, Callable[..., object]]
LEAST_SECONDS = 0.01  # quick calls are repeated for this long

# Gains over the fastest peer: the least allowed for the geometric mean, and for any one map.
GAINS = {
    "paths": (20, 2),
    "fields": (4, 0),
    "danger": (2, 0),
    "roads": (2, 0),
    "rough": (2, 0),
    "short": (2, 0),
    "unprepared": (2, 0),
    "weighted fields": (2, 0),
}
# With a long query, in long queries of the fastest peer: the most allowed on any map.
PRICES = {"build": 10, "edit": 1}
LEGEND = """
danger, roads, rough: weighted paths with prepared costs. short: 16 steps through danger.
unprepared: danger as a plain array. build, edit: with a long query, in the peer's long queries.
"""


def path_peers(walkable: np.ndarray, costs: np.ndarray | None = None) -> Peers:
    weights = np.where(walkable, 1 if costs is None else costs, np.inf).astype(np.float32)
    tcod_costs = walkable.astype(np.int8) if costs is None else walkable * costs
    libtcod = tcod.path.AStar(tcod_costs, diagonal=math.sqrt(2))
    w9_grid = envs.Grid(
        np.where(walkable, weights, -1).tolist(),
        diagonal_movement=envs.DiagonalMovement.only_when_no_obstacle,
        diagonal_movement_cost_multiplier=math.sqrt(2),
    )
    w9 = pf.AStar(w9_grid)
    return {
        "pyastar2d": lambda x, y, u, v: pyastar2d.astar_path(weights, (y, x), (v, u), True),
        "tcod": lambda x, y, u, v: libtcod.get_path(y, x, v, u),
        "w9": lambda x, y, u, v: w9.find_path((x, y), (u, v)),
    }


def field_peers(walkable: np.ndarray, costs: np.ndarray | None = None) -> Peers:
    """`costs` are whole numbers, as tcod takes no others."""
    tcod_costs = (walkable if costs is None else walkable * costs).astype(np.int8)
    by_column = np.array(
        (walkable if costs is None else np.where(walkable, costs, np.inf)).T, order="F"
    )
    in_3d = dijkstra3d.euclidean_distance_field if costs is None else dijkstra3d.distance_field
    graph = moves(tcod_costs)

    def libtcod(x: int, y: int) -> object:
        field = tcod.path.maxarray(walkable.shape, np.int32)
        field[y, x] = 0
        return tcod.path.dijkstra2d(field, tcod_costs, 70, 99, out=field)

    return {
        "dijkstra3d": lambda x, y: in_3d(by_column, (x, y)),
        "tcod": libtcod,
        "scipy": lambda x, y: csgraph.dijkstra(graph, indices=y * walkable.shape[1] + x),
    }


def moves(costs: np.ndarray) -> sparse.csr_matrix:
    """The graph of legal steps. A cost of 0 is a wall."""
    height, width = costs.shape
    bordered = np.pad(costs, 1)
    steps = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]

    def shifted(dx: int, dy: int) -> np.ndarray:
        return bordered[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width] > 0

    legal = [(costs > 0) & shifted(x, y) & shifted(x, 0) & shifted(0, y) for x, y in steps]
    cells, step = np.divmod(np.flatnonzero(np.stack(legal, axis=-1)), 8)
    to = cells + (np.array(steps) @ (1, width))[step]
    lengths = np.hypot(*np.transpose(steps))[step] * (costs.take(cells) + costs.take(to)) / 2
    return sparse.csr_matrix((lengths, (cells, to)), (costs.size, costs.size))


def seconds(call: Callable[..., object], queries: list[Query], to_beat: float = math.inf) -> float:
    """Mean processor time a call, or inf as soon as that must exceed `to_beat`."""
    start, rounds = time.process_time(), 0
    # Reading the clock is a system call, too slow to put between quick queries.
    watched = 1e-4 < to_beat < math.inf
    while (spent := time.process_time() - start) < LEAST_SECONDS or not rounds:
        rounds += 1
        for query in queries:
            call(*query)
            if watched and time.process_time() - start > to_beat * rounds * len(queries):
                return math.inf
    return spent / rounds / len(queries)


def race(
    ours: Callable[..., object], peers: Peers, queries: list[Query]
) -> tuple[float, float, str]:
    """Our time a call, the fastest peer's, and its name. First calls are not counted."""
    best, winner = math.inf, ""
    for name, call in peers.items():
        call(*queries[0])
        best, winner = min((best, winner), (seconds(call, queries, best), name))
    ours(*queries[0])
    return seconds(ours, queries), best, winner


def measure(walkable: np.ndarray, queries: list[Query]) -> dict[str, tuple[float, float, str]]:
    """The result of each race on one map."""
    grid, peers = Grid(walkable), path_peers(walkable)
    longest = queries[-max(len(queries) // 10, 2) :]
    goals = [query[2:] for query in queries[::8]]

    def path_over(costs: Costs | np.ndarray | None) -> Callable[..., object]:
        return lambda x, y, u, v: grid.path((x, y), (u, v), costs=costs)

    def edit_and_query(x: int, y: int, u: int, v: int) -> None:
        grid.set_walkable([(x, y)], False)
        grid.set_walkable([(x, y)], True)
        grid.path((x, y), (u, v))

    races = {
        "paths": race(path_over(None), peers, queries),
        "build": race(lambda x, y, u, v: Grid(walkable).path((x, y), (u, v)), peers, longest),
        "fields": race(lambda x, y: grid.distances([(x, y)]), field_peers(walkable), goals),
    }
    edit_and_query(*longest[0])
    races["edit"] = seconds(edit_and_query, longest), *races["build"][1:]
    for kind, costs in cost_arrays(walkable.shape).items():
        prepared, peers = Costs(costs), path_peers(walkable, costs)
        races[kind] = race(path_over(prepared), peers, queries[1::2])
        if kind == "danger":
            races["unprepared"] = seconds(path_over(costs), queries[1::2]), *races[kind][1:]
            races["short"] = race(path_over(prepared), peers, short_queries(grid, queries))
    races["weighted fields"] = race(
        lambda x, y: grid.distances([(x, y)], costs=prepared), field_peers(walkable, costs), goals
    )
    return races


def count_optimal(folder: Path) -> tuple[int, int]:
    """How many scenarios get their published length, and how many there are."""
    right = total = 0
    for _, walkable, rows in scenarios(folder):
        lengths = [path.length for path in Grid(walkable).paths(rows[:, :2], rows[:, 2:4])]
        rounded = (rows[:, 4].round(2) == rows[:, 4]).all()  # some files keep two decimals
        right += (abs(lengths - rows[:, 4]) <= (0.00501 if rounded else 1e-5)).sum()
        total += len(rows)
    return right, total


def summarise(title: str, gains: dict[str, dict[str, float]]) -> None:
    """Print a line for each target. `gains` is the peer's time over ours, by map and measure."""
    print(f"\n{title}, {len(gains)} maps")
    for name, (mean_target, least_target) in GAINS.items():
        mean = geometric_mean(row[name] for row in gains.values())
        least, worst = min((row[name], map_name) for map_name, row in gains.items())
        met = mean >= mean_target and least >= least_target
        print(
            f"  {'met   ' if met else 'MISSED'} {name}: {mean:.2f}× (geometric mean; target "
            f"{mean_target}×), least {least:.1f}× on {worst}"
        )
    for name, target in PRICES.items():
        most, worst = max((1 / row[name], map_name) for map_name, row in gains.items())
        verdict = "met   " if most <= target else "MISSED"
        print(f"  {verdict} {name}: at most {most:.2f} (target {target}), on {worst}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, help="Moving AI maps and scenarios")
    parser.add_argument("--queries", type=int, default=40, help="paths timed on a small map")
    parser.add_argument("--largest", type=int, default=2048, help="side of generated maps")
    options = parser.parse_args()
    real = list(real_cases(options.folder, options.queries)) if options.folder else []
    if options.folder and not real:
        parser.error(f"found no .map.scen files in {options.folder}")
    print(LEGEND)
    print("| Map | Path, µs | Peer | " + " | ".join([*GAINS, *PRICES]) + " |")
    print("|---" * (3 + len(GAINS) + len(PRICES)) + "|")
    gains = {}
    for name, walkable, queries in chain(real, generated_cases(options.queries, options.largest)):
        races = measure(walkable, queries)
        row = gains[name] = {kind: peer / ours for kind, (ours, peer, _) in races.items()}
        ours, peer, winner = races["paths"]
        cells = [name, f"{ours * 1e6:,.0f}", f"{winner} {peer * 1e6:,.0f}"]
        cells += [f"{row[kind]:.1f}×" for kind in GAINS] + [
            f"{1 / row[kind]:.2f}" for kind in PRICES
        ]
        print("| " + " | ".join(cells) + " |", flush=True)
    names = list(gains)
    groups = {"Moving AI": names[: len(real)], "Generated": names[len(real) :]}
    for title, group in groups.items():
        if group:
            summarise(title, {name: gains[name] for name in group})
    if all(groups.values()):
        summarise("All", gains)
    if real:
        print(
            "\nScenarios with the published length: {:,} of {:,}".format(
                *count_optimal(options.folder)
            )
        )


if __name__ == "__main__":
    main()
