"""Time the survey and the fields through the Python call, beside NumPy and SciPy equivalents.

    python benchmarks/fields.py

Each equivalent must give our answer, or the run stops. The exception is marked: convolution is the
quick way to influence, but it moves every unit to the centre of its cell and has one range for all.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import ndimage, signal, sparse
from scipy.sparse import csgraph
from scipy.spatial import KDTree

from rtskit.ai import spatial
from rtskit.nav import Grid

SIZES = ((128, 100), (1024, 1000))  # tiles a side, and units
RANGE, MARGIN, REACH = 6, 2, 16
Call = Callable[[], Any]
Row = tuple[str, Call, dict[str, Call]]  # a name, our call, and the equivalents by name


def stamped(
    shape: tuple[int, ...], units: np.ndarray, radius: int, profile: Callable
) -> np.ndarray:
    field = np.zeros(shape)
    ys, xs = np.arange(shape[0])[:, None] + 0.5, np.arange(shape[1]) + 0.5
    for x, y in units.tolist():
        rows, columns = (slice(max(0, int(at) - radius), int(at) + radius + 1) for at in (y, x))
        field[rows, columns] += profile(np.sqrt((xs[columns] - x) ** 2 + (ys[rows] - y) ** 2))
    return field


def convolved(shape: tuple[int, ...], units: np.ndarray, radius: int, profile: Callable) -> Any:
    counts = np.zeros(shape)
    np.add.at(counts, tuple(units.astype(int).T[::-1]), 1)
    stamp = profile(np.hypot(*np.ogrid[-radius : radius + 1, -radius : radius + 1]))
    return signal.fftconvolve(counts, stamp, "same")


def graph_of(walkable: np.ndarray, costs: np.ndarray) -> sparse.csr_array:
    """Both ways along every legal step, at its length times the mean cost of its two cells."""
    index, padded = np.arange(walkable.size).reshape(walkable.shape), np.pad(walkable, 1)
    height, width = walkable.shape
    tails, heads, lengths = [], [], []
    for dx, dy in ((1, 0), (0, 1), (1, 1), (-1, 1)):
        legal = walkable.copy()
        for x, y in ((dx, dy), (dx, 0), (0, dy)):
            legal &= padded[1 + y : 1 + y + height, 1 + x : 1 + x + width]
        tails.append(index[legal])
        heads.append(index[legal] + dx + dy * width)
        lengths.append(np.hypot(dx, dy) * (costs.flat[tails[-1]] + costs.flat[heads[-1]]) / 2)
    ends = np.concatenate(tails + heads), np.concatenate(heads + tails)
    return sparse.csr_array((np.concatenate(lengths * 2), ends), (index.size, index.size))


def field_rows(grid: Grid, units: np.ndarray) -> Iterator[Row]:
    shape = grid.walkable.shape
    nus = (shape, units, 2 * RANGE, lambda d: 0.5 * (d <= RANGE) + 0.5 * (d <= 2 * RANGE))
    fade = (shape, units, RANGE + MARGIN, lambda d: np.clip((RANGE + MARGIN - d) / MARGIN, 0, 1))
    for name, ours, same in (
        ("influence", lambda: spatial.influence(grid, units, RANGE), nus),
        ("threat", lambda: spatial.threat(grid, units, RANGE, margin=MARGIN).ground, fade),
    ):
        yield name, ours, {"NumPy": partial(stamped, *same), "~FFT": partial(convolved, *same)}

    graph = graph_of(grid.walkable, np.ones(shape))
    cells = units.astype(int) @ (1, grid.width)

    def walked() -> np.ndarray:
        field = np.zeros(grid.walkable.size)
        for cell in cells:
            walks = csgraph.dijkstra(graph, indices=cell, limit=REACH)
            near = np.flatnonzero(walks < REACH)
            field[near] += 1 - walks[near] / REACH
        return field.reshape(shape)

    yield (
        "walking influence",
        lambda: spatial.walking_influence(grid, units, REACH),
        {"SciPy, a whole-map array a unit": walked},
    )

    danger = spatial.threat(grid, units, RANGE).ground
    risks = graph_of(grid.walkable, 1 + danger)
    first, last = units.sum(axis=1).argmin(), units.sum(axis=1).argmax()
    yield (
        "safest path",
        lambda: spatial.safest_path(danger, units[first], units[last], grid).cost,
        {"SciPy, graph ready": lambda: csgraph.dijkstra(risks, indices=cells[first])[cells[last]]},
    )
    yield "safest spot", lambda: spatial.safest_spot(danger, units[0], REACH, grid), {}
    yield "front line", lambda: spatial.front_line(danger, danger[::-1], grid), {}


def steering_rows(grid: Grid, units: np.ndarray, enemies: np.ndarray) -> Iterator[Row]:
    spots = units[:, None] + np.random.default_rng(0).uniform(-0.7, 0.7, (len(units), 17, 2))
    flat = spots.reshape(-1, 2)

    def rings() -> np.ndarray:
        gaps = KDTree(enemies).query(flat)[0].reshape(-1, 17)
        return np.minimum(gaps * (20 / (RANGE - 1)), 20 - np.maximum(gaps - RANGE, 0))

    def cones() -> np.ndarray:
        pairs = KDTree(flat).sparse_distance_matrix(KDTree(enemies), RANGE, output_type="ndarray")
        return -10 * np.bincount(pairs["i"], 1 - pairs["v"] / RANGE, len(flat)).reshape(-1, 17)

    yield (
        "firing ring",
        lambda: spatial.firing_ring(enemies, RANGE).values(spots),
        {"k-d tree": rings},
    )
    yield "repulsion", lambda: spatial.repulsion(enemies, RANGE).values(spots), {"k-d tree": cones}

    trail, walls, ids = spatial.Trail(), spatial.wall_repulsion(grid), np.arange(len(units))

    def step() -> np.ndarray:
        field = spatial.firing_ring(enemies, RANGE) + spatial.retreat(enemies, RANGE).when(ids % 2)
        field += walls + spatial.spacing(units) + trail.mark(ids, units)
        return spatial.steer(field, units, grid)

    yield "steer by five terms", step, {}


def timed(call: Call) -> tuple[float, Any]:
    """The best time in ms, and the answer. A slow call is made once."""
    times: list[float] = []
    while sum(times) < 0.4:
        start = time.process_time()
        answer = call()
        times.append(time.process_time() - start)
    return 1000 * min(times), answer


def main() -> None:
    rng = np.random.default_rng(0)
    for side, count in SIZES:
        grid = Grid(ndimage.gaussian_filter(rng.normal(size=(side, side)), 5) > -0.02)
        land = np.argwhere(grid.areas == np.bincount(grid.areas[grid.walkable]).argmax())[:, ::-1]
        units, enemies = rng.choice(land, (2, count)) + rng.random((2, count, 2))
        regions: Row = ("regions and chokes", partial(spatial.find_regions, grid.walkable), {})
        print(f"\n{side} × {side} caves, {count:,} units a side (~ is approximate)")
        for name, ours, peers in (
            regions,
            *field_rows(grid, units),
            *steering_rows(grid, units, enemies),
        ):
            ours()  # compiles
            best, answer = timed(ours)
            line = f"{name:20}{best:9.3f} ms"
            for peer, call in peers.items():
                theirs, same = timed(call)
                if not peer.startswith("~"):
                    np.testing.assert_allclose(answer, same, rtol=1e-5, atol=1e-6, err_msg=name)
                line += f"   {peer} {theirs:.2f} ms ({theirs / best:.1f}×)"
            print(line, flush=True)


if __name__ == "__main__":
    main()
