"""What a bot tells its units to do."""

from enum import IntEnum
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from rtskit.model.rules import Rules


class Order(IntEnum):
    """The kinds of order. Files store the numbers, so they never change."""

    IDLE = 0  # as an order: stop
    MOVE = 1
    MOVE_STRAIGHT = 2
    WAYPOINT = 3  # a move that ends in passing, as the inner points of `follow` do
    ATTACK_MOVE = 4
    ATTACK = 5
    HOLD = 6
    GATHER = 7
    BUILD = 8
    TRAIN = 9
    CANCEL = 10
    FOCUS = 11


class Reason(IntEnum):
    """Why an order was refused."""

    ACCEPTED = 0
    UNKNOWN_ORDER = 1
    NOT_YOUR_UNIT = 2  # also dead or unknown: saying which would see through fog
    POINT_OFF_THE_MAP = 3  # NaN too
    SPEED_NOT_POSITIVE = 4
    UNIT_CANNOT_MOVE = 5
    UNIT_HAS_NO_WEAPON = 6
    TARGET_NOT_KNOWN = 7
    TARGET_NOT_AN_ENEMY = 8
    CANNOT_GATHER_THAT = 9
    UNKNOWN_TYPE = 10
    CANNOT_MAKE_THAT = 11
    PREREQUISITE_MISSING = 12
    NOT_ENOUGH_RESOURCES = 13
    UNIT_LIMIT_REACHED = 14
    SITE_BLOCKED = 15
    UNIT_IS_BUSY = 16  # under construction
    QUEUE_FULL = 17
    NOTHING_TO_CANCEL = 18
    UNREACHABLE = 19
    NO_DEPOT = 20

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


# One row per unit and order: the form that the engine takes and replays store.
ORDER = np.dtype(
    [
        ("unit", "i8"),
        ("target", "i8"),
        ("x", "f8"),
        ("y", "f8"),
        ("speed", "f8"),
        ("kind", "i2"),
        ("queue", "i2"),
        ("type", "i4"),
    ]
)

# An id, several ids, or rows of an observation.
Units = Any


class _Batch(NamedTuple):
    kind: Order
    queue: bool
    units: np.ndarray
    points: np.ndarray | None = None
    targets: np.ndarray | None = None
    type: int | str = 0
    speed: np.ndarray | None = None


