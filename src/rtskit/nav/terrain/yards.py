"""Telling a small walled yard, which is a region, from a nook in the rock, which is not."""

import numpy as np
import scipy

_GATES = 0.25  # the share of a yard's border that may be open
_SURROUNDINGS = 3.0  # times its radius: how far round a yard we look
_OPEN = 0.8  # the share of those surroundings that is open ground, beyond the wall


def find_yards(pieces: np.ndarray, clearance: np.ndarray, max_radius: float) -> np.ndarray:
    """Bool [y, x]: the `pieces` narrower than `max_radius` that are walled off in open country.

    Both arrays are padded with one wall cell all round.
    """
    yards = np.zeros(pieces.shape, bool)
    radii = np.zeros(pieces.max() + 1)
    np.maximum.at(radii, pieces.ravel(), clearance.ravel())
    pieces, inside = pieces[1:-1, 1:-1], yards[1:-1, 1:-1]
    for label, box in enumerate(scipy.ndimage.find_objects(pieces), 1):
        if radii[label] >= max_radius:
            continue
        reach = int(_SURROUNDINGS * radii[label]) + 1
        window = tuple(slice(max(0, side.start - reach), side.stop + reach) for side in box)
        own, ground = pieces[window] == label, pieces[window] > 0
        border = scipy.ndimage.binary_dilation(own) & ~own
        if 0 < ground[border].sum() <= _GATES * border.sum() and ground[~own].mean() >= _OPEN:
            inside[window] |= own
    return yards
