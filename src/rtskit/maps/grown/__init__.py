"""Fair random maps: a clump of land for each player, then heights, then equal resources."""

from rtskit.maps.grown.kinds import KINDS
from rtskit.maps.grown.new import new_map

__all__ = ["KINDS", "new_map"]
