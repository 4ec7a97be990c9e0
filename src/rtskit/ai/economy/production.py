"""Spending: workers, bases, producers and soldiers, in the order that the plan gives."""

from dataclasses import dataclass

import numpy as np

from rtskit.ai.economy.expansion import Expansion
from rtskit.ai.economy.placement import Placement
from rtskit.ai.knowledge import Knowledge
from rtskit.ai.situation import TRAIN, Situation, distances, of_role
from rtskit.ai.spatial.ground import Box
from rtskit.ai.strategy.plan import Plan
from rtskit.model import Orders

BANK_SECONDS = 60  # over which producers should be able to spend what is in stock
NO_ROOM_SECONDS = 30  # before a site is sought again for a building that found none
CORE_WORKERS = 28  # that come before more producers, even when the army is first
WORKER_SHARE = 0.45  # of the unit limit, at most


@dataclass(slots=True)
class Budget:
    """What is left to give out in one act."""

    now: Situation
    orders: Orders
    income: float
    stock: list[int]  # below zero while saving up
    counts: list[int]  # by type, with those in training or about to be built
    finished: np.ndarray  # a mask of the types owned
    makers: list[tuple[int, int]]  # the id and type of each building that needs its next order
    room: int  # under the unit limit
    has_built: bool = False  # one site an act, so that two never clash


