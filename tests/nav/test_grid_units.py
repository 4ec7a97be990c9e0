"""Unit sizes and height levels."""

import math
import pickle

import numpy as np
import pytest
from nav.reference import free_cells, random_costs, random_map, true_distances, walked_length
from numpy.lib.stride_tricks import sliding_window_view

from rtskit.nav import Costs, Grid


def covered(values, size):
    """[y, x, size, size]: what lies under a unit on each cell, with zeros off the map."""
    return sliding_window_view(np.pad(values, ((size - 1) // 2, size // 2)), (size, size))


def fits(walkable, size):
    return covered(walkable, size).all(axis=(2, 3))


def test_clearance_is_the_largest_square_that_fits():
    rng = np.random.default_rng(1)
    for _ in range(40):
        walkable = random_map(rng)[:25, :40]
        truth = sum(fits(walkable, size) for size in range(1, 27))
        np.testing.assert_array_equal(Grid(walkable).clearance, truth)


def test_paths_and_fields_for_large_units_match_scipy():
    rng = np.random.default_rng(2)
    for _ in range(100):
        walkable, size = random_map(rng), rng.integers(2, 6)
        grid, room = Grid(walkable), fits(walkable, size)
        costs = random_costs(rng, walkable.shape)
        start, (x, y) = rng.choice(free_cells(room if room.any() else walkable), 2)
        paid = covered(costs, size).max(axis=(2, 3))
        for given, true_costs in ((None, None), (costs, paid), (Costs(costs), paid)):
            truth = true_distances(room, [start], true_costs)
            field = grid.distances(start, costs=given, size=size)
            np.testing.assert_allclose(field, truth, rtol=1e-8)
            path = grid.path(start, (x, y), costs=given, size=size)
            assert (path.cost if path else np.inf) == pytest.approx(truth[y, x])
            if path:
                assert path.length == pytest.approx(walked_length(room, path.points))


def test_a_large_unit_goes_round_a_narrow_gap_until_it_is_widened():
    walkable = np.ones((20, 21), bool)
    walkable[3:, 10] = False
    walkable[15:17, 10] = True
    grid, ends = Grid(walkable), ((2, 15), (18, 15))
    assert grid.path(*ends, size=2).length == 16
    assert [10, 1] in grid.path(*ends, size=3).points.tolist()
    assert grid.path(*ends, size=4) is None and not grid.connected(*ends, size=4)
    grid.set_walkable([(10, 14), (10, 17)], True)
    assert grid.path(*ends, size=4).length == 16 and grid.clearance[15, 10] == 4


@pytest.mark.parametrize("size", [0, -1, 1.5, math.nan, math.inf, 10**400, "2", None, [2]])
def test_bad_sizes_are_refused(size):
    with pytest.raises(ValueError, match="size is a whole number"):
        Grid([[1]]).path((0, 0), (0, 0), size=size)


def test_the_nearest_free_cell_is_on_the_same_level_if_any_is():
    rng = np.random.default_rng(3)
    for _ in range(80):
        walkable, size = ~random_map(rng), rng.integers(1, 3)
        heights = rng.integers(rng.choice([2, 50]), size=walkable.shape[::-1]).T
        grid, room = pickle.loads(pickle.dumps(Grid(walkable, heights))), fits(walkable, size)
        for point in rng.integers(walkable.shape[::-1], size=(8, 2)):
            level = room & (heights == heights[point[1], point[0]])
            allowed, found = level if level.any() else room, grid.nearest_free(point, size=size)
            assert (found is not None) == allowed.any()
            if found:
                least = np.hypot(*(free_cells(allowed) - point).T).min()
                assert allowed[found[::-1]] and math.dist(found, point) == pytest.approx(least)


def test_a_goal_in_a_building_on_a_cliff_snaps_to_the_high_ground():
    walkable, heights = np.ones((5, 20), bool), np.zeros((5, 20))
    heights[:, 10:], walkable[:, 10:16] = 1, False
    path = Grid(walkable, heights=heights).path((19, 2), (11, 2), snap=True)
    assert path.points[-1].tolist() == [16, 2]
    assert Grid(walkable).path((19, 2), (11, 2), snap=True) is None


@pytest.mark.parametrize("heights", [[[0], [0]], [[0, math.nan]], [["a", "b"]], 1])
def test_bad_heights_are_refused(heights):
    with pytest.raises(ValueError, match="heights"):
        Grid([[1, 1]], heights=heights)
