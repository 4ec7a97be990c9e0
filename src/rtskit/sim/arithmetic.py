"""Lengths, gaps and dice, the same to the bit on every machine.

Floats appear only in square roots and single divisions, which IEEE 754 defines exactly.
"""

import math

import numpy as np

from rtskit.kernels import inline
from rtskit.sim.state import Row

# What a roll is for, so that one unit's rolls in one tick are independent.
DAMAGE, HEADING_X, HEADING_Y, WANDER_TIME, IDENTITY = range(5)


@inline
def length(dx: int, dy: int) -> int:
    return int(math.sqrt(dx * dx + dy * dy))


@inline
def scaled(value: int, numerator: int, denominator: int) -> int:
    """Rounds toward zero, so that no direction is favoured."""
    return int(value * numerator / denominator)


@inline
def clamp(value: int, low: int, high: int) -> int:
    return min(max(value, low), high)


@inline
def squared_distance(dx: int, dy: int, half_width: int, half_height: int) -> int:
    """From a point at (dx, dy) to a rectangle centred on the origin."""
    across, down = max(abs(dx) - half_width, 0), max(abs(dy) - half_height, 0)
    return across * across + down * down


@inline
def squared_separation(a: Row, b: Row) -> int:
    """Between two objects' rectangles, before their radii are taken off."""
    return squared_distance(
        a.x - b.x, a.y - b.y, a.half_width + b.half_width, a.half_height + b.half_height
    )


@inline
def within(a: Row, b: Row, gap: int) -> bool:
    """Whether two objects' edges are at most `gap` apart."""
    limit = gap + a.radius + b.radius
    return squared_separation(a, b) <= limit * limit


@inline
def in_sight(viewer: Row, sight: int, seen: Row) -> bool:
    """Sight runs from the viewer's centre to the other's edge."""
    limit = sight + seen.radius
    dx, dy = viewer.x - seen.x, viewer.y - seen.y
    return squared_distance(dx, dy, seen.half_width, seen.half_height) <= limit * limit


@inline
def _mix(bits: np.uint64) -> np.uint64:
    """The finaliser of Steele, Lea and Flood's SplitMix64."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def roll(key: int, tick: int, unit_id: int, purpose: int, low: int, high: int) -> int:
    """An integer from `low` to `high`. There is no stream, so hidden events can't shift it."""
    bits = _mix(_mix(np.uint64(key) + np.uint64(tick)) + np.uint64(unit_id * 8 + purpose))
    return low + int(np.int64(bits >> np.uint64(1))) % (high - low + 1)
