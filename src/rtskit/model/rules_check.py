"""The checks of a ruleset that go beyond one key's type and range."""

from collections.abc import Collection, Iterable

from rtskit.model.errors import InputError, unknown
from rtskit.model.ruleset import MAX_UNITS, STATS, Ruleset, Scenario, UnitType

MAX_STEP = 0.9  # tiles per tick; a faster unit could jump a wall
MIN_STEP = 0.005  # slower than this, rounding to the engine's grid bends a unit's course
MAX_WEIGHT = 1_000_000


def check_ruleset(spec: Ruleset) -> None:
    """Raise `InputError`, naming the key, at the first thing that doesn't fit together."""
    game = spec.game
    _require(bool(spec.units), "units", "a ruleset needs at least one unit type")
    _require(game.players <= game.max_players, "game.players", "is above game.max_players")
    _require(len(set(game.resources)) == len(game.resources), "game.resources", "repeats a name")
    for name, unit in spec.units.items():
        _check_shape(f"units.{name}", unit, game.ticks_per_second)
        _check_links(f"units.{name}", unit, spec)
    for weights in spec.victory.ranking:
        _known("victory.ranking", "statistic", weights, STATS)
        heaviest = max(map(abs, weights.values()), default=0)
        _require(heaviest <= MAX_WEIGHT, "victory.ranking", f"a weight is over {MAX_WEIGHT:,}")
    _known("start.stock", "resource", spec.start.stock, game.resources)
    _known("start.units", "unit", spec.start.units, spec.units)
    _known("map.neutrals", "unit", spec.map.neutrals, spec.units)
    _ordered("map.home_distance", spec.map.home_distance)
    if spec.map.home_clusters or spec.map.far_clusters:
        has_patch = any(unit.yields for unit in spec.units.values())
        _require(has_patch, "map", "asks for clusters, but no unit type `yields` a resource")
    at_start = sum(spec.start.units.values()) * spec.map.bases * game.players
    at_start += sum(spec.map.neutrals.values())
    _require(at_start <= MAX_UNITS, "start.units", _too_many(at_start))
    if spec.scenario:
        _check_scenario(spec.scenario, spec)


def _check_shape(key: str, unit: UnitType, ticks_per_second: int) -> None:
    fixed = unit.size is not None
    _require(fixed != (unit.radius is not None), key, "needs either a `radius` or a `size`")
    if fixed:
        _require(not unit.speed, f"{key}.speed", "a unit with a `size` cannot move")
        _require(not unit.gathers, f"{key}.gathers", "a unit with a `size` cannot gather")
    else:
        _require(not unit.yields, f"{key}.yields", "only a unit with a `size` can yield")
        _require(not unit.accepts, f"{key}.accepts", "only a unit with a `size` can accept")
    slowest, fastest = MIN_STEP * ticks_per_second, MAX_STEP * ticks_per_second
    _require(
        unit.speed == 0 or slowest <= unit.speed <= fastest,
        f"{key}.speed",
        f"must be 0, or {slowest:g} to {fastest:g} at {ticks_per_second} game.ticks_per_second",
    )
    if unit.weapon:
        _ordered(f"{key}.weapon.damage", unit.weapon.damage)
    if unit.wanders:
        _ordered(f"{key}.wanders", unit.wanders)


def _check_links(key: str, unit: UnitType, spec: Ruleset) -> None:
    resources = spec.game.resources
    _known(f"{key}.cost", "resource", unit.cost, resources)
    _known(f"{key}.accepts", "resource", unit.accepts, resources)
    _known(f"{key}.requires", "unit", unit.requires, spec.units)
    _known(f"{key}.makes", "unit", unit.makes, spec.units)
    if unit.gathers:
        _known(f"{key}.gathers.resources", "resource", unit.gathers.resources, resources)
    if unit.yields:
        _known(f"{key}.yields.resource", "resource", [unit.yields.resource], resources)
    for made in unit.makes:
        builds = spec.units[made].size is not None
        cause = f"{made!r} has a `size`, so only a unit that moves can build it"
        _require(not spec.units[made].yields, f"{key}.makes", f"{made!r} is a resource patch")
        _require(not builds or unit.speed > 0, f"{key}.makes", cause)


def _check_scenario(scenario: Scenario, spec: Ruleset) -> None:
    for index, placed in enumerate(scenario.units):
        key = f"scenario.units[{index}]"
        _known(f"{key}.type", "unit", [placed.type], spec.units)
        unit = spec.units[placed.type]
        seated = placed.seat is None or placed.seat < spec.game.max_players
        _require(seated, f"{key}.seat", "is past game.max_players (seats count from 0)")
        _require((placed.hp or 0) <= unit.hp, f"{key}.hp", f"is above the type's {unit.hp}")
        _require(not placed.amount or bool(unit.yields), f"{key}.amount", "the type yields nothing")
    total = sum(placed.count for placed in scenario.units)
    _require(total <= MAX_UNITS, "scenario.units", _too_many(total))


def _too_many(count: int) -> str:
    return f"{count:,} units are past the limit of {MAX_UNITS:,}"


def _known(key: str, what: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"{key}: {unknown(what, name, known)}")


def _ordered(key: str, pair: tuple[float, float]) -> None:
    _require(pair[0] <= pair[1], key, "the lower number comes first")


def _require(holds: bool, key: str, cause: str) -> None:
    if not holds:
        raise InputError(f"{key}: {cause}")
