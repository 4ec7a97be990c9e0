"""Maps: read from files or generated, reduced for play, and given fair starts and resources."""

from rtskit.maps.fairness import Fairness, check_map
from rtskit.maps.files import load_map, save_map
from rtskit.maps.grown import KINDS, new_map
from rtskit.maps.prepare import map_for_play

__all__ = ["KINDS", "Fairness", "check_map", "load_map", "map_for_play", "new_map", "save_map"]
