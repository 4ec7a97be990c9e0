"""What holds in every registered ruleset, whatever the bots do."""

import numpy as np
import pytest
from arena import rules_with

from rtskit import Order, World, load_rules
from rtskit.bots import bot_names, load_bot
from rtskit.lab import GameLoop, Watcher
from rtskit.maps import map_for_play
from rtskit.model import Reason
from rtskit.model.orders import ORDER
from rtskit.model.rules_file import ruleset_names

every_ruleset = pytest.mark.parametrize("rules", ruleset_names())
every_bot = pytest.mark.parametrize("bot", bot_names())


def new_world(rules, seed=3):
    rules = load_rules(rules)
    return World(rules, map_for_play(rules, seed=seed), seed=seed)


def play(world, bot, ticks, watchers=()):
    loop = GameLoop(world, [load_bot(bot).make] * world.players, watchers)
    end = world.tick + ticks
    while world.tick < end and not world.over:
        loop.advance()
    assert not loop.forfeits


def everything_in(obs):
    arrays = (obs.stock, obs.units, obs.enemies, obs.neutrals)
    return [array.tolist() for array in arrays], obs.alive, obs.refused, obs.tick


def random_orders(world, random, count):
    """Mostly nonsense, but often enough near to sense."""
    ids = np.append(world.units["id"], [0, -1, 12345, 2**40])
    orders = np.zeros(count, ORDER)
    orders["unit"], orders["target"] = random.choice(ids, (2, count))
    orders["kind"], orders["queue"] = random.integers(-1, 14, count), random.integers(0, 2, count)
    orders["type"] = random.integers(-1, len(world.rules.names) + 1, count)
    for field, top in (("x", world.map.width), ("y", world.map.height), ("speed", 1)):
        odd = random.choice([np.nan, np.inf, -np.inf, -1, 0, top, 1e300], count)
        orders[field] = np.where(random.random(count) < 0.15, odd, random.random(count) * top)
    return orders


class Follower(Watcher):
    """Gives the same orders to a second world, which is saved and loaded again and again."""

    def __init__(self, twin, path):
        self.twin, self.path = twin, path

    def ordered(self, world, seat, orders):
        self.twin.give(seat, orders)

    def see(self, world):
        self.twin.step(world.tick - self.twin.tick)
        if world.tick % 97 == 0:
            self.twin.save(self.path)
            self.twin = World.load(self.path)
            assert everything_in(self.twin.observe(0)) == everything_in(world.observe(0))
            world.check()
        elif world.tick % 13 == 0:
            self.twin = self.twin.copy()
        assert self.twin.hash() == world.hash(), world.tick


@every_ruleset
@every_bot
def test_saving_loading_and_copying_change_nothing(rules, bot, tmp_path):
    world = new_world(rules)
    ticks = 2400 if bot == "commander" else 400
    play(world, bot, ticks, [Follower(world.copy(), tmp_path / "game.save")])


@every_ruleset
def test_a_copy_is_independent(rules):
    world = new_world(rules)
    before = world.hash()
    play(world.copy(), "commander", 800)
    assert world.hash() == before
    fresh = new_world(rules)
    play(world, "commander", 200), play(fresh, "commander", 200)
    assert world.hash() == fresh.hash()


@every_ruleset
@pytest.mark.parametrize("seed", range(3))
def test_random_orders_never_corrupt_the_world(rules, seed):
    world, random = new_world(rules, seed), np.random.default_rng(seed)
    play(world, "commander", 600 * seed if world.rules.makes.any() else 0)
    seen = set()
    for _ in range(60):
        for seat in range(world.players):
            seen |= {
                refusal.reason for refusal in world.give(seat, random_orders(world, random, 60))
            }
        world.step(int(random.integers(0, 20)))
        world.check()
    assert {Reason.NOT_YOUR_UNIT, Reason.POINT_OFF_THE_MAP, Reason.UNKNOWN_ORDER} <= seen


