"""Walking, alone and in crowds."""

import math

import numpy as np
import pytest
from arena import arena, positions, rows, run_until_idle, wall_with_gaps

from rtskit import Order, Orders
from rtskit.model import Reason
from rtskit.nav import Grid

MARINE_STEP = 1.5 / 8


def trail(world, unit, limit=2000):
    """Where a unit is at each tick, until it is idle."""
    points = [positions(world, unit)[0]]
    while rows(world, unit)["queued"].any():
        assert len(points) < limit
        world.step()
        points.append(positions(world, unit)[0])
    return np.array(points)


def walked(points):
    return np.hypot(*np.diff(points, axis=0).T).sum()


@pytest.mark.parametrize("goal", [(40, 5), (5, 28), (28, 28), (41.3, 17.9)])
def test_open_ground_is_crossed_in_a_straight_line_at_top_speed(goal):
    world = arena()
    marine = world.add("marine", 0, (5, 5))
    world.give(0, Orders().move(marine, goal))
    points, distance = trail(world, marine), math.dist((5, 5), goal)
    assert points[-1] == pytest.approx(goal, abs=0.001)
    assert walked(points) == pytest.approx(distance, rel=0.001)
    assert len(points) == pytest.approx(distance / MARINE_STEP, abs=4)


def test_a_route_that_first_leads_away_is_followed_without_turning_back():
    cells = np.ones((32, 48), bool)
    cells[8:24, 24], cells[8, 12:25], cells[23, 12:25] = False, False, False
    world = arena(cells)
    squad = world.add("marine", 0, (21, 14), count=12)
    world.give(0, Orders().move(squad, (34, 14)))
    start = positions(world, squad[:1])[0]
    corners = [start, (12, 9), (12, 8), (25, 8), (34, 14)]
    assert walked(trail(world, squad[:1])) < 1.2 * walked(np.array(corners))
    run_until_idle(world, squad, 200)
    assert np.hypot(*(positions(world, squad) - (34, 14)).T).max() < 2.5


def test_a_walled_base_is_left_by_its_gate():
    cells = np.ones((32, 48), bool)
    cells[4:16, 4:16], cells[5:15, 5:15], cells[4, 6] = False, True, True
    world = arena(cells)
    tank = world.add("tank", 0, (12, 12))
    world.give(0, Orders().move(tank, (30, 25)))
    assert trail(world, tank)[-1] == pytest.approx((30, 25), abs=0.001)


def test_a_large_unit_goes_round_a_gap_that_a_small_one_takes():
    world = arena(wall_with_gaps((15, 1), (27, 3)), units__tank__radius=0.9)
    for name, lowest in (("marine", 16), ("tank", 30)):
        unit = world.add(name, 0, (15, 15.5))
        world.give(0, Orders().move(unit, (35 + (name == "tank") * 5, 15.5)))
        points = trail(world, unit)
        assert points[-1, 0] >= 35 and lowest - 3 < points[:, 1].max() < lowest
        world.check()


def test_units_wait_at_a_blocked_bridge_and_resume_when_it_opens():
    world = arena(wall_with_gaps((14, 3), column=22, thickness=4), game__fog=False)
    plug = world.add("barracks", 1, (24, 15.5), hp=1)
    sheep = world.add("sheep", 0, (5, 5))
    world.step()
    world.give(0, Orders().move(sheep, (40, 5)))
    world.step(600)
    assert [refusal.reason for refusal in world.observe(0).refused] == [Reason.UNREACHABLE]
    assert rows(world, sheep)["order"] == Order.MOVE and positions(world, sheep)[0, 0] < 22
    world.give(0, Orders().attack(world.add("tank", 0, (15, 22)), plug))
    run_until_idle(world, sheep, 1200)
    assert positions(world, sheep)[0] == pytest.approx((40, 5), abs=0.001)


def test_a_goal_inside_a_building_ends_beside_it():
    world = arena()
    world.add("control_centre", 0, (30, 16))
    marine = world.add("marine", 0, (5, 16))
    world.give(0, Orders().move(marine, (29, 16.2)))
    assert math.dist(trail(world, marine)[-1], (27.5, 16.2)) < 1
    assert world.observe(0).refused == ()


def test_a_unit_placed_inside_a_building_stands_beside_it():
    world = arena()
    world.add("control_centre", 0, (30, 16))
    [(x, y)] = positions(world, world.add("marine", 0, (30, 16)))
    assert 2.25 <= max(abs(x - 30), abs(y - 16)) < 3


@pytest.mark.parametrize(("name", "limit"), [("marine", 800), ("tank", 2400)])
def test_two_hundred_units_cross_a_two_tile_gap(name, limit):
    world = arena(wall_with_gaps((15, 2)))
    crowd = world.add(name, 0, (11, 16), count=200)
    world.give(0, Orders().move(crowd, (37, 16)))
    run_until_idle(world, crowd, limit)
    assert positions(world, crowd)[:, 0].min() > 25


@pytest.mark.parametrize("seed", range(3))
def test_two_groups_that_meet_in_a_gap_both_arrive(seed):
    world = arena(wall_with_gaps((15, 2)), seed=seed)
    west, east = (world.add("marine", 0, (x, 16), count=100) for x in (12, 36))
    world.give(0, Orders().move(west, (40, 16)).move(east, (8, 16)))
    run_until_idle(world, np.concatenate([west, east]), 2000)
    assert positions(world, west)[:, 0].min() > 30 and positions(world, east)[:, 0].max() < 18


