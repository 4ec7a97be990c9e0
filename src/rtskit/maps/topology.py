"""The local test of whether changing one tile cuts or joins open ground."""

import numpy as np

from rtskit.kernels import inner

# The eight neighbours in a ring, from the east. Even places share a side with the centre.
RING_X = (1, 1, 0, -1, -1, -1, 0, 1)
RING_Y = (0, 1, 1, 1, 0, -1, -1, -1)


@inner
def ways(walkable: np.ndarray, x: int, y: int) -> int:
    """How many separate ways lead out of a tile, which must not lie on the array's edge.

    This is Yokoi's connectivity number. With 1, the tile can be opened or closed and every route
    stays as it was. With more, closing it cuts a route and opening it makes one. With 0, the ground
    round it is all open, or none of it can be reached.
    """
    count = 0
    for side in range(0, 8, 2):
        corner, following = side + 1, (side + 2) % 8
        if walkable[y + RING_Y[side], x + RING_X[side]] and not (
            walkable[y + RING_Y[corner], x + RING_X[corner]]
            and walkable[y + RING_Y[following], x + RING_X[following]]
        ):
            count += 1
    return count
