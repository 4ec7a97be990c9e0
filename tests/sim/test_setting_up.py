"""Making worlds: scenarios, guesses, saves and limits."""

import io
import zipfile

import numpy as np
import pytest
from arena import arena, rules_with, wall_with_gaps

import rtskit
from rtskit import InputError, Map, Orders, World, load_rules
from rtskit.maps import map_for_play
from rtskit.model.observation import UNIT
from rtskit.sim import ENGINE_VERSION

SCENARIO = """
extends = "skirmish"
[scenario]
map = "strip.map"
units = [
    { type = "tank", seat = 0, at = [3, 2], count = 2 },
    { type = "barracks", seat = 1, at = [10, 2.5], hp = 50 },
    { type = "mineral_patch", at = [17.5, 0.5], amount = 7 },
]
"""


def test_a_scenario_places_its_units_on_its_map(tmp_path):
    (tmp_path / "strip.map").write_text(
        "type octile\nheight 5\nwidth 20\nmap\n" + ("." * 20 + "\n") * 5
    )
    (tmp_path / "raid.toml").write_text(SCENARIO)
    rules = load_rules(tmp_path / "raid.toml")
    units = World(rules, map_for_play(rules)).units
    found = sorted((rules.names[u["type"]], u["owner"], u["hp"], u["amount"]) for u in units)
    assert found == [
        ("barracks", 1, 50, 0),
        ("mineral_patch", -1, 0, 7),
        *[("tank", 0, 150, 0)] * 2,
    ]
    result = rtskit.play(tmp_path / "raid.toml", ["idle", "idle"])
    assert (result.winners, result.ending) == ([0], "razed")


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("gathering", {"control_centre": 1, "worker": 20}),
        ("tanks", {"control_centre": 5, "tank": 50}),
        ("skirmish", {"control_centre": 1, "worker": 6}),
        ("marines", {"marine": 50}),
    ],
)
def test_the_shipped_games_start_as_in_orts(rules, expected):
    rules = load_rules(rules)
    world = World(rules, map_for_play(rules, seed=2), seed=2)
    for seat in range(world.players):
        types, counts = np.unique(world.observe(seat).units["type"], return_counts=True)
        assert {rules.names[t]: n for t, n in zip(types, counts, strict=True)} == expected
    assert (world.units["type"] == rules.type_id("sheep")).sum() >= 10


def test_axes_survive_a_save(tmp_path):
    cells = np.ones((5, 30), bool)
    cells[1, 20] = False
    world = arena(cells)
    world.add("marine", 0, (25, 3))
    world.save(tmp_path / "game.save")
    loaded = World.load(tmp_path / "game.save")
    assert (loaded.map.walkable == cells).all() and loaded.units[["x", "y"]].tolist() == [(25, 3)]


def test_assumed_units_join_a_guess_and_an_unseen_player_stays_alive():
    world = arena(victory__defeat="no_buildings")
    world.add("control_centre", 0, (5, 5)), world.add("control_centre", 1, (40, 25))
    assumed = np.zeros(2, UNIT)
    assumed["type"], assumed["owner"] = world.rules.type_id("tank"), 1
    assumed["x"], assumed["y"] = 12, 5
    guess = World.from_observation(world.observe(0), assumed)
    guess.step(20)
    assert guess.alive == (True, True) and len(guess.units) == 3
    guess.step(2000)
    assert guess.winners == [1]


def test_ids_do_not_count_production():
    ids = arena().add("marine", 1, (24, 16), count=200)
    assert np.diff(ids).max() > 10**6 and len(set(ids)) == 200


