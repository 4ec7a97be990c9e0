"""Moving units up a potential field, and out of its local optima."""

import math
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from rtskit.ai.spatial.checks import as_number, as_points
from rtskit.ai.spatial.potentials import Potential, check_count
from rtskit.kernels import inner, kernel
from rtskit.model import InputError
from rtskit.nav.checks import Terrain, as_numbers, as_walkable

MAX_TRAIL = 1000  # positions kept for each unit
_DIRECTIONS = 16
_TURNS = np.exp(2j * np.pi * np.arange(_DIRECTIONS) / _DIRECTIONS)
# Standing still comes first, so that it wins ties.
_MOVES = np.append(0, _TURNS).view(np.float64).reshape(-1, 2).round(12)


def steer(
    potential: Potential,
    units: ArrayLike,
    terrain: Terrain,
    *,
    step: float = 1,
    flying: bool = False,
) -> np.ndarray:
    """Float [n, 2]: for each unit, the best of where it stands and 16 spots `step` tiles away.

    No move leaves the map, nor, unless `flying`, crosses a wall or cuts its corner.

    >>> from rtskit.ai.spatial import attraction
    >>> steer(attraction([(9, 2)]), [(3, 2), (9, 2)], np.ones((5, 10))).tolist()
    [[4.0, 2.0], [9.0, 2.0]]
    """
    if not isinstance(potential, Potential):
        raise InputError("steer needs a Potential; Potential.of makes one from an array")
    walkable = as_walkable(terrain) | bool(flying)
    spots = as_points(units, walkable.shape)[:, np.newaxis] + as_number(step, "step") * _MOVES
    chosen = np.empty((len(spots), 2))
    _choose(walkable, spots, potential.values(spots), chosen)
    return chosen


class Trail:
    """Each unit's last `length` positions, which repel that unit alone, the newest most.

    A unit that is stuck so fills its hollow until it spills out. A dead end of more cells than the
    trail is long can still hold it: there, use `attraction` by walking distance.
    """

    def __init__(self, length: int = 40, *, strength: float = 10, radius: float = 1.5) -> None:
        if not isinstance(length, Integral) or not 1 <= length <= MAX_TRAIL:
            raise InputError(f"length is a whole number from 1 to {MAX_TRAIL:,}, not {length!r}")
        self._radius: float = as_number(radius, "radius")
        self._weights: np.ndarray = as_number(strength, "strength") * (
            1 - np.arange(length) / length
        )
        self._ids: np.ndarray = np.empty(0, np.int64)
        self._marks: np.ndarray = np.empty(
            (0, length, 2)
        )  # newest first; inf where there is none yet

    def mark(self, ids: ArrayLike, units: ArrayLike) -> Potential:
        """Note where units stand, and give the potential that they feel, in the same order.

        A unit that is left out is forgotten. Call it once a step.
        """
        at, names = as_points(units), as_numbers(ids, "ids").reshape(-1)
        if len(names) != len(at) or len(np.unique(names)) != len(at):
            raise InputError(f"ids must be {len(at)} different numbers, one for each unit")
        marks = np.full((len(at), len(self._weights), 2), np.inf)
        _, now, before = np.intersect1d(names, self._ids, True, return_indices=True)
        marks[:, 0], marks[now, 1:] = at, self._marks[before, :-1]
        self._ids, self._marks = names.copy(), marks

        def scent(spots: np.ndarray) -> np.ndarray:
            check_count(spots, len(marks), "mark()")
            values = np.zeros(spots.shape[:2])
            _scent(spots, marks, self._weights, self._radius, values)
            return values

        return Potential(scent)


@kernel
def _scent(
    spots: np.ndarray, marks: np.ndarray, weights: np.ndarray, radius: float, values: np.ndarray
) -> None:
    for unit in range(len(spots)):
        for age in range(len(weights)):
            for spot in range(spots.shape[1]):
                dx = spots[unit, spot, 0] - marks[unit, age, 0]
                dy = spots[unit, spot, 1] - marks[unit, age, 1]
                if dx * dx + dy * dy < radius * radius:
                    values[unit, spot] -= weights[age] * (1 - math.sqrt(dx * dx + dy * dy) / radius)


@kernel
def _choose(
    walkable: np.ndarray, spots: np.ndarray, values: np.ndarray, chosen: np.ndarray
) -> None:
    for unit in range(len(spots)):
        x, y, best = spots[unit, 0, 0], spots[unit, 0, 1], 0
        for spot in range(1, spots.shape[1]):
            to_x, to_y = spots[unit, spot, 0], spots[unit, spot, 1]
            if values[unit, spot] > values[unit, best] and _can_move(walkable, x, y, to_x, to_y):
                best = spot
        chosen[unit, 0], chosen[unit, 1] = spots[unit, best, 0], spots[unit, best, 1]


@inner
def _can_move(walkable: np.ndarray, x: float, y: float, to_x: float, to_y: float) -> bool:
    """Whether a straight move is clear. It may start on a wall, so a unit can step off one."""
    if not (0 <= to_x < walkable.shape[1] and 0 <= to_y < walkable.shape[0]):
        return False
    column, row = int(x), int(y)
    hops = max(abs(int(to_x) - column), abs(int(to_y) - row))
    # Hops of under a tile, so that each is to a neighbouring cell.
    for left in range(hops, -1, -1):
        share = left / (hops + 1)
        next_column, next_row = int(to_x + (x - to_x) * share), int(to_y + (y - to_y) * share)
        if next_column == column and next_row == row:
            continue
        if not walkable[next_row, next_column]:
            return False
        diagonal = next_column != column and next_row != row
        if diagonal and not (walkable[row, next_column] and walkable[next_row, column]):
            return False
        column, row = next_column, next_row
    return True
