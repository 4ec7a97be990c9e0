"""The layout of a world in memory. Lengths are in 1/1024 tile, and times in ticks.

Records have no padding, so their bytes can be hashed. Saves store them by field name.
"""

from typing import Any, NamedTuple

import numpy as np

from rtskit.model.ruleset import MAX_PLAYERS, STATS
from rtskit.nav.board import Board, Search

Row = Any  # one record: `unit.hp` in a kernel

TILE_BITS = 10
TILE = 1 << TILE_BITS
NOBODY = MAX_PLAYERS  # the owner of neutrals
REALLY_BLOCKED = 1 << NOBODY  # in `ground`; the bits below it say which players know that
MAX_WAYPOINTS = 8  # a longer route is planned again when these run out
MAX_REFUSALS = 256  # shown in one observation

# unit.presence
ON_MAP, INSIDE, DEAD = range(3)
# unit.gait: how its order wants it to move in this tick
STAND, WALK, CHASE, STRAIGHT = range(4)
# unit.journey: how far it has got with that
UNPLANNED, BY_WAYPOINTS, DIRECT, ARRIVED, CUT_OFF = range(5)


def _record(names: str, kind: str = "i4", **arrays: int) -> np.dtype:
    scalars = [(name, kind) for name in names.split()]
    return np.dtype(scalars + [(name, kind, (n,)) for name, n in arrays.items()], align=True)


BODY = _record(
    # Any shape is a rectangle grown by a radius: one of the two is always zero.
    "id x y radius half_width half_height owner presence type hp "
    "vx vy "  # its step in this tick
    "unbuilt "  # ticks of construction left
    "site "  # a fixed object's row in `sites`
    "host "  # the id of the building that it is inside and raising
    "order last_order queued "  # rows in `orders`, and the length of that list
    "work "  # ticks spent on training or on a piece
    "warned "  # its player has been told that this order is held up
    "turn_at "  # the tick at which a wanderer next picks a heading
    "waited "  # ticks spent inside, for room to come out
    "ready "  # the tick of its next possible shot
    "victim victim_slot focus focus_slot "  # ids, each with the slot where it was last found
    "calm_until "  # an attack-move chases nothing before this tick
    "amount resource "  # carried, or left in a patch
    "mining miners "  # the id of the patch that it works; how many work this patch
    "depot depot_site "  # where it is taking its load
    "gait pace journey "
    "goal_x goal_y goal_half_width goal_half_height goal_margin "  # it walks up to this shape
    "planned_x planned_y planned_layout route_length waypoint waypoint_count "
    "origin_x origin_y "  # where its order began
    "heading_x heading_y "
    "closest stuck "  # its nearest approach to the next waypoint, and the ticks since
    "jostled "  # all the ticks of this order spent stuck beside a unit that stands
    "turn "  # how far it is steering aside, in notches to the right
    "squeezing",  # it may overlap friends
    waypoints=MAX_WAYPOINTS,  # cells, as y * width + x
)

# Each unit's orders form a linked list. Row 0 is "idle", and ends every list.
QUEUED_ORDER = _record("kind next x y type pace target target_slot target_site")

# A fixed object, and what each player remembers of it. It stays until all have seen it gone.
SITE = _record(
    "id slot type owner x y half_width half_height radius "
    "known_by",  # a bit for each seat that thinks it stands, and bit NOBODY while it does
    hp=MAX_PLAYERS,
    amount=MAX_PLAYERS,
    unbuilt=MAX_PLAYERS,
)

PLAYER = _record(
    "alive forfeited sees_all "
    "unseen "  # stands in for a player of whom nothing is known, and cannot be defeated
    "serial "  # how many ids it has used
    "units buildings training had_units had_buildings "
    "layout "  # counts the changes to the obstacles that it knows
    "income income_remainder "  # thousandths of what is delivered
    + " ".join(name for name in STATS if name != "hp_left"),
    "i8",
)

CLOCK = _record(
    "tick tick_limit over key players "
    "unit_count site_count order_count free_order "
    "sorted_count "  # `units` is sorted by id up to here; newborns follow
    "unsettled "  # a unit has appeared or died since the tables were last tidied
    "promised "  # orders that will each add a unit, for which the tables keep room
    "loose",  # resources in patches and in gatherers' hands
    "i8",
)

REFUSAL = _record("unit order reason", "i8")

KIND = _record(
    "radius half_width half_height fixed speed hp armour sight "
    "armed range min_damage max_damage cooldown build_ticks value "
    "capacity gather_ticks yields gatherers endless min_wander max_wander "
    "span span_index "  # how many cells wide its paths must be; its place in `spans`
    "patience",  # ticks without progress before it squeezes past friends
    "i8",
)

CONSTANTS = _record(
    "width height ticks_per_second reach unit_limit defeat "
    "max_radius max_extent max_speed max_sight",
    "i8",
)
# constants.defeat
NEVER, NO_BUILDINGS, NO_UNITS = range(3)


class State(NamedTuple):
    """Everything that the kernels touch."""

    # The game itself, which is copied, hashed and saved.
    clock: np.ndarray  # one CLOCK
    players: np.ndarray  # PLAYER by seat, and at NOBODY
    units: np.ndarray  # BODY, sorted by id; a unit's index here is its "slot"
    orders: np.ndarray  # QUEUED_ORDER
    sites: np.ndarray  # SITE
    stock: np.ndarray  # [owner, resource]
    owned: np.ndarray  # [owner, type]: finished ones
    # Copied and saved, but not hashed: a refused order changes nothing.
    refusals: np.ndarray  # REFUSAL [seat, n]
    refusal_counts: np.ndarray
    # Derived from the map and `sites`.
    ground: np.ndarray  # uint16 [y, x]: see REALLY_BLOCKED
    board: Board  # a layer for each seat and span
    # The rules, which never change.
    constants: np.ndarray  # one CONSTANTS
    kinds: np.ndarray  # KIND by type
    spans: np.ndarray
    costs: np.ndarray
    makes: np.ndarray
    requires: np.ndarray
    accepts: np.ndarray
    gathers: np.ndarray
    # Scratch, shared by all worlds of one size. No result depends on what it held before.
    search: Search
    corners: np.ndarray
    spare: np.ndarray  # two BODY rows: a blank one, and one for swaps
    neighbours: np.ndarray
    links: np.ndarray
    link_count: np.ndarray
    tile_heads: np.ndarray
    zone_heads: np.ndarray
    zone_owners: np.ndarray


GAME_TABLES = ("clock", "players", "units", "orders", "sites", "stock", "owned")
SAVED_TABLES = (*GAME_TABLES, "refusals", "refusal_counts")
# The tables that grow, each with the field of `clock` that counts its rows in use.
ROW_COUNTS = {"units": "unit_count", "orders": "order_count", "sites": "site_count"}
