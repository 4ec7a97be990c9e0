import numpy as np
import pytest
from scipy.spatial.distance import cdist

from rtskit import Map, Orders, World, load_rules
from rtskit.ai.combat.strength import Strength, strengths
from rtskit.ai.knowledge import Knowledge
from rtskit.ai.roles import Roles
from rtskit.ai.settings import PartSettings
from rtskit.ai.situation import Situation
from rtskit.ai.spatial.groups import MAX_GROUPS, find_groups
from rtskit.ai.spatial.neighbours import Buckets
from rtskit.ai.tactics.fire import FireControl
from rtskit.model import UNIT

RULES = load_rules("skirmish")
ROLES = Roles(RULES)


def rows_at(points, type=0):
    rows = np.zeros(len(points), UNIT)
    rows["x"], rows["y"], rows["type"] = *np.transpose(points), type
    return rows


def open_world():
    world = World(RULES, Map(np.ones((20, 60))), 2, populate=False)
    world.add("barracks", 0, (3, 3))
    world.add("barracks", 1, (57, 17))
    return world


def situation(world):
    return Situation(world.observe(0), ROLES)


def test_nearest_agrees_with_all_pairs():
    random = np.random.default_rng(0)
    seekers, points = random.uniform(0, (90, 30), (2, 200, 2))
    types, extent = random.integers(0, 3, 200), np.array([0.2, 1.0, 3.0])
    index, gap = Buckets(rows_at(points, types), (30, 90)).nearest(rows_at(seekers), extent, 0.5)
    gaps = cdist(seekers, points) - extent[types]
    found = gaps.min(axis=1) <= 0.5
    assert 0 < found.sum() < 200
    assert (index == np.where(found, gaps.argmin(axis=1), -1)).all()
    assert gap == pytest.approx(np.where(found, gaps.min(axis=1), np.inf))


def test_groups_are_what_stands_together():
    rows = rows_at([(1, 1), (30, 5), (3, 1), (5, 1), (31, 5)])
    groups, labels = find_groups(rows, np.arange(5.0), (10, 40))
    assert labels.tolist() == [0, 1, 0, 0, 1]
    assert [(g.size, g.weight, g.centre) for g in groups] == [(3, 5, (3, 1)), (2, 5, (30.5, 5))]


def test_scattered_units_make_few_groups():
    rows = rows_at(np.random.default_rng(0).uniform(0, 1000, (2000, 2)))
    groups, _ = find_groups(rows, np.ones(2000), (1000, 1000))
    assert len(groups) <= MAX_GROUPS
    assert sum(group.size for group in groups) == 2000


def test_first_step_follows_prerequisites():
    owned, steps = np.isin(RULES.names, ["worker"]), []
    while "tank" not in steps:
        step = ROLES.first_step(RULES.type_id("tank"), owned)
        owned[step] = True
        steps.append(RULES.names[step])
    assert steps == ["control_centre", "barracks", "factory", "tank"]
    assert ROLES.first_step(RULES.type_id("tank"), np.isin(RULES.names, ["marine"])) is None


@pytest.mark.parametrize(
    "armies",
    [
        [("marine", 10), ("marine", 7)],
        [("marine", 14), ("tank", 2)],
        [("tank", 5), ("marine", 10)],
        [("worker", 14), ("marine", 3)],
        [("marine", 12), ("worker", 12)],
    ],
)
def test_the_stronger_army_wins_in_the_engine(armies):
    world, strength, totals = open_world(), Strength(RULES), []
    for seat, (name, count) in enumerate(armies):
        ids = world.add(name, seat, (22 + 14 * seat, 10), count=count)
        world.give(seat, Orders().attack_move(ids, (36 - 14 * seat, 10)))
        mix = np.isin(RULES.names, [armies[1 - seat][0]]).astype(float)
        totals.append(strengths(world.observe(seat).mine(name), strength.against(mix)).sum())
    world.step(400)
    left = [len(world.observe(seat).mine(name)) for seat, (name, _) in enumerate(armies)]
    assert totals[0] > totals[1]
    assert left[0] > left[1]


def test_memory_keeps_who_walked_off_and_drops_who_died():
    world = open_world()
    world.add("marine", 0, (20, 10), count=4)
    world.add("worker", 1, (23, 10), hp=20)
    [runner] = world.add("worker", 1, (25.5, 10))
    world.give(1, Orders().move(runner, (50, 10)))
    known = Knowledge(situation(world), PartSettings(memory_time=20))
    remembered = []
    for _ in range(30):
        known.glance(situation(world))
        remembered.append(known.enemies.units["id"].tolist())
        world.step(8)
    assert (len(remembered[0]), remembered[10], remembered[-1]) == (2, [runner], [])


def test_fire_is_focused_without_overkill():
    world = open_world()
    world.add("marine", 0, (20, 10), count=7)
    [healthy] = world.add("marine", 1, (22, 10))
    [hurt] = world.add("marine", 1, (23, 10), hp=10)
    now, orders = situation(world), Orders()
    fire = FireControl(Knowledge(now, PartSettings()))
    fire.focus(now.soldiers, Buckets(now.enemies, (20, 60)), orders)
    assert orders.table(RULES)["target"].tolist() == [hurt] * 2 + [healthy] * 5
