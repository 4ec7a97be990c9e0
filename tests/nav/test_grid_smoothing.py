from itertools import pairwise

import numpy as np
import pytest
from nav.reference import free_cells, random_costs, random_map

from rtskit.nav import Grid


def leg_cost(costs, a, b):
    """Clip the line to the square of every cell near it. To touch an infinite one costs inf."""
    low, high = np.minimum(a, b), np.maximum(a, b) + 1
    cells = np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1).T
    with np.errstate(divide="ignore"):
        times = np.sort([(cells - a + edge) / (b - a) for edge in (-0.5, 0.5)], axis=0)
    inside = times[1].min(axis=1).clip(max=1) - times[0].max(axis=1).clip(min=0)
    touched = costs[cells[:, 1], cells[:, 0]][inside >= 0]
    return np.inf if np.inf in touched else touched @ inside[inside >= 0] * np.hypot(*(b - a))


def test_legs_touch_no_wall_cost_no_more_and_need_every_point():
    rng = np.random.default_rng(1)
    for _ in range(250):
        walkable, size = random_map(rng), rng.choice([1, 1, 2])
        costs = random_costs(rng, walkable.shape) if size == 1 and rng.integers(2) else None
        grid = Grid(walkable)
        path = grid.path(*rng.choice(free_cells(walkable), 2), costs=costs, size=size)
        if path is None:
            continue
        legs = grid.smooth(path, costs=costs, size=size)
        prices = np.where(grid.clearance >= size, 1 if costs is None else costs, np.inf)
        paid = [leg_cost(prices, a, b) for a, b in pairwise(legs.points)]
        assert legs.points[[0, -1]].tolist() == path.points[[0, -1]].tolist()
        assert legs.cost == pytest.approx(sum(paid), rel=1e-9, abs=0)
        assert legs.cost <= path.cost * (1 + 1e-9)
        assert legs.length == pytest.approx(np.hypot(*np.diff(legs.points.T)).sum())
        for a, b, two_legs in zip(legs.points, legs.points[2:], pairwise(paid), strict=False):
            assert leg_cost(prices, a, b) > sum(two_legs)


def test_open_ground_takes_one_leg_and_a_wall_few():
    walkable = np.ones((300, 4000), bool)
    grid, ends = Grid(walkable), [[3, 290], [3990, 200]]
    assert grid.smooth(grid.path(*ends)).points.tolist() == ends
    grid.set_walkable([(2000, y) for y in range(20, 300)], False)
    assert len(grid.smooth(grid.path(*ends).points).points) <= 4


def test_one_point_stays():
    legs = Grid([[1]]).smooth([(0, 0)])
    assert (legs.points.tolist(), legs.length, legs.cost) == ([[0, 0]], 0, 0)


@pytest.mark.parametrize("points", [[], [(1, 0)], [(0, 0), (1, 1)], [(0, 0), (2, 0)], None])
def test_blocked_and_missing_paths_are_refused(points):
    with pytest.raises(ValueError, match=r"path to smooth|points"):
        Grid([[1, 0, 1], [1, 1, 1]]).smooth(points)
