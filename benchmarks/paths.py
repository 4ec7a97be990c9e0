"""Time `Grid` against other Python pathfinders, through the Python call, with points returned.

    pip install pyastar2d tcod w9-pathfinding dijkstra3d
    python benchmarks/paths.py [FOLDER of Moving AI maps and scenarios]

Without a folder it uses generated caves and mazes. Each peer gets its map ready beforehand, and the
fastest on each map is the one compared. Only w9-pathfinding and SciPy solve exactly our problem:
the others cut corners, and pyastar2d's diagonals cost 1.
"""

import argparse
import math
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import geometric_mean, median

import dijkstra3d
import numpy as np
import pyastar2d
import tcod.path
from scipy import ndimage, sparse
from scipy.sparse import csgraph
from w9_pathfinding import envs, pf

import rtskit
from rtskit.nav import Grid

Query = list[int]  # start x, y and goal x, y
Case = tuple[str, np.ndarray, list[Query]]


def real_cases(folder: Path, count: int) -> Iterator[Case]:
    """Each map, with scenarios evenly spread from its shortest to its longest."""
    for file in sorted(folder.rglob("*.map.scen")):
        rows = np.loadtxt(file, skiprows=1, usecols=range(4, 9))
        rows = rows[rows[:, 4].argsort()][np.linspace(0, len(rows) - 1, count).astype(int)]
        walkable = rtskit.load_map(file.with_suffix("")).walkable
        yield file.name.split(".")[0], walkable, rows[:, :4].astype(int).tolist()


