import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import csgraph
from scipy.spatial.distance import cdist

from rtskit import Map
from rtskit.ai.spatial import (
    attraction,
    front_line,
    influence,
    safest_path,
    safest_spot,
    steer,
    threat,
    walking_influence,
)
from rtskit.model import UNIT
from rtskit.nav import Grid, NavMesh

SHAPE = (23, 37)
CENTRES = np.argwhere(np.ones(SHAPE))[:, ::-1] + 0.5
OPEN = np.ones((4, 6))


def scene(seed, count=30):
    rng = np.random.default_rng(seed)
    points = rng.random((count, 2)) * SHAPE[::-1]
    points[::2] = points[::2] // 1 + 0.5  # so that some cells lie exactly at a range
    return rng.random(SHAPE) > 0.2, points, rng.integers(0, 14, count), rng.random(count) * 5


@pytest.mark.parametrize("seed", range(4))
def test_influence_is_whole_in_range_and_half_to_twice_that(seed):
    walkable, points, ranges, weights = scene(seed)
    gaps = cdist(CENTRES, points)
    expected = np.select([gaps <= ranges, gaps <= 2 * ranges], [1, 0.5]) @ (weights - 2)
    assert np.allclose(influence(walkable, points, ranges, weights - 2).ravel(), expected)


@pytest.mark.parametrize("seed", range(4))
def test_ground_and_air_threat_have_their_own_damage_and_range(seed):
    walkable, points, ranges, damage = scene(seed)
    margins, gaps = np.arange(30) % 3, cdist(CENTRES, points)
    found = threat(
        walkable, points, ranges, damage, damage[::-1], air_ranges=ranges + 2, margin=margins
    )
    for field, reach, each in (
        (found.ground, ranges, damage),
        (found.air, ranges + 2, damage[::-1]),
    ):
        shares = np.clip(1 - (gaps - reach) / np.maximum(margins, 1e-12), 0, 1)
        assert np.allclose(field.ravel(), shares @ each)
    assert not threat(walkable, points, ranges).air.any()


@pytest.mark.parametrize(("reach", "count"), [(0.5, 9), (3, 30), (7.5, 30), (15, 200), (1e9, 90)])
def test_walking_influence_equals_a_search_of_the_whole_map_for_each_unit(reach, count):
    walkable, points, _, weights = scene(1, count)
    grid = Grid(walkable)
    walks = np.array([grid.distances(grid.nearest_free(point)) for point in points])
    expected = np.tensordot(weights, np.maximum(1 - walks / reach, 0), 1)
    assert np.allclose(walking_influence(walkable, points, reach, weights), expected)


def test_each_polygon_goes_to_the_side_whose_room_it_is_in():
    walkable = np.ones((12, 25))
    walkable[1:, 12] = 0
    mesh = NavMesh(walkable)
    balance = mesh.average(walking_influence(walkable, [(11, 11), (13, 11)], 40, [1, -1]))
    assert balance[mesh.locate([(11.5, 11.5), (13.5, 11.5)])] @ (1, -1) > 0.5
    away = abs(mesh.centres[:, 0] - 12.5) > 2
    assert np.array_equal(balance[away] > 0, mesh.centres[away, 0] < 12.5)


def test_the_front_lies_between_armies_nearer_the_weaker_and_not_through_walls():
    walkable = np.ones((9, 30))
    own, enemy = (walking_influence(walkable, (x, 4), 40, w) for x, w in ((2, 1), (27, 1)))
    assert np.argwhere(front_line(own, enemy))[:, 1].tolist() == [14] * 9
    assert np.argwhere(front_line(1.3 * own, enemy))[:, 1].min() > 16
    assert not front_line(own, 0 * enemy).any() and not front_line(0 * own, enemy).any()
    walkable[1:, 15] = 0
    assert np.argwhere(front_line(own, enemy, walkable)).tolist() == [[0, 14]]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("flying", [False, True])
def test_the_safest_spot_is_the_nearest_of_the_least_dangerous(seed, flying):
    walkable, points, ranges, _ = scene(seed)
    danger, start = (
        influence(walkable, points[:9], ranges[:9]),
        Grid(walkable).nearest_free(points[9]),
    )
    flights = cdist(CENTRES - 0.5, [start]).reshape(SHAPE)
    ways = flights if flying else Grid(walkable).distances(start)
    x, y = safest_spot(danger, start, 6.5, None if flying else walkable)
    assert (danger[y, x], ways[y, x]) == min(
        zip(danger[ways <= 6.5], ways[ways <= 6.5], strict=True)
    )


