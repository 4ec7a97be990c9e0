"""Where the soldiers go: to rally, defend, attack, retreat or hunt.

Squads are whatever groups the soldiers stand in, found anew each time, so there is no roster to
keep as units are made and lost.
"""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from rtskit.ai.combat.strength import strengths
from rtskit.ai.knowledge import THREAT_TILES, Knowledge, threatens
from rtskit.ai.situation import ATTACK_MOVE, IDLE, MOVE, Point, Situation, distances, pick, place
from rtskit.ai.spatial.groups import Group, find_groups
from rtskit.ai.tactics.scouting import Hunt
from rtskit.ai.tactics.targets import Target, choose_target, rally_point
from rtskit.kernels import kernel
from rtskit.model import Orders

CONTACT_TILES = 8.0  # between groups that will be in the same fight; it fades over as much again
LEASH_TILES = 12.0  # from the rally point
DEFENCE_ODDS = 2.0
STRIDE = 10  # tiles between the points at which a marching squad closes up
REVIEW_SECONDS = 10  # between choices of target and rally point
PATIENCE_SECONDS = 40  # of waiting for stragglers


class Task(NamedTuple):
    kind: Literal["rally", "join", "defend", "fight", "attack", "retreat", "hunt"]
    at: Point


@dataclass(slots=True)
class Front:
    """The state of the campaign on one piece of connected ground."""

    target: Target | None = None
    review_at: int = 0
    regroup_until: int = 0
    together_at: int = 0  # when the main squad last held most of the army