def generated_cases(count: int, largest: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    for side in (side for side in (64, 256, 1024, 2048) if side <= largest):
        caves = ndimage.gaussian_filter(rng.normal(size=(side, side)), 4) > -0.02
        kinds = {"caves": caves, "maze1": maze(side, 1, rng), "maze8": maze(side, 8, rng)}
        for kind, walkable in kinds.items():
            grid = Grid(walkable)
            main_area = np.bincount(grid.areas[walkable]).argmax()
            cells = np.argwhere(grid.areas == main_area)[:, ::-1]
            queries = rng.choice(cells, (count, 2)).reshape(-1, 4).tolist()
            queries.sort(key=lambda query: grid.path(query[:2], query[2:]).length)
            yield f"{kind} {side}", walkable, queries


def maze(side: int, corridor: int, rng: np.random.Generator) -> np.ndarray:
    """A random spanning tree of square rooms, with walls one cell thick."""
    rooms = side // (corridor + 1)
    index = np.arange(rooms * rooms).reshape(rooms, rooms)
    a = np.concatenate([index[:, :-1], index[:-1]], axis=None)
    b = np.concatenate([index[:, 1:], index[1:]], axis=None)
    doors = sparse.coo_matrix((1 + rng.random(len(a)), (a, b)), (index.size, index.size))
    a, b = csgraph.minimum_spanning_tree(doors).nonzero()
    plan = np.zeros((2 * rooms, 2 * rooms), bool)
    plan[::2, ::2] = plan[a // rooms + b // rooms, a % rooms + b % rooms] = True
    widths = [corridor, 1] * rooms
    return plan.repeat(widths, axis=0).repeat(widths, axis=1)


def path_peers(walkable: np.ndarray) -> dict[str, Callable[..., object]]:
    weights = np.where(walkable, 1, np.inf).astype(np.float32)
    libtcod = tcod.path.AStar(walkable.astype(np.int8), diagonal=math.sqrt(2))
    w9_grid = envs.Grid(
        np.where(walkable, 1, -1).tolist(),
        diagonal_movement=envs.DiagonalMovement.only_when_no_obstacle,
        diagonal_movement_cost_multiplier=math.sqrt(2),
    )
    w9 = pf.AStar(w9_grid)
    return {
        "pyastar2d": lambda x, y, u, v: pyastar2d.astar_path(weights, (y, x), (v, u), True),
        "tcod": lambda x, y, u, v: libtcod.get_path(y, x, v, u),
        "w9": lambda x, y, u, v: w9.find_path((x, y), (u, v)),
    }


def field_peers(walkable: np.ndarray) -> dict[str, Callable[..., object]]:
    by_column, costs, graph = (
        np.array(walkable.T, order="F"),
        walkable.astype(np.int8),
        moves(walkable),
    )

    def libtcod(x: int, y: int) -> object:
        field = tcod.path.maxarray(walkable.shape, np.int32)
        field[y, x] = 0
        return tcod.path.dijkstra2d(field, costs, 70, 99, out=field)

    return {
        "dijkstra3d": lambda x, y: dijkstra3d.euclidean_distance_field(by_column, (x, y)),
        "tcod": libtcod,
        "scipy": lambda x, y: csgraph.dijkstra(graph, indices=y * walkable.shape[1] + x),
    }


def moves(walkable: np.ndarray) -> sparse.csr_matrix:
    bordered = np.pad(walkable, 1)
    y, x = np.nonzero(walkable)
    width, edges = walkable.shape[1], []
    for dx, dy in ((dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy):
        to_y, to_x = y + 1 + dy, x + 1 + dx
        free = bordered[to_y, to_x] & bordered[y + 1, to_x] & bordered[to_y, x + 1]
        cells = (y * width + x)[free]
        edges.append((np.full(len(cells), math.hypot(dx, dy)), cells, cells + dy * width + dx))
    lengths, a, b = map(np.concatenate, zip(*edges, strict=True))
    return sparse.csr_matrix((lengths, (a, b)), (walkable.size, walkable.size))


def seconds(call: Callable[..., object], queries: list[Query]) -> float:
    """Mean processor time a call. The first call, which may compile, is not counted."""
    call(*queries[0])
    start = time.process_time()
    for query in queries:
        call(*query)
    return (time.process_time() - start) / len(queries)


def fastest(peers: dict[str, Callable[..., object]], queries: list[Query]) -> tuple[float, str]:
    return min((seconds(call, queries), name) for name, call in peers.items())


def compare(name: str, walkable: np.ndarray, queries: list[Query]) -> tuple[float, ...]:
    """Print a map's row, and return its four ratios."""
    grid, peers = Grid(walkable), path_peers(walkable)
    path = seconds(lambda x, y, u, v: grid.path((x, y), (u, v)), queries)
    peer_path, path_peer = fastest(peers, queries)

    def edit_and_query(x: int, y: int, u: int, v: int) -> None:
        grid.set_walkable([(x, y)], False)
        grid.set_walkable([(x, y)], True)
        grid.path((x, y), (u, v))

    longest = queries[-max(len(queries) // 10, 2) :]
    long_query = fastest(peers, longest)[0]
    build = seconds(lambda x, y, u, v: Grid(walkable).path((x, y), (u, v)), longest) / long_query
    edit = seconds(edit_and_query, longest) / long_query

    goals = [query[2:] for query in queries[:: max(len(queries) // 4, 1)]]
    field = seconds(lambda x, y: grid.distances([(x, y)]), goals)
    peer_field, field_peer = fastest(field_peers(walkable), goals)
    print(
        f"| {name} | {path * 1e6:,.0f} | {path_peer} {peer_path * 1e6:,.0f} "
        f"| {peer_path / path:.1f}× | {build:.2f} | {edit:.2f} "
        f"| {field * 1e3:.2f} | {field_peer} {peer_field * 1e3:.2f} | {peer_field / field:.1f}× |",
        flush=True,
    )
    return peer_path / path, build, edit, peer_field / field


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, help="Moving AI maps and scenarios")
    parser.add_argument("--queries", type=int, default=50, help="paths timed on each map")
    parser.add_argument("--largest", type=int, default=2048, help="side of generated maps")
    options = parser.parse_args()
    if options.folder:
        cases = real_cases(options.folder, options.queries)
    else:
        cases = generated_cases(options.queries, options.largest)
    print("| Map | Path, µs | Peer | Gain | Build | Edit | Field, ms | Peer | Gain |")
    print("|---" * 9 + "|")
    if not (ratios := [compare(*case) for case in cases]):
        parser.error("found no maps")
    paths, builds, edits, fields = zip(*ratios, strict=True)
    for title, gains in (("Paths", paths), ("Distance fields", fields)):
        print(f"\n{title}: {geometric_mean(gains):.1f}× (geometric mean), least {min(gains):.1f}×")
    for title, costs in (("Build", builds), ("Edit", edits)):
        print(
            f"\n{title}, with a long query, in long queries of the fastest peer: "
            f"median {median(costs):.2f}, most {max(costs):.2f}"
        )


if __name__ == "__main__":
    main()
