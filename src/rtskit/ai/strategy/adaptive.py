"""A strategy that scouts, grows as fast as is safe, and attacks when it is the stronger."""

import math
from typing import Annotated

from msgspec import Meta

from rtskit.ai.knowledge import Knowledge
from rtskit.ai.settings import PartSettings
from rtskit.ai.situation import Situation, of_role
from rtskit.ai.strategy.estimate import UnseenArmy
from rtskit.ai.strategy.fixed import AttackSize, Bases, FixedSettings, FixedStrategy, Workers
from rtskit.ai.strategy.opening import Opening, judge_opening, should_watch
from rtskit.ai.strategy.plan import Plan, army_size, must_attack

EAGERNESS = 1.3  # by which the bar is lowered for an attack that has begun, so that it is pressed
SCOUTING_WORKERS = 45  # that can spare one for news once the enemy's opening is known
GROWING_SECONDS = 325  # for which it keeps to the plan of outgrowing a rival with no army
WON_ODDS = 3.0  # past which an attack needs no more help from home


class AdaptiveSettings(PartSettings, frozen=True):
    workers: Workers = 70
    bases: Bases = 3
    attack_size: AttackSize = 40
    raid_size: Annotated[
        int, Meta(ge=1, le=1000, description="The army that attacks a rival who expands first")
    ] = 3
    raid_odds: Annotated[
        float, Meta(ge=0, le=5, description="Own over enemy strength at which to go on with a raid")
    ] = 1.1
    attack_odds: Annotated[
        float, Meta(ge=0.5, le=5, description="Own over enemy strength at which to attack")
    ] = 1.0
    safe_odds: Annotated[
        float, Meta(ge=0, le=5, description="Own over enemy strength at which it is safe to grow")
    ] = 0.7
    workers_per_base: Annotated[
        int, Meta(ge=1, le=100, description="Workers that each base has before another is added")
    ] = 21
    opening_workers: Annotated[
        int, Meta(ge=1, le=100, description="Workers by which a rival's opening is judged")
    ] = 16
    guard_size: Annotated[
        int, Meta(ge=0, le=100, description="The first army, against a rival who shows no producer")
    ] = 8
    producers: Annotated[
        int, Meta(ge=0, le=20, description="Producers of soldiers to have before a second base")
    ] = 2
    wary_time: Annotated[
        float, Meta(ge=1, le=3600, description="Seconds after a raid in which no risks are taken")
    ] = 90.0
    doubt_time: Annotated[
        float,
        Meta(ge=1, le=3600, description="Seconds over which a guess at unseen soldiers fades"),
    ] = 90.0


class AdaptiveStrategy:
    def __init__(self, settings: AdaptiveSettings) -> None:
        self.settings = settings
        self.unseen = UnseenArmy(settings.doubt_time)
        self.attacking = self.raiding = False
        self.opening: Opening | None = None  # the rival's
        self._one_base = FixedStrategy(FixedSettings(attack_size=settings.attack_size))
        self._wary_until = 0

    def plan(self, now: Situation, known: Knowledge) -> Plan:
        settings, size = self.settings, army_size(now)
        rivals = max(1, sum(now.obs.alive) - 1)
        self.unseen.update(now, known, rivals)
        enemy = (known.enemy_army + self.unseen.strength) / rivals
        odds = known.own_army / enemy if enemy else math.inf
        if _enemy_has_come_out(now, known):
            self._wary_until = now.tick + known.rules.ticks(settings.wary_time)
        outgrown = len(of_role(now.enemy_buildings, known.roles.depot)) / rivals > len(now.depots)
        bases = min(settings.bases, 1 + len(now.workers) // settings.workers_per_base)
        # A rival who expands this early can have no army, and must be hurt before it pays.
        self.raiding = (self.raiding or (outgrown and bases == 1)) and len(now.depots) < 2

        needed = settings.raid_size if self.raiding or self.attacking else settings.attack_size
        if self.opening == "no army" and not self.attacking and not self.raiding:
            needed *= 2  # time is on its side
        eagerness = EAGERNESS if self.attacking else 1.0
        bar = settings.raid_odds if self.raiding else settings.attack_odds
        strong = odds * eagerness >= bar and size * eagerness >= needed
        self.attacking = strong or must_attack(now, known)

        self.opening = self.opening or judge_opening(now, known, settings.opening_workers)
        if outgrown and len(now.depots) > 1 and self.opening == "army first":
            self.opening = "unclear"
        if not self.raiding and rivals == 1 and (answer := self._answer_opening(now, known)):
            return answer
        # One who shows no producer may be expanding, and a raid will need its first soldiers.
        suspect = not len(of_role(now.enemy_buildings, known.roles.producer))
        hurried = self.raiding or (suspect and bases == 1 and size < settings.guard_size)
        # A second base is worth a risk against a rival who has stayed at home.
        gamble = len(now.depots) < 2 and now.tick >= self._wary_until
        pressing = self.attacking and (odds < WON_ODDS or self.raiding)
        growing = (gamble or odds >= settings.safe_odds) and not pressing
        return Plan(
            workers=settings.workers,
            bases=bases,
            producers=1 if hurried else settings.producers,
            army_first=hurried or (bases > 1 and not growing),
            attack=self.attacking,
            scout=(bases == 1 and not self.raiding) or len(now.workers) >= SCOUTING_WORKERS,
            reason=f"own strength {known.own_army:.0f} against about {enemy:.0f}",
        )

    def _answer_opening(self, now: Situation, known: Knowledge) -> Plan | None:
        """An early army loses to one full base, and a late one to an early second base."""
        workers, alone = self.settings.workers, len(now.depots) == 1 and not self.attacking
        if (
            self.opening is None
            and alone
            and should_watch(now, known, self.settings.opening_workers)
        ):
            return Plan(
                workers, 1, 1, scout=True, watch=True, reason="watching the rival's opening"
            )
        if self.opening == "no army" and self._is_outgrowing(now, known):
            bases = min(self.settings.bases, 2)
            return Plan(workers, bases, 1, scout=True, reason="the rival has no army yet")
        if self.opening == "army first":
            return self._one_base.plan(now, known)
        return None

    def _is_outgrowing(self, now: Situation, known: Knowledge) -> bool:
        overrun = known.raided and known.enemy_army > known.own_army
        return not (self.attacking or overrun) and now.tick < known.rules.ticks(GROWING_SECONDS)


def _enemy_has_come_out(now: Situation, known: Knowledge) -> bool:
    """Whether an enemy force is on the player's half of the map."""
    away, home = known.enemy_direction(now), known.home
    near = (foe for foe in known.foes if math.dist(foe.centre, home) < math.dist(foe.centre, away))
    return known.is_a_force(sum(foe.weight for foe in near))
