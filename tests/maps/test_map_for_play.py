import hashlib

import numpy as np
import pytest
from scipy import ndimage

from rtskit import InputError, Map, load_rules
from rtskit.maps import check_map, map_for_play
from rtskit.model import Deposit
from rtskit.model.rules_file import ruleset_names
from rtskit.nav import Grid

SKIRMISH = load_rules("skirmish")
GAMES = [
    (name, players)
    for name in ruleset_names()
    for players in range(1, load_rules(name).spec.game.max_players + 1)
]


def variant(tmp_path, text, parent="skirmish"):
    path = tmp_path / "variant.toml"
    path.write_text(f'extends = "{parent}"\n{text}')
    return load_rules(path)


def write_map(path, walkable):
    rows = "\n".join("".join(row) for row in np.where(walkable, ".", "@"))
    path.write_text("type octile\nheight {}\nwidth {}\nmap\n".format(*walkable.shape) + rows)
    return path


def around(point, reach):
    x, y = map(int, point)
    assert min(x, y) >= reach
    return np.s_[y - reach : y + reach, x - reach : x + reach]


def walks_to_patches(made, seat):
    x, y = map(int, made.starts[seat])
    base = [(x + dx, y + dy) for dx in range(-2, 2) for dy in range(-2, 2)]
    field = Grid(made.walkable).distances(base)
    return np.array([field[int(patch.y), int(patch.x)] for patch in made.deposits])


def count_plots(free, start):
    """How many 4 × 3 buildings, a tile apart, fit within 14 tiles."""
    x, y = map(int, start)
    yard = free[max(0, y - 14) : y + 14, max(0, x - 14) : x + 14].copy()
    count = 0
    for top, left in np.ndindex(yard.shape[0] - 2, yard.shape[1] - 3):
        if yard[top : top + 3, left : left + 4].all():
            yard[max(0, top - 1) : top + 4, max(0, left - 1) : left + 5] = False
            count += 1
    return count


def assert_playable(rules, made, players):
    options = rules.spec.map
    assert len(set(made.starts)) == players
    assert all(len(made.bases(seat)) == options.bases for seat in range(players))
    clusters = players * (options.home_clusters + options.far_clusters)
    assert len(set(made.deposits)) == clusters * options.patches
    free = made.walkable.copy()
    for patch in made.deposits:
        assert (patch.x % 1, patch.y % 1) == (0.5, 0.5) and free[int(patch.y), int(patch.x)]
        free[int(patch.y), int(patch.x)] = False
    bases = [base for seat in range(players) for base in made.bases(seat)]
    if not rules.spec.start.scatter:
        for base in bases:
            assert base[0] % 1 == base[1] % 1 == 0 and free[around(base, 4)].sum() == 64
            free[around(base, 2)] = False
    areas, count = ndimage.label(free)
    assert count == ndimage.label(made.walkable)[1], "the furniture cut the map"
    reached = {areas[int(y) - 3, int(x)] for x, y in bases if not rules.spec.start.scatter}
    for patch in made.deposits:
        x, y = int(patch.x), int(patch.y)
        reached |= {areas[y, x - 1], areas[y, x + 1], areas[y - 1, x], areas[y + 1, x]}
    assert len(reached) <= 1 and 0 not in reached
    if options.home_clusters:
        home = options.home_clusters * options.patches
        own = [walks_to_patches(made, seat)[: home * players] for seat in range(players)]
        assert np.ptp([np.sort(walks)[:home].mean() for walks in own]) <= 0.5
        assert min(count_plots(free, start) for start in made.starts) >= 4
    assert map_for_play(rules, made, players, seed=99) is made


@pytest.mark.parametrize(("name", "players"), GAMES)
def test_random_maps_are_playable(name, players):
    rules = load_rules(name)
    for seed in range(4):
        made = map_for_play(rules, None, players, seed)
        assert_playable(rules, made, players)
        assert ndimage.label(made.walkable)[1] == 1
        assert 1 - made.walkable.mean() == pytest.approx(rules.spec.map.obstacles, abs=0.002)


