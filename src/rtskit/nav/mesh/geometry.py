"""What all of the mesh's kernels share.

Triangles and outlines run so that their inside is on the positive side of `turn`: clockwise, when y
points down. Half-edge 3t + k runs from corner k of triangle t to its next corner. `corners` holds
the vertex where each half-edge starts, and `twins` the half-edge that runs the other way, or NONE.
"""

import numpy as np

from rtskit.kernels import inline
from rtskit.nav.bits import unsigned

NONE = -1


@inline
def position(points: np.ndarray, vertex: int) -> tuple[int, int]:
    return points[unsigned(vertex), 0], points[unsigned(vertex), 1]


@inline
def turn(points: np.ndarray, a: int, b: int, c: int) -> int:
    """Twice the signed area of a triangle of vertices."""
    x, y = position(points, c)
    return turn_to(points, a, b, x, y)


@inline
def turn_to(points: np.ndarray, a: int, b: int, x: float, y: float) -> int:
    """As `turn`, to any point. Swapping a and b negates it exactly, in floats too."""
    (ax, ay), (bx, by) = position(points, a), position(points, b)
    return (ax - x) * (by - y) - (ay - y) * (bx - x)  # type: ignore[return-value]


@inline
def squared_distance(points: np.ndarray, a: int, b: int) -> int:
    (ax, ay), (bx, by) = position(points, a), position(points, b)
    return (bx - ax) * (bx - ax) + (by - ay) * (by - ay)


@inline
def others(edge: int) -> tuple[int, int]:
    """The half-edges after and before this one, in its triangle."""
    corner = unsigned(edge) % unsigned(3)
    return edge + (-2 if corner == 2 else 1), edge + (2 if corner == 0 else -1)


@inline
def join(twins: np.ndarray, edge: int, twin: int) -> None:
    twins[unsigned(edge)] = twin
    if twin != NONE:
        twins[unsigned(twin)] = edge
