"""Sorting resource patches into the clusters that one base each can serve."""

import numpy as np

from rtskit.kernels import inner, kernel

_LINK = 8.0  # tiles: the widest gap within a cluster
_SPREAD = 9.0  # tiles from their middle within which one base's patches lie
_STRAYS = 2  # so few patches get no cluster to themselves beside another


def find_clusters(points: np.ndarray) -> np.ndarray:
    """The cluster of each point [n, xy], from 0 in reading order.

    Gaps are closed from the narrowest up, except those that would make a cluster too wide: two
    clusters may lie nearer to each other than the patches within one do.

    >>> find_clusters(np.array([(0, 0), (20, 0), (3, 0)])).tolist()
    [0, 1, 0]
    """
    places, place_of = np.unique(points[:, 1] + 1j * points[:, 0], return_inverse=True)
    places = places.astype(np.complex128)
    labels = np.arange(len(places))
    _join(places, _near_pairs(places), labels, labels.copy(), np.ones_like(labels))
    return np.unique(labels, return_inverse=True)[1][place_of]


def _near_pairs(places: np.ndarray) -> np.ndarray:
    """Indices [n, 2] of the sorted complex `places` within `_LINK` of each other, nearest first."""
    ahead = places.real.searchsorted(places.real + _LINK, "right") - np.arange(len(places))
    found = [np.empty((0, 2), np.int64)]
    for shift in range(1, ahead.max(initial=0)):
        near = np.flatnonzero(abs(places[shift:] - places[:-shift]) <= _LINK)
        found.append(np.column_stack([near, near + shift]))
    pairs = np.concatenate(found)
    return pairs[np.lexsort((pairs[:, 0], abs(places[pairs[:, 0]] - places[pairs[:, 1]])))]


@kernel
def _join(
    places: np.ndarray, pairs: np.ndarray, labels: np.ndarray, rings: np.ndarray, sizes: np.ndarray
) -> None:
    """A cluster's label is its first member, and `rings` leads from each member to the next."""
    for strays in (0, _STRAYS):
        for pair in range(len(pairs)):
            one, other = labels[pairs[pair, 0]], labels[pairs[pair, 1]]
            if one == other:
                continue
            size = sizes[one] + sizes[other]
            rings[one], rings[other] = rings[other], rings[one]  # joins two rings, or undoes that
            if min(sizes[one], sizes[other]) > strays and _too_wide(places, rings, one, size):
                rings[one], rings[other] = rings[other], rings[one]
                continue
            member = label = min(one, other)
            sizes[label] = size
            for _ in range(size):
                labels[member] = label
                member = rings[member]


@inner
def _too_wide(places: np.ndarray, rings: np.ndarray, member: int, size: int) -> bool:
    total = 0j
    for _ in range(size):
        total += places[member]
        member = rings[member]
    for _ in range(size):
        if abs(places[member] - total * (1 / size)) > _SPREAD:
            return True
        member = rings[member]
    return False