@pytest.mark.parametrize("name", ["skirmish", "tanks", "marines"])
def test_two_players_get_mirror_images_and_either_side(name):
    rules, on_the_left = load_rules(name), 0
    for seed in range(300):
        made = map_for_play(rules, seed=seed)
        size = np.array(rules.spec.map.size)
        assert made.walkable.shape == tuple(size[::-1])
        assert np.array_equal(made.walkable, made.walkable[::-1, ::-1])
        assert np.array_equal(made.bases(0), size - made.bases(1))
        patches = {(patch.x, patch.y) for patch in made.deposits}
        assert patches == {tuple(size - patch) for patch in patches}
        on_the_left += made.starts[0] < made.starts[1]
    assert 120 <= on_the_left <= 180


def test_scattered_armies_start_in_the_left_and_right_boxes():
    assert set(map_for_play(load_rules("marines")).starts) == {(8, 24), (56, 24)}


def test_a_seed_gives_the_same_map_everywhere_and_its_name_hides_the_seed():
    digest, names, starts = hashlib.sha256(), set(), set()
    for seed, players in enumerate([2, 2, 3, 8]):
        made = map_for_play(SKIRMISH, None, players, seed)
        digest.update(made.walkable.tobytes() + repr((made.starts, made.deposits)).encode())
        names.add(made.name)
        starts.add(made.starts)
    assert (len(names), len(starts)) == (1, 4)
    assert digest.hexdigest()[:12] == "0997930870b5"


@pytest.mark.parametrize("players", [3, 5, 8])
def test_starts_are_far_apart_and_share_the_land(players):
    made = map_for_play(SKIRMISH, Map(np.ones((120, 150))), players, seed=players)
    grid = Grid(made.walkable)
    nearest = [min(grid.path(a, b).length for b in made.starts if b != a) for a in made.starts]
    assert min(nearest) > {3: 70, 5: 45, 8: 32}[players]
    assert check_map(made).faults == []


def test_resources_are_fair_and_clearly_on_their_owners_side():
    bare = Map(np.ones((64, 64)), starts=((16, 32), (48, 32)))
    for seed in range(20):
        made = map_for_play(SKIRMISH, bare, 2, seed)
        assert check_map(made).faults == []
        leads = walks_to_patches(made, 0) - walks_to_patches(made, 1)
        assert (leads > 3).sum() == (leads < -3).sum() == 24


@pytest.mark.parametrize("name", ["skirmish", "tanks"])
def test_lopsided_terrain_is_shared_fairly(name):
    walkable = np.ones((90, 110), bool)
    walkable[:55, 35:] = walkable[60:70, 50:80] = False
    for seed in range(5):
        made = map_for_play(load_rules(name), Map(walkable), 2, seed)
        assert check_map(made, name).faults == []


def test_far_clusters_are_equally_far_and_take_a_depot():
    for seed in range(5):
        made = map_for_play(SKIRMISH, Map(np.ones((90, 120))), 2, seed)
        walks = [walks_to_patches(made, seat).reshape(3, 2, 8)[1:, seat] for seat in range(2)]
        # The depots are matched, and a cluster may lie on the near or the far side of its depot.
        assert walks[0].mean(1) == pytest.approx(walks[1].mean(1), abs=9)
        free = made.walkable.copy()
        patches = np.array([(patch.x, patch.y) for patch in made.deposits])
        free[tuple(patches.astype(int).T[::-1])] = False
        sites = np.argwhere(ndimage.minimum_filter(free, 8, mode="constant"))[:, ::-1]
        for cluster in patches.reshape(6, 8, 2)[2:]:
            gaps = np.linalg.norm(np.maximum(abs(sites[:, None] - cluster) - 2.5, 0), axis=2)
            assert gaps.mean(1).min() < 3.5


@pytest.mark.parametrize("size", ["[64, 64]", "[41, 77]", "[1, 1]"])
@pytest.mark.parametrize("players", [2, 3])
def test_dense_obstacles_and_odd_sizes_leave_room(tmp_path, size, players):
    rules = variant(tmp_path, f"[map]\nobstacles = 0.4\nsize = {size}")
    for seed in range(3):
        assert_playable(rules, map_for_play(rules, None, players, seed), players)


