"""The shape of the ground: regions, the chokes between them, cliffs and ramps."""

from rtskit.nav.terrain.levels import find_cliffs, find_ramps
from rtskit.nav.terrain.regions import Choke, Regions, find_regions, wall_distance

__all__ = ["Choke", "Regions", "find_cliffs", "find_ramps", "find_regions", "wall_distance"]
