import runpy
from pathlib import Path

import msgspec
import numpy as np
import pytest
from scipy import ndimage

import rtskit
import rtskit.lab
from rtskit import Map, World, load_rules
from rtskit.bots import bot_names, load_bot
from rtskit.maps import map_for_play
from rtskit.model import Reason
from rtskit.model.rules_file import rules_from_builtins, ruleset_names

SKIRMISH = load_rules("skirmish")
PLAYERS = [name for name in bot_names() if name != "idle"]
EXAMPLE = Path(__file__).parents[2] / "examples" / "my_bot.py"


def run(world, bots, ticks=10**9):
    """Play on with fresh bots, letting their errors through. Returns the refusals."""
    players = {seat: load_bot(bot).make() for seat, bot in enumerate(bots)}
    due, end, refused = dict.fromkeys(players, world.tick), world.tick + ticks, []
    for seat, bot in players.items():
        bot.start(world.game(seat))
    while not world.over and world.tick < end:
        for seat, bot in players.items():
            if due[seat] <= world.tick:
                orders = bot.act(world.observe(seat))
                refused += world.give(seat, orders)
                due[seat] = world.tick + (orders.wait or 8)
        world.step(min(*due.values(), end) - world.tick)
    return refused


def new_game(rules, players=None, seed=1):
    return World(rules, map_for_play(rules, None, players, seed), players, seed)


def empty_world(walkable, rules=SKIRMISH, players=2):
    return World(rules, Map(walkable), players, populate=False)


def changed(edit):
    document = msgspec.json.decode(msgspec.json.encode(SKIRMISH.spec))
    edit(document)
    return rules_from_builtins(document)


def owned(world, seat, name):
    return world.observe(seat).mine(name)


def razed_by(world, seat):
    return world.winners == [seat] and not world.timed_out


@pytest.mark.parametrize("rules", ruleset_names())
@pytest.mark.parametrize("bot", bot_names())
def test_every_bot_plays_every_ruleset_with_valid_orders(bot, rules):
    world = new_game(load_rules(rules))
    assert run(world, [bot] * world.players, 600) == []
    world.check()


@pytest.mark.parametrize("bot", [*PLAYERS, str(EXAMPLE)])
def test_razes_idle(bot):
    world = new_game(SKIRMISH)
    run(world, [bot, "idle"])
    assert razed_by(world, 0)


@pytest.mark.parametrize("players", [1, 3, 8])
def test_any_number_of_players(players):
    world = new_game(SKIRMISH, players)
    run(world, (PLAYERS * 2)[:players], 1600)
    assert all(stats["gathered"] > 500 for stats in world.stats)


def test_a_game_repeats_exactly():
    worlds = [new_game(SKIRMISH), new_game(SKIRMISH)]
    for world in worlds:
        run(world, ["commander", "rush"], 2000)
    assert worlds[0].hash() == worlds[1].hash()


def test_takes_over_in_mid_game():
    world = new_game(SKIRMISH)
    run(world, ["turtle", "idle"], 1000)
    while not world.over:
        run(world, ["commander", "idle"], 700)
    assert razed_by(world, 0)


def test_finds_the_last_building_in_fog():
    walkable = np.ones((40, 70), bool)
    walkable[4:, 55] = False
    world = empty_world(walkable)
    world.add("barracks", 0, (5, 5))
    world.add("marine", 0, (10, 10), count=6)
    world.add("barracks", 1, (66, 37))
    run(world, ["commander", "idle"])
    assert razed_by(world, 0)


def test_passes_over_a_target_that_cannot_be_reached():
    walkable = np.ones((30, 60), bool)
    walkable[10:20, :20] = walkable[10:, 20:28] = False
    world = empty_world(walkable, changed(lambda rules: rules["game"].update(fog=False)))
    world.add("barracks", 0, (4, 4))
    world.add("marine", 0, (10, 5), count=8)
    [near] = world.add("barracks", 1, (10, 26))
    world.add("barracks", 1, (55, 25))
    run(world, ["commander", "idle"], 1200)
    assert owned(world, 1, "barracks")["id"].tolist() == [near]


