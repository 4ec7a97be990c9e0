"""Weapons, fog, and how games end."""

import numpy as np
import pytest
from arena import arena, positions, rows, rules_with, run_until_idle, wall_with_gaps

from rtskit import Map, Order, Orders, World
from rtskit.model import Reason


def hp(world, ids):
    return int(rows(world, ids)["hp"].sum())


def test_shots_follow_the_cooldown_and_every_roll_is_equally_likely():
    world = arena(units__barracks__hp=10**6)
    world.add("marine", 0, (10, 16))
    target = world.add("barracks", 1, (15, 16.5))
    history = [hp(world, target)]
    for _ in range(8 * 600):
        world.step()
        history.append(hp(world, target))
    damage = -np.diff(history)
    assert np.flatnonzero(damage).tolist() == list(range(0, 8 * 600, 8))
    values, counts = np.unique(damage[::8], return_counts=True)
    assert values.tolist() == [5 - 2, 6 - 2, 7 - 2]  # less the armour
    assert abs(counts - 200).max() < 45  # four standard deviations


def test_armour_never_stops_a_whole_shot():
    world = arena(units__barracks__armour=100)
    world.add("marine", 0, (10, 16))
    target = world.add("barracks", 1, (15, 16.5))
    world.step(80)
    assert hp(world, target) == 1000 - 10


@pytest.mark.parametrize(("gap", "hit"), [(4, True), (4.01, False)])
def test_range_runs_from_edge_to_edge(gap, hit):
    world = arena()
    marine = world.add("marine", 0, (10, 16))
    other = world.add("marine", 1, (10.5 + gap, 16))
    world.step()
    assert (hp(world, marine) < 40, hp(world, other) < 40) == (hit, hit)


def test_two_who_shoot_each_other_dead_draw():
    world = World(rules_with("marines"), Map(np.ones((8, 8))), populate=False)
    for seat in (0, 1):
        world.add("marine", seat, (2 + 3 * seat, 4), hp=1)
    world.step(5)
    assert (world.tick, world.over, world.winners, world.timed_out) == (1, True, [], False)


def test_armed_enemies_are_shot_before_nearer_buildings_unless_focused():
    world = arena()
    marine = world.add("marine", 0, (10, 16))
    barracks, worker = world.add("barracks", 1, (13, 16.5)), world.add("worker", 1, (7, 16))
    world.step()
    assert hp(world, worker) < 60 and hp(world, barracks) == 1000
    world.give(0, Orders().focus(marine, barracks))
    before = hp(world, worker)
    world.step(16)
    assert hp(world, worker) == before and hp(world, barracks) < 1000


def test_a_move_passes_an_enemy_that_an_attack_move_kills():
    for order, survives in ((Orders.move, True), (Orders.attack_move, False)):
        world = arena()
        marine, worker = world.add("marine", 0, (5, 16)), world.add("worker", 1, (20, 21))
        world.give(0, order(Orders(), marine, (40, 16)))
        run_until_idle(world, marine, 600)
        assert bool(len(rows(world, worker))) == survives
        assert positions(world, marine)[0] == pytest.approx((40, 16), abs=0.001)


def test_hold_stands_and_fires():
    world = arena()
    marine = world.add("marine", 0, (10, 16))
    near, far = world.add("worker", 1, (13, 16)), world.add("worker", 1, (15.5, 16))
    world.give(0, Orders().hold(marine))
    world.step(200)
    assert (len(rows(world, near)), hp(world, far)) == (0, 60)
    assert positions(world, marine).tolist() == [[10, 16]]


def test_an_attack_chases_until_its_target_is_lost_in_fog():
    world = arena()
    marine, worker = world.add("marine", 0, (5, 16)), world.add("worker", 1, (10.5, 16))
    world.give(0, Orders().attack(marine, worker))
    world.give(1, Orders().move(worker, (45, 16)))
    run_until_idle(world, marine, 100)
    assert 6 < positions(world, marine)[0, 0] < 9 and len(world.observe(0).enemies) == 0


def test_an_attack_on_what_cannot_be_reached_is_given_up():
    world = arena(wall_with_gaps(thickness=8), game__fog=False)
    marine, worker = world.add("marine", 0, (5, 16)), world.add("worker", 1, (40, 16))
    world.give(0, Orders().attack(marine, worker))
    run_until_idle(world, marine, 300)
    assert [refusal.reason for refusal in world.observe(0).refused] == [Reason.UNREACHABLE]


def test_a_weapon_that_outranges_its_sight_needs_a_spotter():
    world = arena(units__tank__sight=3)
    world.add("tank", 0, (10, 16))
    target = world.add("worker", 1, (16, 16))
    world.step(40)
    assert hp(world, target) == 60
    world.add("worker", 0, (16, 19))
    world.step()
    assert hp(world, target) < 60


