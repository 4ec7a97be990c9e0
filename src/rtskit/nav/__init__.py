"""Geometry on plain arrays: shortest paths, distance fields and connected areas."""

from rtskit.nav.costs import Costs
from rtskit.nav.grid import Grid
from rtskit.nav.mesh import NavMesh
from rtskit.nav.results import Flow, Path
from rtskit.nav.terrain import Choke, Regions, find_regions

__all__ = ["Choke", "Costs", "Flow", "Grid", "NavMesh", "Path", "Regions", "find_regions"]