def test_enemies_that_hold_a_gap_are_never_passed():
    world = arena(wall_with_gaps((15, 1)))
    world.add("sheep", 1, (24, 15.5))
    flock = world.add("sheep", 0, (20, 15.5), count=10)
    world.give(0, Orders().move(flock, (40, 15.5)))
    world.step(600)
    world.check()
    assert positions(world, flock)[:, 0].max() < 24


def test_a_straight_move_keeps_its_speed_and_halts_at_a_wall():
    world = arena(wall_with_gaps((0, 1)))
    marine = world.add("marine", 0, (10, 16))
    world.give(0, Orders().move_straight(marine, (40, 16), speed=0.5))
    points = trail(world, marine)
    assert points[16] == pytest.approx((10 + 8 * MARINE_STEP, 16))
    assert points[-1] == pytest.approx((22.75, 16), abs=0.03)


def test_waypoints_and_queued_moves_are_visited_in_turn():
    world = arena()
    marine, stops = world.add("marine", 0, (5, 5)), [(30, 5), (30, 25), (5, 25), (40, 15)]
    world.give(0, Orders().follow(marine, stops[:3]).move(marine, stops[3], queue=True))
    points = trail(world, marine)
    gaps = [np.hypot(*(points - stop).T) for stop in stops]
    assert max(gap.min() for gap in gaps) < 0.8
    assert np.diff([gap.argmin() for gap in gaps]).min() > 0


def test_stop_drops_every_order():
    world = arena()
    marine = world.add("marine", 0, (5, 5))
    world.give(0, Orders().follow(marine, [(30, 5), (30, 25)]))
    world.step(8)
    world.give(0, Orders().stop(marine))
    world.step(8)
    assert positions(world, marine)[0] == pytest.approx((6.5, 5))


def test_repeating_an_order_does_not_slow_the_walk():
    once, often = arena(wall_with_gaps((2, 2))), arena(wall_with_gaps((2, 2)))
    for tick in range(200):
        for world in (once, often) if tick == 0 else (often,):
            marine = world.add("marine", 0, (10, 16)) if tick == 0 else world.units["id"]
            world.give(0, Orders().move(marine, (40, 16)))
        once.step(), often.step()
    assert once.hash() == often.hash()


@pytest.mark.parametrize(("radius", "speed"), [(0.5, 1.5), (0.49, 1.5), (1, 1.5), (0.4375, 7)])
def test_a_unit_passes_gaps_that_it_only_just_fits(radius, speed):
    span = math.ceil(2 * radius)
    for seed in range(40):
        blocks = np.random.default_rng(seed).random((32 // span, 32 // span)) > 0.2
        blocks[:2, :2] = blocks[-2:, -2:] = True
        if Grid(blocks).connected((0, 0), (len(blocks) - 1,) * 2):
            cells = blocks.repeat(span, 0).repeat(span, 1)
            world = arena(cells, units__marine__radius=radius, units__marine__speed=speed)
            marine = world.add("marine", 0, (1, 1))
            world.give(0, Orders().move(marine, (31, 31)))
            world.step(600)
            assert positions(world, marine)[0] == pytest.approx((31, 31), abs=0.001), seed


@pytest.mark.parametrize("name", ["tank", "marine", "worker"])
def test_no_straggler_circles_a_crowd_among_obstacles(name):
    for seed in range(25):
        cells = np.random.default_rng(seed).random((32, 48)) > 0.2
        cells[16, 6] = cells[16, 42] = True
        if Grid(cells).connected((6, 16), (42, 16)):
            world = arena(cells, seed=seed)
            west, east = (world.add(name, 0, (x, 16), count=30) for x in (6, 42))
            world.give(0, Orders().move(west, (42, 16)).move(east, (6, 16)))
            world.step(3000)
            assert not world.units["queued"].any(), seed
            assert positions(world, east)[:, 0].max() < 20 < 28 < positions(world, west)[:, 0].min()


def test_a_gap_plugged_by_a_friend_that_holds_is_reported():
    world = arena(wall_with_gaps((15, 1)))
    plug, marine = world.add("tank", 0, (24, 15.5)), world.add("marine", 0, (20, 15.5))
    world.give(0, Orders().hold(plug).move(marine, (30, 15.5)))
    world.step(600)
    assert [refusal.reason for refusal in world.observe(0).refused] == [Reason.UNREACHABLE]
    world.give(0, Orders().stop(plug))
    run_until_idle(world, marine, 200)


@pytest.mark.parametrize("speed", [0.05, 0.1, 1])
def test_a_slow_straight_move_does_not_drift(speed):
    world = arena()
    tank = world.add("tank", 0, (5, 5))
    world.give(0, Orders().move_straight(tank, (15, 6.25), speed=speed))
    x, y = trail(world, tank).T
    assert y == pytest.approx(5 + (x - 5) / 8, abs=0.002)
    assert len(x) == pytest.approx(math.hypot(10, 1.25) * 8 / speed, rel=0.1)
