"""The maps, queries and costs that benchmarks/paths.py measures on."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse import csgraph

import rtskit
from rtskit.nav import Grid

Query = list[int]  # start x, y and goal x, y
Case = tuple[str, np.ndarray, list[Query]]  # the queries go from shortest to longest
SHORT = 16  # tiles


def scenarios(folder: Path) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each Moving AI map's name and cells, and its queries with their published lengths."""
    for file in sorted(folder.rglob("*.map.scen")):
        rows = np.loadtxt(file, skiprows=1, usecols=range(4, 9))
        yield file.name.split(".")[0], rtskit.load_map(file.with_suffix("")).walkable, rows


def real_cases(folder: Path, count: int) -> Iterator[Case]:
    """Each map, with scenarios evenly spread from its shortest to its longest."""
    for name, walkable, rows in scenarios(folder):
        spread = np.linspace(0, len(rows) - 1, _share(count, max(walkable.shape))).astype(int)
        yield name, walkable, rows[rows[:, 4].argsort()][spread, :4].astype(int).tolist()


def generated_cases(count: int, largest: int) -> Iterator[Case]:
    """Caves and two mazes of each size, with random queries in their largest area."""
    rng = np.random.default_rng(0)
    for side in (side for side in (64, 256, 1024, 2048) if side <= largest):
        caves = ndimage.gaussian_filter(rng.normal(size=(side, side)), 4) > -0.02
        kinds = {"caves": caves, "maze1": maze(side, 1, rng), "maze8": maze(side, 8, rng)}
        for kind, walkable in kinds.items():
            grid = Grid(walkable)
            main_area = np.bincount(grid.areas[walkable]).argmax()
            cells = np.argwhere(grid.areas == main_area)[:, ::-1]
            queries = rng.choice(cells, (_share(count, side), 2)).reshape(-1, 4).tolist()
            queries.sort(key=lambda query: grid.path(query[:2], query[2:]).length)
            yield f"{kind} {side}", walkable, queries


def _share(count: int, side: int) -> int:
    """Fewer queries on large maps, where a peer takes up to a second for one."""
    return max(min(count, count * 400 // side), 2)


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


def short_queries(grid: Grid, queries: list[Query]) -> list[Query]:
    """The first few steps of each query."""
    ways = (grid.path(query[:2], query[2:]).points[: SHORT + 1] for query in queries)
    return [way[[0, -1]].ravel().tolist() for way in ways]


def cost_arrays(shape: tuple[int, ...]) -> dict[str, np.ndarray]:
    """Three kinds of costs, as float32 from 1 up, which every peer accepts."""
    rng = np.random.default_rng(1)
    hills = ndimage.zoom(rng.normal(size=[side // 16 + 2 for side in shape]), 16, order=1)
    y, x = np.indices(shape)
    kinds = {
        "danger": 1 + 20 * (hills[: shape[0], : shape[1]] - 0.5).clip(0),
        "roads": np.where((x % 32 < 2) | (y % 32 < 2), 1, 3),
        "rough": rng.integers(1, 10, shape),
    }
    return {kind: costs.astype(np.float32) for kind, costs in kinds.items()}
