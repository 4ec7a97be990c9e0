"""A strategy that takes no notice of the opponent."""

from typing import Annotated

from msgspec import Meta

from rtskit.ai.knowledge import Knowledge
from rtskit.ai.settings import PartSettings
from rtskit.ai.situation import Situation
from rtskit.ai.strategy.plan import Plan, army_size, must_attack

Workers = Annotated[int, Meta(ge=0, le=1000, description="Most workers to have")]
Bases = Annotated[int, Meta(ge=1, le=16, description="Clusters of resources to mine at once")]
EarlyBases = Annotated[
    int, Meta(ge=1, le=16, description="Bases to start before the first producer of soldiers")
]
ArmyFirst = Annotated[bool, Meta(description="Whether soldiers are paid for before workers")]
AttackSize = Annotated[
    int, Meta(ge=1, le=1000, description="The army that attacks, in soldiers of the cheapest kind")
]


class FixedSettings(PartSettings, frozen=True):
    workers: Workers = 28
    bases: Bases = 1
    early_bases: EarlyBases = 1
    army_first: ArmyFirst = False
    attack_size: AttackSize = 20


class FixedStrategy:
    def __init__(self, settings: FixedSettings) -> None:
        self.settings = settings
        self.attacking = False

    def plan(self, now: Situation, known: Knowledge) -> Plan:
        settings = self.settings
        needed = settings.attack_size / 2 if self.attacking else settings.attack_size
        self.attacking = army_size(now) >= needed or must_attack(now, known)
        return Plan(
            workers=settings.workers,
            bases=settings.bases,
            producers=int(len(now.depots) >= settings.early_bases),
            army_first=settings.army_first,
            attack=self.attacking,
            reason="attacking" if self.attacking else f"waiting for an army of {needed}",
        )
