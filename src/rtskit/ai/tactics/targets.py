"""What the army should attack next, and where it should wait."""

import math
from typing import NamedTuple

from rtskit.ai.knowledge import Knowledge
from rtskit.ai.situation import Point, Situation, distances, place
from rtskit.ai.spatial.ground import Box, nearest_tile
from rtskit.ai.spatial.groups import Group

GUARD_TILES = 10.0  # within which enemies are taken to defend a target
DETOUR_TILES = 40.0  # worth walking to avoid defenders as strong as the attackers
RALLY_STEPS = 6
MINING_TILES = 3.0  # from a patch, within which a waiting army is in the workers' way


class Target(NamedTuple):
    at: Point  # a tile that can be reached, and from which the target can be shot
    building: int = 0  # its id, if it is one


def choose_target(now: Situation, known: Knowledge, squad: Group, reach: float) -> Target | None:
    """The nearest ill-defended enemy that can be brought within `reach`. Buildings come first."""
    ground = known.ground
    buildings = [(ground.box(row), int(row["id"])) for row in now.enemy_buildings]
    buildings += [(Box.around(base, (1, 1)), 0) for base in known.unvisited_bases(now)]
    placed = known.enemies.units[known.enemies.placed]
    units = [(Box.around(foe.anchor, (1, 1)), 0) for foe in known.foes]
    if len(placed):  # it may be unarmed, and so in no group of foes
        nearest = placed[distances(placed, squad.anchor).argmin()]
        units.append((Box.around(place(nearest), (1, 1)), 0))
    if not buildings and not units:
        return None
    walks = ground.walks_from([Box.around(squad.anchor, (0, 0))])
    razing_wins = known.rules.spec.victory.defeat == "no_buildings"
    for candidates in (buildings, units) if razing_wins else (units, buildings):
        best, target = math.inf, None
        for box, id in candidates:
            cost, at = nearest_tile(walks, box.grown(1))
            if cost == math.inf:
                cost, at = nearest_tile(walks, box.grown(int(reach / math.sqrt(2)) + 1))
            guards = (foe.weight for foe in known.foes if math.dist(foe.centre, at) < GUARD_TILES)
            cost += DETOUR_TILES * sum(guards) / max(squad.weight, 1e-9)
            if cost < best:
                best, target = cost, Target(at, id)
        if target:
            return target
    return None


def rally_point(now: Situation, known: Knowledge) -> Point:
    """In front of the middle of the buildings, from where any of them is soon reached."""
    buildings = now.buildings
    middle = (buildings["x"].mean(), buildings["y"].mean()) if len(buildings) else known.home
    if known.ground.island(middle) != known.ground.island(known.home):
        middle = known.home
    route = known.ground.route(middle, known.enemy_direction(now))
    if not len(route):
        return known.home
    last = len(route) // 3
    spots = [(x, y) for x, y in route[min(RALLY_STEPS, last) : last + 1].tolist()]
    clear = (at for at in spots if not (distances(now.patches, at) < MINING_TILES).any())
    return next(clear, spots[0])