class Army:
    def __init__(self, known: Knowledge) -> None:
        self.known, self.settings = known, known.settings
        self.fronts: dict[int, Front] = {}  # by island
        self.tasks: list[tuple[Group, Task]] = []  # the latest decisions
        self.rally: Point = known.home
        self._rally_review_at = 0
        self._hunt = Hunt(known)

    def act(
        self, now: Situation, soldiers: np.ndarray, busy: np.ndarray, attack: bool, orders: Orders
    ) -> None:
        """Give `soldiers` their tasks. Those in the mask `busy` count, but keep their orders."""
        known = self.known
        weights = strengths(soldiers, known.own_worth)
        squads, labels = find_groups(soldiers, weights, known.ground.shape)
        fleeing = np.bincount(labels, soldiers["order"] == MOVE).tolist()
        if now.tick >= self._rally_review_at:
            self.rally = rally_point(now, known)
            self._rally_review_at = now.tick + known.rules.ticks(REVIEW_SECONDS)
        reach = float(known.roles.range.take(soldiers["type"]).max())
        islands: dict[int, list[Group]] = {}
        for squad in squads:
            islands.setdefault(known.ground.island(squad.anchor), []).append(squad)
        tasks: dict[int, Task] = {}
        for island, here in islands.items():
            front = self.fronts.setdefault(island, Front(together_at=now.tick))
            main = min(here, key=lambda squad: _remoteness(squad, here))
            foes = [foe for foe in known.foes if known.ground.island(foe.anchor) == island]
            tasks |= self._campaign(now, front, main, here, attack, reach)
            tasks |= self._defence(now, here, foes, attack)
            for squad in here:
                was_fleeing = fleeing[squad.label] > squad.size / 2
                task = self._fight_or_flee(now, squad, main, here, foes, was_fleeing)
                # An army that is to stay at home is not drawn out after those who run.
                lured = task and task.kind == "fight" and tasks[squad.label].kind == "rally"
                if task and not (lured and math.dist(task.at, self.rally) > LEASH_TILES):
                    tasks[squad.label] = task
            if tasks[main.label].kind == "retreat":
                front.regroup_until = now.tick + known.rules.ticks(self.settings.regroup_time)
            hunters = [squad.label for squad in here if tasks[squad.label].kind == "hunt"]
            if hunters:
                self._hunt.act(now, pick(soldiers, np.isin(labels, hunters)), island, orders)
        self.tasks = [(squad, tasks[squad.label]) for squad in squads]
        self._send(soldiers, labels, busy, orders)

    def _campaign(
        self,
        now: Situation,
        front: Front,
        main: Group,
        squads: list[Group],
        attack: bool,
        reach: float,
    ) -> dict[int, Task]:
        """What each squad does when no enemy is upon it or the bases."""
        known = self.known
        together = main.weight >= self.settings.gathered_share * sum(s.weight for s in squads)
        if together or not attack:
            front.together_at = now.tick
        if not attack or now.tick < front.regroup_until:
            return {squad.label: Task("rally", self.rally) for squad in squads}
        if now.tick >= front.review_at or not self._stands(front.target, main):
            front.target = choose_target(now, known, main, reach)
            front.review_at = now.tick + known.rules.ticks(REVIEW_SECONDS)
        if front.target is None:
            return {squad.label: Task("hunt", squad.anchor) for squad in squads}
        impatient = now.tick - front.together_at > known.rules.ticks(PATIENCE_SECONDS)
        tasks = {}
        for squad in squads:
            if squad.weight > 2 * known.enemy_army > 0 or (
                squad is main and (together or impatient)
            ):
                tasks[squad.label] = Task("attack", self._stride(squad, front.target.at))
            else:
                tasks[squad.label] = Task("join", main.anchor)
        return tasks

    def _stands(self, target: Target | None, main: Group) -> bool:
        if target is None:
            return False
        if target.building:
            return target.building in self.known.ground.boxes
        return math.dist(target.at, main.anchor) > main.radius + 2

    def _stride(self, squad: Group, goal: Point) -> Point:
        """A point some way ahead, where the quick wait for the slow."""
        steps = STRIDE + int(squad.radius)
        if math.dist(squad.anchor, goal) < steps:
            return goal
        route = self.known.ground.route(squad.anchor, goal)
        if len(route) <= steps:
            return goal
        x, y = route[steps].tolist()
        return x, y

    def _defence(
        self, now: Situation, squads: list[Group], foes: list[Group], attack: bool
    ) -> dict[int, Task]:
        """Send the nearest squads to each threat, the worst first, until enough are on the way."""
        tasks: dict[int, Task] = {}
        for foe in sorted(foes, key=lambda foe: -foe.weight):
            if not threatens(foe, now):
                continue
            if sum(squad.weight for squad in squads) < self.settings.retreat_odds * foe.weight:
                refuge = Task("rally", self._refuge(now, foe))
                return {squad.label: refuge for squad in squads} | tasks
            sent = 0.0
            for squad in sorted(squads, key=foe.gap):
                if sent >= DEFENCE_ODDS * foe.weight:
                    break
                trifling = foe.weight < 0.25 * squad.weight and foe.gap(squad) > THREAT_TILES
                if squad.label not in tasks and not (attack and trifling):
                    tasks[squad.label] = Task("defend", foe.anchor)
                    sent += squad.weight
        return tasks

    def _fight_or_flee(
        self,
        now: Situation,
        squad: Group,
        main: Group,
        squads: list[Group],
        foes: list[Group],
        was_fleeing: bool,
    ) -> Task | None:
        nearest = min(foes, key=squad.gap, default=None)
        if nearest is None or squad.gap(nearest) > CONTACT_TILES + 3 * was_fleeing:
            return None
        theirs = sum(foe.weight * _presence(foe.gap(squad)) for foe in foes)
        ours = sum(friend.weight * _presence(friend.gap(nearest)) for friend in squads)
        # Turning round takes better odds than staying did, so that a squad does not dither.
        if ours < theirs * self.settings.retreat_odds * (1.3 if was_fleeing else 1):
            behind = squad is not main and main.gap(nearest) > squad.gap(nearest)
            refuge = main.anchor if behind else self._refuge(now, nearest)
            has_refuge = behind or len(now.buildings)
            if has_refuge and math.dist(squad.centre, refuge) > squad.radius + 4:
                return Task("retreat", refuge)
        return Task("fight", nearest.anchor) if theirs > 0.2 * squad.weight else None

    def _refuge(self, now: Situation, foe: Group) -> Point:
        """Home, or behind it if the foe is there: buildings buy the time to gather an army."""
        home = self.known.home
        if not threatens(foe, now):
            return home
        cost = distances(now.buildings, home) / 2 - distances(now.buildings, foe.centre)
        return place(now.buildings[cost.argmin()])

    def _send(
        self, soldiers: np.ndarray, labels: np.ndarray, busy: np.ndarray, orders: Orders
    ) -> None:
        """Order only those whose present order will not do, as each order costs a path search."""
        width = 2 * float(self.known.roles.extent.take(soldiers["type"]).max())
        crowd = 1 + 0.8 * width * math.sqrt(len(soldiers))
        kinds = [_ORDERS.get(task.kind, ATTACK_MOVE) for _, task in self.tasks]
        goals = np.array([task.at for _, task in self.tasks])
        slack = [crowd if task.kind in ("rally", "join") else 0.5 for _, task in self.tasks]
        needed = np.empty(len(soldiers), np.int64)
        _orders_needed(soldiers, labels, busy, np.array(kinds), goals, np.array(slack), needed)
        for kind, give in ((ATTACK_MOVE, orders.attack_move), (MOVE, orders.move)):
            which = (needed == kind).nonzero()[0]
            if len(which):
                give(soldiers["id"].take(which), goals.take(labels.take(which), axis=0))


_ORDERS = {"retreat": MOVE, "hunt": IDLE}  # hunters get their orders one by one


def _presence(gap: float) -> float:
    """How much of a group at this distance counts. It fades, so that no step flips a decision."""
    return min(1.0, max(0.0, 2 - gap / CONTACT_TILES))


def _remoteness(squad: Group, squads: list[Group]) -> float:
    return sum(other.weight * math.dist(squad.centre, other.centre) for other in squads)


@kernel
def _orders_needed(
    soldiers: np.ndarray,
    labels: np.ndarray,
    busy: np.ndarray,
    kinds: np.ndarray,
    goals: np.ndarray,
    slack: np.ndarray,
    needed: np.ndarray,
) -> None:
    """Write the kind of order that each soldier needs, or IDLE for none."""
    for i in range(len(soldiers)):
        soldier, squad = soldiers[i], labels[i]
        kind, x, y = kinds[squad], goals[squad, 0], goals[squad, 1]
        away = math.sqrt((soldier.x - x) ** 2 + (soldier.y - y) ** 2)
        if soldier.order == kind:
            shift = math.sqrt((soldier.goal_x - x) ** 2 + (soldier.goal_y - y) ** 2)
            fighting = kind == ATTACK_MOVE and soldier.victim != 0 and slack[squad] < 1
            content = fighting or shift < max(2.0, 0.4 * away)
        else:
            content = soldier.order == IDLE and away < slack[squad]
        needed[i] = IDLE if content or busy[i] else kind
