"""Seeded maps, and plain answers to check the compiled ones against."""

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

# Sides on and around the ends of 64-bit words, which hold a border cell too.
SIDES = (1, 2, 3, 7, 20, 61, 62, 63, 64, 65, 126, 127, 128, 150)


def random_map(rng):
    """Specks, caves or thin walls, with at least one walkable cell."""
    shape = tuple(rng.choice(SIDES, 2))
    kind = rng.integers(3)
    if kind == 0:
        walkable = rng.random(shape) > rng.choice([0, 0.003, 0.03, 0.15, 0.3, 0.45])
    elif kind == 1:
        walkable = ndimage.gaussian_filter(rng.normal(size=shape), 2) > -0.04
    else:
        walkable = np.ones(shape, bool)
        for y, x in rng.integers(shape, size=(rng.integers(1, 40), 2)):
            high, wide = rng.permutation([1, rng.integers(1, 70)])
            walkable[y : y + high, x : x + wide] = False
    walkable[tuple(rng.integers(shape))] = True
    return walkable


def free_cells(walkable):
    return np.argwhere(walkable)[:, ::-1]


def true_distances(walkable, goals, costs=None):
    """SciPy's Dijkstra on the graph of legal moves."""
    costs = np.ones(walkable.shape) if costs is None else np.asarray(costs, float)
    walkable = walkable & (costs < np.inf)
    bordered, width = np.pad(walkable, 1), walkable.shape[1]
    y, x = np.nonzero(walkable)
    edges = []
    for dx, dy in ((1, 0), (0, 1), (1, 1), (-1, 1)):
        to_y, to_x = y + 1 + dy, x + 1 + dx
        legal = bordered[to_y, to_x] & bordered[y + 1, to_x] & bordered[to_y, x + 1]
        cells = (y * width + x)[legal]
        edges.append((np.full(len(cells), np.hypot(dx, dy)), cells, cells + dy * width + dx))
    lengths, a, b = map(np.concatenate, zip(*edges, strict=True))
    lengths *= (costs.flat[a] + costs.flat[b]) / 2
    graph = sparse.csr_matrix((lengths, (a, b)), (walkable.size, walkable.size))
    sources = [y * width + x for x, y in goals if walkable[y, x]]
    if not sources:
        return np.full(walkable.shape, np.inf)
    return dijkstra(graph, directed=False, indices=sources, min_only=True).reshape(walkable.shape)


def walked_length(walkable, points):
    """The length of a list of cells, each of which must be a legal move from the last."""
    x, y = np.transpose(points)
    assert (np.maximum(abs(np.diff(x)), abs(np.diff(y))) == 1).all()
    assert min(x.min(), y.min()) >= 0 and walkable[y, x].all()
    assert walkable[y[1:], x[:-1]].all() and walkable[y[:-1], x[1:]].all()
    return np.hypot(np.diff(x), np.diff(y)).sum()


def walked_cost(costs, points):
    x, y = np.transpose(points)
    along = costs[y, x].astype(float)
    return np.hypot(np.diff(x), np.diff(y)) @ (along[1:] + along[:-1]) / 2


def random_costs(rng, shape):
    """Noise, roads, danger, free ground or a vast range, and sometimes walls."""
    noise = rng.random(shape)
    hills = ndimage.gaussian_filter(rng.normal(size=shape), 3)
    kinds = (
        1 + 9 * noise,
        np.where(noise < 0.2, 0.3, 1),
        1 + 300 * hills.clip(0),
        1 + 1e-6 * noise,
        hills.clip(0),
        np.floor(3 * noise),
        10 ** (40 * noise - 20),
        np.where(noise < 0.5, 1, 1000 * noise),
        np.full(shape, 7.0),
    )
    costs = kinds[rng.integers(len(kinds))].astype(rng.choice(["f4", "f8"]))
    costs[rng.random(shape) < rng.choice([0, 0.1])] = np.inf
    return costs
