"""Random numbers that are the same on every machine and in every NumPy version."""

import math

import numpy as np


class Draws:
    """NumPy promises a stable stream for a bit generator's raw output, but not for `Generator`."""

    def __init__(self, seed: int) -> None:
        self._bits = np.random.PCG64(seed)

    def raw(self, count: int) -> np.ndarray:
        """Integers of 62 bits."""
        return (self._bits.random_raw(count) >> np.uint64(2)).astype(np.int64)

    def below(self, limit: int) -> int:
        return int(self._bits.random_raw()) % limit

    def fractions(self, *shape: int) -> np.ndarray:
        """Floats from -1 to 1."""
        return (self.raw(math.prod(shape)) >> 41).reshape(shape) / 2**20 - 1

    def between(self, lowest: float, highest: float) -> float:
        return lowest + (highest - lowest) * self.below(2**20) / 2**20

    def pick(self, items: np.ndarray) -> int:
        return int(items[self.below(len(items))])

    def order(self, count: int) -> np.ndarray:
        """The numbers below `count`, shuffled."""
        return np.argsort(self.raw(count), kind="stable")

    def some(self, items: np.ndarray, most: int) -> np.ndarray:
        """All the items, or `most` of them drawn with repeats."""
        return items if len(items) <= most else items[self.raw(most) % len(items)]