def test_what_is_seen_is_exactly_what_is_within_sight():
    world, random = arena((40, 70)), np.random.default_rng(5)
    for seat, name, count in ((0, "worker", 6), (0, "tank", 2), (1, "sheep", 150)):
        for point in random.random((count, 2)) * (70, 40):
            world.add(name, seat, tuple(point))
    obs, sheep = world.observe(0), world.units[world.units["owner"] == 1]
    apart = np.hypot(*(sheep[axis][:, None] - obs.units[axis] for axis in "xy"))
    seen = (apart <= obs.rules.types["sight"][obs.units["type"]] + 0.25).any(axis=1)
    assert 10 < seen.sum() < 140
    assert obs.enemies["id"].tolist() == sheep["id"][seen].tolist()


def test_a_building_is_remembered_as_last_seen_until_its_place_is_seen_again():
    world = arena(players=3)
    scout, barracks = world.add("worker", 0, (30, 16)), world.add("barracks", 1, (36, 16.5), hp=90)
    world.give(0, Orders().move(scout, (5, 16)))
    run_until_idle(world, scout, 200)
    world.add("tank", 2, (44, 16))
    world.step(200)
    [ghost] = world.observe(0).enemies
    assert len(rows(world, barracks)) == 0
    assert (ghost["id"], ghost["hp"], ghost["visible"]) == (barracks[0], 90, False)
    assert world.give(0, Orders().attack(scout, ghost)) == ()
    run_until_idle(world, scout, 200)
    assert len(world.observe(0).enemies) == 0 and positions(world, scout)[0, 0] < 30


def test_a_path_avoids_only_buildings_that_are_known():
    steps = []
    for omniscient in ((), (0,)):
        world = World(rules_with(victory__defeat="never"), Map(wall_with_gaps((2, 3), (26, 3))),
                      omniscient=omniscient, populate=False)  # fmt: skip
        world.add("barracks", 1, (24, 3.5))
        worker = world.add("worker", 0, (5, 8))
        world.step()
        world.give(0, Orders().move(worker, (40, 8)))
        world.step(8)
        steps.append(rows(world, worker)["vy"][0])
        run_until_idle(world, worker, 600)
        assert positions(world, worker)[0] == pytest.approx((40, 8), abs=0.001)
    assert steps[0] < 0 < steps[1]


def test_an_enemys_orders_are_private():
    world = arena(game__fog=False)
    world.give(1, Orders().move(world.add("marine", 1, (40, 5)), (30, 20)))
    world.step()
    [enemy] = world.observe(0).enemies
    assert (enemy["order"], enemy["goal_x"], enemy["queued"]) == (Order.IDLE, 0, 0)


def test_an_observation_cannot_be_written_to():
    world = arena(minerals=5)
    world.add("marine", 0, (5, 5))
    obs = world.observe(0)
    for array in (obs.units, obs.stock):
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.flags.writeable = True


def test_losing_the_last_building_loses_the_game_and_all_units():
    world = arena(players=3, victory__defeat="no_buildings")
    for seat, y in enumerate((4, 16, 28)):
        world.add("control_centre", seat, (40, y), hp=20)
    survivor = world.add("worker", 1, (3, 3))
    world.add("tank", 0, (32, 16))
    world.step(8)
    assert (world.alive, world.over, len(rows(world, survivor))) == ((True, False, True), False, 0)
    world.forfeit(0)
    assert (world.winners, world.timed_out) == ([2], False)


def test_the_time_limit_ranks_players_as_the_rules_say():
    world = World(rules_with("marines"), Map(np.ones((8, 40))), tick_limit=10, populate=False)
    world.add("marine", 0, (2, 4), hp=39), world.add("marine", 1, (38, 4))
    world.step(99)
    assert (world.tick, world.timed_out, world.winners) == (10, True, [1])
    assert world.rankings == [(0, 39), (0, 40)]


def test_a_range_of_zero_hits_on_touch():
    world = arena(units__worker__weapon__range=0, game__fog=False)
    for target in (world.add("barracks", 1, (20, 5)), world.add("worker", 1, (20, 25))):
        before = hp(world, target)
        world.give(0, Orders().attack(world.add("worker", 0, (9, 15)), target))
        world.step(120)
        assert hp(world, target) < before


def test_a_bot_that_writes_to_its_rules_changes_no_score():
    world = arena()
    world.add("marine", 0, (5, 5))
    world.observe(0).rules.spec.victory.ranking[0]["hp_left"] = 7
    assert world.scores == [0, 0]
