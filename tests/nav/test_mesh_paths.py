"""Any-angle paths, against a visibility graph that knows only the cells."""

import itertools

import numpy as np
import pytest
from nav.reference import free_cells
from scipy import ndimage
from scipy.sparse.csgraph import dijkstra

import rtskit
from rtskit.nav import Grid, NavMesh


def quadrants(walkable):
    """For each grid point, whether the cell is walkable to its NW, NE, SW and SE."""
    cells = np.pad(walkable, 1)
    return cells[:-1, :-1], cells[:-1, 1:], cells[1:, :-1], cells[1:, 1:]


def can_see(walkable, a, b):
    """For segments [n, 2] to [n, 2]: whether each keeps to walkable cells and their sides."""
    cells, (nw, ne, sw, se) = np.pad(walkable, 1), quadrants(walkable)
    a, step = a[:, None], (b - a)[:, None]
    with np.errstate(all="ignore"):
        crossings = (np.arange(max(walkable.shape) + 1)[:, None] - a) / step
    shares = np.nan_to_num(crossings).clip(0, 1).reshape(len(a), -1)
    shares = np.sort(np.pad(shares, ((0, 0), (1, 1)), constant_values=(0, 1)))[..., None]
    middles = a + step * (shares[:, 1:] + shares[:, :-1]) / 2
    on_ground = np.zeros(middles.shape[:2], bool)
    for nudge in itertools.product((-1e-9, 1e-9), repeat=2):
        x, y = (middles + nudge + 1).astype(int).T
        on_ground |= cells[y, x].T
    # Where cells touch at a corner, only an end may lie, and it belongs to the cell to its SE.
    points = a + step * shares
    x, y = points.round().astype(int).T
    pinched = ((nw == se) & (ne == sw) & (nw != ne))[y, x].T
    pinched &= (abs(points - points.round()) < 1e-9).all(axis=2)
    leaves = (shares[..., 0] < 1e-9) & (step >= 0).all(axis=2)
    arrives = (shares[..., 0] > 1 - 1e-9) & (step <= 0).all(axis=2)
    pinched &= ~(leaves | arrives) & step.any(axis=2)
    return on_ground.all(axis=1) & ~pinched.any(axis=1)


def true_lengths(walkable, ends):
    """The shortest walks between all pairs of some points."""
    corners = free_cells(np.sum(quadrants(walkable), axis=0) == 3)
    points = np.concatenate([ends, corners])
    a, b = np.triu_indices(len(points), 1)
    graph = np.zeros((len(points), len(points)))
    lengths = np.hypot(*(points[a] - points[b]).T) + 1e-12
    graph[a, b] = lengths * can_see(walkable, points[a], points[b])
    graph[graph > 0] = graph[graph > 0].clip(2e-8)  # SciPy takes anything less for no edge
    return dijkstra(graph, directed=False, indices=range(len(ends)))[:, : len(ends)]


def small_map(rng, largest=22):
    shape = rng.integers(1, largest, 2)
    noise = ndimage.gaussian_filter(rng.normal(size=shape), rng.choice([0, 0, 1, 2]))
    return noise >= np.quantile(noise, rng.choice([0.03, 0.15, 0.3]))


def some_points(walkable, rng, count):
    """Centres, corners and sides of cells, and points anywhere."""
    offsets = rng.choice([0, 0.5], (count, 2))
    offsets[::3] = rng.random(offsets[::3].shape)
    return rng.choice(free_cells(walkable), count) + offsets


def check_path(path, walkable, start, goal):
    np.testing.assert_array_equal(path.points[[0, -1]], [start, goal])
    assert can_see(walkable, path.points[:-1], path.points[1:]).all()
    assert path.length == pytest.approx(np.hypot(*np.diff(path.points, axis=0).T).sum())


def clearance(walkable, points):
    """The least distance from a line through some points to a wall or the map's edge."""
    walls = free_cells(~np.pad(walkable, 1)) - 1
    along = np.linspace(points[:-1], points[1:], 100).reshape(-1, 1, 2)
    return np.linalg.norm(along - along.clip(walls, walls + 1), axis=2).min()


