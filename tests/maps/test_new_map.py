import collections
import hashlib
import math

import numpy as np
import pytest
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

import rtskit
from rtskit import InputError, Map, load_rules
from rtskit.maps import KINDS, map_for_play, new_map
from rtskit.model.rules_file import ruleset_names

SKIRMISH = load_rules("skirmish")
GAS = """
[game]
resources = ["minerals", "gas"]
[units.geyser]
size = [3, 2]
yields = { resource = "gas", amount = 700 }
"""


def variant(tmp_path, text):
    path = tmp_path / "variant.toml"
    path.write_text(f'extends = "skirmish"\n{text}')
    return load_rules(path)


def reference_walks(made):
    """[seat, y, x], by SciPy, from the four tiles in the middle of each base."""
    free, ids = np.pad(made.walkable, 1), np.arange((made.height + 2) * (made.width + 2))
    ids, edges = ids.reshape(free.shape), []
    for dx, dy in ((1, 0), (0, 1), (1, 1), (-1, 1)):
        beside, below = np.roll(free, -dx, 1), np.roll(free, -dy, 0)
        tails = ids[free & beside & below & np.roll(beside, -dy, 0)]
        heads = tails + dx + dy * free.shape[1]
        edges.append((np.full(len(tails), math.hypot(dx, dy)), tails, heads))
    lengths, tails, heads = map(np.concatenate, zip(*edges, strict=True))
    graph = sparse.csr_matrix((lengths, (tails, heads)), (free.size, free.size))
    middles = [ids[int(y) : int(y) + 2, int(x) : int(x) + 2].ravel() for x, y in made.starts]
    walks = [dijkstra(graph, False, middle, min_only=True) for middle in middles]
    return np.reshape(walks, (-1, *free.shape))[:, 1:-1, 1:-1].round(6)


def without_patches(made, rules):
    free = made.walkable.copy()
    for patch in made.deposits:
        width, height = rules.spec.units[patch.type or "mineral_patch"].size
        left, top = patch.x - width / 2, patch.y - height / 2
        footprint = free[int(top) : int(top) + height, int(left) : int(left) + width]
        assert left % 1 == top % 1 == 0 and footprint.all()
        footprint[:] = False
    return free


