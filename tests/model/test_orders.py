import numpy as np
import pytest

from rtskit import Order, Orders, load_rules
from rtskit.model import UNIT

RULES = load_rules("skirmish")


def test_one_point_serves_all_units_or_each_has_its_own():
    table = Orders().move([1, 2], (3, 4)).move([5, 6], [(7, 8), (9, 10)]).table(RULES)
    assert table[["unit", "x", "y"]].tolist() == [(1, 3, 4), (2, 3, 4), (5, 7, 8), (6, 9, 10)]


def test_rows_of_an_observation_serve_as_units_targets_and_points():
    rows = np.zeros(2, UNIT)
    rows["id"], rows["x"] = [11, 12], [1.5, 2.5]
    table = Orders().attack(rows, rows[0]).move(rows[1], rows[0]).table(RULES)
    assert table[["unit", "target", "x"]].tolist() == [(11, 11, 0), (12, 11, 0), (12, 0, 1.5)]


def test_follow_queues_waypoints_and_ends_with_a_move():
    table = Orders().follow(1, [(1, 1), (2, 2), (3, 3)]).table(RULES)
    assert table["kind"].tolist() == [Order.WAYPOINT, Order.WAYPOINT, Order.MOVE]
    assert table["queue"].tolist() == [0, 1, 1]


def test_later_changes_to_an_array_leave_the_order_alone():
    ids, point = np.array([1]), np.array([2.0, 3.0])
    orders = Orders().move(ids, point)
    ids[:], point[:] = 9, 9
    assert orders.table(RULES)[["unit", "x"]].tolist() == [(1, 2)]


def test_no_units_make_no_orders():
    assert len(Orders().move([], (1, 1)).attack([], []).table(RULES)) == 0


def test_an_unknown_type_is_left_for_the_engine_to_refuse():
    orders = Orders().train(1, "tank").train(1, "dragon").train(1, 10**30).train(1, -5)
    assert orders.table(RULES)["type"].tolist() == [RULES.type_id("tank"), -1, -1, -1]


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("move", ([1, 2, 3], [(1, 1), (2, 2)]), "2 points for 3 units"),
        ("move", (1, (1, 2, 3)), "a point is"),
        ("move", (1, 5), "a point is"),
        ("move", ([1.5], (1, 1)), "integer ids"),
        ("move", ([True], (1, 1)), "integer ids"),
        ("attack", (1, []), "0 targets for 1 units"),
        ("move_straight", (1, (1, 1), [1, 1]), "2 speeds"),
        ("train", (1, 2.5), "a name or an index"),
    ],
)
def test_wrong_shapes_fail_on_the_bots_own_line(method, arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        getattr(Orders(), method)(*arguments)
