import numpy as np
import pytest
from scipy import ndimage

from rtskit import load_map
from rtskit.maps.reduction import reduce_terrain
from rtskit.nav import find_regions


def two_rooms(*doors, wall=1):
    walkable = np.ones((21, 42 + wall), bool)
    walkable[:, 21 : 21 + wall] = False
    for top, width in doors:
        walkable[top : top + width] = True
    return walkable


def caves(seed, side=96):
    rng = np.random.default_rng(seed)
    land = ndimage.gaussian_filter(rng.normal(size=(side, side + 31)), 2 + seed % 3) > -0.02
    return land & (rng.random(land.shape) > seed % 2 / 50)


def check_laws(walkable):
    labels, chokes = find_regions(walkable)
    assert ((labels > 0) == walkable).all()
    for label, box in enumerate(ndimage.find_objects(labels), 1):
        assert ndimage.label(labels[box] == label)[1] == 1
    sides = np.concatenate(
        [np.stack([a[:-1].ravel(), a[1:].ravel()], 1) for a in (labels, labels.T)]
    )
    sides = np.sort(sides[(sides[:, 0] != sides[:, 1]) & sides.all(1)])
    assert {choke.regions for choke in chokes} <= set(map(tuple, sides.tolist()))
    walls = np.pad(~walkable, 1, constant_values=True)
    for choke in chokes:
        assert choke.width >= 1
        for x, y in (choke.a, choke.b):
            assert walls[int(y + 0.9) : int(y + 1.1) + 1, int(x + 0.9) : int(x + 1.1) + 1].any()
    # Shutting every choke leaves no way from one region to another.
    shut = walkable.copy()
    for choke in chokes:
        for x, y in np.linspace(choke.a, choke.b, int(choke.width) + 2).astype(int):
            shut[max(0, y - 2) : y + 3, max(0, x - 2) : x + 3] = False
    pieces, count = ndimage.label(shut)
    assert len(np.unique(pieces[shut] * np.int64(labels.max() + 1) + labels[shut])) == count
    return labels, chokes


@pytest.mark.parametrize("width", [1, 2, 3, 6, 11])
@pytest.mark.parametrize("wall", [1, 2, 15])
def test_a_door_is_one_choke_of_its_width(width, wall):
    walkable = two_rooms((5, width), wall=wall)
    labels, (door,) = check_laws(walkable)
    assert door.width == width and door.centre[1] == 5 + width / 2
    assert 21 <= door.centre[0] <= 21 + wall
    assert door.regions == (labels[10, 5], labels[10, -5])
    (turned,) = find_regions(walkable.T).chokes
    assert turned.width == width and turned.centre[0] == door.centre[1]


def test_two_doors_between_the_same_rooms_come_narrowest_first():
    _, chokes = check_laws(two_rooms((3, 4), (15, 2)))
    assert [(choke.width, choke.regions) for choke in chokes] == [(2, (1, 2)), (4, (1, 2))]


def test_a_slanting_gap_is_measured_from_corner_to_corner():
    walkable = np.ones((43, 44), bool)
    walkable[:20, :20] = walkable[23:, 24:] = False
    _, (gap,) = check_laws(walkable)
    assert (gap.a, gap.b, gap.width) == ((20, 20), (24, 23), 5)


def test_a_small_fort_on_a_wide_plain_is_a_region():
    walkable = np.ones((128, 128), bool)
    walkable[50:66, 50:66] = False
    walkable[51:65, 51:65] = walkable[57:59, 50] = True
    _, (gate,) = check_laws(walkable)
    assert (gate.centre, gate.width) == ((50.5, 58), 2)


@pytest.mark.parametrize(
    ("side", "at", "size", "wall", "gates"),
    [(128, 50, 8, 1, 1), (512, 200, 34, 1, 1), (256, 50, 18, 3, 2), (128, 0, 8, 1, 1)],
)
def test_a_walled_base_is_a_region_however_wide_the_plain(side, at, size, wall, gates):
    walkable = np.ones((side, side), bool)
    base = walkable[at : at + size, at : at + size]
    base[:] = False
    base[wall:-wall, wall:-wall] = base[4:7, -wall:] = True
    base[4:7, :wall] = gates == 2
    labels, chokes = check_laws(walkable)
    assert [choke.width for choke in chokes] == [3] * gates
    assert labels[at + 3, at + 3] != labels[-1, -1] and labels.max() == 2


def test_a_nook_of_the_same_size_in_solid_rock_is_no_region():
    walkable = np.ones((128, 128), bool)
    walkable[:, 50:] = False
    walkable[51:57, 51:57] = walkable[54:57, 50] = True
    assert not find_regions(walkable).chokes


def test_lone_rocks_and_a_row_of_rocks_make_no_chokes():
    rocks, row = np.ones((2, 60, 90), bool)
    rocks[7::9, 5::11] = False
    row[np.arange(60) % 20 < 7, 20] = False
    for walkable in (rocks, row):
        labels, chokes = find_regions(walkable)
        assert labels.max() == 1 and not chokes


def test_the_options_decide_what_counts():
    walkable = two_rooms((5, 11))
    assert not find_regions(walkable, narrowing=0.3).chokes
    assert not find_regions(walkable, min_radius=12).chokes


@pytest.mark.parametrize("seed", range(12))
def test_caves_obey_the_laws(seed):
    assert len(check_laws(caves(seed))[1]) > 3


@pytest.mark.parametrize("scale", [1, 4])
def test_each_corner_base_of_a_real_map_has_one_way_in(real_maps, scale):
    whole = load_map(real_maps / "movingai/sc1/BigGameHunters.map").walkable
    labels, chokes = check_laws(reduce_terrain(whole, scale) if scale > 1 else whole)
    assert 14 <= len(chokes) <= 22
    for x, y in ((40, 40), (470, 40), (40, 470), (470, 470)):
        assert sum(labels[y // scale, x // scale] in choke.regions for choke in chokes) == 1


@pytest.mark.parametrize("walkable", [[[1]], [[0]], np.zeros((5, 9)), np.ones((1, 40)), np.eye(6)])
def test_maps_without_rooms_have_a_region_for_each_island(walkable):
    labels, chokes = find_regions(walkable)
    assert np.array_equal(labels, ndimage.label(walkable)[0]) and chokes == ()


def test_any_type_and_layout_gives_the_same():
    walkable = caves(1)
    expected = find_regions(walkable)
    for same in (walkable.astype(">f4", order="F"), walkable.repeat(2, 1)[:, ::2] * np.int8(-3)):
        labels, chokes = find_regions(same)
        assert np.array_equal(labels, expected.labels) and chokes == expected.chokes


@pytest.mark.parametrize(
    ("walkable", "options", "message"),
    [
        ([[np.nan]], {}, "NaN"),
        ([1, 1], {}, "2-D"),
        ([[1]], {"min_radius": np.nan}, "min_radius"),
        ([[1]], {"narrowing": 1}, "narrowing"),
    ],
)
def test_bad_input_is_named(walkable, options, message):
    with pytest.raises(ValueError, match=message):
        find_regions(walkable, **options)
