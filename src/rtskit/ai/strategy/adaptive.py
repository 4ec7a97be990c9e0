"""A strategy that scouts, grows as fast as is safe, and attacks when it is the stronger."""

import math
from typing import Annotated

import numpy as np
from msgspec import Meta

from rtskit.ai.knowledge import Knowledge
from rtskit.ai.settings import PartSettings
from rtskit.ai.situation import Situation, of_role
from rtskit.ai.strategy.fixed import AttackSize, Bases, Workers
from rtskit.ai.strategy.plan import Plan, army_size, must_attack


class AdaptiveSettings(PartSettings, frozen=True):
    workers: Workers = 70
    bases: Bases = 3
    attack_size: AttackSize = 50
    attack_odds: Annotated[
        float, Meta(ge=0.5, le=5, description="Own over enemy strength at which to attack")
    ] = 1.4
    safe_odds: Annotated[
        float, Meta(ge=0, le=2, description="Own over enemy strength at which it is safe to grow")
    ] = 0.8
    workers_per_base: Annotated[
        int, Meta(ge=1, le=100, description="Workers that each base has before another is added")
    ] = 18
    press: float = 3
    prod: int = 1
    wary_time: float = 60
    wary_odds: float = 1.5
    raid_size: int = 6
    mirror: float = 0.0
    doubt_time: Annotated[
        float,
        Meta(ge=1, le=3600, description="Seconds over which a guess at unseen soldiers fades"),
    ] = 120.0


class AdaptiveStrategy:
    def __init__(self, settings: AdaptiveSettings) -> None:
        self.settings = settings
        self.attacking = False
        self.unseen = 0.0  # the strength that known producers may have made out of sight
        self.raiding = False
        self._wary_until = 0
        self._met = 0.0
        self._tick: int | None = None

    def plan(self, now: Situation, known: Knowledge) -> Plan:
        settings = self.settings
        producers = of_role(now.enemy_buildings, known.roles.producer)
        self._guess_unseen(now, known, producers)
        rivals = max(1, sum(now.obs.alive) - 1)
        enemy = (known.enemy_army + self.unseen) / rivals
        odds = known.own_army / enemy if enemy else math.inf

        eagerness = 1.3 if self.attacking else 1.0  # so that an attack, once begun, is pressed
        strong = odds * eagerness >= settings.attack_odds
        depots = of_role(now.enemy_buildings, known.roles.depot)
        outgrown = len(depots) / rivals > len(now.depots)
        needed = settings.raid_size if outgrown or self.raiding else settings.attack_size
        ready = army_size(now) * eagerness >= needed
        self.raiding = strong and ready
        if known.raided:
            self._wary_until = now.tick + known.rules.ticks(settings.wary_time)
        wary = now.tick < self._wary_until
        self.attacking = (strong and ready) or must_attack(now, known)
        unsafe = odds < (settings.wary_odds if wary else settings.safe_odds)
        bases = min(settings.bases, 1 + len(now.workers) // settings.workers_per_base)
        pressing = (outgrown and not unsafe) or (self.attacking and odds < settings.press)
        return Plan(
            workers=settings.workers,
            bases=1 if pressing else bases,
            producers=settings.prod,
            army_first=unsafe or pressing,
            attack=self.attacking,
            scout=True,
            reason=f"own strength {known.own_army:.0f} against about {enemy:.0f}",
        )

    def _guess_unseen(self, now: Situation, known: Knowledge, producers: np.ndarray) -> None:
        roles = known.roles
        worth = known.enemy_worth * np.sqrt(known.strength.hp) * roles.soldier
        rates = (roles.makes * (worth / known.rules.types["build_ticks"])).max(axis=1)
        elapsed = 0 if self._tick is None else now.tick - self._tick
        working = (producers["built"] == 1) | ~producers["visible"]
        made = elapsed * max(float(rates.take(producers["type"]) @ working), self.settings.mirror * float(rates.take(now.buildings["type"]) @ (now.buildings["built"]==1)))
        met = float(known.enemies.sightings @ worth)
        fading = math.exp(-elapsed / known.rules.ticks(self.settings.doubt_time))
        self.unseen = max(0.0, self.unseen * fading + made - max(0.0, met - self._met))
        self._met, self._tick = met, now.tick
