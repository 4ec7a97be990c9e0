"""`Costs`: the price of walking on each cell, checked once."""

import numpy as np
from numpy.typing import ArrayLike

from rtskit.model.errors import InputError
from rtskit.nav.checks import as_layer, check_shape, read_only
from rtskit.nav.clearance import highest_under


class Costs:
    """A checked copy of a cost array, [y, x], for many queries on any grid of its shape.

    A cost is per tile walked in that cell: 0 is free and inf is a wall. A plain array serves too,
    but then each query reads all of it first.

    >>> Costs([[1, 0.5], [float("inf"), 3]]).least
    0.5
    """

    def __init__(self, costs: ArrayLike) -> None:
        values, self._least = _checked(costs)
        self._values = values.copy()
        self._by_size = {1: self._values.ravel()}

    @property
    def values(self) -> np.ndarray:
        """A read-only view of the costs: float [y, x]."""
        return read_only(self._values)

    @property
    def least(self) -> float:
        """The lowest cost."""
        return self._least


def flat_costs(
    costs: Costs | ArrayLike, shape: tuple[int, ...], size: int
) -> tuple[np.ndarray, float]:
    """What a unit of some size pays on each cell, in reading order, and a bound below it all."""
    if isinstance(costs, Costs):
        values, least, by_size = costs._values, costs._least, costs._by_size
    else:
        values, least = _checked(costs)
        by_size = {1: values.ravel()}
    check_shape(values, "costs", shape)
    if size not in by_size:
        by_size[size] = highest_under(values, size).ravel()
    return by_size[size], least


def _checked(costs: ArrayLike) -> tuple[np.ndarray, float]:
    values = as_layer(costs, "costs")
    # The usual arrays are searched where they lie. Read-only ones would need kernels of their own.
    exact_type = np.float32 if np.can_cast(values.dtype, np.float32) else np.float64
    values = np.require(values, exact_type, ("C", "ALIGNED", "WRITEABLE"))
    least = float(values.min())
    if not least >= 0:
        y, x = np.argwhere(~(values >= 0))[0]
        raise InputError(f"costs must be 0 or more, but ({x}, {y}) costs {values[y, x]}")
    return values, least
