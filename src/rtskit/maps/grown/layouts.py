"""The arrangement of patches round a base, which is the same for every player."""

import contextlib
from typing import NamedTuple

import numpy as np

from rtskit.maps.clusters import Cluster, Patches, lay_cluster
from rtskit.maps.draws import Draws
from rtskit.maps.furnish import base_size
from rtskit.maps.ground import (
    MARGIN,
    TILE,
    Ground,
    NoRoom,
    centre_of,
)
from rtskit.maps.grown.frame import length
from rtskit.model import InputError, Rules

_MOST_PUSHED = 64  # tiles


class Layout(NamedTuple):
    """The patches round a base, in each way that they can be turned or flipped."""

    types: list[str | None]
    offsets: np.ndarray  # [way, patch, 2]: from the base's centre to each patch's
    reach: float  # from the base's centre to the far side of the farthest patch


def draw_layout(rules: Rules, walks: list[int], draws: Draws) -> Layout:
    """Lay a cluster at each walk from a base, or farther out if so many patches need the room."""
    for extra in range(_MOST_PUSHED):
        with contextlib.suppress(NoRoom):
            return _layout(rules, [walk + extra * TILE for walk in walks], draws)
    raise InputError(f"{rules.name}: map: found no room for the resources round a base")


def _layout(rules: Rules, walks: list[int], draws: Draws) -> Layout:
    base, patches = base_size(rules), Patches(rules)
    edge = max(walks, default=0) // TILE + max(patches.slot) + 5
    plain = np.ones((base[1] + 2 * edge, base[0] + 2 * edge), bool)
    ground, slots = Ground(plain, mirrored=False), []
    ground.block((edge, edge), base, MARGIN)
    for walk in walks:
        wish = Cluster(len(patches.types), patches.slot, walk)
        slots += lay_cluster(ground, plain, (edge, edge), base, wish, draws)
    filled = list(patches.fill(slots))
    centres = np.array([centre_of(cell, size) for _, cell, size in filled]).reshape(-1, 2)
    offsets = centres - centre_of((edge, edge), base)
    ways = [offsets * flip for flip in ((1, 1), (-1, 1), (1, -1), (-1, -1))]
    if can_turn(rules):
        ways += [way[:, ::-1] for way in ways]
    reach = float(length(offsets.T).max(initial=0)) + max(patches.slot) / 2
    return Layout([name for name, _, _ in filled], np.array(ways), reach)


def can_turn(rules: Rules) -> bool:
    """Whether a base and its patches look the same after a quarter turn."""
    return all(w == h for w, h in (base_size(rules), *Patches(rules).sizes.values()))
