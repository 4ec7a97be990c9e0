"""The navigation mesh. It is built by outline.py, simplify.py, sweep.py and flips.py, in turn."""

from rtskit.nav.mesh.navmesh import NavMesh

__all__ = ["NavMesh"]
