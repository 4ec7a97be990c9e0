"""Workers that fight when the soldiers at home are not enough."""

import math

import numpy as np

from rtskit.ai.combat.strength import strengths
from rtskit.ai.knowledge import Knowledge
from rtskit.ai.situation import ATTACK_MOVE, GATHER, IDLE, Situation, distances, of_role, pick
from rtskit.model import Orders

CALL_TILES = 5.0  # from an enemy group's edge, within which workers join in
LEASH_TILES = 9.0  # from a building, past which an enemy is let go
WANTED_ODDS = 2.0
HOPELESS_ODDS = 1.5  # above even, as soldiers back away and shoot workers who chase them


def call_militia(now: Situation, known: Knowledge, orders: Orders) -> None:
    workers = of_role(now.workers, known.roles.armed)
    if not len(workers):
        return
    fighting = workers["order"] == ATTACK_MOVE
    able = fighting | (workers["order"] == GATHER) | (workers["order"] == IDLE)
    called = np.zeros(len(workers), bool)
    for foe in known.foes if len(now.buildings) else ():
        if distances(now.buildings, foe.centre).min() > LEASH_TILES + foe.radius:
            continue
        gaps = distances(workers, foe.centre) - foe.radius - 2 * fighting
        near = (able & ~called & (gaps < CALL_TILES)).nonzero()[0]
        if not len(near) or _is_a_scout(now, known, foe.size, foe.centre):
            continue
        guards = pick(now.soldiers, distances(now.soldiers, foe.centre) < foe.radius + LEASH_TILES)
        guarding = strengths(guards, known.own_worth).sum()
        near = near[gaps[near].argsort(kind="stable")]
        total = guarding + strengths(workers.take(near), known.own_worth).cumsum()
        hopeless = total[-1] < HOPELESS_ODDS * foe.weight
        if hopeless or guarding > 1.2 * foe.weight:
            continue
        near = near[: total.searchsorted(WANTED_ODDS * foe.weight) + 1]
        called[near] = True
        orders.attack_move(workers["id"][near[~fighting[near]]], foe.anchor)
    if fighting.any():
        orders.stop(workers["id"][fighting & ~called])
    now.take(workers["id"][called].tolist())


def _is_a_scout(now: Situation, known: Knowledge, size: int, at: tuple[float, float]) -> bool:
    """A lone worker on the move is not worth the gathering lost in chasing it."""
    if size > 1 or not len(now.enemies):
        return False
    row = now.enemies[distances(now.enemies, at).argmin()]
    return bool(known.roles.worker[row["type"]]) and math.hypot(row["vx"], row["vy"]) > 0
