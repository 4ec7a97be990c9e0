"""The laws that every world obeys. Each check raises `AssertionError`, naming the law."""

import numpy as np

from rtskit.model import Map, Order, Reason
from rtskit.model.ruleset import MAX_UNITS
from rtskit.sim.obstacles import lay_obstacles
from rtskit.sim.state import (
    BY_WAYPOINTS,
    DEAD,
    MAX_REFUSALS,
    MAX_WAYPOINTS,
    NOBODY,
    ON_MAP,
    REALLY_BLOCKED,
    ROW_COUNTS,
    STAND,
    STRAIGHT,
    TILE,
    State,
)
from rtskit.sim.storage import in_use


def check(state: State, map: Map) -> None:
    players = int(state.clock["players"][0])
    check_references(state, map, players)
    units = in_use(state, "units")
    units = units[units["presence"] != DEAD]
    _check_accounts(state, units)
    ground, _ = lay_obstacles(map.walkable, in_use(state, "sites"), players, state.spans)
    _law((ground == state.ground).all(), "blocked tiles match the map and the sites")
    round_units = units[(units["radius"] > 0) & (units["presence"] == ON_MAP)]
    _check_walls(round_units, np.pad(ground & REALLY_BLOCKED != 0, 4, constant_values=True))
    _check_overlaps(round_units)


def check_references(state: State, map: Map, players: int) -> None:
    """Everything that kernels use as an index is in range."""
    clock = state.clock[0]
    for name, field in ROW_COUNTS.items():
        _law(0 <= clock[field] <= len(getattr(state, name)), f"{name} are counted")
    units, sites = in_use(state, "units"), in_use(state, "sites")
    _law(clock["players"] == players, "the players are counted")
    _law(clock["sorted_count"] == len(units) <= MAX_UNITS, "units are counted")
    _law((np.diff(units["id"], prepend=0) > 0).all(), "ids are positive, unique and sorted")
    _in_range(state.refusal_counts, MAX_REFUSALS + 1, "refusals are counted")
    _in_range(state.refusals["reason"], len(Reason), "refusals have reasons")
    for things in (units, sites):
        _check_shapes(state, things, map, players)
    _in_range(units["resource"], max(state.stock.shape[1], 1), "resources exist")
    _in_range(units["presence"], DEAD + 1, "units are somewhere")
    _in_range(units["waypoint_count"], MAX_WAYPOINTS + 1, "waypoints are counted")
    _in_range(units["waypoint"], MAX_WAYPOINTS + 1, "waypoints are counted")
    _in_range(units["waypoints"][units["journey"] == BY_WAYPOINTS], map.walkable.size, "waypoints")
    _in_range(units["turn"] + 16, 32, "turns are less than a circle")
    walkers = units[units["gait"] != STRAIGHT]
    for field in ("goal_half_width", "goal_half_height", "goal_margin"):
        _in_range(walkers[field], 32 * TILE, "goals have the size of a unit")
    kinds = state.kinds[units["type"]]
    straight = units[units["gait"] == STRAIGHT]
    _in_range(straight["pace"], TILE, "no step is longer than a tile")
    _in_range(units["gait"], STRAIGHT + 1, "gaits exist")
    _law((walkers["gait"][walkers["owner"] == NOBODY] == STAND).all(), "neutrals follow no route")
    _law((units["gait"][kinds["speed"] == 0] == STAND).all(), "only what has speed moves")
    _law((units["radius"] == kinds["radius"]).all(), "units have their type's radius")
    _in_range(units["site"][kinds["fixed"] != 0], len(sites), "fixed objects have sites")
    _in_range(units["depot_site"][units["depot"] != 0], len(sites), "depots have sites")
    _check_orders(state, units, map)


def _check_shapes(state: State, things: np.ndarray, map: Map, players: int) -> None:
    _in_range(things["type"], len(state.kinds), "types exist")
    _in_range(things["owner"][things["owner"] != NOBODY], players, "owners exist")
    for axis, half, tiles in (("x", "half_width", map.width), ("y", "half_height", map.height)):
        _law((things[half] == state.kinds[half][things["type"]]).all(), "sizes are their type's")
        _in_range(things[axis], tiles * TILE, "everything is on the map")
        for edge in (things[axis] - things[half], things[axis] + things[half]):
            _in_range(edge, tiles * TILE + 1, "everything is on the map")


