"""Gathering, building and training."""

import numpy as np
import pytest
from arena import arena, positions, rows, rules_with, run_until_idle, wall_with_gaps

from rtskit import InputError, Map, Orders, World
from rtskit.model import Reason


def base(minerals=0, **changes):
    world = arena(minerals=minerals, **changes)
    return world, world.add("control_centre", 0, (10, 16))


def reasons(refusals):
    return [refusal.reason for refusal in refusals]


def test_a_round_trip_takes_the_walk_plus_the_mining():
    world, _ = base()
    patch, worker = (
        world.add("mineral_patch", None, (18.5, 16.5)),
        world.add("worker", 0, (13, 16.5)),
    )
    world.give(0, Orders().gather(worker, patch))
    deliveries = []
    while len(deliveries) < 3:
        world.step()
        if world.stock[0, 0] > 10 * len(deliveries):
            deliveries.append(world.tick)
    walk = (18 - 12 - 2 * 0.1875) / 0.25
    assert np.diff(deliveries) == pytest.approx([2 * walk + 10 * 4] * 2, abs=3)
    assert world.stock[0, 0] == 30 == 1000 - rows(world, patch)["amount"][0]


def test_workers_empty_a_cluster_and_deliver_every_piece():
    world, _ = base()
    patches = [world.add("mineral_patch", None, (18.5, y), amount=57) for y in (14.5, 15.5, 18.5)]
    workers = world.add("worker", 0, (14, 16), count=9)
    world.give(0, Orders().gather(workers, patches[0]))
    run_until_idle(world, workers, 1000)
    assert world.stock[0, 0] == 3 * 57 == world.stats[0]["gathered"]
    assert len(world.observe(0).patches) == 0


def test_income_multiplies_deliveries_without_losing_fractions():
    world = World(rules_with(), Map(np.ones((32, 48))), 1, income={0: 1.25}, populate=False)
    world.add("control_centre", 0, (10, 16))
    patch = world.add("mineral_patch", None, (15.5, 16.5), amount=40)
    worker = world.add("worker", 0, (13, 16))
    world.give(0, Orders().gather(worker, patch))
    run_until_idle(world, worker, 600)
    assert world.stock[0, 0] == 50


def test_a_load_with_nowhere_to_go_is_reported():
    world = arena()
    patch, worker = world.add("mineral_patch", None, (8.5, 5.5)), world.add("worker", 0, (5, 5))
    world.give(0, Orders().gather(worker, patch))
    run_until_idle(world, worker, 100)
    assert reasons(world.observe(0).refused) == [Reason.NO_DEPOT]


def test_training_is_paid_at_once_and_done_one_at_a_time():
    world, centre = base(minerals=120)
    refused = world.give(0, Orders().train(np.repeat(centre, 3), "worker"))
    assert reasons(refused) == [Reason.NOT_ENOUGH_RESOURCES] and world.stock[0, 0] == 20
    counts = []
    for ticks in (63, 1, 63, 1):
        world.step(ticks)
        counts.append(len(world.observe(0).mine("worker")))
    assert counts == [0, 1, 1, 2]
    world.check()


def test_cancel_and_stop_refund_training():
    world, centre = base(minerals=150)
    world.give(0, Orders().train(np.repeat(centre, 3), "worker").cancel(centre))
    assert world.stock[0, 0] == 50
    world.give(0, Orders().stop(centre))
    assert (world.stock[0, 0], world.stats[0]["spent"]) == (150, 0)
    assert reasons(world.give(0, Orders().cancel(centre))) == [Reason.NOTHING_TO_CANCEL]


def test_the_unit_limit_counts_units_in_training():
    world, centre = base(minerals=1000, game__unit_limit=2)
    world.add("worker", 0, (5, 5))
    refused = world.give(0, Orders().train(np.repeat(centre, 2), "worker"))
    assert reasons(refused) == [Reason.UNIT_LIMIT_REACHED]


