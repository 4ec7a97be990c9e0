import gc
import math
import weakref

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.distance import pdist, squareform

from rtskit import Map, load_rules
from rtskit.ai.spatial import Survey, survey
from rtskit.maps import map_for_play, new_map
from rtskit.model import UNIT
from rtskit.model.map import Deposit
from rtskit.nav import Grid, NavMesh, find_regions

RULES = load_rules("skirmish")


def column_of_deposits(x, top=8):
    return tuple(Deposit(x + 0.5, top + 2 * step + 0.5) for step in range(4))


def test_a_map_is_surveyed_once_and_the_survey_goes_with_it():
    map = Map(np.ones((9, 9)))
    assert survey(map) is survey(map) is not survey(Map(map.walkable))
    kept = weakref.ref(survey(map))
    del map
    gc.collect()
    assert kept() is None


def test_nobody_can_change_the_shared_survey():
    found = survey(map_for_play(RULES, seed=1))
    for name in ("regions", "islands", "cliffs", "ramps", "clusters"):
        with pytest.raises(ValueError, match="read-only"):
            getattr(found, name)[0] = 0
        with pytest.raises(AttributeError, match="read-only"):
            setattr(found, name, None)


def test_a_bare_array_is_copied_and_has_islands_but_nothing_else():
    walkable = np.random.default_rng(0).random((20, 31)) > 0.45
    found, expected = survey(walkable), ndimage.label(walkable)[0]
    walkable[:] = False
    assert np.array_equal(found.islands, expected)
    assert found.sites == () and not found.cliffs.any() and not found.ramps.any()


def test_a_plateau_has_cliffs_all_along_but_for_its_ramp():
    walkable, heights, water = np.ones((5, 8)), np.zeros((5, 8)), np.zeros((5, 8))
    heights[:, 3:7] = 1
    walkable[:, 3] = [0, 0, 1, 0, 0]
    walkable[0, 0] = 0  # a rock on level ground
    walkable[:, 7], water[:, 7] = 0, 1
    found = Survey(Map(walkable, heights=heights, water=water))
    assert np.argwhere(found.cliffs).tolist() == [[0, 3], [1, 3], [3, 3], [4, 3]]
    assert np.argwhere(found.ramps).tolist() == [[2, 2], [2, 3]]


@pytest.mark.parametrize("seed", range(6))
def test_sites_are_the_starts_and_then_free_ground_by_each_cluster(seed):
    map = map_for_play(RULES, seed=seed)
    sites = survey(map).sites
    assert [(site.centre, site.seat) for site in sites[:2]] == [
        *zip(map.starts, (0, 1), strict=True)
    ]
    assert sorted(index for site in sites for index in site.deposits) == [*range(len(map.deposits))]
    assert len(sites) >= 4
    for site in sites[2:]:
        x, y = (round(along) for along in site.centre)
        assert map.walkable[y - 2 : y + 2, x - 2 : x + 2].sum() == 16 and site.seat is None
        assert min(max(abs(d.x - x), abs(d.y - y)) for d in map.deposits) >= 4.5
        served = [map.deposits[index] for index in site.deposits]
        assert np.mean([math.dist(site.centre, (d.x, d.y)) for d in served]) < 10


def test_a_site_is_not_across_a_wall_and_nor_is_a_start_that_serves():
    walkable = np.ones((24, 40))
    walkable[:, 19] = 0
    (site,) = Survey(Map(walkable, ((16, 12),), deposits=column_of_deposits(20))).sites
    assert site.centre[0] > 20 and site.seat is None


def test_a_cluster_without_room_has_no_site():
    walkable = np.zeros((24, 12))
    walkable[:, 4:7] = 1
    map = Map(walkable, deposits=column_of_deposits(5))
    assert Survey(map).sites == ()
    assert Survey(map, base_size=3).sites[0].centre[0] == 5.5
    for tiny in ([[0]], [[1]]):
        assert Survey(Map(np.array(tiny), deposits=(Deposit(0.5, 0.5),))).sites == ()


def test_patches_in_a_game_get_their_clusters_in_any_order_and_number():
    map = Map(np.ones((40, 40)), deposits=column_of_deposits(5) + column_of_deposits(30, top=25))
    patches = np.zeros(8, UNIT)
    patches["x"], patches["y"] = np.transpose([(d.x, d.y) for d in map.deposits])
    assert survey(map).clusters_of(patches[[7, 0, 1, 6, 2, 3, 5, 4]]).tolist() == [
        1,
        0,
        0,
        1,
        0,
        0,
        1,
        1,
    ]
    assert survey(map).clusters_of(patches[4:]).tolist() == [0] * 4


def test_a_grown_map_has_one_site_for_each_cluster():
    sites = Survey(new_map("skirmish", 2, "rich", 3)).sites
    assert [len(site.deposits) for site in sites] == [RULES.spec.map.patches] * 10


@pytest.mark.parametrize("seed", range(8))
def test_clusters_come_out_as_they_were_laid_unless_they_touch(seed):
    map = map_for_play(RULES, seed=seed)
    clusters, order = Survey(map).clusters, np.arange(len(map.deposits))
    laid = order // (2 * RULES.spec.map.patches) * 2 + order % 2  # each patch, then its twin
    together = laid[:, None] == laid
    gaps = squareform(pdist([(deposit.x, deposit.y) for deposit in map.deposits]))
    assert len(set(clusters)) == len(set(laid))
    assert np.array_equal(clusters[:, None] == clusters, together) or gaps[~together].min() < 3


@pytest.mark.parametrize("shift", range(3))
def test_clusters_have_no_limit_and_do_not_depend_on_where_they_lie(shift):
    def clusters(points):
        deposits = tuple(Deposit(x + shift + 0.5, y + 0.5) for x, y in points)
        return Survey(Map(np.ones((80, 80)), deposits=deposits)).clusters.tolist()

    assert clusters((x, y) for y in range(0, 70, 10) for x in range(0, 70, 10)) == [*range(49)]
    assert clusters([(0, 0), (5, 0), (14, 0)]) == [0, 0, 1]
    assert clusters((x, 0) for x in range(0, 22, 2)) == [0] * 11
    assert clusters((x, 0) for x in range(0, 40, 2)) == [0] * 10 + [1] * 10
    assert clusters([]) == []


def walled_base():
    walkable = np.ones((128, 128), bool)
    walkable[50:58, 50:58] = False
    walkable[51:57, 51:57] = walkable[54:57, 50] = True
    return walkable


def test_a_survey_passes_on_the_options_of_regions_and_checks_them_at_once():
    assert [gate.width for gate in Survey(walled_base()).chokes] == [3]
    assert Survey(walled_base(), min_radius=6).chokes == ()
    assert Survey(walled_base(), narrowing=0.1).chokes == ()
    with pytest.raises(ValueError, match="min_radius"):
        Survey(walled_base(), min_radius="wide")


@pytest.mark.parametrize("kind", [Map, Grid])
def test_a_map_or_a_grid_serves_wherever_an_array_does(kind):
    walkable = walled_base()
    terrain = kind(walkable)
    assert np.array_equal(Grid(terrain).walkable, walkable)
    assert np.array_equal(NavMesh(terrain).centres, NavMesh(walkable).centres)
    assert find_regions(terrain).chokes == Survey(terrain).chokes == Survey(walkable).chokes
