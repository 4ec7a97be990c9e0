"""Swap the diagonal of two triangles wherever the other one is shorter, until none is."""

import numpy as np

from rtskit.kernels import inline, kernel
from rtskit.nav.bits import unsigned
from rtskit.nav.mesh.geometry import NONE, join, others, squared_distance, turn


def shorten_edges(vertices: np.ndarray, corners: np.ndarray, twins: np.ndarray) -> None:
    """Flip edges in place."""
    _shorten(
        vertices, corners, twins, np.empty(len(twins) + 1, np.int32), np.empty(len(twins), bool)
    )


@inline
def _look_again(pending: np.ndarray, is_pending: np.ndarray, size: int, edge: int) -> int:
    pending[unsigned(size)] = edge
    size += not is_pending[unsigned(edge)]
    is_pending[unsigned(edge)] = True
    return size


@kernel
def _shorten(
    vertices: np.ndarray,
    corners: np.ndarray,
    twins: np.ndarray,
    pending: np.ndarray,
    is_pending: np.ndarray,
) -> None:
    for edge in range(len(twins)):
        is_pending[edge] = True
    for newest in range(len(twins)):
        pending[0], size = newest, 1
        while size:
            size -= 1
            edge = pending[unsigned(size)]
            twin = twins[unsigned(edge)]
            is_pending[unsigned(edge)] = False
            if twin == NONE or is_pending[unsigned(twin)]:
                continue
            (after, before), (twin_after, twin_before) = others(edge), others(twin)
            a, b = corners[unsigned(edge)], corners[unsigned(twin)]
            c, d = corners[unsigned(before)], corners[unsigned(twin_before)]
            shorter = squared_distance(vertices, c, d) < squared_distance(vertices, a, b)
            if not (shorter and min(turn(vertices, c, a, d), turn(vertices, d, b, c)) > 0):
                continue
            # Triangles abc and bad become dbc and cad.
            corners[unsigned(edge)], corners[unsigned(twin)] = d, c
            join(twins, edge, twins[unsigned(twin_before)])
            join(twins, twin, twins[unsigned(before)])
            join(twins, before, twin_before)
            size = _look_again(pending, is_pending, size, edge)
            size = _look_again(pending, is_pending, size, after)
            size = _look_again(pending, is_pending, size, twin)
            size = _look_again(pending, is_pending, size, twin_after)
