"""The mesh's triangles, and values on them."""

import copy
import math
import pickle

import numpy as np
import pytest
from nav.reference import free_cells, random_map
from scipy import ndimage, sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

import rtskit
from rtskit.nav import NavMesh


def cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def sides(mesh):
    """Each triangle's sides, as the vertices [m, 3] that they run from and to."""
    return mesh.triangles, np.roll(mesh.triangles, -1, axis=1)


def check_mesh(mesh, walkable, rng):
    starts, ends = sides(mesh)
    a, b, c = mesh.vertices[mesh.triangles.T]
    assert (cross(b - a, c - a) > 0).all()
    np.testing.assert_array_equal(mesh.areas, cross(b - a, c - a) / 2)
    assert len(np.unique(mesh.triangles)) == len(mesh.vertices)

    # Neighbours are exactly the triangles that run along the same side the other way.
    pairs = list(zip(starts.ravel().tolist(), ends.ravel().tolist(), strict=True))
    owners = {pair: index // 3 for index, pair in enumerate(pairs)}
    assert len(owners) == len(pairs)
    assert mesh.neighbours.ravel().tolist() == [owners.get((b, a), -1) for a, b in pairs]

    # Points in a triangle are walkable, and in no other.
    weights = rng.dirichlet([1, 1, 1], (6, len(mesh.triangles)))
    inside = np.einsum("smk,mkd->smd", weights, mesh.vertices[mesh.triangles])
    assert walkable[inside[..., 1].astype(int), inside[..., 0].astype(int)].all()
    assert (mesh.locate(inside.reshape(-1, 2)).reshape(6, -1) == np.arange(len(a))).all()

    # The mesh's connected parts and the map's areas match one to one.
    triangle, side = np.nonzero(mesh.neighbours >= 0)
    links = (np.ones(len(side)), (triangle, mesh.neighbours[triangle, side]))
    count, parts = connected_components(sparse.coo_matrix(links, (len(a), len(a))))
    areas, area_count = ndimage.label(walkable)
    assert count == area_count
    np.testing.assert_array_equal(mesh.cells >= 0, walkable)
    assert len(np.unique(parts[mesh.cells[walkable]] * (count + 1) + areas[walkable])) == count


@pytest.mark.parametrize("tolerance", [0, 0.6, 1, 2.5, 1e9])
def test_triangles_tile_the_ground_and_keep_its_areas(tolerance):
    rng = np.random.default_rng(1)
    for _ in range(40):
        walkable = random_map(rng)
        mesh = NavMesh(walkable, tolerance, rng.choice([1, 2, 5, 16, 4096]))
        check_mesh(mesh, walkable, rng)
        assert mesh.areas.sum() <= walkable.sum()
        assert tolerance or mesh.areas.sum() == walkable.sum()


def test_real_maps(real_maps):
    files = sorted(real_maps.glob("movingai/*/*.map"))
    assert files
    for file in files:
        walkable = rtskit.load_map(file).walkable
        exact, simple = NavMesh(walkable, 0), NavMesh(walkable)
        assert exact.areas.sum() == walkable.sum()
        assert len(simple.triangles) < len(exact.triangles)
        check_mesh(simple, walkable, np.random.default_rng(0))


@pytest.mark.parametrize("tolerance", [0.8, 1.5, 3])
def test_outlines_stay_within_the_tolerance(tolerance):
    walkable = ndimage.gaussian_filter(np.random.default_rng(2).normal(size=(90, 120)), 3) > -0.02

    def outline(mesh):
        a, b = (mesh.vertices[ends[mesh.neighbours < 0]] for ends in sides(mesh))
        return np.linspace(a, b, 241).reshape(-1, 2)

    exact, simple = outline(NavMesh(walkable, 0)), outline(NavMesh(walkable, tolerance))
    assert tolerance / 2 < KDTree(simple).query(exact)[0].max() <= tolerance + 0.01


def test_no_flip_would_shorten_a_side():
    rng = np.random.default_rng(3)
    for _ in range(20):
        mesh = NavMesh(random_map(rng))
        shared = mesh.neighbours >= 0
        a, b = (ends[shared] for ends in sides(mesh))
        c = np.roll(mesh.triangles, 1, axis=1)[shared]
        d = mesh.triangles[mesh.neighbours[shared]].sum(axis=1) - a - b
        a, b, c, d = mesh.vertices[[a, b, c, d]]
        convex = cross(d - c, a - c) * cross(d - c, b - c) < 0
        assert (((c - d) ** 2).sum(axis=1) >= ((a - b) ** 2).sum(axis=1))[convex].all()


def test_open_ground_gets_inner_points():
    mesh = NavMesh(np.ones((64, 96)), spacing=8)
    assert mesh.areas.max() == 8 * 8 / 2
    assert len(NavMesh(np.ones((64, 96)), spacing=100).triangles) == 2


def test_an_island_within_a_hole_and_cells_that_touch_at_corners():
    rings = np.pad(np.pad(np.pad([[False]], 2, constant_values=True), 1), 1, constant_values=True)
    chessboard = np.indices((5, 6)).sum(axis=0) % 2 == 0
    for walkable in (rings, chessboard, ~chessboard, np.ones((1, 1), bool)):
        for tolerance in (0, 1, 10):
            check_mesh(NavMesh(walkable, tolerance), walkable, np.random.default_rng(0))


def test_a_point_belongs_to_its_cell_even_on_a_border():
    rng = np.random.default_rng(4)
    for _ in range(20):
        walkable = random_map(rng)
        mesh, corners = NavMesh(walkable), free_cells(np.ones_like(walkable))
        np.testing.assert_array_equal(mesh.locate(corners) >= 0, walkable.ravel())
        np.testing.assert_array_equal(mesh.locate(corners + 0.5), mesh.cells.ravel())
        assert mesh.locate((0.5, 0.5)) == mesh.cells[0, 0]


def test_all_wall():
    mesh = NavMesh(np.zeros((3, 5)))
    assert mesh.vertices.shape == mesh.centres.shape == (0, 2)
    assert mesh.triangles.shape == mesh.neighbours.shape == (0, 3)
    assert mesh.locate((1, 1)) == -1
    assert mesh.path((0, 0), (1, 1)) is None
    assert mesh.average(np.ones((3, 5))).shape == mesh.distances([]).shape == (0,)
    assert (mesh.to_cells([], fill=7) == np.full((3, 5), 7)).all()


def test_any_type_and_layout_and_copies():
    walkable = np.random.default_rng(5).random((20, 70)) > 0.2
    mesh = NavMesh(walkable)
    layouts = [np.asfortranarray(walkable), walkable.repeat(2, axis=1)[:, ::2], walkable.tolist()]
    layouts += [(walkable * 3).astype(kind) for kind in ("u1", ">i4", "f2")]
    for other in [*map(NavMesh, layouts), copy.deepcopy(mesh), pickle.loads(pickle.dumps(mesh))]:
        np.testing.assert_array_equal(other.vertices, mesh.vertices)
        np.testing.assert_array_equal(other.triangles, mesh.triangles)


def test_values_go_to_polygons_and_back():
    rng = np.random.default_rng(6)
    walkable = ndimage.gaussian_filter(rng.normal(size=(50, 80)), 3) > -0.03
    mesh, field = NavMesh(walkable), np.where(walkable, rng.random(walkable.shape), np.nan)
    means = mesh.average(field)
    assert np.isfinite(means).all()
    for polygon in np.unique(mesh.cells[walkable]):
        assert means[polygon] == pytest.approx(field[mesh.cells == polygon].mean())
    spread = mesh.to_cells(means, fill=-1)
    assert (spread[~walkable] == -1).all()
    assert spread[walkable].sum() == pytest.approx(field[walkable].sum())
    xs = np.broadcast_to(np.arange(80) + 0.5, walkable.shape)
    assert abs(mesh.average(xs) - mesh.centres[:, 0]).mean() < 0.5


def test_routes_and_distances_between_polygons():
    walkable = np.ones((40, 64), bool)
    walkable[6:30, 28:32] = walkable[:, 60] = False
    mesh = NavMesh(walkable, spacing=4)
    start, goal, cut_off = mesh.locate([(10, 9), (50, 9), (62, 9)])
    north = (abs(mesh.centres[:, 0] - 30) < 8) & (mesh.centres[:, 1] < 15)

    short, safe = mesh.route(start, goal), mesh.route(start, goal, np.where(north, 50, 1))
    for route in (short, safe):
        assert (route[0], route[-1]) == (start, goal)
        assert (mesh.neighbours[route[:-1]] == route[1:, None]).any(axis=1).all()
    assert north[short].any() and not north[safe].any()
    assert mesh.route(start, start).tolist() == [start]
    assert mesh.route(start, cut_off) is None
    assert mesh.route(start, goal, np.where(abs(mesh.centres[:, 0] - 30) < 8, np.inf, 1)) is None
    assert mesh.route(start, goal, np.zeros(len(north)))[-1] == goal

    distances = mesh.distances(start)
    for centre, distance in zip(mesh.centres, distances, strict=True):
        path = mesh.path(mesh.centres[start], centre)
        shortest = path.length if path else math.inf
        assert shortest - 1e-9 <= distance <= 1.5 * shortest + 2
    both = np.minimum(distances, mesh.distances(goal))
    np.testing.assert_allclose(mesh.distances([start, goal], np.full(len(both), 2)), 2 * both)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda mesh: NavMesh([1, 1]), "2-D"),
        (lambda mesh: NavMesh([[math.nan]]), "NaN"),
        (lambda mesh: NavMesh([[1]], tolerance=-1), "tolerance"),
        (lambda mesh: NavMesh([[1]], tolerance=math.nan), "tolerance"),
        (lambda mesh: NavMesh([[1]], spacing=0), "spacing"),
        (lambda mesh: mesh.locate([(0, 0), (3, 0)]), "off the map"),
        (lambda mesh: mesh.path((0, -0.1), (1, 1)), "off the map"),
        (lambda mesh: mesh.path((0, 0), (math.nan, 1)), "off the map"),
        (lambda mesh: mesh.path([(0, 0), (1, 1)], (1, 1)), "two .* points"),
        (lambda mesh: mesh.path((0, 0), (1, 1), radius=-1), "radius"),
        (lambda mesh: mesh.average(np.ones((3, 2))), "shape"),
        (lambda mesh: mesh.to_cells([1]), "shape"),
        (lambda mesh: mesh.route(0, -1), "no polygon -1"),
        (lambda mesh: mesh.route(0, 0.5), "whole numbers"),
        (lambda mesh: mesh.route(0, 1, [1, -1]), "polygon 1 has -1"),
        (lambda mesh: mesh.distances(0, [math.nan, 1]), "polygon 0 has nan"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call(NavMesh(np.ones((2, 3))))


def test_corridors_one_cell_wide_keep_their_ground_but_notches_go():
    comb = np.zeros((9, 21), bool)
    comb[0] = comb[:, ::2] = True
    assert NavMesh(comb).areas.sum() == comb.sum()
    notched = np.zeros((9, 12), bool)
    notched[1:] = notched[0, 5] = True
    assert len(NavMesh(notched).triangles) == 2
