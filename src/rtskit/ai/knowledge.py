"""All that a bot knows beyond the present observation. Its other parts only read this."""

import math

import numpy as np

from rtskit.ai.combat.strength import Strength, strengths
from rtskit.ai.roles import Roles
from rtskit.ai.settings import PartSettings
from rtskit.ai.situation import Point, Situation, distances, of_role, pick, place
from rtskit.ai.spatial.ground import Ground
from rtskit.ai.spatial.groups import Group, find_groups
from rtskit.ai.spatial.map_survey import survey
from rtskit.ai.spatial.memory import NEVER, EnemyMemory, Explored
from rtskit.ai.spatial.resources import Resources

THREAT_TILES = 10.0  # from a building, within which an enemy must be driven off


def threatens(foe: Group, now: Situation) -> bool:
    gap = distances(now.buildings, foe.centre).min(initial=math.inf) - foe.radius
    return bool(gap <= THREAT_TILES)


class Knowledge:
    def __init__(self, now: Situation, settings: PartSettings) -> None:
        self.game, self.rules, self.settings = now.obs.game, now.obs.rules, settings
        self.roles: Roles = now.roles
        self.ground = Ground(self.roles, self.game.map)
        self.survey = survey(self.game.map)
        self.resources = Resources(self.survey, self.ground, now.patches)
        self.enemies = EnemyMemory(self.roles, self.ground.shape, settings.memory_time)
        self.explored = Explored(self.roles, self.ground.shape)
        self.strength = Strength(self.rules, settings.range_worth)
        self.home: Point = place(now.units[0])
        self.foes: list[Group] = []  # armed enemies whose place is known, weighted by strength
        self.raided = False  # whether an enemy force is at the player's buildings
        self._weigh(now)

    def glance(self, now: Situation) -> None:
        """Take in where the enemy is. Cheap enough for every act."""
        self.enemies.update(now)
        units = pick(self.enemies.units, self.enemies.placed)
        if self._towers.any():
            units = np.concatenate([units, of_role(now.enemies, self._towers)])
        units = of_role(units, self.roles.armed)
        self.foes, _ = find_groups(units, strengths(units, self.enemy_worth), self.ground.shape)

    def study(self, now: Situation) -> None:
        """Take in what changes slowly."""
        self.ground.update(now)
        self.resources.update(now.patches)
        self.explored.update(now)
        self.enemies.forget_the_defeated(now.obs.alive)
        self._weigh(now)
        self.raided = self.is_a_force(sum(foe.weight for foe in self.foes if threatens(foe, now)))

    def is_a_force(self, strength: float) -> bool:
        """Whether enemies of this strength are more than a stray scout."""
        return strength > self._scouting_party

    def unvisited_bases(self, now: Situation) -> list[Point]:
        """The starting bases of living enemies that have never been in sight."""
        if not self.rules.spec.game.fog or self.game.omniscient:
            return []
        return [base for base in self.enemy_starts(now) if self.explored.last_seen(base) == NEVER]

    def enemy_starts(self, now: Situation) -> list[Point]:
        seats = range(min(self.game.players, len(self.game.map.starts)))
        rivals = [seat for seat in seats if seat != self.game.seat and now.obs.alive[seat]]
        return [base for seat in rivals for base in self.game.map.bases(seat)]

    def enemy_direction(self, now: Situation) -> Point:
        """The nearest place that an attack is likely to come from."""
        if len(buildings := now.enemy_buildings):
            return place(buildings[distances(buildings, self.home).argmin()])
        middle = self.game.map.width / 2, self.game.map.height / 2
        return min(self.enemy_starts(now), key=lambda at: math.dist(at, self.home), default=middle)

    def _weigh(self, now: Situation) -> None:
        roles = self.roles
        self._towers = roles.armed & roles.fixed
        # Until soldiers are seen, expect an equal sum spent on each kind.
        prior = (roles.soldier if roles.soldier.any() else roles.mortal) / (roles.value + 1)
        prior = prior / max(prior.sum(), 1e-9)
        seen = np.bincount(self.enemies.units["type"], minlength=len(prior))
        self.enemy_mix = seen * roles.soldier + prior
        self.own_worth = self.strength.against(self.enemy_mix)
        self.enemy_worth = self.strength.against(now.counts * roles.soldier + prior)
        self.enemy_worth[roles.worker] *= self.settings.worker_worth
        workers = self.enemy_worth * np.sqrt(self.strength.hp) * roles.worker
        self._scouting_party = 2 * float(workers.max())
        self.own_army = float(strengths(now.soldiers, self.own_worth).sum())
        soldiers = of_role(self.enemies.units, roles.soldier)
        self.enemy_army = float(strengths(soldiers, self.enemy_worth).sum())
        homes = next(rows for rows in (now.depots, now.buildings, now.units) if len(rows))
        self.home = place(homes[distances(homes, self.home).argmin()])
