"""Geometry on plain arrays: shortest paths, distance fields and connected areas."""

from rtskit.nav.costs import Costs
from rtskit.nav.grid import Grid, Path
from rtskit.nav.terrain import Choke, Regions, find_regions

__all__ = ["Choke", "Costs", "Grid", "Path", "Regions", "find_regions"]
