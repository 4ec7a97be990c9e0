import copy
import math
import pickle

import numpy as np
import pytest
from nav.reference import free_cells, random_map, true_distances, walked_length
from scipy import ndimage

import rtskit
from rtskit.nav import Grid


def check_against_scipy(grid, walkable, rng):
    cells = free_cells(walkable)
    start = rng.choice(cells)
    truth = true_distances(walkable, [start])
    np.testing.assert_allclose(grid.distances([start]), truth, rtol=1e-8)
    np.testing.assert_array_equal(grid.areas, ndimage.label(walkable)[0])
    for x, y in rng.choice(cells, 25):
        path = grid.path(start, (x, y))
        assert (path is not None) == grid.connected(start, (x, y)) == (truth[y, x] < np.inf)
        if path:
            assert path.points[[0, -1]].tolist() == [list(start), [x, y]]
            assert path.length == pytest.approx(truth[y, x], rel=1e-12)
            assert path.length == pytest.approx(walked_length(walkable, path.points), rel=1e-12)


def test_paths_distances_and_areas_match_scipy():
    rng = np.random.default_rng(1)
    for _ in range(300):
        walkable = random_map(rng)
        check_against_scipy(Grid(walkable), walkable, rng)


def test_they_still_match_after_edits():
    rng = np.random.default_rng(2)
    for _ in range(30):
        walkable = random_map(rng)
        grid = Grid(walkable)
        for value in (True, False, True, False):
            cells = rng.integers(walkable.shape[::-1], size=(walkable.size // 12, 2))
            grid.set_walkable(cells, value)
            walkable[cells[:, 1], cells[:, 0]] = value
            np.testing.assert_array_equal(grid.walkable, walkable)
            if walkable.any():
                check_against_scipy(grid, walkable, rng)


def test_distances_are_to_the_nearest_of_many_goals():
    rng = np.random.default_rng(3)
    for _ in range(150):
        walkable = random_map(rng)
        goals = rng.choice(free_cells(walkable), rng.choice([2, 5, 300]))
        field = Grid(walkable).distances(goals)
        np.testing.assert_allclose(field, true_distances(walkable, goals), rtol=1e-8)


def test_every_moving_ai_scenario_has_the_published_length(real_maps):
    files = sorted(real_maps.glob("movingai/*/*.map.scen"))
    assert files
    for file in files:
        grid = Grid(rtskit.load_map(file.with_suffix("")).walkable)
        rows = np.loadtxt(file, skiprows=1, usecols=range(4, 9))
        lengths = [grid.path(row[:2], row[2:4]).length for row in rows.tolist()]
        # Some files round to two decimals.
        rounded = (rows[:, 4].round(2) == rows[:, 4]).all()
        tolerance = 0.00501 if rounded else 1e-5
        np.testing.assert_allclose(lengths, rows[:, 4], rtol=0, atol=tolerance, err_msg=file.name)


def test_nearest_free_is_nearest():
    rng = np.random.default_rng(4)
    for _ in range(60):
        walkable = ~random_map(rng)
        walkable[tuple(rng.integers(walkable.shape))] = True
        grid = Grid(walkable)
        for point in rng.integers(walkable.shape[::-1], size=(10, 2)):
            x, y = grid.nearest_free(point)
            assert walkable[y, x]
            least = np.hypot(*(free_cells(walkable) - point).T).min()
            assert math.dist((x, y), point) == pytest.approx(least)


def test_open_ground_gives_straight_paths():
    grid = Grid(np.ones((40, 90)))
    assert grid.path((2, 5), (88, 5)).points.tolist() == [[x, 5] for x in range(2, 89)]
    diagonal = grid.path((0, 0), (39, 39))
    assert diagonal.points.tolist() == [[n, n] for n in range(40)]
    assert diagonal.length == pytest.approx(39 * math.sqrt(2))


def test_cells_that_touch_at_a_corner_are_not_connected():
    assert Grid(np.eye(2)).path((0, 0), (1, 1)) is None


def test_a_bridge_falls_and_is_repaired():
    walkable = np.ones((9, 21), bool)
    walkable[1:, 10] = False
    grid = Grid(walkable)
    before = grid.path((0, 8), (20, 8))
    assert [10, 0] in before.points.tolist()
    grid.set_walkable([(10, 0)], False)
    assert grid.path((0, 8), (20, 8)) is None
    assert grid.distances([(0, 8)])[8, 20] == np.inf
    grid.set_walkable([(10, 0)], True)
    assert grid.path((0, 8), (20, 8)).points.tolist() == before.points.tolist()


def test_ends_inside_buildings_snap_when_asked():
    walkable = np.ones((9, 20), bool)
    walkable[:, :3] = walkable[:, 16:] = False
    grid = Grid(walkable)
    assert grid.path((1, 4), (8, 4)) is None and grid.path((8, 4), (18, 4)) is None
    assert grid.path((1, 4), (18, 4), snap=True).points[[0, -1]].tolist() == [[3, 4], [15, 4]]


def test_one_cell():
    grid = Grid([[1]])
    path = grid.path((0, 0), (0.9, 0.9))
    assert (path.points.tolist(), path.length) == ([[0, 0]], 0)
    assert grid.distances([(0, 0)]).tolist() == [[0]]
    assert grid.distances([]).tolist() == [[np.inf]]


def test_all_wall():
    grid = Grid(np.zeros((3, 5)))
    assert grid.path((4, 2), (4, 2)) is None and grid.path((0, 0), (4, 2), snap=True) is None
    assert grid.nearest_free((4, 2)) is None and not grid.connected((0, 0), (0, 0))
    assert np.isinf(grid.distances([(4, 2)])).all() and not grid.areas.any()


def test_more_areas_than_16_bits_can_count():
    walkable = np.indices((400, 400)).sum(axis=0) % 2 == 0
    assert Grid(walkable).areas.max() == 80_000


def test_a_winding_path_across_the_widest_map():
    walkable = np.ones((41, 4096), bool)
    walkable[1::4, :-1] = walkable[3::4, 1:] = False
    grid = Grid(walkable)
    path = grid.path((0, 0), (4095, 40))
    assert len(path.points) == walkable.sum()
    assert path.length == grid.distances([(0, 0)])[40, 4095] == walkable.sum() - 1


@pytest.mark.parametrize(
    "convert",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        lambda cells: cells.repeat(2, axis=1)[:, ::2],
        lambda cells: cells[::-1].copy()[::-1],
        lambda cells: np.broadcast_to(cells, cells.shape),
        lambda cells: (cells * 256).astype(">i4"),
        lambda cells: (cells * 0.25).astype(np.float16),
        lambda cells: (cells.astype(np.uint8) * 254).view(bool),
    ],
)
def test_any_layout_or_numeric_type(convert):
    rng = np.random.default_rng(5)
    walkable = rng.random((20, 70)) > 0.2
    check_against_scipy(Grid(convert(walkable)), walkable, rng)


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.uint64, np.float16, np.float32, ">i2"])
def test_points_of_any_numeric_type(dtype):
    grid, points = Grid(np.ones((300, 300))), np.array([[120, 100], [3, 100]], dtype)
    assert grid.path(*points).length == grid.distances(points[:1])[100, 3] == 117