def edit_array(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    buffer = io.BytesIO()
    np.save(buffer, change(np.load(io.BytesIO(members[name]))))
    with zipfile.ZipFile(path, "w") as archive:
        for member, content in (members | {name: buffer.getvalue()}).items():
            archive.writestr(member, content)


def test_a_save_with_any_one_field_damaged_is_refused_or_still_runs(tmp_path):
    world, path = arena(minerals=900), tmp_path / "game.save"
    centre, patch = (
        world.add("control_centre", 0, (9, 9)),
        world.add("mineral_patch", None, (15, 9)),
    )
    workers, marines = world.add("worker", 0, (13, 9), 3), world.add("marine", 1, (25, 9), 3)
    orders = Orders().gather(workers[:2], patch).build(workers[2], "barracks", (9, 15))
    world.give(0, orders.train(centre, "worker"))
    world.give(1, Orders().attack_move(marines, (2, 9)))
    world.step(30)
    world.save(path)
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.endswith(".npy") and "map" not in name]
    refused = 0
    for name in names:
        for value in (-(10**9), 10**9):
            world.save(path)
            edit_array(path, name, lambda array, value=value: np.full_like(array, value))
            try:
                damaged = World.load(path)
            except InputError as error:
                assert "game.save" in str(error)
                refused += 1
            else:
                damaged.step(60), damaged.observe(0)
    assert refused > 50


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: arena(players=9), "1 to 8 players"),
        (lambda: arena(seed=-1), "seed"),
        (lambda: arena().add("marine", 0, (5, 5), count=65_001), "limit of 65,000"),
        (lambda: arena((2, 2)).add("tank", 0, (1, 1), count=9), "no room"),
        (lambda: arena().add("marnie", 0, (5, 5)), "marine"),
        (lambda: arena().add("marine", 2, (5, 5)), "no seat 2"),
        (lambda: arena().add("marine", 0, (float("nan"), 5)), "off the map"),
        (lambda: arena().step(-1), "cannot step back"),
        (lambda: World(rules_with(), Map(np.ones((20, 20)))), "0 starts for 2 players"),
    ],
)
def test_bad_arguments_are_explained(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_razing_all_that_is_known_does_not_win_a_guess_under_fog():
    world = arena(victory__defeat="no_buildings")
    world.add("control_centre", 0, (5, 5)), world.add("control_centre", 1, (40, 25))
    world.add("tank", 0, (10, 20)), world.add("barracks", 1, (15, 20), hp=5)
    guess = World.from_observation(world.observe(0))
    guess.step(20)
    assert guess.stats[0]["buildings_razed"] == 1 and not guess.over


def test_a_guess_keeps_training_whose_prerequisite_has_fallen():
    world = arena(minerals=150, units__marine__requires=["factory"])
    barracks, factory = world.add("barracks", 0, (5, 5)), world.add("factory", 0, (40, 25), hp=1)
    world.give(0, Orders().train(np.repeat(barracks, 3), "marine"))
    world.add("marine", 1, (44, 25))
    world.step(2)
    guess = World.from_observation(world.observe(0))
    guess.step(200)
    guess.check()
    assert factory not in world.units["id"] and len(guess.observe(0).mine("marine")) == 3


def test_a_guess_leaves_out_the_remembered_buildings_of_the_beaten():
    world = arena(players=3)
    scout = world.add("worker", 0, (30, 16))
    world.add("barracks", 1, (36, 16.5))
    world.give(0, Orders().move(scout, (5, 16)))
    world.step(80)
    world.forfeit(1)
    assert len(world.observe(0).enemies) == 1
    assert World.from_observation(world.observe(0)).units["id"].tolist() == scout.tolist()


def test_the_engine_version_is_raised_when_play_changes():
    world = arena(wall_with_gaps((15, 2)), minerals=900, map__neutrals={"sheep": 9})
    centre, patch = (
        world.add("control_centre", 0, (9, 9)),
        world.add("mineral_patch", None, (15, 9)),
    )
    workers = world.add("worker", 0, (13, 9), 6)
    orders = Orders().gather(workers[1:], patch).build(workers[0], "barracks", (9, 15))
    orders.attack_move(world.add("tank", 0, (9, 25), 5), (40, 9))
    world.give(0, orders.train(centre, "worker"))
    world.give(1, Orders().attack_move(world.add("marine", 1, (40, 9), 20), (2, 9)))
    world.step(600)
    assert (ENGINE_VERSION, world.hash()) == (1, "99eba542c315c671")
