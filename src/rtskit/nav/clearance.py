"""Room for square units that are wider than a cell.

A unit of size n stands on its middle cell: it covers (n - 1) // 2 cells before it and n // 2 after
it, in x and in y. So each size covers all that the smaller ones do.
"""

import numpy as np
import scipy  # loads `ndimage`, which is slow to import, only on first use


def clearance_of(walkable: np.ndarray) -> np.ndarray:
    """Int32 [y, x]: the largest size that can stand on each cell, and 0 on walls."""
    to_wall = scipy.ndimage.distance_transform_cdt(np.pad(walkable, 1), "chessboard")[1:, 1:]
    # An odd square is centred on the cell, and an even one on the corner of four cells.
    across = np.minimum(to_wall[:, :-1], to_wall[:, 1:])
    even = 2 * np.minimum(across[:-1], across[1:])
    return np.asarray(np.maximum(2 * to_wall[:-1, :-1] - 1, even), np.int32)


def highest_under(values: np.ndarray, size: int) -> np.ndarray:
    """For each cell, the highest value that a unit standing there covers."""
    return np.asarray(
        scipy.ndimage.maximum_filter(values, size, mode="nearest", origin=size % 2 - 1)
    )