@pytest.mark.parametrize("tolerance", [0, 1, 4])
def test_paths_are_the_shortest_and_stay_on_the_ground(tolerance):
    rng = np.random.default_rng(tolerance)
    for _ in range(50):
        walkable = small_map(rng)
        mesh = NavMesh(walkable, tolerance, rng.choice([2, 3, 16]))
        ends = some_points(walkable, rng, 9)
        truth = true_lengths(walkable, ends)
        for a, b in itertools.product(range(len(ends)), repeat=2):
            path = mesh.path(ends[a], ends[b])
            assert (path.length if path else np.inf) == pytest.approx(truth[a, b], abs=1e-6)
            if path and a <= b:
                check_path(path, walkable, ends[a], ends[b])


def test_on_real_maps_no_path_is_longer_than_the_grids(real_maps):
    rng, files = np.random.default_rng(0), sorted(real_maps.glob("movingai/*/*.map"))
    assert files
    for file in files:
        walkable = rtskit.load_map(file).walkable
        mesh, grid = NavMesh(walkable), Grid(walkable)
        for start, goal in rng.choice(free_cells(walkable), (10, 2)) + 0.5:
            path, by_cells = mesh.path(start, goal), grid.path(start, goal)
            assert (path is None) == (by_cells is None)
            if path:
                check_path(path, walkable, start, goal)
                assert 0.9 * by_cells.length <= path.length <= by_cells.length + 1e-9


@pytest.mark.parametrize("radius", [0.25, 0.5, 0.75, 1, 1.25])
def test_a_body_takes_the_shortest_path_between_grown_walls(radius):
    rng, found = np.random.default_rng(7), 0
    for _ in range(25):
        walkable = small_map(rng, 13)
        mesh = NavMesh(walkable)
        # In quarter cells. These walls close a gap of exactly the body's width.
        fine = walkable.repeat(4, axis=0).repeat(4, axis=1)
        grown = ndimage.minimum_filter(fine, int(8 * radius) + 1, mode="constant")
        if not grown.any():
            continue
        ends = some_points(grown, rng, 5)
        longest = true_lengths(grown, ends) / 4
        for a, b in itertools.combinations(range(len(ends)), 2):
            path = mesh.path(ends[a] / 4, ends[b] / 4, radius)
            length = path.length if path else np.inf
            if radius % 0.5:
                assert length == pytest.approx(longest[a, b], abs=1e-3)
            assert length <= longest[a, b] + 1e-3
            if path:
                found += 1
                assert clearance(walkable, path.points) >= radius - 1e-4
    assert found > 20


@pytest.mark.parametrize("gap", [1, 2, 3])
def test_a_gap_lets_through_a_body_of_its_own_width_and_no_more(gap):
    walkable = np.ones((12, 21), bool)
    walkable[:, 8:13] = False
    walkable[7 : 7 + gap] = True
    mesh = NavMesh(walkable)
    path = mesh.path((3, 3), (18, 3), radius=gap / 2)
    assert clearance(walkable, path.points) == pytest.approx(gap / 2)
    assert mesh.path((3, 3), (18, 3), radius=gap / 2 + 0.01) is None
    assert mesh.path((3, 3), (4, 4), radius=1e300) is None


@pytest.mark.parametrize("radius", [1e-9, 0.3, 1, 2.2])
def test_an_end_needs_room_only_for_a_circle(radius):
    walkable = np.ones((16, 16), bool)
    walkable[7:9, 7:9] = False
    mesh, rng = NavMesh(walkable), np.random.default_rng(8)
    for start in np.concatenate([rng.random((60, 2)) * 16, 7 - rng.random((60, 2)) * radius]):
        there, back = mesh.path(start, (13, 13), radius), mesh.path((13, 13), start, radius)
        fits = clearance(walkable, np.array([start, start])) >= radius
        if radius > 1e-3:
            assert (there is not None) == (back is not None) == fits
        for path in filter(None, (there, back)):
            assert clearance(walkable, path.points) >= radius - 1e-4
            assert start.tolist() in path.points[[0, -1]].tolist()


def test_no_path_through_touching_corners_or_from_a_wall():
    mesh = NavMesh([[1, 0], [0, 1]])
    assert mesh.path((0.5, 0.5), (1.5, 1.5)) is None
    assert mesh.path((0.5, 0.5), (1, 1)) is None
    assert mesh.path((0.5, 0.5), (1.5, 0.5)) is None
