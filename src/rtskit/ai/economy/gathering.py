"""Which worker gathers at which patch."""

import math

import numpy as np

from rtskit.ai.knowledge import Knowledge
from rtskit.ai.situation import IDLE, Situation, distances, pick
from rtskit.ai.spatial.ground import nearest_tile
from rtskit.kernels import inner, kernel
from rtskit.model import Orders

HORIZON_SECONDS = 150  # over which a walk to a better patch must pay for itself
REVIEW_SECONDS = 6  # between looks at workers that are already gathering
SWITCH_GAIN = 1.15
DANGER_TILES = 7.0

_JOB = np.dtype(
    [
        ("walk", "f8"),  # tiles to the nearest depot
        ("worth", "f8"),  # of what it yields; 0 where nobody should go
        ("seats", "f8"),  # how many can work at once
        ("workers", "f8"),
        ("resource", "i8"),
        ("island", "i8"),
    ]
)


class Gathering:
    def __init__(self, known: Knowledge) -> None:
        self.known = known
        self.income = 0.0  # expected, per tick, summed over resources
        self._types = known.rules.types.copy()
        self._gathers = known.rules.gathers.copy()
        self._layout: tuple[bytes, bytes] | None = None
        self._jobs = np.zeros(0, _JOB)  # one for each patch
        self._review_at = 0

    def act(self, now: Situation, orders: Orders) -> None:
        known, patches = self.known, now.patches
        review = now.tick >= self._review_at
        if not (review or (now.workers["order"] == IDLE).any()):
            return
        if review:
            self._review_at = now.tick + known.rules.ticks(REVIEW_SECONDS)
        workers = now.spare(now.workers)
        if not (len(workers) and len(patches)):
            self.income = 0.0
            return
        self._measure_walks(now)
        self._price(now)
        at = patches["id"].searchsorted(workers["target"]).clip(max=len(patches) - 1)
        at[patches["id"].take(at) != workers["target"]] = -1
        islands = known.ground.islands[workers["y"].astype(int), workers["x"].astype(int)]
        chosen = at.copy()
        self.income = _assign(
            workers,
            islands.astype(np.int64),
            patches,
            self._jobs,
            self._types,
            self._gathers,
            known.settings.crowding,
            known.rules.ticks(HORIZON_SECONDS),
            chosen,
        )
        changed = (chosen != at).nonzero()[0]
        if len(changed):
            orders.gather(workers["id"].take(changed), patches["id"].take(chosen.take(changed)))

    def _measure_walks(self, now: Situation) -> None:
        known, patches = self.known, now.patches
        depots = pick(now.depots, now.depots["built"] == 1)
        layout = depots["id"].tobytes(), patches["id"].tobytes()
        if layout == self._layout:
            return
        self._layout = layout
        ground, jobs = known.ground, np.zeros(len(patches), _JOB)
        jobs["seats"] = self._types["gatherers"].take(patches["type"])
        jobs["resource"] = self._types["yields"].take(patches["type"])
        jobs["island"] = ground.islands[patches["y"].astype(int), patches["x"].astype(int)]
        for resource in np.unique(jobs["resource"]):
            takers = depots["id"][known.rules.accepts[depots["type"], resource]]
            walks = ground.walks_from([ground.boxes[id] for id in takers.tolist()])
            here = jobs["resource"] == resource
            boxes = [ground.boxes[id].grown(1) for id in patches["id"][here].tolist()]
            jobs["walk"][here] = [nearest_tile(walks, box)[0] + 1 for box in boxes]
        self._jobs = jobs

    def _price(self, now: Situation) -> None:
        """A resource is worth less as it piles up, and a patch little with enemies at it."""
        known, patches = self.known, now.patches
        costs = known.rules.costs.max(axis=0)
        prices = (costs + 1) / (costs + 1 + now.obs.stock)
        worth = prices.take(self._jobs["resource"]) * (self._jobs["walk"] < math.inf)
        guard = known.own_worth[known.roles.worker].max() * math.sqrt(now.workers["hp"].max())
        for foe in known.foes:
            if foe.weight > 3 * guard:
                worth[distances(patches, foe.centre) < foe.radius + DANGER_TILES] *= 0.1
        self._jobs["worth"] = worth


@inner
def _trip_ticks(type: np.void, job: np.void, workers: float, crowding: float) -> float:
    """The time for one load when `workers` share a patch."""
    mining = type["capacity"] * type["gather_ticks"]
    alone = mining + 2 * job["walk"] / type["speed"]
    return max(alone, mining * workers / job["seats"]) * (1 + crowding * (workers - 1))


@kernel
def _assign(
    workers: np.ndarray,
    islands: np.ndarray,
    patches: np.ndarray,
    jobs: np.ndarray,
    types: np.ndarray,
    gathers: np.ndarray,
    crowding: float,
    horizon: int,
    chosen: np.ndarray,
) -> float:
    """Move each empty-handed or idle worker to where it earns most. Returns the total income."""
    for p in range(len(jobs)):
        jobs[p].workers = 0
    for w in range(len(workers)):
        if chosen[w] >= 0:
            jobs[chosen[w]].workers += 1
    income = 0.0
    for w in range(len(workers)):
        worker, type, present = workers[w], types[workers[w].type], chosen[w]
        if present < 0 or worker.amount == 0:
            best = 0.0
            if present >= 0:
                jobs[present].workers -= 1
            for p in range(len(jobs)):
                job = jobs[p]
                if job.worth == 0 or job.island != islands[w]:
                    continue
                dx, dy = patches[p].x - worker.x, patches[p].y - worker.y
                travel = math.sqrt(dx * dx + dy * dy) / type.speed
                rate = job.worth / _trip_ticks(type, job, job.workers + 1, crowding)
                rate *= (SWITCH_GAIN if p == present else 1.0) * horizon / (horizon + travel)
                if rate > best and gathers[worker.type, job.resource]:
                    best, chosen[w] = rate, p
            if chosen[w] >= 0:
                jobs[chosen[w]].workers += 1
        if chosen[w] >= 0:
            job = jobs[chosen[w]]
            income += type.capacity / _trip_ticks(type, job, job.workers, crowding)
    return income