def test_a_flyer_takes_the_cheapest_way_on_the_map_when_threat_covers_all_of_it():
    _, points, ranges, damage = scene(2)
    danger = threat(np.ones(SHAPE), points, ranges + 6, air=damage).air
    assert danger.min() > 0
    path = safest_path(danger, (0, 0), (36, 22), caution=3)
    assert (path.points >= 0).all() and (path.points < SHAPE[::-1]).all()
    steps, costs = cdist(CENTRES, CENTRES), 1 + 3 * danger.ravel()
    graph = sparse.csr_array((steps < 1.5) * steps * (costs + costs[:, None]) / 2)
    assert path.cost == pytest.approx(csgraph.dijkstra(graph, indices=0)[-1])


def test_a_walker_goes_round_a_tower_unless_it_is_reckless_or_has_no_other_way():
    walkable = np.ones((30, 41))
    walkable[:, 20] = np.isin(np.arange(30), (5, 25))
    danger = threat(walkable, (22, 5), 6, ground=10).ground

    def gate(**options):
        path = safest_path(danger, (2, 5), (38, 5), walkable, **options)
        return path and path.points[path.points[:, 0] == 20, 1].tolist()

    assert (gate(), gate(caution=0)) == ([25], [5])
    walkable[25, 20] = 0
    assert gate() == [5]
    danger[5, 20] = np.inf
    assert gate() is gate(caution=0) is None


def test_any_kind_of_terrain_and_points_gives_the_same():
    walkable, points, ranges, _ = scene(3)
    rows = np.zeros(len(points), UNIT)
    rows["x"], rows["y"] = points.T
    rows.flags.writeable = False
    expected = walking_influence(walkable, points, 5) + influence(walkable, points, ranges)
    for terrain, units in (
        (Map(walkable), rows),
        (Grid(walkable), points.tolist()),
        (walkable.astype(">f2", order="F"), np.asfortranarray(points)),
    ):
        found = walking_influence(terrain, units, 5) + influence(
            terrain, units, ranges.astype("u1")
        )
        assert np.array_equal(found, expected)


def test_a_source_or_an_end_inside_a_building_counts_from_the_nearest_free_cell():
    walkable, danger = np.ones((20, 40), bool), np.zeros((20, 40))
    walkable[8:12, 28:32] = False
    inside, beside, unit = (28, 10), (27, 10), [(5.5, 10.5)]
    for _ in range(30):
        unit = steer(attraction(inside, walkable), unit, walkable)
    assert unit.astype(int).tolist() == [[*beside]]
    assert walking_influence(walkable, inside, 4)[10, 24:28].tolist() == [0.25, 0.5, 0.75, 1]
    assert safest_path(danger, (5, 10), inside, walkable).length == 22
    assert safest_path(danger, inside, (5, 10), walkable).length == 22
    assert safest_spot(danger, inside, 3, walkable) == beside


def test_one_cell_all_wall_and_no_units():
    assert influence([[0]], (0, 0), 1e12).tolist() == [[1]]
    assert walking_influence([[1]], (0, 0), 9).tolist() == [[1]]
    assert not walking_influence(0 * OPEN, (1, 1), 9).any()
    assert not (influence(OPEN, [], 3) + walking_influence(OPEN, [], 3) + threat(OPEN, [], 3)).any()
    assert safest_spot([[np.inf]], (0, 0), 1e12) == (0, 0)
    assert safest_path([[5]], (0, 0), (0, 0)).length == 0
    assert safest_spot(OPEN, (1, 1), 3, 0 * OPEN) is None
    assert safest_path(OPEN, (1, 1), (2, 2), 0 * OPEN) is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: influence(OPEN, [(6, 0)], 1), "off the map"),
        (lambda: influence(OPEN, [(np.nan, 0)], 1), "off the map"),
        (lambda: influence(OPEN, [(1, 1, 1)], 1), "pairs"),
        (lambda: influence(OPEN, (1, 1), -1), "ranges"),
        (lambda: influence(OPEN, (1, 1), [1, 2]), "one number or 1"),
        (lambda: influence(OPEN, (1, 1), 1, np.nan), "weights"),
        (lambda: influence((4, 6), (1, 1), 1), "2-D"),
        (lambda: threat(OPEN, (1, 1), 1, air=-1), "air"),
        (lambda: walking_influence(OPEN, (1, 1), np.inf), "reach"),
        (lambda: front_line(OPEN, OPEN.T), "shape"),
        (lambda: safest_spot(OPEN * np.nan, (1, 1), 2), "NaN"),
        (lambda: safest_spot(OPEN, (-0.5, 1), 2), "off the map"),
        (lambda: safest_spot(OPEN, [], 2), "one point"),
        (lambda: safest_path(-OPEN / 2, (1, 1), (2, 2)), "negative"),
        (lambda: safest_path(OPEN, (1, 1), (2, 2), OPEN.T), "shape"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
