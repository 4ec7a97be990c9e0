"""Who shoots whom, and who steps back while doing so."""

import math

import numpy as np

from rtskit.ai.knowledge import Knowledge
from rtskit.ai.situation import MOVE, of_role, pick
from rtskit.ai.spatial.neighbours import Buckets, cell_span
from rtskit.kernels import kernel
from rtskit.model import Orders

KITE_MARGIN = 1.5  # tiles of range that a unit must have over another to gain by backing away


class FireControl:
    def __init__(self, known: Knowledge) -> None:
        self.known, self.roles = known, known.roles
        self._types = known.rules.types.copy()
        self._interval = known.rules.ticks(known.settings.reaction_time)

    def focus(self, shooters: np.ndarray, enemies: Buckets, orders: Orders) -> None:
        """Aim the next volley at what does most harm for its hit points, with no overkill."""
        known, victims = self.known, np.zeros(len(shooters), np.int64)
        _choose_victims(
            shooters,
            enemies.rows,
            enemies.cell,
            enemies.first,
            enemies.following,
            self._types,
            self.roles.extent,
            known.strength.hit,
            known.enemy_worth**2 + 1e-6,
            self._interval,
            enemies.rows["hp"].astype(float),
            victims,
        )
        changed = victims.nonzero()[0]
        if len(changed):
            orders.focus(shooters["id"].take(changed), victims.take(changed))

    def kite(self, soldiers: np.ndarray, visible: np.ndarray, orders: Orders) -> np.ndarray:
        """Back away from enemies of shorter range. Returns a mask of the soldiers that do."""
        roles, ground = self.roles, self.known.ground
        ranges = roles.range.take(soldiers["type"])
        chasers = of_role(visible, roles.armed & roles.mobile)
        if not len(chasers) or ranges.max() < roles.range.take(chasers["type"]).min() + KITE_MARGIN:
            return np.zeros(len(soldiers), bool)
        index, gap = Buckets(chasers, ground.shape).nearest(soldiers, roles.extent, ranges.max())
        chaser = chasers.take(index)
        dx, dy = soldiers["x"] - chaser["x"], soldiers["y"] - chaser["y"]
        their_range = roles.range.take(chaser["type"])
        closing = dx * chaser["vx"] + dy * chaser["vy"] > 0
        backing = (ranges >= their_range + KITE_MARGIN) & (gap < ranges - 0.5) & closing
        backing &= soldiers["order"] != MOVE
        if backing.any():
            rows, away = pick(soldiers, backing), np.arctan2(dy[backing], dx[backing])
            step = 2 * self._interval * roles.speed.take(rows["type"])
            x = (rows["x"] + step * np.cos(away)).clip(0, ground.shape[1] - 0.5)
            y = (rows["y"] + step * np.sin(away)).clip(0, ground.shape[0] - 0.5)
            orders.move_straight(rows["id"], np.column_stack([x, y]))
        return backing


@kernel
def _choose_victims(
    shooters: np.ndarray,
    enemies: np.ndarray,
    cell: float,
    first: np.ndarray,
    following: np.ndarray,
    types: np.ndarray,
    extent: np.ndarray,
    hit: np.ndarray,
    harm: np.ndarray,
    interval: int,
    hp_left: np.ndarray,
    victims: np.ndarray,
) -> None:
    """Write the id of each shooter's new victim, or leave 0 for no change."""
    widest = 0.0
    for j in range(len(enemies)):
        widest = max(widest, extent[enemies[j].type])
    for i in range(len(shooters)):
        shooter = shooters[i]
        if shooter.cooldown > interval:
            continue
        reach = types[shooter.type].range + extent[shooter.type]
        left, right = cell_span(shooter.x, reach + widest, cell, first.shape[1])
        top, bottom = cell_span(shooter.y, reach + widest, cell, first.shape[0])
        best, victim = 0.0, -1
        for y in range(top, bottom):
            for x in range(left, right):
                j = first[y, x]
                while j >= 0:
                    enemy = enemies[j]
                    dx, dy = enemy.x - shooter.x, enemy.y - shooter.y
                    if (
                        hp_left[j] > 0
                        and math.sqrt(dx * dx + dy * dy) <= reach + extent[enemy.type]
                    ):
                        damage = hit[shooter.type, enemy.type]
                        gain = harm[enemy.type] * damage / max(hp_left[j], damage)
                        if gain > best:
                            best, victim = gain, j
                    j = following[j]
        if victim >= 0:
            hp_left[victim] -= hit[shooter.type, enemies[victim].type]
            if enemies[victim].id != shooter.victim:
                victims[i] = enemies[victim].id