def test_larger_patches_stand_on_whole_tiles_and_apart(tmp_path):
    made = map_for_play(variant(tmp_path, "[units.mineral_patch]\nsize = [2, 1]"))
    covered = np.zeros_like(made.walkable)
    for patch in made.deposits:
        assert (patch.x % 1, patch.y % 1) == (0, 0.5)
        covered[int(patch.y), int(patch.x) - 1 : int(patch.x) + 1] = True
    assert made.walkable[covered].all()
    assert ndimage.label(covered, np.ones((3, 3)))[1] == len(made.deposits) == 48


def test_given_starts_and_resources_are_kept():
    plain, starts = np.ones((70, 70)), ((10, 10), (60, 60))
    made = map_for_play(SKIRMISH, Map(plain, starts))
    assert made.starts == starts
    assert_playable(SKIRMISH, made, 2)
    patches = (Deposit(12.5, 12.5), Deposit(55.5, 58.5))
    made = map_for_play(SKIRMISH, Map(plain, deposits=patches))
    assert made.deposits == patches
    walks = np.array([walks_to_patches(made, seat) for seat in range(2)])
    assert sorted(walks.argmin(1)) == [0, 1] and np.ptp(walks.min(1)) <= 2


def test_only_a_file_given_as_the_source_is_reduced_unasked(tmp_path):
    path = write_map(tmp_path / "plain.map", np.ones((200, 380), bool))
    assert map_for_play(SKIRMISH, path).walkable.shape == (67, 127)
    assert map_for_play(SKIRMISH, path, scale=1).width == 380
    assert map_for_play(SKIRMISH, Map(np.ones((200, 380)))).width == 380
    assert map_for_play(SKIRMISH, Map(np.ones((200, 380))), scale=2).width == 190
    bare = map_for_play(variant(tmp_path, '[scenario]\nmap = "plain.map"'))
    assert (bare.width, bare.starts, bare.deposits) == (380, (), ())
    rules = variant(tmp_path, '[scenario]\nmap = "plain.map"\nkeep_start = true')
    assert_playable(rules, map_for_play(rules), 2)


def test_a_file_is_reduced_less_if_it_would_have_no_room(tmp_path):
    path = write_map(tmp_path / "strip.map", np.ones((24, 512), bool))
    assert map_for_play(SKIRMISH, path).width > 128
    with pytest.raises(InputError, match=r"strip.map: no room .* try a smaller scale"):
        map_for_play(SKIRMISH, path, scale=4)


def test_obstacles_keep_off_a_scenarios_units(tmp_path):
    placed = 'units = [{ type = "barracks", at = [20, 30.5], seat = 0 }]'
    rules = variant(tmp_path, f"[map]\nobstacles = 0.4\n[scenario]\n{placed}")
    for seed in range(5):
        made = map_for_play(rules, seed=seed)
        assert made.walkable[29:32, 18:22].all() and not made.starts


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"source": Map(np.zeros((50, 50)), name="rock")}, "rock: no room for the bases"),
        ({"source": Map(np.ones((1, 1)), name="dot")}, "dot: no room for the bases"),
        ({"source": Map(np.zeros((50, 50)), ((9, 9), (40, 40)))}, "no room for the resources"),
        ({"source": Map(np.ones((9, 9)), ((4, 4),), name="solo")}, "solo: 2 players need more"),
        ({"source": "missing.map"}, "missing.map: cannot read"),
        ({"players": 9}, "players is a whole"),
        ({"players": 0}, "players is a whole"),
        ({"seed": -1}, "seed is a whole"),
        ({"scale": 1.5}, "scale is a whole"),
        ({"scale": 2}, "needs a map file"),
    ],
)
def test_bad_requests_get_one_clear_line(arguments, message):
    with pytest.raises(InputError, match=message):
        map_for_play(SKIRMISH, **arguments)


@pytest.mark.parametrize("name", ruleset_names())
def test_real_maps_are_playable(real_maps, name):
    rules = load_rules(name)
    for path in sorted(real_maps.glob("movingai/*/*.map")):
        made = map_for_play(rules, path, seed=1)
        assert_playable(rules, made, rules.spec.game.players)
        assert len({seat.resources for seat in check_map(made, rules).seats}) == 1
