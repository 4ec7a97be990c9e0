"""Geometry on plain arrays: shortest paths, distance fields and connected areas."""

from rtskit.nav.costs import Costs
from rtskit.nav.grid import Grid, Path
from rtskit.nav.mesh import NavMesh

__all__ = ["Costs", "Grid", "NavMesh", "Path"]