def test_grids_and_results_share_nothing():
    walkable = np.ones((4, 4), bool)
    grid = Grid(walkable)
    twins = [copy.copy(grid), copy.deepcopy(grid), pickle.loads(pickle.dumps(grid))]
    first = grid.path((0, 0), (1, 0))
    grid.path((3, 3), (2, 2))
    grid.set_walkable((1, 0), False)
    assert first.points.tolist() == [[0, 0], [1, 0]]
    assert walkable.all() and all(twin.path((0, 0), (1, 0)) for twin in twins)
    assert not grid.walkable.flags.writeable and not grid.areas.flags.writeable


OFF_MAP = [(5, 0), (0, 3), (-1, 0), (0, -0.5), (math.nan, 0), (0, math.inf), (10**30, 0)]


@pytest.mark.parametrize("point", [*OFF_MAP, (1, 1, 1), ("1", "1"), (1j, 0), None, 3])
def test_bad_points_are_refused_and_change_nothing(point):
    grid = Grid(np.ones((3, 5)))
    for call in (
        lambda: grid.path(point, (0, 0)),
        lambda: grid.path((0, 0), point, snap=True),
        lambda: grid.connected((0, 0), point),
        lambda: grid.nearest_free(point),
        lambda: grid.distances([point]),
        lambda: grid.flow([point]),
        lambda: grid.paths([(0, 0)], [point]),
        lambda: grid.smooth([(0, 0), point]),
        lambda: grid.set_walkable([(0, 0), point], False),
    ):
        with pytest.raises(ValueError, match=r"off the map|point"):
            call()
    assert grid.walkable.all() and grid.connected((0, 0), (4, 2))


@pytest.mark.parametrize(
    "walkable",
    [[], [[]], [1, 1], [[[1]]], [[1], [1, 1]], [["."]], [[1, math.nan]], np.ones((1, 4097)), None],
)
def test_bad_arrays_are_refused(walkable):
    with pytest.raises(ValueError, match=r"walkable|2-D"):
        Grid(walkable)


@pytest.mark.parametrize("kind", [list, np.array])
def test_cells_are_set_by_one_value_or_one_each(kind):
    grid = Grid(np.ones((1, 4)))
    grid.set_walkable([(1, 0), (2, 0)], kind([False, False]))
    assert grid.walkable.tolist() == [[True, False, False, True]]
    grid.set_walkable([(1, 0), (3, 0), (2, 0), (1, 0)], kind([0, 0, 1, 1]))
    assert grid.walkable.tolist() == [[True, True, True, False]]
    assert grid.connected((0, 0), (2, 0))
    for bad in ([False], [0, 0, 0], [0, np.nan], ["no", "no"]):
        with pytest.raises(ValueError, match="walkable must be"):
            grid.set_walkable([(0, 0), (1, 0)], kind(bad))
    grid.set_walkable([(0, 0), (2, 0)], np.False_)
    assert grid.walkable.tolist() == [[False, True, False, False]]
