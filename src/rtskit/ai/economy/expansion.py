"""Which clusters of resources have a base, and which should have the next."""

import math

import numpy as np

from rtskit.ai.knowledge import Knowledge
from rtskit.ai.situation import Situation, of_role, pick
from rtskit.ai.spatial.ground import nearest_tile
from rtskit.ai.spatial.resources import Cluster
from rtskit.ai.spatial.sites import BASE_REACH

RETRY_SECONDS = 40  # before a cluster is tried again, as when its builder never arrived
PATCH_TILES = 4.0  # of walking that one more patch at a base is worth


class Expansion:
    def __init__(self, known: Knowledge) -> None:
        self.known = known
        self.served = [False] * len(known.resources.clusters)  # has a depot, or one on the way
        self.bases = 0  # how many will last a while yet
        self.retry_at = [0] * len(known.resources.clusters)

    def update(self, now: Situation) -> None:
        resources, builders = self.known.resources, now.builders
        x, y = now.depots["x"], now.depots["y"]
        if len(builders):
            founders = pick(builders, self.known.roles.depot.take(builders["making"]))
            x, y = np.append(x, founders["goal_x"]), np.append(y, founders["goal_y"])
        self.served = resources.near(x, y).tolist()
        # One depot may serve several clusters, and is still one base.
        self.bases = min(len(x), sum(map(self._lasts, self.clusters)))

    @property
    def clusters(self) -> list[Cluster]:
        """Those that are served."""
        return [c for c, on in zip(self.known.resources.clusters, self.served, strict=True) if on]

    def candidates(self, now: Situation) -> list[int]:
        """The clusters that are worth a base, and safe as far as is known."""
        known, resources = self.known, self.known.resources
        open_ = [
            index
            for index, cluster in enumerate(resources.clusters)
            if not self.served[index] and self.retry_at[index] <= now.tick and self._lasts(cluster)
        ]
        if not open_:
            return []
        soldiers = of_role(known.enemies.units[known.enemies.placed], known.roles.soldier)
        held = np.array(known.unvisited_bases(now)).reshape(-1, 2)
        x = np.concatenate([now.enemy_buildings["x"], soldiers["x"], held[:, 0]])
        y = np.concatenate([now.enemy_buildings["y"], soldiers["y"], held[:, 1]])
        unsafe = resources.near(x, y, BASE_REACH + 2)
        return [index for index in open_ if not unsafe[index]]

    def choose(self, now: Situation, candidates: list[int]) -> Cluster | None:
        """A large candidate, near to home and far from the enemy. It counts as tried."""
        known, ground = self.known, self.known.ground
        own = now.depots if len(now.depots) else now.units[:1]
        walks = ground.walks_from([ground.box(row) for row in own])
        enemy = known.enemy_direction(now)
        costs = []
        for index in candidates:
            cluster = known.resources.clusters[index]
            box, patches = cluster.box, cluster.patches
            walk, _ = nearest_tile(walks, box.grown(1))
            costs.append((walk - 0.5 * math.dist(box.centre, enemy) - PATCH_TILES * patches, index))
        cost, index = min(costs)
        self.retry_at[index] = now.tick + known.rules.ticks(RETRY_SECONDS)
        return known.resources.clusters[index] if cost < math.inf else None

    def _lasts(self, cluster: Cluster) -> bool:
        return (
            cluster.patches > 0 and cluster.left >= self.known.settings.spent_share * cluster.full
        )