@every_ruleset
def test_a_refused_order_changes_nothing(rules):
    world, refused = new_world(rules), 0
    for order in random_orders(world, np.random.default_rng(0), 600):
        before = world.hash()
        if world.give(0, np.array([order])):
            refused += 1
            assert world.hash() == before
    assert 300 < refused < 600


@every_ruleset
def test_foreign_dead_and_unknown_units_get_the_same_refusal(rules):
    world = new_world(rules)
    foreign = world.units["id"][world.units["owner"] != 0]
    orders = np.zeros(len(foreign) + 3, ORDER)
    orders["unit"], orders["kind"] = [*foreign, 0, -7, 2**50], Order.HOLD
    assert [r.reason for r in world.give(0, orders)] == [Reason.NOT_YOUR_UNIT] * len(orders)


class Spills(Watcher):
    """Adds up what workers were carrying when they died."""

    lost, before = 0, None

    def see(self, world):
        units = world.units[world.units["owner"] >= 0]
        if self.before is not None:
            self.lost += self.before["amount"][~np.isin(self.before["id"], units["id"])].sum()
        self.before = units


@every_ruleset
@every_bot
def test_resources_are_conserved(rules, bot):
    def total(world):
        held = world.units["amount"].sum() + world.stock.sum()
        return held + sum(stats["spent"] for stats in world.stats)

    world = new_world(rules)
    before, spills = total(world), Spills()
    play(world, bot, 600, [spills])
    before -= spills.lost
    world.check()
    endless = world.rules.types["endless"].any()
    carried = world.units["amount"][world.units["owner"] >= 0].sum()
    assert total(world) - before == (world.stats[0]["gathered"] + carried if endless else 0)


@pytest.mark.parametrize("rules", [r for r in ruleset_names() if load_rules(r).spec.game.fog])
@every_bot
def test_hidden_changes_alter_no_observation(rules, bot):
    world = new_world(rules_with(rules, map__size=(160, 160)))  # too wide for a scout to cross
    play(world, "turtle", 400)
    other = world.copy()
    for name, unit in other.rules.spec.units.items():
        if unit.hp:
            other.add(name, 1, other.map.starts[1], count=1 if unit.size else 5)
    hidden = other.observe(1).units
    scramble = random_orders(other, np.random.default_rng(1), 200)
    scramble["unit"] = np.resize(hidden["id"], len(scramble))
    scramble["x"], scramble["y"] = (
        np.resize(hidden["x"], 200),
        np.roll(np.resize(hidden["y"], 200), 1),
    )
    other.give(1, scramble[np.isin(scramble["kind"], (Order.MOVE, Order.TRAIN, Order.IDLE))])

    player = load_bot(bot).make()
    player.start(world.game(0))
    for tick in range(200):
        obs = world.observe(0)
        assert everything_in(obs) == everything_in(other.observe(0)), tick
        if tick % 8 == 0:
            orders = player.act(obs)
            assert world.give(0, orders) == other.give(0, orders)
        world.step(), other.step()
    assert world.hash() != other.hash()


@every_ruleset
def test_a_world_from_an_observation_shows_the_same_and_plays_on(rules):
    world = new_world(rules)
    play(world, "commander", 900 if world.rules.makes.any() else 60)
    obs = world.observe(0)
    guess = World.from_observation(obs, seed=9)
    seen = guess.observe(0)
    fields = ["id", "type", "x", "y", "hp", "amount", "built", "cooldown", "order", "inside"]
    assert seen.units[fields].tolist() == obs.units[fields].tolist()
    assert seen.enemies[fields].tolist() == obs.enemies[fields].tolist()
    assert (seen.tick, seen.stock.tolist()) == (obs.tick, obs.stock.tolist())
    guess.step(40)
    assert all(guess.alive)
    play(guess, "commander", 200)
    guess.check()
