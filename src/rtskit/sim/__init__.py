"""The engine: one deterministic simulator for every ruleset."""

from rtskit.sim.world import ENGINE_VERSION, World

__all__ = ["ENGINE_VERSION", "World"]
