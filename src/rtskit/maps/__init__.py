"""Maps: read from files or generated, reduced for play, and given fair starts and resources."""

from rtskit.maps.files import load_map, save_map
from rtskit.maps.prepare import map_for_play

__all__ = ["load_map", "map_for_play", "save_map"]
