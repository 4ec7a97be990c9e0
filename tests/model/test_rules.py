import re

import msgspec
import pytest

from rtskit import InputError, load_rules
from rtskit.model.rules_file import MAX_EXTENDS, rules_from_builtins, ruleset_names

POINTS = 16  # in an ORTS tile
CHILD = 'extends = "skirmish"\n'


@pytest.fixture
def load(tmp_path):
    def write_and_load(text, name="mine.toml"):
        (tmp_path / name).write_bytes(text.encode())
        return load_rules(tmp_path / name)

    return write_and_load


@pytest.mark.parametrize(
    ("name", "players", "size", "fog", "ticks", "each_side"),
    [
        ("gathering", 1, (32, 32), False, 4800, {"control_centre": 1, "worker": 20}),
        ("tanks", 2, (64, 64), False, 7200, {"control_centre": 5, "tank": 50}),
        ("skirmish", 2, (64, 64), True, 9600, {"control_centre": 1, "worker": 6}),
        ("marines", 2, (64, 48), False, 2400, {"marine": 50}),
    ],
)
def test_the_shipped_games_have_the_orts_2007_figures(name, players, size, fog, ticks, each_side):
    rules = load_rules(name)
    spec = rules.spec
    assert (spec.game.players, spec.map.size, spec.game.fog) == (players, size, fog)
    assert (rules.ticks_per_second, rules.tick_limit) == (8, ticks)
    assert {unit: n * spec.map.bases for unit, n in spec.start.units.items()} == each_side
    assert "sheep" in spec.map.neutrals


def test_the_shipped_units_in_orts_points_and_frames():
    rules = load_rules("skirmish")
    expected = {
        "worker": ([3, 4, 4, 80], [60, 0, 3, 5, 12, 50, 64]),
        "marine": ([4, 3, 64, 96], [40, 0, 5, 7, 8, 50, 64]),
        "tank": ([7, 2, 112, 128], [150, 2, 26, 34, 20, 200, 160]),
        "control_centre": ([0, 0, 0, 128], [1700, 2, 0, 0, 0, 600, 480]),
        "barracks": ([0, 0, 0, 96], [1000, 2, 0, 0, 0, 400, 320]),
        "factory": ([0, 0, 0, 96], [1200, 2, 0, 0, 0, 400, 320]),
    }
    counted = ("hp", "armour", "min_damage", "max_damage", "cooldown", "value", "build_ticks")
    for name, (distances, counts) in expected.items():
        row = rules.types[rules.type_id(name)]
        assert [row[key] * POINTS for key in ("radius", "speed", "range", "sight")] == distances
        assert [row[key] for key in counted] == counts
    worker, patch = rules.types[[rules.type_id("worker"), rules.type_id("mineral_patch")]]
    assert (worker["capacity"], worker["gather_ticks"], patch["gatherers"]) == (10, 4, 4)


@pytest.mark.parametrize("name", ruleset_names())
def test_rules_survive_being_stored_as_json(name):
    spec = load_rules(name.upper()).spec
    assert rules_from_builtins(msgspec.json.decode(msgspec.json.encode(spec))).spec == spec


def test_tables_merge_and_lists_are_replaced(load):
    rules = load(CHILD + '[units.worker]\nmakes = ["barracks"]\nweapon = { range = 2 }')
    worker = rules.spec.units["worker"]
    assert (worker.makes, worker.weapon.range, worker.weapon.damage) == (("barracks",), 2, (3, 5))
    assert (rules.name, rules.spec.description) == ("mine", "")


def test_paths_are_relative_to_the_file_that_names_them(load, tmp_path):
    (tmp_path / "sub").mkdir()
    load(CHILD + '[scenario]\nmap = "a.map"', "sub/base.toml")
    load('extends = "base.toml"', "sub/middle.toml")
    assert load('extends = "sub/middle.toml"').spec.scenario.map == str(tmp_path / "sub/a.map")


def test_a_removed_unit_leaves_every_list(load):
    spec = load(CHILD + 'remove = ["units.barracks", "units.sheep"]').spec
    assert spec.units["worker"].makes == ("control_centre", "factory")
    assert spec.units["factory"].requires == ("control_centre",)
    assert spec.map.neutrals == {}


