"""A whole player, assembled from the parts in `rtskit.ai`. Only the strategy is left open."""

from abc import abstractmethod

import numpy as np

from rtskit.ai.economy.gathering import Gathering
from rtskit.ai.economy.production import Production
from rtskit.ai.knowledge import Knowledge
from rtskit.ai.roles import Roles
from rtskit.ai.settings import PartSettings
from rtskit.ai.situation import BUILD, Situation, of_role, pick
from rtskit.ai.spatial.neighbours import Buckets
from rtskit.ai.strategy.plan import Plan, Strategy
from rtskit.ai.tactics.army import Army
from rtskit.ai.tactics.fire import FireControl
from rtskit.ai.tactics.militia import call_militia
from rtskit.ai.tactics.scouting import Scout
from rtskit.model import Bot, Game, Observation, Orders

ALERT_TILES = 3.0  # beyond the longest range, within which a visible enemy means a fight


class Player:
    """The parts of one bot in one game, and the order in which they act."""

    def __init__(self, now: Situation, settings: PartSettings, strategy: Strategy) -> None:
        self.known = known = Knowledge(now, settings)
        self.strategy, self.plan = strategy, Plan()
        self.gathering, self.production = Gathering(known), Production(known)
        self.army, self.fire, self.scout = Army(known), FireControl(known), Scout(known)
        self.think_ticks = known.rules.ticks(settings.think_time)
        self.reaction_ticks = known.rules.ticks(settings.reaction_time)
        self.think_at = self.manoeuvre_at = now.tick
        self.drafted = False  # whether the workers have joined the army for good

    def act(self, obs: Observation) -> Orders:
        known, orders = self.known, Orders()
        now = Situation(obs, known.roles)
        thinking = now.tick >= self.think_at
        manoeuvring = thinking or now.tick >= self.manoeuvre_at
        self.production.placement.note_refusals(now)
        if manoeuvring:
            known.glance(now)
            self.manoeuvre_at = now.tick + self.think_ticks // 2
        if thinking:
            known.study(now)
            self.plan = self.strategy.plan(now, known)
            self.drafted = self._workers_must_fight(now)
            self.think_at = now.tick + self.think_ticks
        if manoeuvring and not self.drafted:
            call_militia(now, known, orders)
        if thinking and not self.drafted:
            if self.plan.scout:
                self.scout.act(now, self.plan.watch, orders)
            self.gathering.act(now, orders)  # first, as a builder's later order replaces this one
            self.production.act(now, self.plan, self.gathering.income, orders)
        fighting = self._command_soldiers(now, manoeuvring, orders)
        orders.wait = min(self.think_at - now.tick, self.reaction_ticks if fighting else 10**9)
        return orders

    def _command_soldiers(self, now: Situation, manoeuvring: bool, orders: Orders) -> bool:
        """Returns whether a fight is on."""
        known, roles = self.known, self.known.roles
        soldiers = of_role(now.units, roles.armed & roles.mobile) if self.drafted else now.soldiers
        if not len(soldiers):
            return False
        visible = pick(now.enemies, now.enemies["visible"])
        busy, fighting = soldiers["order"] == BUILD, False
        if roles.armed.take(visible["type"]).any():
            enemies = Buckets(visible, known.ground.shape)
            _, gaps = enemies.nearest(soldiers, roles.extent, roles.range.max() + ALERT_TILES)
            fighting = bool(gaps.min() < np.inf)
        if fighting:
            busy |= self.fire.kite(soldiers, visible, orders)
        if manoeuvring:
            self.army.act(now, soldiers, busy, self.plan.attack, orders)
        if fighting:
            self.fire.focus(soldiers, enemies, orders)
        return fighting

    def _workers_must_fight(self, now: Situation) -> bool:
        """Whether there are enemies, and nothing better that workers can do about them."""
        roles = self.known.roles
        if sum(now.obs.alive) < 2 or not self.plan.attack:
            return False
        attainable = roles.attainable(now.counts > 0)
        if len(now.patches) and len(now.depots):
            hopeless = not (attainable & roles.soldier).any() and not len(now.soldiers)
            return hopeless and now.tick > self.known.game.tick_limit / 4
        affordable = (self.known.rules.costs <= now.obs.stock).all(axis=1)
        return not (attainable & affordable).any()


class AssembledBot(Bot):
    """Extend this with a `strategy`, to get the commander's economy and tactics."""

    Settings = PartSettings
    player: Player | None = None

    @abstractmethod
    def strategy(self) -> Strategy:
        """A fresh strategy, for one game."""

    def start(self, game: Game) -> None:
        self.player = None

    def act(self, obs: Observation) -> Orders:
        if not len(obs.units):
            return Orders()
        if self.player is None:
            self.player = Player(Situation(obs, Roles(obs.rules)), self.settings, self.strategy())
        return self.player.act(obs)
