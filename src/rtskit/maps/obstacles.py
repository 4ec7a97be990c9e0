"""Small irregular obstacles that leave all open ground connected."""

import numpy as np

from rtskit.kernels import inner, kernel
from rtskit.maps.draws import Draws
from rtskit.maps.topology import RING_X, RING_Y, ways

MIN_STEPS, MAX_STEPS = 4, 14  # of the random walk that draws one obstacle
_WALKS_PER_TILE = 4  # an upper bound; most are never needed


def scatter_obstacles(
    ground: np.ndarray, reserved: np.ndarray, share: float, mirrored: bool, draws: Draws
) -> np.ndarray:
    """A mask of new obstacles on `ground`, none on a reserved tile, over `share` of all tiles."""
    wanted = round(share * ground.size)
    walkable = np.pad(ground, 1)
    keep = np.pad(reserved, 1, constant_values=True)
    _draw_walks(walkable, keep, draws.raw(_WALKS_PER_TILE * wanted), wanted, mirrored)
    return ground & ~walkable[1:-1, 1:-1]


@kernel
def _draw_walks(
    walkable: np.ndarray, keep: np.ndarray, walks: np.ndarray, wanted: int, mirrored: bool
) -> None:
    """Each walk is one random number, which gives its start, its length and its turns."""
    height, width = walkable.shape
    for index in range(len(walks)):
        bits = walks[index]
        x, bits = 1 + bits % (width - 2), bits // (width - 2)
        y, bits = 1 + bits % (height - 2), bits // (height - 2)
        steps, bits = MIN_STEPS + bits % (MAX_STEPS - MIN_STEPS + 1), bits >> 4
        for _ in range(steps):
            if wanted <= 0:
                return
            if keep[y, x]:
                break
            wanted -= _close(walkable, x, y, mirrored)
            side, bits = 2 * (bits & 3), bits >> 2
            x, y = x + RING_X[side], y + RING_Y[side]


@inner
def _close(walkable: np.ndarray, x: int, y: int, mirrored: bool) -> int:
    """Block a tile, and its mirror image if asked, unless that cuts a route. Returns how many."""
    if not walkable[y, x] or ways(walkable, x, y) > 1:
        return 0
    walkable[y, x] = False
    twin_x, twin_y = walkable.shape[1] - 1 - x, walkable.shape[0] - 1 - y
    if not mirrored or not walkable[twin_y, twin_x]:
        return 1
    if ways(walkable, twin_x, twin_y) > 1:
        walkable[y, x] = True
        return 0
    walkable[twin_y, twin_x] = False
    return 2
