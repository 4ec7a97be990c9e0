import pickle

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


def check_flow(flow, walkable, costs, goals, rng):
    truth = true_distances(walkable, goals, costs)
    np.testing.assert_allclose(flow.distances, truth, rtol=1e-8)
    moving = np.isfinite(truth)
    moving[goals[:, 1], goals[:, 0]] = False
    np.testing.assert_array_equal(flow.steps.any(axis=2), moving)
    for x, y in rng.permutation(free_cells(moving))[:3]:
        points = [np.array([x, y])]
        while (step := flow.steps[points[-1][1], points[-1][0]]).any():
            points.append(points[-1] + step)
            assert len(points) <= walkable.size
        walked_length(walkable & (costs < np.inf), points)
        assert points[-1].tolist() in goals.tolist()
        assert walked_cost(costs, points) == pytest.approx(truth[y, x], rel=1e-8, abs=0)


def test_fields_and_flows_lead_to_the_cheapest_of_many_goals():
    rng = np.random.default_rng(2)
    for _ in range(120):
        walkable = random_map(rng)
        grid, costs = Grid(walkable), random_costs(rng, walkable.shape)
        goals = rng.integers(walkable.shape[::-1], size=(rng.choice([0, 1, 4, 200]), 2))
        check_flow(grid.flow(goals), walkable, np.ones(walkable.shape), goals, rng)
        check_flow(grid.flow(goals, costs=costs), walkable, costs, goals, rng)
        truth = true_distances(walkable, goals, costs)
        np.testing.assert_allclose(grid.distances(goals, costs=costs), truth, rtol=1e-11)


def test_prepared_costs_outlive_edits_and_their_array():
    rng = np.random.default_rng(3)
    walkable, costs = np.ones((30, 70), bool), 1 + rng.random((30, 70))
    grid, original = Grid(walkable), costs.copy()
    prepared = Costs(original)
    original[:] = -1
    for value in (False, False, True):
        cells = rng.integers((70, 30), size=(400, 2))
        grid.set_walkable(cells, value)
        walkable[cells[:, 1], cells[:, 0]] = value
        check_paths(grid, walkable, costs, pickle.loads(pickle.dumps(prepared)), rng)
    assert not prepared.values.flags.writeable


@pytest.mark.parametrize("cost", [0, 1])
def test_even_ground_gives_direct_paths_even_if_free(cost):
    grid, costs = Grid(np.ones((40, 60))), np.full((40, 60), cost)
    for goal in ((59, 20), (30, 0), (3, 39), (45, 25), (49, 39)):
        path = grid.path((30, 20), goal, costs=costs)
        assert path.length == pytest.approx(grid.path((30, 20), goal).length)
        assert path.cost == pytest.approx(cost * path.length)


def test_one_cell_and_all_wall():
    path = Grid([[1]]).path((0, 0), (0, 0), costs=[[5]])
    assert (path.points.tolist(), path.length, path.cost) == ([[0, 0]], 0, 0)
    for walkable, cost in ((0, 1), (1, np.inf)):
        grid, costs = Grid(np.full((2, 3), walkable)), np.full((2, 3), cost)
        assert grid.path((0, 0), (0, 0), costs=costs) is None
        assert grid.paths((0, 0), (2, 1), costs=costs, snap=True) == [None]
        flow = grid.flow((2, 1), costs=costs)
        assert np.isinf(flow.distances).all() and not flow.steps.any()


@pytest.mark.parametrize("scale", [1e-305, 1e-299, 1e300])
def test_costs_near_the_ends_of_the_float_range(scale):
    rng = np.random.default_rng(4)
    walkable, costs = np.ones((20, 30), bool), (1 + 9 * rng.random((20, 30))) * scale
    check_paths(Grid(walkable), walkable, costs, costs, rng)


@pytest.mark.parametrize(
    "convert",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        lambda costs: costs.astype(float).repeat(2, axis=1)[:, ::2],
        lambda costs: np.broadcast_to(costs.astype(float), costs.shape),
        lambda costs: costs.astype(">f4"),
        lambda costs: costs.astype(np.float16),
        lambda costs: costs.astype(np.uint8),
        lambda costs: costs.astype(np.longdouble),
        lambda costs: costs > 50,
    ],
)
def test_costs_of_any_layout_or_numeric_type(convert):
    rng = np.random.default_rng(5)
    walkable, costs = rng.random((20, 70)) > 0.2, convert(rng.integers(1, 256, (20, 70)))
    for given in (costs, Costs(costs)):
        check_paths(Grid(walkable), walkable, np.array(costs, float), given, rng)


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ([[1, 1, np.nan]], r"\(2, 0\) costs nan"),
        ([[1, -1, 1]], r"\(1, 0\) costs -1"),
        ([[-np.inf, 1, 1]], r"\(0, 0\) costs -inf"),
        ([[1], [1], [1]], "map's shape"),
        (2, "2-D"),
        ([["a", "b", "c"]], "real numbers"),
    ],
)
def test_bad_costs_are_refused_even_where_there_is_no_path(costs, message):
    grid = Grid([[1, 0, 1]])
    for call in (
        lambda: grid.path((0, 0), (2, 0), costs=costs),
        lambda: grid.path((0, 0), (0, 0), costs=Costs(costs)),
        lambda: grid.paths([], [], costs=costs),
        lambda: grid.distances([], costs=costs),
        lambda: grid.flow([], costs=costs),
        lambda: grid.smooth([(0, 0)], costs=costs),
    ):
        with pytest.raises(ValueError, match=message):
            call()
