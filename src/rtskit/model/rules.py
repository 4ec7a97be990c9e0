"""A checked ruleset, and its unit types as arrays."""

from collections.abc import Iterable

import numpy as np

from rtskit.model.errors import InputError, unknown
from rtskit.model.rules_check import check_ruleset
from rtskit.model.ruleset import Ruleset, UnitType

# One row per unit type. Distances are in tiles and times in ticks.
TYPE = np.dtype(
    [
        ("radius", "f8"),  # 0 for a fixed object
        ("speed", "f8"),  # tiles per tick
        ("sight", "f8"),
        ("range", "f8"),
        ("width", "i4"),  # 0 for a round unit
        ("height", "i4"),
        ("hp", "i4"),
        ("armour", "i4"),
        ("min_damage", "i4"),
        ("max_damage", "i4"),
        ("cooldown", "i4"),
        ("build_ticks", "i4"),
        ("capacity", "i4"),  # of a gatherer
        ("gather_ticks", "i4"),
        ("yields", "i4"),  # the index of a resource, or -1
        ("gatherers", "i4"),
        ("value", "i8"),  # its cost, summed over resources
        ("fixed", "?"),
        ("armed", "?"),
        ("endless", "?"),
    ],
    align=True,
)


class Rules:
    """A game's rules. Arrays are read-only, and indexed by unit type and by resource.

    >>> from rtskit import load_rules
    >>> rules = load_rules("skirmish")
    >>> int(rules.types[rules.type_id("tank")]["hp"])
    150
    """

    def __init__(self, spec: Ruleset) -> None:
        check_ruleset(spec)
        self.spec = spec  # as in the file, in tiles and seconds
        self.name = spec.name
        self.ticks_per_second = spec.game.ticks_per_second
        self.tick_limit = self.ticks(spec.game.time_limit)
        self.names = tuple(spec.units)
        self.resources = spec.game.resources
        units = spec.units.values()
        self.types = _frozen(self._type_table(units))
        self.costs = _frozen(  # [type, resource]
            np.array([[unit.cost.get(r, 0) for r in self.resources] for unit in units], np.int64)
        )
        self.makes = _members((unit.makes for unit in units), self.names)  # [maker, made]
        self.requires = _members((unit.requires for unit in units), self.names)  # [made, needed]
        self.accepts = _members((unit.accepts for unit in units), self.resources)
        self.gathers = _members(
            (unit.gathers.resources if unit.gathers else () for unit in units), self.resources
        )

    def __repr__(self) -> str:
        return f"<Rules {self.name}>"

    def type_id(self, name: str) -> int:
        """The index of a unit type in every table, and the `type` of its units."""
        if name not in self.names:
            raise InputError(f"{self.name}: {unknown('unit', name, self.names)}")
        return self.names.index(name)

    def ticks(self, seconds: float) -> int:
        """The nearest whole number of ticks, and at least one."""
        return max(1, round(seconds * self.ticks_per_second))

    def _type_table(self, units: Iterable[UnitType]) -> np.ndarray:
        table = np.zeros(len(self.names), TYPE)
        for row, unit in zip(table, units, strict=True):
            row["fixed"] = unit.size is not None
            row["radius"] = unit.radius or 0
            row["width"], row["height"] = unit.size or (0, 0)
            row["speed"] = unit.speed / self.ticks_per_second
            row["sight"], row["hp"], row["armour"] = unit.sight, unit.hp, unit.armour
            row["build_ticks"] = self.ticks(unit.build_time)
            row["value"] = sum(unit.cost.values())
            row["yields"] = -1
            if weapon := unit.weapon:
                row["armed"], row["range"] = True, weapon.range
                row["min_damage"], row["max_damage"] = weapon.damage
                row["cooldown"] = self.ticks(weapon.cooldown)
            if gathers := unit.gathers:
                row["capacity"], row["gather_ticks"] = gathers.capacity, self.ticks(gathers.time)
            if yields := unit.yields:
                row["yields"] = self.resources.index(yields.resource)
                row["gatherers"], row["endless"] = yields.gatherers, yields.endless
        return table


def _members(lists: Iterable[tuple[str, ...]], names: tuple[str, ...]) -> np.ndarray:
    return _frozen(np.array([[name in listed for name in names] for listed in lists], bool))


def _frozen(array: np.ndarray) -> np.ndarray:
    array.flags.writeable = False
    return array
