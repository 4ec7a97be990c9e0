"""Geometry on plain arrays: shortest paths, distance fields and connected areas."""

from rtskit.nav.grid import Grid, Path

__all__ = ["Grid", "Path"]
