import numpy as np
import pytest
from nav.reference import (
    free_cells,
    random_costs,
    random_map,
    true_distances,
    walked_cost,
    walked_length,
)

from rtskit.nav import Costs, Grid


def check_paths(grid, walkable, costs, given, rng):
    cells = free_cells(walkable)
    start = rng.choice(cells)
    truth = true_distances(walkable, [start], costs)
    for x, y in rng.choice(cells, 8):
        path = grid.path(start, (x, y), costs=given)
        assert (path is not None) == (truth[y, x] < np.inf)
        if path:
            assert path.points[[0, -1]].tolist() == [list(start), [x, y]]
            assert path.cost == pytest.approx(truth[y, x], rel=1e-11, abs=0)
            assert path.cost == pytest.approx(walked_cost(costs, path.points), rel=1e-11, abs=0)
            length = walked_length(walkable & (costs < np.inf), path.points)
            assert path.length == pytest.approx(length)


def test_weighted_paths_match_scipy():
    rng = np.random.default_rng(1)
    for _ in range(200):
        walkable = random_map(rng)
        grid = Grid(walkable)
        for prepare in (np.asarray, Costs):
            costs = random_costs(rng, walkable.shape)
            check_paths(grid, walkable, costs, prepare(costs), rng)
