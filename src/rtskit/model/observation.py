"""What one player knows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rtskit.model.map import Map
from rtskit.model.orders import Order, Reason
from rtskit.model.rules import Rules

NEUTRAL = -1  # the `owner` of patches and sheep

# One row per unit, building or patch. Distances are in tiles and times in ticks.
UNIT = np.dtype(
    [
        ("x", "f8"),  # its centre
        ("y", "f8"),
        ("vx", "f4"),  # its step in the last tick
        ("vy", "f4"),
        ("built", "f4"),  # 0 to 1; 1 once it is finished
        ("id", "i4"),  # positive, never reused, and in no telling order
        ("type", "i4"),  # an index into rules.names and rules.types
        ("owner", "i4"),  # a seat, or NEUTRAL
        ("hp", "i4"),
        ("cooldown", "i4"),  # until it can fire
        ("amount", "i4"),  # what a gatherer carries, or a patch has left
        ("resource", "i2"),  # what `amount` counts: an index into rules.resources
        ("visible", "?"),  # False for a building or patch that is shown as it was last seen
        # The rest is known for a player's own units only, and is zero for others.
        ("inside", "?"),  # off the map, in the building that it raises
        ("order", "i2"),  # the Order that it is carrying out
        ("queued", "i2"),  # how many orders it has, that one included
        ("making", "i4"),  # the type, if the order is BUILD or TRAIN
        ("work", "i4"),  # ticks spent on that order's training or gathering
        ("target", "i4"),  # the id of the order's enemy, patch or building under construction
        ("victim", "i4"),  # the id of the enemy that it aims at, or 0
        ("goal_x", "f4"),  # the order's point
        ("goal_y", "f4"),
        ("speed", "f4"),  # the order's share of top speed
    ]
)


class Refusal(NamedTuple):
    """An order that was not carried out."""

    unit: int
    order: Order
    reason: Reason

    def __str__(self) -> str:
        return f"{self.order.name.lower()} for unit {self.unit}: {self.reason}"


@dataclass(frozen=True, slots=True)
class Game:
    """What a player is told before the game starts."""

    rules: Rules
    map: Map
    seat: int
    players: int
    tick_limit: int
    seed: int  # for the bot's own random choices; it is not the world's or the map's
    omniscient: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Observation:
    """One player's view of one tick. The arrays are read-only UNIT rows, sorted by id."""

    game: Game
    tick: int
    stock: np.ndarray  # by resource
    units: np.ndarray  # the player's own, buildings included
    enemies: np.ndarray  # those in sight, and remembered buildings
    neutrals: np.ndarray  # those in sight, and patches as last seen
    alive: tuple[bool, ...]  # by seat
    refused: tuple[Refusal, ...] = ()  # since the player's last orders

    @property
    def rules(self) -> Rules:
        return self.game.rules

    @property
    def patches(self) -> np.ndarray:
        """The neutrals that yield a resource."""
        return self.neutrals[self.rules.types["yields"][self.neutrals["type"]] >= 0]

    def mine(self, name: str, *, idle: bool = False) -> np.ndarray:
        """The player's units of one type; with `idle`, only finished ones that have no order."""
        units = self.units[self.units["type"] == self.rules.type_id(name)]
        return units[(units["order"] == Order.IDLE) & (units["built"] == 1)] if idle else units

    def can_afford(self, name: str) -> bool:
        return bool((self.stock >= self.rules.costs[self.rules.type_id(name)]).all())