@pytest.mark.parametrize("symmetric", [True, False])
@pytest.mark.parametrize("players", range(1, 9))
def test_maps_meet_the_targets_by_an_independent_measure(players, symmetric):
    for kind in KINDS if players == 2 else KINDS[(players + symmetric) % 2 :: 2]:
        made = new_map(SKIRMISH, players, kind, seed=players, symmetric=symmetric)
        walks = reference_walks(made)
        assert len(walks) == players and np.isfinite(walks.min(0)[made.walkable]).all()
        nearest = (walks == walks.min(0)) & made.walkable
        land = (nearest / np.maximum(nearest.sum(0), 1)).sum((1, 2))
        assert land.max() <= land.min() * 1.02
        xs, ys = np.array([(patch.x, patch.y) for patch in made.deposits], int).T
        own = [walks[seat, ys, xs][nearest[seat, ys, xs]] for seat in range(players)]
        assert {len(each) for each in own} == {len(xs) // players}
        assert max(map(np.mean, own)) <= min(map(np.mean, own)) * 1.05
        areas, count = ndimage.label(without_patches(made, SKIRMISH))
        assert count == (players if kind == "islands" else 1)
        if kind == "islands":
            seas = ndimage.label(made.water)[0]
            shore = ndimage.binary_dilation(seas == seas[0, 0])
            assert set(areas[shore]) == set(range(players + 1))


@pytest.mark.parametrize("kind", KINDS)
def test_levels_meet_only_at_ramps_of_one_step(kind):
    for seed in range(6):
        made = new_map(SKIRMISH, 2 + seed % 2, kind, seed, symmetric=seed < 3)
        levels = np.where(made.walkable, made.heights, np.nan)
        assert max(np.nanmax(abs(np.diff(levels, axis=axis))) for axis in (0, 1)) == 1
        for x, y in made.starts:
            yard = levels[int(y) - 7 : int(y) + 7, int(x) - 7 : int(x) + 7]
            assert yard.shape == (14, 14) and (yard == yard[0, 0]).all() and yard[0, 0] > 0


@pytest.mark.parametrize("players", [2, 4])
def test_symmetry_is_exact_only_when_asked_for(players):
    for kind in KINDS:
        made = new_map(SKIRMISH, players, kind)
        patches = without_patches(made, SKIRMISH)
        for layer in (made.walkable, made.heights, made.water, patches):
            assert np.array_equal(layer, np.rot90(layer, 4 // players))
    loose = new_map(SKIRMISH, players, symmetric=False).walkable
    assert (loose != np.rot90(loose, 2)).mean() > 0.05


def test_each_kind_is_itself():
    def leader(measure, kinds=KINDS):
        return max(kinds, key=lambda kind: sum(map(measure, maps[kind])))

    def wealth(made):
        return sum(patch.amount or 1000 for patch in made.deposits)

    def roominess(made):
        return ndimage.distance_transform_edt(made.walkable)[made.walkable].mean()

    maps = {kind: [new_map(SKIRMISH, 2, kind, seed) for seed in range(8)] for kind in KINDS}
    assert (leader(wealth), leader(lambda made: -wealth(made))) == ("rich", "poor")
    assert leader(roominess) == "open"
    assert leader(lambda made: -made.walkable.mean(), KINDS[:-1]) == "narrow"
    assert leader(lambda made: made.heights[made.walkable].std()) == "cliffs"
    assert leader(lambda made: made.water.mean()) == "islands"


@pytest.mark.parametrize("name", ruleset_names())
def test_every_ruleset_can_start_on_every_kind(name):
    rules = load_rules(name)
    for seed, kind in enumerate(KINDS):
        players = min(rules.spec.game.max_players, 2 + seed % 3)
        made = new_map(rules, players, kind, seed, symmetric=seed % 2)
        assert map_for_play(rules, made, players) is made
        assert all(len(made.bases(seat)) == rules.spec.map.bases for seat in range(players))
        assert rtskit.play(rules, ["idle"] * players, map=made, ticks=1).ticks == 1


@pytest.mark.parametrize("kind", KINDS[:-1])
def test_the_commander_can_raze_an_idle_rival(kind):
    result = rtskit.play(SKIRMISH, ["commander", "idle"], map=new_map(SKIRMISH, 2, kind))
    assert result.winners == [0] and result.ending != "time limit"


def test_the_widest_unit_fits_between_the_starts(tmp_path):
    rules = variant(tmp_path, "[units.tank]\nradius = 2")
    for seed in range(4):
        made = new_map(rules, 2, "narrow", seed, symmetric=seed % 2)
        room = ndimage.minimum_filter(without_patches(made, rules), 4, mode="constant")
        areas = ndimage.label(room)[0]
        assert len({areas[int(y), int(x)] for x, y in made.starts} | {0}) == 2


@pytest.mark.parametrize("players", [2, 3, 4])
def test_every_cluster_holds_every_resource(tmp_path, players):
    rules = variant(tmp_path, GAS)
    for made in (
        new_map(rules, players),
        map_for_play(rules, None, players),
        map_for_play(rules, Map(np.ones((110, 110))), players),
    ):
        without_patches(made, rules)
        places = collections.defaultdict(list)
        for patch in made.deposits:
            places[patch.type].append((patch.x, patch.y))
        assert len(places["geyser"]) == len(places["mineral_patch"]) == players * 3 * 4
        gaps = np.array(places["geyser"])[:, None] - places["mineral_patch"]
        gaps = np.linalg.norm(gaps, axis=2)
        assert max(gaps.min(0).max(), gaps.min(1).max()) < 14
        assert rtskit.play(rules, ["idle"] * players, map=made, ticks=1).ticks == 1


def test_a_seed_gives_the_same_map_everywhere_and_its_name_hides_the_seed():
    digest = hashlib.sha256()
    for seed, kind in enumerate(KINDS):
        made = new_map(SKIRMISH, seed + 2, kind, seed, symmetric=seed % 3 == 0)
        digest.update(made.walkable.tobytes() + made.heights.tobytes() + made.water.tobytes())
        digest.update(repr((made.starts, made.deposits)).encode())
        assert made.name == kind
    assert digest.hexdigest()[:12] == "67a3c6a2f487"


@pytest.mark.parametrize(
    ("players", "size", "shape"),
    [(2, (121, 80), (80, 121)), (2, 64, (64, 64)), (4, 125, (125, 125)), (1, (70, 90), (90, 70))],
)
def test_a_given_size_is_kept(players, size, shape):
    assert new_map(SKIRMISH, players, size=size).walkable.shape == shape


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"kind": "clifs"}, "cliffs"),
        ({"players": 9}, "players is a whole"),
        ({"rules": "gathering"}, "gathering: the number of players"),
        ({"seed": -1}, "seed is a whole"),
        ({"size": 5000}, "side of the map is a whole"),
        ({"size": (1, 2, 3)}, "side of the map is a whole"),
        ({"size": (100, 140), "players": 3}, "is square"),
        ({"size": 40, "players": 8}, "no fair open map of 40 × 40 .* usual size"),
    ],
)
def test_bad_requests_get_one_clear_line(arguments, message):
    with pytest.raises(InputError, match=message):
        new_map(**arguments)
