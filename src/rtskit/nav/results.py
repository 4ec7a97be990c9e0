"""What a `Grid` answers with."""

from typing import NamedTuple

import numpy as np


class Path(NamedTuple):
    """A way between two cells."""

    points: np.ndarray  # int32 [n, 2]: every cell as (x, y), or once smoothed the ends of its legs
    length: float  # in tiles
    cost: float  # the length, unless costs were given


class Flow(NamedTuple):
    """The way from every cell to its nearest goal."""

    steps: np.ndarray  # int8 [y, x, 2]: the next (dx, dy); zeros at goals and where there is no way
    distances: np.ndarray  # float [y, x], as from `Grid.distances`
