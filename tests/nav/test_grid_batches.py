import numpy as np
import pytest
from nav.reference import random_costs, random_map, true_distances

from rtskit.nav import Grid


def plain(path):
    return path and (path.points.tolist(), path.length, path.cost)


def test_a_batch_equals_its_single_paths():
    rng = np.random.default_rng(1)
    for _ in range(60):
        walkable = random_map(rng)
        grid = Grid(walkable, heights=rng.integers(2, size=walkable.shape))
        starts, goals = rng.integers(walkable.shape[::-1], size=(2, 12, 2))
        costs = random_costs(rng, walkable.shape).astype(float) if rng.integers(2) else None
        options = {"costs": costs, "size": rng.integers(1, 3), "snap": rng.integers(2)}
        singles = [grid.path(*pair, **options) for pair in zip(starts, goals, strict=True)]
        batch = grid.paths(starts, np.asfortranarray(goals), **options)
        assert list(map(plain, batch)) == list(map(plain, singles))


def test_one_end_serves_for_all_and_matches_scipy():
    rng = np.random.default_rng(2)
    walkable = rng.random((30, 50)) > 0.3
    walkable[7, 9] = True
    grid, cells = Grid(walkable), np.argwhere(np.ones_like(walkable))[:, ::-1]
    for paths in (grid.paths((9, 7), cells), grid.paths(cells, [(9, 7)])):
        lengths = [path.length if path else np.inf for path in paths]
        np.testing.assert_allclose(lengths, true_distances(walkable, [(9, 7)]).ravel())


def test_a_batch_of_millions_of_points():
    goals = [(4095 - index % 7, 0) for index in range(1200)]
    paths = Grid(np.ones((1, 4096))).paths((0, 0), goals)
    for path, (x, _) in zip(paths, goals, strict=True):
        assert path.length == x and (path.points[:, 0] == np.arange(x + 1)).all()


def test_empty_and_unmatched_batches():
    grid = Grid(np.ones((3, 3)))
    assert grid.paths([], []) == grid.paths((0, 0), []) == []
    with pytest.raises(ValueError, match="2 starts cannot be paired with 3 goals"):
        grid.paths([(0, 0)] * 2, [(1, 1)] * 3)
