"""Small worlds for tests."""

import msgspec
import numpy as np

from rtskit import Map, World, load_rules
from rtskit.model.rules_file import rules_from_builtins


def rules_with(base="skirmish", **changes):
    """A shipped ruleset with keys changed: `units__tank__hp=10`."""
    document = msgspec.to_builtins(load_rules(base).spec)
    for key, value in changes.items():
        *parents, last = key.split("__")
        table = document
        for parent in parents:
            table = table[parent]
        table[last] = value
    return rules_from_builtins(document)


def arena(walkable=(32, 48), players=2, seed=0, minerals=0, **changes):
    """An empty skirmish world that nobody can lose. `walkable` is an array or a shape."""
    cells = np.ones(walkable, bool) if isinstance(walkable, tuple) else walkable
    changes = {
        "victory__defeat": "never",
        "start__stock": {"minerals": minerals},
        "start__units": {},
        "map__neutrals": {},
    } | changes
    return World(rules_with(**changes), Map(cells), players, seed)


def wall_with_gaps(*gaps, shape=(32, 48), column=23, thickness=2):
    """Open ground, cut in two but for some (top row, height) gaps."""
    cells = np.ones(shape, bool)
    cells[:, column : column + thickness] = False
    for top, height in gaps:
        cells[top : top + height] = True
    return cells


def rows(world, ids):
    units = world.units
    return units[np.isin(units["id"], ids)]


def positions(world, ids):
    found = rows(world, ids)
    return np.stack([found["x"], found["y"]], axis=1)


def run_until_idle(world, ids, limit):
    """Step, checking the engine's laws, until the units have no orders. Gives the ticks taken."""
    start = world.tick
    while rows(world, ids)["queued"].any():
        assert world.tick - start < limit, (
            f"{np.count_nonzero(rows(world, ids)['queued'])} are stuck"
        )
        world.step()
        if world.tick % 16 == 0:
            world.check()
    return world.tick - start
