"""What a strategy asks of the economy and the army."""

from dataclasses import dataclass
from typing import Protocol

from rtskit.ai.knowledge import Knowledge
from rtskit.ai.situation import Situation


@dataclass(frozen=True, slots=True)
class Plan:
    workers: int = 0  # the most to have
    bases: int = 0  # how many clusters of resources to mine at once
    producers: int = 0  # to have before any more bases; others follow as income allows
    army_first: bool = False  # whether soldiers come before workers and bases
    attack: bool = False
    scout: bool = False
    watch: bool = False  # whether the scout stays where the enemy's soldiers must come out
    reason: str = ""


class Strategy(Protocol):
    def plan(self, now: Situation, known: Knowledge) -> Plan: ...


def must_attack(now: Situation, known: Knowledge) -> bool:
    """Whether waiting can gain nothing more: the army cannot grow, or time is running out."""
    roles, counts = known.roles, now.counts
    if now.tick > 0.6 * known.game.tick_limit:
        return True
    if counts[~roles.fixed].sum() >= 0.95 * known.rules.spec.game.unit_limit:
        return True
    trainable = roles.attainable(counts > 0) & roles.soldier
    if len(now.workers) and len(now.patches):
        return not trainable.any()
    return not (known.rules.costs[trainable] <= now.obs.stock).all(axis=1).any()


def army_size(now: Situation) -> float:
    """The army's cost, counted in soldiers of the cheapest kind."""
    values = now.roles.value[now.roles.soldier].clip(1)
    return float(now.counts[now.roles.soldier] @ values / values.min()) if len(values) else 0.0
