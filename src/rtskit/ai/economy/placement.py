"""Where to put a building.

A site needs a free lane all the way round it. Any route across the site can then go round by the
lane, so no building seals anything in.
"""

import math

import numpy as np

from rtskit.ai.knowledge import Knowledge
from rtskit.ai.situation import Point, Situation
from rtskit.ai.spatial.ground import Box
from rtskit.ai.spatial.resources import Cluster
from rtskit.ai.spatial.sites import BASE_REACH
from rtskit.kernels import inner, kernel
from rtskit.model import Order, Reason

SHUN_SECONDS = 60  # for which a site that was refused is not tried again
NEAREST_PATCHES = 8
SHELTER = 0.5  # tiles of walking that a tile further from the enemy is worth


class Placement:
    def __init__(self, known: Knowledge) -> None:
        self.known = known
        self.sites: dict[int, Box] = {}  # where each builder was last sent
        self.shunned: list[tuple[Box, int]] = []  # each until a tick

    def note_refusals(self, now: Situation) -> None:
        for unit, order, reason in now.obs.refused:
            bad_site = order == Order.BUILD and reason in (Reason.SITE_BLOCKED, Reason.UNREACHABLE)
            if bad_site and unit in self.sites:
                until = now.tick + self.known.rules.ticks(SHUN_SECONDS)
                self.shunned.append((self.sites.pop(unit), until))

    def near_home(self, now: Situation, type: int, home: Point) -> Box | None:
        """A site near a point, on its side away from the enemy, and clear of all mining."""
        ground = self.known.ground
        free, allowed = self._room(now)
        for cluster in self.known.resources.clusters:
            if cluster.patches:
                allowed[self._mining_area(now, cluster).cells] = False
        start = [box for box in ground.boxes.values() if box.centre == home]
        walks = ground.walks_from(start or [Box.around(home, (1, 1))])
        y, x = np.indices(ground.shape)
        enemy_x, enemy_y = self.known.enemy_direction(now)
        return self._best(type, free, allowed, walks - SHELTER * np.hypot(x - enemy_x, y - enemy_y))

    def for_depot(self, now: Situation, type: int, cluster: Cluster) -> Box | None:
        """The site with the shortest walks to a cluster's patches."""
        ground, patches = self.known.ground, now.patches
        free, allowed = self._room(now)
        walks = ground.walks_from([cluster.box])
        cost = np.full(ground.shape, np.inf)
        window = cluster.box.grown(int(BASE_REACH)).cells
        y, x = np.indices(cost[window].shape) + 0.5
        x, y = x + window[1].start, y + window[0].start
        gaps = []
        for id in patches["id"].tolist():
            box = ground.boxes[id]
            if cluster.box.joined(box) == cluster.box:
                allowed[box.grown(self.known.settings.depot_gap).cells] = False
                gaps.append(np.hypot(x - box.centre[0], y - box.centre[1]))
        # In a long cluster the middle can be far from every patch, so only the nearest count.
        cost[window] = walks[window] + 2 * np.sort(gaps, axis=0)[:NEAREST_PATCHES].mean(axis=0)
        middle_x, middle_y = cluster.box.centre
        cost[window][np.hypot(x - middle_x, y - middle_y) > BASE_REACH + 1] = np.inf
        site = self._best(type, free, allowed, cost)
        return site if site and math.dist(site.centre, cluster.box.centre) <= BASE_REACH else None

    def _room(self, now: Situation) -> tuple[np.ndarray, np.ndarray]:
        """The tiles that will be free, and those that may be built on."""
        free = self.known.ground.free.copy()
        self.sites = {id: self.sites[id] for id in now.units["id"].tolist() if id in self.sites}
        for builder in now.builders:
            size = self.known.ground.sizes[builder["making"]]
            free[Box.around((builder["goal_x"], builder["goal_y"]), size).cells] = False
        allowed = free.copy()
        self.shunned = [(box, until) for box, until in self.shunned if until > now.tick]
        for box, _ in self.shunned:
            allowed[box.cells] = False
        return free, allowed

    def _mining_area(self, now: Situation, cluster: Cluster) -> Box:
        """A cluster and the way to its depot, or the room that a depot will need."""
        boxes = [self.known.ground.boxes[id] for id in now.depots["id"].tolist()]
        depot = min(boxes, key=lambda box: math.dist(box.centre, cluster.box.centre), default=None)
        if depot and math.dist(depot.centre, cluster.box.centre) <= BASE_REACH:
            return cluster.box.grown(1).joined(depot)
        return cluster.box.grown(4)

    def _best(
        self, type: int, free: np.ndarray, allowed: np.ndarray, cost: np.ndarray
    ) -> Box | None:
        width, height = self.known.ground.sizes[type]
        left, top = _cheapest_site(free, allowed, cost, width, height, self.known.roles.lane)
        return Box(left, top, left + width, top + height) if left >= 0 else None


@kernel
def _cheapest_site(
    free: np.ndarray, allowed: np.ndarray, cost: np.ndarray, width: int, height: int, lane: int
) -> tuple[int, int]:
    """The corner of the site whose corners cost least, or (-1, -1)."""
    best, best_left, best_top = math.inf, -1, -1
    for top in range(lane, free.shape[0] - height - lane + 1):
        for left in range(lane, free.shape[1] - width - lane + 1):
            right, bottom = left + width, top + height
            total = cost[top, left] + cost[top, right - 1]
            total += cost[bottom - 1, left] + cost[bottom - 1, right - 1]
            if (
                total < best
                and _all(allowed, left, top, right, bottom)
                and _all(free, left - lane, top - lane, right + lane, bottom + lane)
            ):
                best, best_left, best_top = total, left, top
    return best_left, best_top


@inner
def _all(mask: np.ndarray, left: int, top: int, right: int, bottom: int) -> bool:
    for y in range(top, bottom):
        for x in range(left, right):
            if not mask[y, x]:
                return False
    return True