def test_a_building_is_paid_on_arrival_and_unlocks_the_next_when_finished():
    world, _ = base(minerals=800)
    builder, other = world.add("worker", 0, (20, 5), count=2)
    factory = Orders().build(other, "factory", (30, 25))
    world.give(0, Orders().build(builder, "barracks", (30.2, 5.4)))
    world.step(8)
    assert world.stock[0, 0] == 800
    world.step(60)
    [barracks] = world.observe(0).mine("barracks")
    assert (barracks["x"], barracks["y"], world.stock[0, 0]) == (30, 5.5, 400)
    assert 0 < barracks["built"] < 0.2 and rows(world, builder)["inside"]
    assert reasons(world.give(0, factory)) == [Reason.PREREQUISITE_MISSING]
    assert reasons(world.give(0, Orders().train(barracks, "marine"))) == [Reason.UNIT_IS_BUSY]
    world.step(320)
    assert rows(world, barracks["id"])["hp"] == 1000 and not rows(world, builder)["inside"]
    assert world.give(0, factory) == ()


@pytest.mark.parametrize("seed", range(8))
def test_friends_on_a_site_step_aside(seed):
    world, _ = base(minerals=400, seed=seed)
    crowd = world.add("marine", 0, (30, 16), count=40)
    builder = world.add("worker", 0, (24, 16))
    world.give(0, Orders().build(builder, "barracks", (29, 16.5)))
    for _ in range(100):
        world.step()
        world.check()
    assert len(world.observe(0).mine("barracks")) == 1 and not rows(world, crowd)["inside"].any()


def test_a_site_under_fog_is_refused_only_when_it_is_seen():
    world, _ = base(minerals=400)
    world.add("barracks", 1, (40, 5.5))
    builder = world.add("worker", 0, (20, 5))
    assert world.give(0, Orders().build(builder, "barracks", (41, 6.5))) == ()
    run_until_idle(world, builder, 100)
    assert reasons(world.observe(0).refused) == [Reason.SITE_BLOCKED]
    assert world.stock[0, 0] == 400 and positions(world, builder)[0, 0] > 30


def test_cancelling_a_building_refunds_it_and_frees_its_builder():
    world, _ = base(minerals=400)
    builder = world.add("worker", 0, (27, 5))
    world.give(0, Orders().build(builder, "barracks", (30, 5.5)))
    world.step(40)
    world.give(0, Orders().cancel(world.observe(0).mine("barracks")))
    world.step(2)
    world.check()
    assert world.stock[0, 0] == 400 and not rows(world, builder)["inside"]


def test_a_unit_with_no_way_out_waits_inside():
    cells = np.zeros((8, 8), bool)
    cells[2:6, 2:6] = True
    world = arena(cells, minerals=50)
    world.give(0, Orders().train(world.add("control_centre", 0, (4, 4)), "worker"))
    world.step(200)
    world.check()
    assert world.observe(0).mine("worker")["inside"].tolist() == [True]


@pytest.mark.parametrize("gaps", [(), ((30, 2),)])
def test_a_depot_across_a_wall_does_not_draw_gatherers(gaps):
    earned = []
    for centres in ([(8, 10)], [(8, 10), (28, 10)]):
        world = arena(wall_with_gaps(*gaps))
        for centre in centres:
            world.add("control_centre", 0, centre)
        patch = world.add("mineral_patch", None, (21, 10))
        world.give(0, Orders().gather(world.add("worker", 0, (15, 10)), patch))
        world.step(800)
        earned.append(world.stock[0, 0])
    assert earned[0] == earned[1] > 0


def test_a_patch_cannot_be_built():
    with pytest.raises(InputError, match="is a resource patch"):
        rules_with(units__worker__makes=["mineral_patch"])


def test_waypoints_do_not_fill_a_mobile_trainers_queue():
    world = arena(minerals=50, units__tank__makes=["marine"])
    tank = world.add("tank", 0, (5, 5))
    assert world.give(0, Orders().follow(tank, [(9, 9)] * 12).train(tank, "marine")) == ()
