"""Looking under the fog: one scout for news, or the whole army for the last building."""

import math

import numpy as np

from rtskit.ai.knowledge import Knowledge
from rtskit.ai.situation import IDLE, MOVE, Point, Situation, distances, of_role, pick, place
from rtskit.ai.spatial.memory import NEVER
from rtskit.model import Orders

REST_SECONDS = 100  # between the loss of one scout and the sending of the next
STALE_SECONDS = 30  # after which a place is worth another look
LOOKOUT_STEPS = 7
_YARDS = ((-6, 0), (0, -6), (6, 0), (0, 6))
HUNTERS_PER_ACT = 8
FEWEST_WORKERS = 4  # that can spare one of them


def lookout(now: Situation, known: Knowledge) -> Point:
    """Just outside the nearest enemy base, on the way to the player's."""
    route = known.ground.route(known.enemy_direction(now), known.home)
    x, y = route[min(LOOKOUT_STEPS, len(route) - 1)].tolist() if len(route) else known.home
    return x, y


class Scout:
    """Walks a worker round the enemy's bases and the clusters where it may have put others."""

    def __init__(self, known: Knowledge) -> None:
        self.known = known
        self.id = 0
        self.next_at = 0
        self.tried: dict[Point, int] = {}  # when each place was last set out for

    def act(self, now: Situation, watch: bool, orders: Orders) -> None:
        known = self.known
        if not known.rules.spec.game.fog or known.game.omniscient or sum(now.obs.alive) < 2:
            return
        scout = pick(now.workers, now.workers["id"] == self.id)
        if watch and len(scout) and scout["order"][0] in (IDLE, MOVE):
            orders.move(self.id, lookout(now, known))
            now.take([self.id])
            return
        if len(scout) and scout["order"][0] == MOVE:
            goal = float(scout["goal_x"][0]), float(scout["goal_y"][0])
            cut_off = any(refusal.unit == self.id for refusal in now.obs.refused)
            if math.dist(place(scout[0]), goal) > 3 and not cut_off:
                return
        elif self.id and not (len(scout) and scout["order"][0] == IDLE):
            self.id, self.next_at = 0, now.tick + known.rules.ticks(REST_SECONDS)
        if not self.id:
            if now.tick < self.next_at or len(spare := now.spare(now.workers)) < FEWEST_WORKERS:
                return
            scout = spare[[spare["amount"].argmin()]]
        if (next_goal := self._next_place(now, place(scout[0]))) is None:
            self.id, self.next_at = 0, now.tick + known.rules.ticks(STALE_SECONDS)
            return
        self.id, self.tried[next_goal] = int(scout["id"][0]), now.tick
        orders.move(self.id, next_goal)
        now.take([self.id])

    def _unseen_yards(self, now: Situation) -> list[Point]:
        """Round an enemy's only base, until what it has built there is found."""
        known = self.known
        depots = of_role(now.enemy_buildings, known.roles.depot)
        if len(depots) != 1 or len(of_role(now.enemy_buildings, known.roles.producer)):
            return []
        x, y = place(depots[0])
        cells = (known.ground.cell((x + dx, y + dy)) for dx, dy in _YARDS)
        spots = (known.ground.grid.nearest_free(cell) or cell for cell in cells)
        return [
            at for at in spots if at not in self.tried and known.explored.last_seen(at) == NEVER
        ]

    def _next_place(self, now: Situation, start: Point) -> Point | None:
        known = self.known
        bases = [place(row) for row in of_role(now.enemy_buildings, known.roles.depot)]
        bases += known.unvisited_bases(now)
        clusters = [cluster.box.centre for cluster in known.resources.clusters if cluster.patches]
        stale = known.rules.ticks(STALE_SECONDS)
        best, choice, island = 0.0, None, known.ground.island(start)
        for places, interest in ((self._unseen_yards(now), 5), (bases, 3), (clusters, 1)):
            for at in places:
                age = now.tick - max(known.explored.last_seen(at), self.tried.get(at, -4 * stale))
                score = interest * min(age, 4 * stale) / (math.dist(at, start) + 20)
                if age > stale and score > best and known.ground.island(at) == island:
                    best, choice = score, at
        return choice


class Hunt:
    """Spreads soldiers over the places that have been out of sight longest."""

    def __init__(self, known: Knowledge) -> None:
        self.known = known
        self._spots: dict[int, np.ndarray] = {}  # by island: a tile in each square of `Explored`

    def act(self, now: Situation, soldiers: np.ndarray, island: int, orders: Orders) -> None:
        known, explored = self.known, self.known.explored
        idle = pick(soldiers, soldiers["order"] == IDLE)[:HUNTERS_PER_ACT]
        if not len(idle):
            return
        spots = self._spots_on(island)
        squares = (
            (spots["y"] // explored.CELL).astype(int),
            (spots["x"] // explored.CELL).astype(int),
        )
        # Counted in tiles of walking: a long-unseen place is worth crossing the map for.
        seconds = (now.tick - explored.seen_at[squares].clip(-known.game.tick_limit)) / (
            known.rules.ticks_per_second
        )
        interest = seconds / 2
        for cluster in known.resources.clusters:
            interest[distances(spots, cluster.box.centre) < 6] *= 2
        busy = pick(soldiers, soldiers["order"] != IDLE)[: 8 * HUNTERS_PER_ACT]
        for goal in zip(busy["goal_x"].tolist(), busy["goal_y"].tolist(), strict=True):
            interest[distances(spots, goal) < 2 * explored.CELL] = 0
        for hunter in idle:
            spot = int((interest - distances(spots, place(hunter))).argmax())
            goal = place(spots[spot])
            interest[distances(spots, goal) < 2 * explored.CELL] = 0
            orders.attack_move(hunter["id"], goal)

    def _spots_on(self, island: int) -> np.ndarray:
        if island not in self._spots:
            cell = self.known.explored.CELL
            y, x = (self.known.ground.islands == island).nonzero()
            off_centre = abs(x % cell - cell // 2) + abs(y % cell - cell // 2)
            order = off_centre.argsort(kind="stable")
            square = y // cell * self.known.ground.shape[1] + x // cell
            best = order[np.unique(square[order], return_index=True)[1]]
            spots = self._spots[island] = np.zeros(len(best), [("x", "f8"), ("y", "f8")])
            spots["x"], spots["y"] = x[best] + 0.5, y[best] + 0.5
        return self._spots[island]