class Orders:
    """A bot's answer to an observation. Orders last until they are done or replaced.

    `units` and `target` are ids or rows of the observation. `to` is (x, y) in tiles, or rows of the
    observation. Give one point or target for all the units, or one each. With `queue=True` an order
    waits for the unit's earlier ones. `wait` is the number of ticks until the bot acts again; by
    default, one second's worth. Each method returns the same `Orders`, so calls can be chained.

    >>> len(Orders(wait=4).move([7, 9], (10, 12)).hold([7, 9], queue=True))
    4
    """

    def __init__(self, wait: int | None = None) -> None:
        self.wait = wait
        self._batches: list[_Batch] = []

    def __len__(self) -> int:
        return sum(len(batch.units) for batch in self._batches)

    def move(self, units: Units, to: ArrayLike, *, queue: bool = False) -> Self:
        """Walk a found path, or as near as one leads, firing at what comes in range on the way."""
        return self._add(Order.MOVE, queue, units, to=to)

    def move_straight(
        self, units: Units, to: ArrayLike, speed: ArrayLike = 1.0, *, queue: bool = False
    ) -> Self:
        """Go in a straight line at a share of top speed, and halt at anything in the way."""
        return self._add(Order.MOVE_STRAIGHT, queue, units, to=to, speed=speed)

    def follow(self, units: Units, waypoints: ArrayLike, *, queue: bool = False) -> Self:
        """Walk through each of `waypoints` (n × 2) in turn."""
        points = _points(waypoints)
        for index, point in enumerate(points):
            kind = Order.MOVE if index == len(points) - 1 else Order.WAYPOINT
            self._add(kind, queue or index > 0, units, to=point)
        return self

    def attack_move(self, units: Units, to: ArrayLike, *, queue: bool = False) -> Self:
        """Walk a found path, and stop to fight every enemy that comes in sight."""
        return self._add(Order.ATTACK_MOVE, queue, units, to=to)

    def attack(self, units: Units, target: Units, *, queue: bool = False) -> Self:
        """Chase and shoot a visible enemy or a remembered building, until it dies or is lost."""
        return self._add(Order.ATTACK, queue, units, target=target)

    def focus(self, units: Units, target: Units) -> Self:
        """Shoot this enemy while it is in range, and otherwise carry on with the present order."""
        return self._add(Order.FOCUS, False, units, target=target)

    def hold(self, units: Units, *, queue: bool = False) -> Self:
        """Stand and fire until told otherwise, and let no jammed friend squeeze past."""
        return self._add(Order.HOLD, queue, units)

    def stop(self, units: Units) -> Self:
        """Drop all orders. What was in training is refunded."""
        return self._add(Order.IDLE, False, units)

    def gather(self, units: Units, patch: Units, *, queue: bool = False) -> Self:
        """Carry from a patch to the nearest depot, over and over, then from patches beside it."""
        return self._add(Order.GATHER, queue, units, target=patch)

    def build(self, units: Units, type: int | str, at: ArrayLike, *, queue: bool = False) -> Self:
        """Walk to a site centred on `at`, snapped to tiles, and pay for and raise a building."""
        return self._add(Order.BUILD, queue, units, to=at, type=type)

    def train(self, units: Units, type: int | str) -> Self:
        """Pay for a unit, and add it to the end of each maker's queue."""
        return self._add(Order.TRAIN, True, units, type=type)

    def cancel(self, units: Units) -> Self:
        """Take back each unit's last order, or an unfinished building, with a full refund."""
        return self._add(Order.CANCEL, False, units)

    def table(self, rules: Rules) -> np.ndarray:
        """The orders as ORDER rows, in the order given."""
        table = np.zeros(len(self), ORDER)
        start = 0
        for batch in self._batches:
            rows = table[start : start + len(batch.units)]
            start += len(rows)
            rows["unit"], rows["kind"] = batch.units, batch.kind.value
            if batch.queue:
                rows["queue"] = 1
            if batch.points is not None:
                rows["x"], rows["y"] = batch.points[:, 0], batch.points[:, 1]
            if batch.targets is not None:
                rows["target"] = batch.targets
            if batch.speed is not None:
                rows["speed"] = batch.speed
            if batch.type != 0:
                rows["type"] = _type_id(batch.type, rules)
        return table

    def _add(
        self,
        kind: Order,
        queue: bool,
        units: Units,
        *,
        to: ArrayLike | None = None,
        target: Units = None,
        type: int | str = 0,
        speed: ArrayLike | None = None,
    ) -> Self:
        # Shapes are checked here, so that a mistake is reported on the bot's own line.
        ids = _ids(units)
        points = None if to is None else _points(to)
        targets = None if target is None else _ids(target)
        speeds = None if speed is None else np.array(speed, float).reshape(-1)
        if not isinstance(type, str | int | np.integer):
            raise TypeError(f"a unit type is a name or an index, not {type!r}")
        if len(ids):
            for what, given in (("points", points), ("targets", targets), ("speeds", speeds)):
                if given is not None and len(given) not in (1, len(ids)):
                    raise ValueError(f"{len(given)} {what} for {len(ids)} units: give 1, or 1 each")
            self._batches.append(_Batch(kind, bool(queue), ids, points, targets, type, speeds))
        return self


def _ids(units: Units) -> np.ndarray:
    array = np.asarray(units)
    if array.dtype.names:
        array = array["id"]
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"units are integer ids or rows of the observation, not {array.dtype}")
    return array.astype(np.int64).reshape(-1)


def _points(points: ArrayLike) -> np.ndarray:
    array = np.asarray(points)
    if array.dtype.names:
        array = np.stack([array["x"], array["y"]], axis=-1)
    if array.size and array.shape[-1:] != (2,):
        raise ValueError(f"a point is (x, y), but these have the shape {array.shape}")
    return array.astype(float).reshape(-1, 2)


def _type_id(type: int | str, rules: Rules) -> int:
    """An unknown type becomes -1, which the engine refuses."""
    if isinstance(type, str):
        return rules.names.index(type) if type in rules.names else -1
    return int(type) if 0 <= type < len(rules.names) else -1
