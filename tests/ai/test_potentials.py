import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from rtskit.ai.spatial import (
    Potential,
    Trail,
    attraction,
    firing_ring,
    repulsion,
    retreat,
    spacing,
    steer,
    wall_repulsion,
)
from rtskit.nav import Grid

OPEN = np.ones((40, 50))
GOAL = (45.5, 20.5)


def walk(potential_at, units, terrain=OPEN, steps=60):
    track = [np.reshape(units, (-1, 2))]
    for _ in range(steps):
        track.append(steer(potential_at(track[-1]), track[-1], terrain))
    return np.array(track)


def cup(depth, half_width):
    """A wall shaped like a cup, whose mouth faces away from the goal."""
    walkable = OPEN.copy()
    walkable[20 - half_width : 21 + half_width, 30 - depth : 31] = 0
    walkable[21 - half_width : 20 + half_width, :30] = 1
    return walkable


@pytest.mark.parametrize("seed", range(4))
def test_terms_equal_their_formulas_at_every_spot(seed):
    rng = np.random.default_rng(seed)
    sources, radii = rng.random((40, 2)) * 60, rng.uniform(2, 9, 40)
    spots = sources[:, None] + rng.normal(size=(40, 5, 2)) * (1 + 9 * seed)
    gaps = cdist(spots.reshape(-1, 2), sources).reshape(40, 5, 40)
    inner, outer = 20 * gaps / (radii - 1), 20 - 0.5 * np.maximum(gaps - radii, 0)
    cones = np.maximum(1 - gaps / radii, 0)
    for potential, expected in (
        (firing_ring(sources, radii, slope=0.5), np.minimum(inner.min(2), outer.max(2))),
        (attraction(sources, slope=2), -2 * gaps.min(2)),
        (repulsion(sources, radii), -10 * cones.sum(2)),
        (retreat(sources, radii - 1), -40 * cones.sum(2)),
        (spacing(sources, radii), -4 * (cones * (1 - np.eye(40))[:, None]).sum(2)),
    ):
        assert np.allclose(potential.values(spots), expected)


def test_a_squad_spreads_out_at_firing_range_and_does_not_enter_the_enemy():
    enemies = np.array([(35, 17), (35, 20), (35, 23), (38, 20)])
    squad = np.random.default_rng(0).uniform((3, 18), (7, 22), (12, 2))
    track = walk(lambda at: firing_ring(enemies, 6) + spacing(at, 1.5), squad)
    assert cdist(track.reshape(-1, 2), enemies).min() > 4
    # The front rank is in range, and those for whom it has no room wait just behind.
    gaps = cdist(track[-1], enemies).min(1)
    assert (gaps <= 6).sum() >= 6 and gaps.max() < 9
    packed = walk(lambda at: firing_ring(enemies, 6), squad)
    assert np.median(pdist(track[-1])) > 1.5 * np.median(pdist(packed[-1]))


def test_only_those_who_reload_back_out_of_range():
    enemy, units = (25, 20), [(20, 20), (30, 20)]
    field = firing_ring(enemy, 5) + retreat(enemy, 7).when([True, False])
    reloading, ready = cdist(walk(lambda at: field, units)[-1], [enemy])
    assert reloading > 7 and ready == 5


@pytest.mark.parametrize(("depth", "half_width"), [(0, 5), (3, 3), (5, 3), (4, 5)])
@pytest.mark.parametrize("start", [(5.5, 20.5), (9.2, 18.7), (12.9, 22.1)])
def test_a_trail_gets_a_unit_out_of_a_cup_that_holds_it_without(depth, half_width, start):
    walkable, pull, trail = cup(depth, half_width), attraction(GOAL), Trail()
    assert walk(lambda at: pull, start, walkable, 150)[..., 0].max() < 30
    track = walk(lambda at: pull + trail.mark([7], at), start, walkable, 150)
    assert cdist(track[:, 0], [GOAL]).min() < 1


