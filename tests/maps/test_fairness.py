import dataclasses

import msgspec
import numpy as np
import pytest

from rtskit import InputError, Map, load_rules
from rtskit.maps import check_map, new_map
from rtskit.model import Deposit

STARTS = ((10.5, 2.5), (49.5, 2.5))
PATCHES = (Deposit(4.5, 2.5), Deposit(55.5, 2.5))


def strip(walls=(), **changes):
    """60 × 5 tiles, and fair unless it is changed."""
    walkable = np.ones((5, 60), bool)
    walkable[:, list(walls)] = False
    return Map(walkable, **{"starts": STARTS, "deposits": PATCHES} | changes)


def test_figures_on_a_map_that_can_be_counted_by_hand():
    seat = dict(land=150, resources=1000, resource_distance=6, rival_distance=39, reaches_all=True)
    seat["outpost_distance"] = None
    assert msgspec.to_builtins(check_map(strip())) == dict(fair=True, faults=[], seats=[seat] * 2)


def test_ties_are_shared():
    report = check_map(Map(np.ones((1, 5)), ((0.5, 0.5), (4.5, 0.5)), (), (Deposit(2.5, 0.5),)))
    assert [(seat.land, seat.resources) for seat in report.seats] == [(2.5, 500)] * 2


def test_a_start_on_a_tile_corner_favours_no_side():
    assert check_map(Map(np.ones((12, 12)), ((2, 2), (10, 10)))).fair


@pytest.mark.parametrize(
    ("planted", "fault"),
    [
        (strip(walls=[0]), "Seat 1 has 150 tiles of land and seat 0 has 145"),
        (strip(deposits=PATCHES[:1]), "Seat 0 has 1,000 minerals and seat 1 has 0"),
        (strip(deposits=(PATCHES[0], Deposit(55.5, 2.5, amount=999))), "seat 1 has 999"),
        (strip(deposits=(PATCHES[0], Deposit(56.5, 2.5))), "Seat 1 walks 7.0 tiles"),
        (strip(walls=[29, 30]), "Seat 0 cannot reach seat 1"),
        (strip(outposts=(((20, 2),), ())), "Seat 0 has 2 bases and seat 1 has 1"),
        (strip(outposts=(((15.5, 2.5),), ((35.5, 2.5),))), "Seat 1 walks 14.0 tiles to its outp"),
        (strip(starts=STARTS[:1] * 2), "Seat 1's base at (10.5, 2.5) overlaps a base of seat 0"),
    ],
)
def test_each_planted_fault_is_found_alone(planted, fault):
    report = check_map(planted)
    assert not report.fair and len(report.faults) == 1 and fault in report.faults[0]


def test_distance_is_walked_not_flown():
    walkable = np.ones((5, 60), bool)
    walkable[:4, 7] = walkable[:4, 59] = False
    (fault,) = check_map(Map(walkable, STARTS, deposits=PATCHES)).faults
    assert fault.startswith("Seat 0 walks 7.7 tiles")


def test_only_one_connected_sea_joins_islands():
    walls, water = range(27, 33), np.ones((5, 60), bool)
    report = check_map(strip(walls, water=water))
    assert report.fair and report.seats[0].rival_distance is None
    water[:, 30] = False
    assert not any(seat.reaches_all for seat in check_map(strip(walls, water=water)).seats)


def test_a_start_in_a_wall_is_a_fault():
    assert "Seat 0 starts on a tile that" in check_map(strip(walls=[10])).faults[0]
    assert not check_map(Map(np.zeros((1, 1)), ((0.5, 0.5),))).fair


def test_a_base_needs_its_whole_footprint():
    starts, walkable = ((10, 10), (30, 10)), np.ones((20, 40), bool)

    def faults(column, rules="skirmish"):
        rocky = walkable.copy()
        rocky[8, [column, 39 - column]] = False
        patches = (Deposit(column + 0.5, 8.5), Deposit(39.5 - column, 8.5))
        maps = Map(rocky, starts), Map(walkable, starts, deposits=patches)
        return [fault for map in maps for fault in check_map(map, rules).faults]

    assert faults(7) == faults(12) == faults(8, "marines") == []
    assert faults(8) == faults(11)
    assert faults(8)[::2] == [
        "Seat 0's base at (10, 10) is not wholly on walkable ground.",
        "Seat 0's base at (10, 10) has a resource patch on it.",
    ]
    assert not check_map(Map(walkable, ((1, 10), (39, 10)))).fair


def test_an_outpost_beyond_a_wall_is_a_fault():
    report = check_map(strip([20], starts=STARTS[:1], outposts=(((40, 2),),)))
    assert report.faults == ["Seat 0 cannot walk to all its outposts."]


def test_each_resource_must_be_equal(tmp_path):
    path = tmp_path / "gas.toml"
    path.write_text(
        'extends = "skirmish"\n[game]\nresources = ["minerals", "gas"]\n'
        '[units.geyser]\nsize = [1, 1]\nyields = { resource = "gas" }'
    )
    report = check_map(strip(deposits=(PATCHES[0], Deposit(55.5, 2.5, "geyser"))), path)
    assert report.seats[0].resources == report.seats[1].resources and len(report.faults) == 2


def test_a_generated_map_is_unfair_once_a_start_is_moved():
    made = new_map(seed=3)
    assert not check_map(dataclasses.replace(made, starts=(made.starts[0], (44, 44)))).fair


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (np.ones((9, 9)), "needs a Map, not ndarray"),
        (strip(starts=(), name="bare"), "bare: has no starts"),
        (strip(deposits=(Deposit(1, 1, "gold"),)), "gold"),
        (strip(deposits=(Deposit(1, 1, "tank"),)), "a tank yields no resource"),
    ],
)
def test_what_cannot_be_measured_is_refused(bad, message):
    with pytest.raises(InputError, match=message):
        check_map(bad, load_rules("skirmish"))
