"""Rules in the engine's integers, and a blank `State` to play them in."""

import functools
from typing import Any

import numpy as np

from rtskit.model import Map, Rules
from rtskit.model.ruleset import MAX_UNITS
from rtskit.nav.board import new_search
from rtskit.sim import state as layout
from rtskit.sim.index import LINK, NO_SLOT, ZONE_BITS
from rtskit.sim.obstacles import lay_obstacles
from rtskit.sim.state import BODY, CLOCK, CONSTANTS, KIND, NOBODY, PLAYER, TILE, State
from rtskit.sim.steering import NEIGHBOUR

_DEFEATS = {"never": layout.NEVER, "no_buildings": layout.NO_BUILDINGS, "no_units": layout.NO_UNITS}
_MAX_CORNERS = 64
_TOUCHING = 10  # units stop just short of each other, and a range of 0 must reach that far


def fixed_point(tiles: Any) -> Any:
    return np.rint(np.multiply(tiles, TILE)).astype(np.int64)


def blank_state(rules: Rules, map: Map, players: int) -> State:
    kinds, spans = _kinds(rules)
    sites = np.zeros(0, layout.SITE)
    ground, board = lay_obstacles(map.walkable, sites, players, spans)
    clock = np.zeros(1, CLOCK)
    clock["players"], clock["order_count"] = players, 1
    return State(
        clock=clock,
        players=np.zeros(NOBODY + 1, PLAYER),
        units=np.zeros(0, BODY),
        orders=np.zeros(1, layout.QUEUED_ORDER),
        sites=sites,
        stock=np.zeros((NOBODY + 1, len(rules.resources)), np.int64),
        owned=np.zeros((NOBODY + 1, len(rules.names)), np.int64),
        refusals=np.zeros((players, layout.MAX_REFUSALS), layout.REFUSAL),
        refusal_counts=np.zeros(players, np.int64),
        ground=ground,
        board=board,
        constants=_constants(rules, map, kinds),
        kinds=kinds,
        spans=spans,
        # Copies, because bots hold the originals.
        costs=rules.costs.copy(),
        makes=rules.makes.copy(),
        requires=rules.requires.copy(),
        accepts=rules.accepts.copy(),
        gathers=rules.gathers.copy(),
        **_scratch(map.height, map.width),
    )


@functools.lru_cache(maxsize=8)
def _kinds(rules: Rules) -> tuple[np.ndarray, np.ndarray]:
    types = rules.types
    kinds = np.zeros(len(types), KIND)
    for field in set(KIND.names or ()) & set(types.dtype.names or ()):
        is_length = types.dtype[field].kind == "f"
        kinds[field] = fixed_point(types[field]) if is_length else types[field]
    kinds["half_width"] = types["width"] * TILE // 2
    kinds["half_height"] = types["height"] * TILE // 2
    for kind, unit in zip(kinds, rules.spec.units.values(), strict=True):
        if unit.wanders:
            kind["min_wander"], kind["max_wander"] = map(rules.ticks, unit.wanders)
    kinds["range"] = np.maximum(kinds["range"], _TOUCHING)
    walks = kinds["speed"] > 0
    kinds["span"] = np.where(walks, -(-2 * kinds["radius"] // TILE), 1)
    spans, kinds["span_index"] = np.unique(kinds["span"], return_inverse=True)
    kinds["patience"] = 4 + 8 * kinds["radius"] // np.maximum(kinds["speed"], 1)
    return kinds, spans


def _constants(rules: Rules, map: Map, kinds: np.ndarray) -> np.ndarray:
    game = rules.spec.game
    values = {
        "width": map.width,
        "height": map.height,
        "ticks_per_second": game.ticks_per_second,
        "reach": fixed_point(game.reach),
        "unit_limit": game.unit_limit,
        "defeat": _DEFEATS[rules.spec.victory.defeat],
        "max_radius": kinds["radius"].max(),
        "max_extent": max(kinds[field].max() for field in ("radius", "half_width", "half_height")),
        "max_speed": kinds["speed"].max(),
        "max_sight": kinds["sight"].max(),
    }
    return np.array([tuple(values[field] for field in CONSTANTS.names or ())], CONSTANTS)


@functools.lru_cache(maxsize=2)
def _scratch(height: int, width: int) -> dict[str, Any]:
    """Kernels hold the interpreter lock, so worlds in different threads can share this too."""
    zones = (((height - 1) >> ZONE_BITS) + 1) * (((width - 1) >> ZONE_BITS) + 1)
    return {
        "search": new_search(height, width),
        "corners": np.zeros((_MAX_CORNERS, 2), np.int32),
        "spare": np.zeros(2, BODY),
        "neighbours": np.zeros(MAX_UNITS, NEIGHBOUR),
        "links": np.zeros(MAX_UNITS, LINK),
        "link_count": np.zeros(1, np.int64),
        "tile_heads": np.full(height * width, NO_SLOT, np.int32),
        "zone_heads": np.full(zones * NOBODY, NO_SLOT, np.int32),
        "zone_owners": np.zeros(zones, np.uint8),
    }
