"""Geometry on plain arrays: shortest paths, distance fields and connected areas."""

from rtskit.nav.costs import Costs
from rtskit.nav.grid import Grid, Path

__all__ = ["Costs", "Grid", "Path"]
