"""What fog hides: enemies that were seen before, and how long ago each area was in sight."""

import numpy as np

from rtskit.ai.roles import Roles
from rtskit.ai.situation import Point, Situation, pick
from rtskit.ai.spatial.neighbours import Buckets, cell_span
from rtskit.kernels import kernel
from rtskit.model import UNIT

NEVER = -(10**9)  # the tick at which an unexplored area was last seen
PLACE_SECONDS = 30  # for how long an unseen enemy is taken to stand where it was


class EnemyMemory:
    """The enemy's units, buildings aside, that have been seen and not seen to die."""

    def __init__(self, roles: Roles, shape: tuple[int, ...], seconds: float) -> None:
        self.roles, self.shape = roles, shape
        self.lifetime = roles.rules.ticks(seconds)
        self.place_time = roles.rules.ticks(PLACE_SECONDS)
        self.units: np.ndarray = np.zeros(0, UNIT)  # as last seen, sorted by id
        self.seen_at: np.ndarray = np.zeros(0, np.int64)
        self.placed = np.zeros(0, bool)  # whether it may still be where it was seen
        self._reach = roles.range + 2 * roles.extent * roles.soldier
        self._full_hp = roles.rules.types["hp"].copy()
        self._under_fire = np.zeros(0, bool)  # whether it was hurt and within a weapon's reach
        self.sightings = np.zeros(len(roles.fixed), np.int64)  # newly met so far, by type

    def update(self, now: Situation) -> None:
        seen, old = pick(now.enemies, ~self.roles.fixed.take(now.enemies["type"])), self.units
        if not len(seen) and not len(old):
            return
        _drift(old, self.seen_at, now.tick)
        watchers = Buckets(pick(now.units, ~now.units["inside"]), self.shape)
        _, gap = watchers.nearest(old, self.roles.sight, 0.0)
        # One that vanishes from a watched place is dead, unless it could have walked out of sight
        # and nobody was shooting at it.
        walk = self.roles.speed.take(old["type"]) * (now.tick - self.seen_at)
        dead = old["visible"] & (gap <= 0) & ((gap + walk <= 0) | self._under_fire)
        room = len(old) + len(seen)
        merged = np.empty(room, UNIT), np.empty(room, np.int64), np.empty(room, bool)
        times = now.tick, self.lifetime, self.place_time
        count = _merge(
            old, self.seen_at, self.placed & (gap > 0), dead, seen, *times, *merged, self.sightings
        )
        self.units = merged[0][:count]
        self.seen_at, self.placed = merged[1][:count], merged[2][:count]
        hurt = self.units["hp"] < self._full_hp.take(self.units["type"])
        self._under_fire = hurt & (watchers.nearest(self.units, self._reach, 0.0)[1] <= 0)

    def forget_the_defeated(self, alive: tuple[bool, ...]) -> None:
        if not all(alive):
            self.seen_at[~np.array(alive)[self.units["owner"]]] = NEVER


class Explored:
    """When each square of `CELL` tiles was last in sight."""

    CELL = 3

    def __init__(self, roles: Roles, shape: tuple[int, ...]) -> None:
        self.sight = roles.sight
        self.seen_at = np.full([-(-side // self.CELL) for side in shape], NEVER, np.int64)

    def update(self, now: Situation) -> None:
        _stamp(now.units, self.sight, float(self.CELL), now.tick, self.seen_at)

    def last_seen(self, point: Point) -> int:
        return int(self.seen_at[int(point[1] / self.CELL), int(point[0] / self.CELL)])


@kernel
def _drift(units: np.ndarray, seen_at: np.ndarray, tick: int) -> None:
    """Move those that were in sight at the last act to where they should be now."""
    for i in range(len(units)):
        if units[i].visible:
            units[i].x += units[i].vx * (tick - seen_at[i])
            units[i].y += units[i].vy * (tick - seen_at[i])


@kernel
def _merge(
    old: np.ndarray,
    old_seen_at: np.ndarray,
    old_placed: np.ndarray,
    dead: np.ndarray,
    seen: np.ndarray,
    tick: int,
    lifetime: int,
    place_time: int,
    units: np.ndarray,
    seen_at: np.ndarray,
    placed: np.ndarray,
    sightings: np.ndarray,
) -> int:
    i = j = count = 0
    while i < len(old) or j < len(seen):
        if j < len(seen) and (i == len(old) or seen[j].id <= old[i].id):
            if i < len(old) and old[i].id == seen[j].id:
                i += 1
            else:
                sightings[seen[j].type] += 1
            units[count], seen_at[count], placed[count] = seen[j], tick, True
            count += 1
            j += 1
            continue
        age = tick - old_seen_at[i]
        if not dead[i] and age < lifetime:
            units[count], seen_at[count] = old[i], old_seen_at[i]
            units[count].visible = False
            placed[count] = old_placed[i] and age < place_time
            count += 1
        i += 1
    return count


@kernel
def _stamp(
    units: np.ndarray, sight: np.ndarray, cell: float, tick: int, seen_at: np.ndarray
) -> None:
    for i in range(len(units)):
        unit = units[i]
        # All of a square must be in sight, but even the short-sighted see the one they are in.
        reach = max(sight[unit.type] - 0.71 * cell, 0.71 * cell)
        left, right = cell_span(unit.x, reach, cell, seen_at.shape[1])
        top, bottom = cell_span(unit.y, reach, cell, seen_at.shape[0])
        for y in range(top, bottom):
            for x in range(left, right):
                dx, dy = (x + 0.5) * cell - unit.x, (y + 0.5) * cell - unit.y
                if dx * dx + dy * dy <= reach * reach:
                    seen_at[y, x] = tick
