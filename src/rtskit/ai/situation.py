"""One observation, sorted by role once for all the parts of a bot."""

from functools import cached_property

import numpy as np

from rtskit.ai.roles import Roles
from rtskit.model import Observation, Order

Point = tuple[float, float]

# Plain numbers, because NumPy compares arrays with enum members slowly.
IDLE, MOVE, ATTACK_MOVE = Order.IDLE.value, Order.MOVE.value, Order.ATTACK_MOVE.value
MOVE_STRAIGHT, GATHER = Order.MOVE_STRAIGHT.value, Order.GATHER.value
BUILD, TRAIN = Order.BUILD.value, Order.TRAIN.value


def pick(rows: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """`rows[mask]`, several times faster for records. Always a fresh, writable array."""
    return rows.take(mask.nonzero()[0])


def of_role(rows: np.ndarray, role: np.ndarray) -> np.ndarray:
    """The rows whose type is in a mask of `Roles`."""
    return pick(rows, role.take(rows["type"]))


def distances(rows: np.ndarray, point: Point) -> np.ndarray:
    return np.hypot(rows["x"] - point[0], rows["y"] - point[1])


def place(row: np.void) -> Point:
    return float(row["x"]), float(row["y"])


class Situation:
    """The arrays are UNIT rows, sorted by id, and each is made when first asked for."""

    def __init__(self, obs: Observation, roles: Roles) -> None:
        self.obs, self.roles, self.tick = obs, roles, obs.tick
        self.units = obs.units.copy()  # kernels would compile again for a read-only array
        self.enemies = of_role(obs.enemies, roles.mortal)
        self._taken: list[int] = []

    @cached_property
    def soldiers(self) -> np.ndarray:
        return of_role(self.units, self.roles.soldier)

    @cached_property
    def workers(self) -> np.ndarray:
        return of_role(self.units, self.roles.worker)

    @cached_property
    def buildings(self) -> np.ndarray:
        return of_role(self.units, self.roles.fixed)

    @cached_property
    def depots(self) -> np.ndarray:
        return of_role(self.buildings, self.roles.depot)

    @cached_property
    def builders(self) -> np.ndarray:
        """The units on their way to a site that is not yet paid for."""
        return pick(self.units, (self.units["order"] == BUILD) & ~self.units["inside"])

    @cached_property
    def enemy_buildings(self) -> np.ndarray:
        return of_role(self.enemies, self.roles.fixed)

    @cached_property
    def patches(self) -> np.ndarray:
        return of_role(self.obs.neutrals, self.roles.patch)

    @cached_property
    def counts(self) -> np.ndarray:
        """The player's units by type, unfinished ones included."""
        return np.bincount(self.units["type"], minlength=len(self.roles.fixed))

    def take(self, ids: list[int]) -> None:
        """Claim units for a job, so that no other part gives them one in this act."""
        self._taken += ids

    def spare(self, rows: np.ndarray) -> np.ndarray:
        """Those of `rows` that are idle or gathering, and not claimed."""
        spare = (rows["order"] == GATHER) | (rows["order"] == IDLE)
        if self._taken:
            spare &= ~np.isin(rows["id"], self._taken)
        return pick(rows, spare)
