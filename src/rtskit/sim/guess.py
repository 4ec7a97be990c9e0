"""Filling an empty world from what one player knows and assumes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rtskit.model import NEUTRAL, InputError, Observation, Order
from rtskit.model.orders import ORDER
from rtskit.sim.seeding import CANDIDATE
from rtskit.sim.setup import pack, template
from rtskit.sim.state import INSIDE, NO_BUILDINGS, NOBODY, ON_MAP
from rtskit.sim.storage import in_use
from rtskit.sim.tables import fixed_point

if TYPE_CHECKING:
    from rtskit.sim.world import World

_PLENTY = 2**50


def fill_from(world: World, obs: Observation, assumed: np.ndarray | None) -> None:
    world._state.clock["tick"] = obs.tick
    world._state.players["alive"][: world.players] = obs.alive
    known = np.concatenate([obs.units, obs.enemies, obs.neutrals])
    known = known[np.append(obs.alive, True)[known["owner"]]]  # the beaten leave only memories
    _place_known(world, known, obs.game.seat)
    _resume_orders(world, obs)
    for row in () if assumed is None else assumed:
        seat = None if row["owner"] == NEUTRAL else world._checked(row["owner"])
        if not 0 <= row["type"] < len(obs.rules.names):
            raise InputError(f"an assumed unit has the unknown type {row['type']}")
        unit = template(world, obs.rules.names[row["type"]], seat, row["hp"] or None)
        pack(world, unit, (row["x"], row["y"]), 1)
    if obs.rules.spec.game.fog and not obs.game.omniscient:
        players = world._state.players
        by_buildings = world._state.constants["defeat"][0] == NO_BUILDINGS
        players["unseen"] = players["buildings" if by_buildings else "units"] == 0
        players["unseen"] |= assumed is None
        players["unseen"][obs.game.seat] = False


def _place_known(world: World, known: np.ndarray, seat: int) -> None:
    known = known[np.argsort(known["id"])]  # the order of the engine's table
    types = world.rules.types[known["type"]]
    rows = np.zeros(len(known), CANDIDATE)
    for field in ("id", "type", "hp", "amount"):
        rows[field] = known[field]
    rows["owner"] = np.where(known["owner"] == NEUTRAL, NOBODY, known["owner"])
    rows["x"], rows["y"] = fixed_point(known["x"]), fixed_point(known["y"])
    rows["unbuilt"] = np.rint((1 - known["built"]) * types["build_ticks"])
    world._place(rows, len(rows), viewer=seat)

    units = in_use(world._state, "units")
    units["ready"] = world.tick + known["cooldown"]
    units["resource"], units["victim"] = known["resource"], known["victim"]
    units["vx"], units["vy"] = fixed_point(known["vx"]), fixed_point(known["vy"])
    units["squeezing"] = types["speed"] > 0  # so that any who overlap move apart
    units["presence"] = np.where(known["inside"], INSIDE, ON_MAP)
    for slot in np.flatnonzero(known["inside"]):
        unit = units[slot]
        unit["goal_x"], unit["goal_y"] = unit["x"], unit["y"]
        for host in units[(units["x"] == unit["x"]) & (units["y"] == unit["y"]) & types["fixed"]]:
            unit["goal_half_width"] = host["half_width"]
            unit["goal_half_height"] = host["half_height"]
            unit["host"] = host["id"] if host["id"] == known["target"][slot] else 0


def _resume_orders(world: World, obs: Observation) -> None:
    """An observation shows only each unit's first order. A training queue is taken to repeat it."""
    seat, own = obs.game.seat, obs.units
    busy = own[(own["order"] != Order.IDLE) & ~own["inside"]]
    rows = np.repeat(busy, np.where(busy["order"] == Order.TRAIN, busy["queued"], 1))
    orders = np.zeros(len(rows), ORDER)
    names = {"unit": "id", "kind": "order", "type": "making", "x": "goal_x", "y": "goal_y"}
    for field in ("unit", "kind", "type", "x", "y", "target", "speed"):
        orders[field] = rows[names.get(field, field)]
    # These were paid for, and had their prerequisites, when they were given.
    world._state.stock[seat] = _PLENTY
    world._state.owned[seat] += 1
    world.give(seat, orders)
    state = world._state
    state.owned[seat] -= 1
    state.stock[seat], state.players["spent"], state.refusal_counts[seat] = obs.stock, 0, 0
    units = in_use(state, "units")
    units["work"][np.searchsorted(units["id"], busy["id"])] = busy["work"]