def _check_orders(state: State, units: np.ndarray, map: Map) -> None:
    clock, orders = state.clock[0], in_use(state, "orders")
    _law(len(orders) and not any(orders[0].tolist()), "the first order is idle")
    _in_range(orders["type"], len(state.kinds), "ordered types exist")
    _in_range(orders["x"], map.width * TILE + 1, "orders point at the map")
    _in_range(orders["y"], map.height * TILE + 1, "orders point at the map")
    _in_range(orders["pace"], TILE, "no step is longer than a tile")
    # With one way into each row, every list ends, and no two lists meet.
    pointers = np.concatenate([orders["next"], units["order"], [clock["free_order"]]])
    _in_range(pointers, len(orders), "orders exist")
    _law((np.bincount(pointers, minlength=len(orders))[1:] == 1).all(), "orders form lists")
    following, given = orders["next"].tolist(), []
    for row, last, queued in units[["order", "last_order", "queued"]].tolist():
        rows = []
        while row:
            rows.append(row)
            row = following[row]
        _law(len(rows) == queued and rows[-1:] in ([], [last]), "orders are counted")
        given += rows
    live = orders[given]
    _in_range(live["kind"] - 1, Order.TRAIN, "orders are of a known kind")
    makes = np.isin(live["kind"], (Order.BUILD, Order.TRAIN))
    _law(np.count_nonzero(makes) == clock["promised"], "room is kept for what will be made")
    fixed = state.kinds["fixed"][live["type"]] != 0
    _law((fixed == (live["kind"] == Order.BUILD))[makes].all(), "only buildings are built")
    on_site = (live["kind"] == Order.GATHER) | (fixed & (live["kind"] == Order.ATTACK))
    _in_range(live["target_site"][on_site], clock["site_count"], "targets have sites")


def _check_accounts(state: State, units: np.ndarray) -> None:
    kinds = state.kinds[units["type"]]
    _law((state.stock >= 0).all() and (units["amount"] >= 0).all(), "nobody is in debt")
    _law(units["amount"].sum() == state.clock["loose"][0], "resources are conserved")
    _law(((units["hp"] > 0) == (kinds["hp"] > 0)).all(), "the living have hit points")
    _law((units["hp"] <= kinds["hp"]).all(), "nothing is above full health")
    _law((units["miners"] <= kinds["gatherers"]).all(), "no patch is overcrowded")
    working = np.isin(units["mining"], units["id"])
    _law(units["miners"].sum() == np.count_nonzero(working), "miners are counted")
    owned = np.zeros_like(state.owned)
    np.add.at(owned, (units["owner"], units["type"]), units["unbuilt"] == 0)
    _law((owned == state.owned).all(), "finished units are counted")
    for field, fixed in (("units", 0), ("buildings", 1)):
        owners = units["owner"][(kinds["fixed"] == fixed) & (kinds["hp"] > 0)]
        counts = np.bincount(owners, minlength=NOBODY + 1)
        _law((counts == state.players[field]).all(), f"{field} are counted")


def _check_walls(units: np.ndarray, padded_walls: np.ndarray) -> None:
    x, y, radius = (units[field].astype(np.int64) for field in ("x", "y", "radius"))
    reach = int(radius.max(initial=0)) // TILE + 1
    for down, across in np.ndindex(2 * reach + 1, 2 * reach + 1):
        column, row = x // TILE + across - reach, y // TILE + down - reach
        dx = np.clip(x, column * TILE, (column + 1) * TILE) - x
        dy = np.clip(y, row * TILE, (row + 1) * TILE) - y
        touched = dx * dx + dy * dy < radius * radius
        _law(not (touched & padded_walls[row + 4, column + 4]).any(), "no unit is in a wall")


def _check_overlaps(units: np.ndarray) -> None:
    from scipy.spatial import KDTree  # slow to import, and only tests come here

    points = np.stack([units["x"], units["y"]], axis=1).astype(np.int64)
    pairs = KDTree(points).query_pairs(2 * units["radius"].max(initial=0), output_type="ndarray")
    a, b = units[pairs[:, 0]], units[pairs[:, 1]]
    apart = ((points[pairs[:, 0]] - points[pairs[:, 1]]) ** 2).sum(axis=1)
    overlap = apart < (a["radius"] + b["radius"]).astype(np.int64) ** 2
    friendly = (a["owner"] == b["owner"]) | (a["owner"] == NOBODY) | (b["owner"] == NOBODY)
    squeezing = (a["squeezing"] | b["squeezing"]) != 0
    _law(not (overlap & ~(friendly & squeezing)).any(), "only squeezing friends overlap")


def _in_range(values: np.ndarray, end: int, law: str) -> None:
    _law(((values >= 0) & (values < end)).all(), law)


def _law(holds: object, law: str) -> None:
    if not holds:
        raise AssertionError(f"it is not true that {law}")