def test_mines_on_with_no_room_to_build_or_expand():
    world = empty_world(np.ones((6, 12), bool), players=1)
    world.add("control_centre", 0, (3, 3))
    world.add("worker", 0, (7, 3), count=6)
    for y in range(1, 5):
        world.add("mineral_patch", None, (10.5, y + 0.5))
    assert run(world, ["commander"], 1600) == []
    assert world.stats[0]["gathered"] > 1500
    assert world.stats[0]["buildings_made"] == 0


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_buildings_never_split_the_ground(seed):
    world = new_game(SKIRMISH, seed=seed)

    def pieces():
        free = world.map.walkable.copy()
        for unit in world.units[SKIRMISH.types["width"][world.units["type"]] > 1]:
            width, height = SKIRMISH.types[unit["type"]][["width", "height"]].item()
            left, top = round(unit["x"] - width / 2), round(unit["y"] - height / 2)
            free[top : top + height, left : left + width] = False
        return ndimage.label(free)[1]

    before = pieces()
    refused = run(world, ["expand:attack_size=1000", "idle"], 3000)
    assert world.stats[0]["buildings_made"] >= 5
    assert pieces() == before
    assert Reason.SITE_BLOCKED not in [refusal.reason for refusal in refused]


def remove_marines(rules):
    del rules["units"]["marine"]
    rules["units"]["barracks"]["makes"] = []


def remove_all_soldiers(rules):
    rules["units"]["worker"]["makes"] = ["control_centre"]


def rename_everything(rules):
    text = msgspec.json.encode(rules).decode()
    for index, name in enumerate([*rules["units"], "minerals"]):
        text = text.replace(f'"{name}"', f'"thing{index}"')
    rules.update(msgspec.json.decode(text))


def make_marines_melee(rules):
    rules["units"]["marine"]["weapon"]["range"] = 0.2


@pytest.mark.parametrize(
    "edit", [remove_marines, remove_all_soldiers, rename_everything, make_marines_melee]
)
def test_wins_under_changed_rules(edit):
    world = new_game(changed(edit))
    run(world, ["commander", "idle"])
    assert razed_by(world, 0)


@pytest.mark.parametrize(("dear", "chosen"), [("marine", "tank"), ("tank", "marine")])
def test_trains_what_is_best_for_its_cost(dear, chosen):
    def triple(rules):
        rules["units"][dear]["cost"]["minerals"] *= 3

    world = new_game(changed(triple))
    run(world, ["turtle:attack_size=1000", "idle"], 2400)
    assert len(owned(world, 0, chosen)) > 2 * len(owned(world, 0, dear))


def test_retreats_from_a_much_stronger_enemy():
    world = empty_world(np.ones((20, 60), bool))
    world.add("barracks", 0, (4, 10))
    world.add("marine", 0, (25, 10), count=8)
    world.add("barracks", 1, (55, 10))
    world.add("marine", 1, (45, 10), count=40)
    run(world, ["commander", "idle"], 800)
    assert world.stats[0]["units_lost"] <= 3


def test_defends_two_bases_at_once():
    world = empty_world(np.ones((20, 60), bool))
    world.add("marine", 0, (30, 10), count=12)
    for x, raiders in ((4, 9), (56, 51)):
        world.add("barracks", 0, (x, 10))
        world.add("marine", 1, (raiders, 10), count=2)
    run(world, ["commander", "idle"], 640)
    assert world.stats[0]["units_killed"] == 4
    assert world.stats[0]["buildings_lost"] == 0


def test_workers_fight_off_a_small_raid_and_go_back_to_work():
    world = new_game(SKIRMISH)
    run(world, ["expand", "idle"], 400)
    world.add("marine", 1, owned(world, 0, "worker")[["x", "y"]][0].item(), count=2)
    run(world, ["expand", "idle"], 240)
    assert world.stats[0]["units_killed"] == 2
    assert not (owned(world, 0, "worker")["order"] == rtskit.Order.ATTACK_MOVE).any()


@pytest.mark.parametrize("rules", ["tanks", "marines"])
def test_beats_plain_attack_move(rules):
    benchmark = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "strength.py"))
    wins = 0
    for seed in range(4):
        world = new_game(load_rules(rules), seed=seed)
        run(world, ["commander", benchmark["AttackMove"]])
        wins += world.winners == [0]
    assert wins >= 3


def test_commands_five_thousand_a_side():
    world = empty_world(np.ones((128, 128), bool), load_rules("marines"))
    world.add("marine", 0, (38, 64), count=5000)
    world.add("marine", 1, (90, 64), count=5000)
    run(world, ["commander", "commander"], 80)
    assert all(stats["damage_dealt"] for stats in world.stats)


def test_the_commander_tells_an_early_army_from_a_late_one():
    judged = {"rush": [], "turtle": []}
    for rival, openings in judged.items():
        for seed in range(6):
            world, bot = new_game(SKIRMISH, seed=seed), load_bot("commander").make()
            loop = rtskit.lab.GameLoop(world, [lambda bot=bot: bot, load_bot(rival).make])
            while world.tick < 800:
                loop.advance()
            openings.append(bot.player.strategy.opening)
    assert "army first" in judged["rush"] and "no army" not in judged["rush"]
    assert "no army" in judged["turtle"]