class Production:
    def __init__(self, known: Knowledge) -> None:
        self.known, self.roles, self.rules = known, known.roles, known.rules
        self.placement, self.expansion = Placement(known), Expansion(known)
        self.no_room_until = [0] * len(known.rules.names)
        self._costs: list[list[int]] = known.rules.costs.tolist()
        self._ticks: list[int] = known.rules.types["build_ticks"].tolist()
        self._makes: list[list[bool]] = known.roles.makes.tolist()
        self._worker_types, self._producer_types, self._depot_types = (
            sorted(np.flatnonzero(role).tolist(), key=lambda type: self.roles.value[type])
            for role in (self.roles.worker, self.roles.producer, self.roles.depot)
        )
        self._spending = self.roles.value / known.rules.types["build_ticks"]  # a tick, in making

    def act(self, now: Situation, plan: Plan, income: float, orders: Orders) -> None:
        if not self.roles.makes.any():
            return
        self.expansion.update(now)
        budget = self._budget(now, income, orders)
        soldiers = self._rank_soldiers(budget)
        if not self.expansion.bases:
            self._add_base(budget)
        army_first = plan.army_first or self.known.raided
        if army_first:
            has_best = bool(soldiers) and self._unlocked(budget, soldiers[0])
            self._train_soldiers(budget, soldiers[:1] if has_best else soldiers)
            enough_workers = len(now.workers) >= CORE_WORKERS
            if enough_workers and self._can_feed_another_producer(budget, plan, soldiers):
                self._add_producer(budget, soldiers)
        self._train_workers(budget, plan)
        if self._count(budget, self._producer_types) < plan.producers:
            self._add_producer(budget, soldiers)
        if not army_first and 0 < self.expansion.bases < plan.bases:
            self._add_base(budget)
        self._train_soldiers(budget, soldiers[:1])
        if self._can_feed_another_producer(budget, plan, soldiers):
            self._add_producer(budget, soldiers)
        self._train_soldiers(budget, soldiers[1:])
        if army_first and 0 < self.expansion.bases < plan.bases:
            self._add_base(budget)

    def _budget(self, now: Situation, income: float, orders: Orders) -> Budget:
        stock, counts = now.obs.stock.tolist(), now.counts.tolist()
        for type in now.builders["making"].tolist():
            counts[type] += 1
            stock = [have - cost for have, cost in zip(stock, self._costs[type], strict=True)]
        soon = self.rules.ticks(self.known.settings.think_time)
        finished = (now.counts > 0) & ~self.roles.fixed
        makers, room = [], self.rules.spec.game.unit_limit - len(now.units) + len(now.buildings)
        fields = "id", "type", "built", "order", "queued", "making", "work"
        columns = (now.buildings[field].tolist() for field in fields)
        for id, type, built, order, queued, making, work in zip(*columns, strict=True):
            if built < 1:
                continue
            finished[type] = True
            if order == TRAIN:
                counts[making] += queued
                room -= queued
            if order != TRAIN or (queued == 1 and self._ticks[making] - work <= soon):
                makers.append((id, type))
        return Budget(now, orders, income, stock, counts, finished, makers, room)

    def _rank_soldiers(self, budget: Budget) -> list[int]:
        """The soldiers that can be had, best first. Cost counts until the unit limit is near."""
        types = (self.roles.attainable(budget.now.counts > 0) & self.roles.soldier).nonzero()[0]
        worth = self.known.strength.duel_worth(self.known.enemy_mix)
        if budget.room > 0.15 * self.rules.spec.game.unit_limit:
            worth = worth / (self.roles.value + 1)
        return sorted(types.tolist(), key=lambda type: -worth[type])

    def _train_soldiers(self, budget: Budget, soldiers: list[int]) -> None:
        for soldier in soldiers:
            self._train(budget, soldier, budget.room)

    def _workers_wanted(self, budget: Budget, plan: Plan) -> int:
        if not len(budget.now.patches):
            return 0
        patches = max(4, sum(cluster.patches for cluster in self.expansion.clusters))
        most = min(
            plan.workers,
            patches * self.known.settings.workers_per_patch,
            self.rules.spec.game.unit_limit * WORKER_SHARE,
        )
        return int(most) - self._count(budget, self._worker_types)

    def _train_workers(self, budget: Budget, plan: Plan) -> None:
        for type in self._worker_types:
            self._train(budget, type, self._workers_wanted(budget, plan))

    def _can_feed_another_producer(self, budget: Budget, plan: Plan, soldiers: list[int]) -> bool:
        if not soldiers or budget.room <= 0 or min(budget.stock, default=0) < 0:
            return False
        trained = soldiers[:1] + self._worker_types * (self._workers_wanted(budget, plan) > 0)
        spending = (self.roles.makes[:, trained] * self._spending[trained]).max(axis=1)
        means = budget.income + sum(budget.stock) / self.rules.ticks(BANK_SECONDS)
        if not self._count(budget, self._producer_types):
            return True
        return bool(means > spending @ budget.counts + self._spending[soldiers[0]] / 2)

    def _add_producer(self, budget: Budget, soldiers: list[int]) -> None:
        """Build towards the best soldier whose buildings have room."""
        owned = np.array(budget.counts) > 0
        for soldier in soldiers:
            for producer in self._producer_types:
                if not self._makes[producer][soldier]:
                    continue
                goal = soldier if self.rules.requires[soldier, ~owned].any() else producer
                step = self.roles.first_step(goal, owned)
                if step is None or self.no_room_until[step] > budget.now.tick:
                    continue
                if not self.roles.fixed[step]:
                    self._train(budget, step, 1)
                elif self._can_start(budget, step):
                    site = self.placement.near_home(budget.now, step, self.known.home)
                    if site is None:
                        self.no_room_until[step] = budget.now.tick + self.rules.ticks(
                            NO_ROOM_SECONDS
                        )
                    self._build(budget, step, site)
                return

    def _add_base(self, budget: Budget) -> None:
        now = budget.now
        depots = [type for type in self._depot_types if self._unlocked(budget, type)]
        candidates = self.expansion.candidates(now) if depots else []
        if candidates and self._can_start(budget, depots[0]):
            cluster = self.expansion.choose(now, candidates)
            site = self.placement.for_depot(now, depots[0], cluster) if cluster else None
            self._build(budget, depots[0], site)

    def _train(self, budget: Budget, type: int, most: int) -> None:
        makers = [maker for maker in budget.makers if self._makes[maker[1]][type]]
        if not makers or not self._unlocked(budget, type):
            return
        ids = []
        for maker in makers[: max(0, min(most, budget.room))]:
            affordable = self._affords(budget, type)
            if affordable or budget.income:  # saving up, lest cheaper things starve this one
                self._pay(budget, type)
            if not affordable:
                break
            budget.makers.remove(maker)
            ids.append(maker[0])
        if ids:
            budget.counts[type] += len(ids)
            budget.room -= len(ids)
            budget.orders.train(ids, type)

    def _can_start(self, budget: Budget, type: int) -> bool:
        """Whether a building can be ordered now. If only money is short, it is saved up for."""
        if budget.has_built or not self._unlocked(budget, type):
            return False
        if self._affords(budget, type):
            return True
        if budget.income:
            self._pay(budget, type)
        return False

    def _build(self, budget: Budget, type: int, site: Box | None) -> None:
        builders = budget.now.spare(of_role(budget.now.units, self.roles.makes[:, type]))
        if site is None or not len(builders):
            return
        islands = self.known.ground.islands[builders["y"].astype(int), builders["x"].astype(int)]
        cut_off = islands != self.known.ground.island(site.centre)
        cost = distances(builders, site.centre) + 0.5 * builders["amount"] + 1e6 * cut_off
        builder = int(builders["id"][cost.argmin()])
        budget.orders.build(builder, type, site.centre)
        budget.now.take([builder])
        self.placement.sites[builder] = site
        self._pay(budget, type)
        budget.counts[type] += 1
        budget.has_built = True

    def _unlocked(self, budget: Budget, type: int) -> bool:
        has_maker = self.roles.makes[:, type] @ budget.finished
        return bool(has_maker and not self.rules.requires[type] @ ~budget.finished)

    def _affords(self, budget: Budget, type: int) -> bool:
        pairs = zip(budget.stock, self._costs[type], strict=True)
        return all(have >= cost or not cost for have, cost in pairs)

    def _pay(self, budget: Budget, type: int) -> None:
        pairs = zip(budget.stock, self._costs[type], strict=True)
        budget.stock = [have - cost for have, cost in pairs]

    def _count(self, budget: Budget, types: list[int]) -> int:
        return sum(budget.counts[type] for type in types)