def test_a_unit_can_be_removed_and_defined_afresh(load):
    spec = load(CHILD + 'remove = ["units.tank"]\n[units.tank]\nradius = 1').spec
    assert spec.units["tank"].weapon is None


def test_loops_and_long_chains_are_refused(load, tmp_path):
    (tmp_path / "other.toml").write_text('extends = "mine.toml"')
    with pytest.raises(InputError, match="`extends` loops"):
        load('extends = "other.toml"')
    for link in range(MAX_EXTENDS + 1):
        (tmp_path / f"{link}.toml").write_text(f'extends = "{link + 1}.toml"')
    with pytest.raises(InputError, match="deeper than the limit"):
        load('extends = "0.toml"')


def test_a_mistake_is_blamed_on_the_file_that_holds_it(load, tmp_path):
    (tmp_path / "base.toml").write_text(CHILD + "[game]\nfogg = true")
    with pytest.raises(InputError, match=r"base\.toml: game: unknown key"):
        load('extends = "base.toml"')


def test_a_byte_order_mark_and_crlf_change_nothing(load):
    text = CHILD + "\n[game]\nfog = false\n"
    assert load("\ufeff" + text.replace("\n", "\r\n")).spec == load(text).spec


MISTAKES = [
    ("", "the file is empty"),
    ("[game", "not valid TOML"),
    ("a = " + "[" * 5000, "not valid TOML"),
    ("format = 2", "reads format 1, not 2"),
    ('[project]\nname = "x"', "unknown key 'project'"),
    ("# nothing", "at least one unit type"),
    ('extends = "skirmsh"', "did you mean 'skirmish'"),
    ('extend = "skirmish"', "did you mean 'extends'"),
    ("extends = 3", "extends: Expected `str`"),
    ('extends = "a\\u0000.toml"', "cannot read"),
    (CHILD + 'remove = ["units.tnk"]', "did you mean 'tank'"),
    (CHILD + 'remove = ["units.tank.hp.x"]', "unknown key 'x'"),
    (CHILD + "[units.tank]\narmor = 1", "units.tank: unknown key 'armor'; did you mean 'armour'"),
    (CHILD + "[start.units]\nWorkr = 1", "did you mean 'worker'"),
    (CHILD + "[units.tank.cost]\nmineral = 1", "did you mean 'minerals'"),
    (CHILD + '[victory]\ndefeat = "no_unit"', "did you mean 'no_units'"),
    (CHILD + "[victory]\nranking = [{ gatherd = 1 }]", "did you mean 'gathered'"),
    (CHILD + '[units."a b"]\nradius = 1', "a name starts with a letter"),
    (CHILD + '[units."ab\\n"]\nradius = 1', "a name starts with a letter"),
    (CHILD + "[units.tank]\nsize = [2, 2]", "either a `radius` or a `size`"),
    (CHILD + "[units.tank]\nspeed = 100", "units.tank.speed: must be"),
    (CHILD + "[units.tank.weapon]\ndamage = [9, 1]", "lower number comes first"),
    (CHILD + "[map]\nsize = [4097, 9]", "map.size"),
    (CHILD + "[start.units]\nworker = 40000", "past the limit of 65,000"),
    (CHILD + "[game]\nplayers = 9", "game.players"),
    (CHILD + '[scenario]\nunits = [{ type = "tnk", at = [1, 1] }]', "scenario.units[0].type"),
    (CHILD + '[scenario]\nunits = [{ type = "tank", at = [nan, 1] }]', "scenario.units[0].at"),
]
MISTAKES += [
    (f"{CHILD}{key} = {value}", key)
    for value in ("nan", "inf", "-inf", "-1", '"3"', "true", "9" * 400)
    for key in ("game.time_limit", "map.obstacles", "units.tank.hp", "units.tank.weapon.range")
]


@pytest.mark.parametrize(("text", "message"), MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake_gets_one_line_with_its_file_and_key(load, text, message):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        load(text)
    assert ".toml" in str(caught.value) and "\n" not in str(caught.value)
