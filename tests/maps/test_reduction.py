import numpy as np
import pytest
from scipy import ndimage

from rtskit import load_map
from rtskit.maps.reduction import reduce_terrain
from rtskit.nav import Grid


def count_areas(walkable):
    return ndimage.label(walkable)[1]


def solid_blocks(walkable, factor):
    """The blocks that are wholly open, as rows of (y, x)."""
    rows, columns = (side // factor for side in walkable.shape)
    blocks = walkable[: rows * factor, : columns * factor].reshape(rows, factor, columns, factor)
    return np.argwhere(blocks.all((1, 3)))


def assert_areas_correspond(walkable, factor):
    reduced = reduce_terrain(walkable, factor)
    ys, xs = solid_blocks(walkable, factor).T
    before = ndimage.label(walkable)[0][ys * factor, xs * factor]
    after = ndimage.label(reduced)[0][ys, xs]
    pairs = {(a, b) for a, b in zip(before.tolist(), after.tolist(), strict=True) if b}
    assert len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs})
    assert (after > 0).mean() > 0.95
    return reduced


@pytest.mark.parametrize("wall", range(16, 20))
def test_a_thin_wall_stays_and_each_gate_in_it_is_two_tiles_wide(wall):
    walkable = np.ones((80, 40), bool)
    walkable[:, wall] = False
    assert count_areas(reduce_terrain(walkable, 4)) == 2
    walkable[[9, 62], wall] = True
    column = reduce_terrain(walkable, 4)[:, 4]
    gates, count = ndimage.label(column)
    assert count == 2
    assert np.bincount(gates)[1:].tolist() == [2, 2]


def test_a_second_thin_bridge_is_kept_too():
    walkable = np.ones((80, 60), bool)
    walkable[:, 20:40] = False
    walkable[4:16] = walkable[69] = True
    assert Grid(reduce_terrain(walkable, 4)).path((2, 17), (12, 17)).length == 10


def test_a_diagonal_wall_is_no_short_cut():
    walkable = ~np.eye(64, dtype=bool)
    walkable[56:, 56:] = True
    assert Grid(reduce_terrain(walkable, 4)).path((3, 0), (0, 3)).length > 30


@pytest.mark.parametrize("factor", [2, 3, 4, 7])
@pytest.mark.parametrize("seed", range(5))
def test_caves_keep_their_areas(seed, factor):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(130, 171)), 5)
    assert_areas_correspond(abs(noise) > 0.008, factor)


@pytest.mark.parametrize("shape", [(1, 1), (3, 50), (4096, 2)])
@pytest.mark.parametrize("fill", [False, True])
def test_odd_shapes(shape, fill):
    reduced = reduce_terrain(np.full(shape, fill), 2)
    assert reduced.shape == tuple(-(-side // 2) for side in shape)
    assert count_areas(reduced) == (fill and shape != (1, 1))


def test_real_maps_keep_their_areas_and_walks(real_maps):
    for path in sorted(real_maps.glob("movingai/[sw]c*/*.map")):
        walkable = load_map(path).walkable
        factor = max(walkable.shape) // 128
        reduced = assert_areas_correspond(walkable, factor)
        ys, xs = solid_blocks(walkable, factor).T
        areas = ndimage.label(reduced)[0][ys, xs]
        main = np.flatnonzero(areas == np.bincount(areas).argmax())
        x, y = xs[main[len(main) // 2]], ys[main[len(main) // 2]]
        after = Grid(reduced).distances([(x, y)])[ys[main], xs[main]]
        whole = Grid(walkable).distances([(x * factor, y * factor)])
        before = whole[ys[main] * factor, xs[main] * factor] / factor
        ratios = after[before > 30] / before[before > 30]
        assert 0.75 < np.percentile(ratios, 1) < np.percentile(ratios, 99) < 1.35, path.name