def test_a_trail_follows_its_own_unit_and_fades():
    trail = Trail(length=2, strength=10, radius=1)
    trail.mark([1, 2, 3], [(1, 1), (5, 5), (9, 9)])
    felt = trail.mark([2, 4, 1], [(20, 20), (30, 30), (40, 40)])
    assert felt.at([(5, 5), (9, 9), (40, 40)]).tolist() == [-5, 0, -10]
    assert felt.at([(1, 1), (5, 5), (1, 1)]).tolist() == [0, 0, -5]
    assert trail.mark([2], [(20, 20)]).at((5, 5)) == 0


def test_attraction_by_walking_leads_everyone_home_through_rubble():
    rng = np.random.default_rng(0)
    grid = Grid(rng.random(OPEN.shape) > 0.3)
    goal = grid.nearest_free(GOAL)
    starts = np.argwhere(np.isfinite(grid.distances(goal)))[::9, ::-1]
    pull = attraction(goal, grid)
    track = walk(lambda at: pull, starts + rng.random(starts.shape), grid, 200)
    assert len(starts) > 99 and (track[-1].astype(int) == goal).all()


@pytest.mark.parametrize("step", [0.4, 1, 3.7])
def test_no_move_crosses_a_wall_or_leaves_the_map(step):
    rng = np.random.default_rng(1)
    walkable = rng.random(OPEN.shape) > 0.3
    starts = np.argwhere(walkable)[:, ::-1] + rng.random((walkable.sum(), 2))
    push = repulsion(rng.random((3, 2)) * 40, 99)
    ends = steer(push, starts, walkable, step=step)
    flights = steer(push, starts, walkable, step=step, flying=True)
    assert (ends != starts).any(1).mean() > 0.3
    assert np.array_equal(flights, steer(push, starts, OPEN, step=step))
    assert (flights >= 0).all() and (flights < (50, 40)).all()
    x, y = np.linspace(starts, ends, 200).astype(int).T
    assert walkable[y, x].all()


def test_wall_repulsion_keeps_a_unit_to_the_middle_of_a_lane():
    lane = np.ones((7, 50))
    field = attraction((49, 0.5), slope=0.3) + wall_repulsion(lane, 4, strength=3)
    assert wall_repulsion(lane, 4, strength=8).over(lane)[:, 20].tolist() == [
        -7,
        -5,
        -3,
        -1,
        -3,
        -5,
        -7,
    ]
    assert int(walk(lambda at: field, (5.5, 0.5), lane, 25)[-1, 0, 1]) == 3


def test_nothing_to_steer_and_nowhere_to_go():
    nothing = firing_ring([], 3) + repulsion([], 3) + attraction([]) + attraction([], [[0]])
    assert steer(nothing, (0.5, 0.5), [[0]]).tolist() == [[0.5, 0.5]]
    assert steer(attraction(GOAL), (0.5, 0.5), [[1]]).tolist() == [[0.5, 0.5]]
    assert steer(attraction(GOAL) + spacing([]) + Trail().mark([], []), [], OPEN).shape == (0, 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: attraction((np.nan, 1)), "not a point"),
        (lambda: repulsion((1, 1), -2), "radii"),
        (lambda: firing_ring((1, 1), 2, slope=np.nan), "slope"),
        (lambda: Potential.of([[np.nan]]), "NaN"),
        (lambda: Potential.of([[np.inf]]), "inf"),
        (lambda: steer(OPEN, (1, 1), OPEN), "Potential.of"),
        (lambda: steer(Potential(), (50, 1), OPEN), "off the map"),
        (lambda: spacing((1, 1)).over(OPEN), "given 1 units"),
        (lambda: attraction(GOAL).when([1, 0]).at(GOAL), "given 2 units"),
        (lambda: Trail().mark([1], GOAL).over(OPEN), "given 1 units"),
        (lambda: Trail().mark([1, 1], [GOAL, GOAL]), "different"),
        (lambda: Trail(0), "length"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
