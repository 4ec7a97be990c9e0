"""A guess at the soldiers that the enemy has made out of sight.

A scout misses buildings, so the guess follows the money: a rival is taken to have grown its workers
as the player has, and to have put what they did not cost into soldiers.
"""

import math

import numpy as np

from rtskit.ai.knowledge import Knowledge
from rtskit.ai.situation import Situation, of_role

MINING_SHARE = 0.55  # of a worker's time; the rest is walking
UPKEEP = 2.0  # what a base spends on workers and buildings, over what it can on workers alone


class UnseenArmy:
    def __init__(self, doubt_time: float) -> None:
        self.strength = 0.0  # of all rivals together
        self._doubt_time = doubt_time
        self._debt = 0.0  # the cost of new bases, which is met before more soldiers are made
        self._sightings: np.ndarray | int = 0
        self._most_workers = self._most_bases = 0
        self._tick: int | None = None

    def update(self, now: Situation, known: Knowledge, rivals: int) -> None:
        roles, game = known.roles, known.game
        elapsed = 0 if self._tick is None else now.tick - self._tick
        self._tick = now.tick
        if game.omniscient or not known.rules.spec.game.fog:
            return
        depots = of_role(now.enemy_buildings, roles.depot)
        self._most_workers = max(self._most_workers, len(now.workers))
        bases = max(self._most_bases, len(depots), rivals)
        self._debt += (bases - max(self._most_bases, rivals)) * (roles.value * roles.depot).max()
        self._most_bases = bases
        spare = elapsed * self._surplus(known, rivals)
        spare, self._debt = max(0.0, spare - self._debt), max(0.0, self._debt - spare)
        worth = known.enemy_worth * np.sqrt(known.strength.hp) * roles.soldier
        made = spare * float((worth / (roles.value + 1)).max())
        met = float((known.enemies.sightings - self._sightings) @ worth)
        self._sightings = known.enemies.sightings.copy()
        fading = math.exp(-elapsed / known.rules.ticks(self._doubt_time))
        self.strength = max(0.0, float(self.strength * fading + made - met))

    def _surplus(self, known: Knowledge, rivals: int) -> float:
        """What all rivals can spend on soldiers in a tick."""
        clusters = known.resources.clusters
        if not self._most_workers or not clusters:
            return 0.0
        worker = known.rules.types[known.roles.worker.argmax()]
        per_base = max(cluster.patches for cluster in clusters) * known.settings.workers_per_patch
        workers = min(self._most_workers * rivals, per_base * self._most_bases)
        income = workers * MINING_SHARE / max(1, worker["gather_ticks"])
        return max(0.0, float(income - rivals * UPKEEP * worker["value"] / worker["build_ticks"]))
