"""The strength of armies, from the rules' tables.

By Lanchester's square law a unit is worth √(hit points × damage per tick), and the side with the
larger sum wins. The law knows nothing of range, so a share is added for its square: the number
of units in a crowd that can bring their fire to bear grows with the area that a weapon covers.
"""

import numpy as np

from rtskit.model import Rules


class Strength:
    """Mixes are counts or shares of units by type.

    >>> from rtskit import load_rules
    >>> rules = load_rules("skirmish")
    >>> float(Strength(rules).hit[rules.type_id("marine"), rules.type_id("tank")])
    4.0
    """

    def __init__(self, rules: Rules, range_worth: float = 0.05) -> None:
        types = rules.types
        self.hp = types["hp"].astype(float)
        roll = (types["min_damage"] + types["max_damage"]) / 2
        # [attacker, victim]: the mean damage of one shot.
        self.hit = np.maximum(roll[:, None] - types["armour"], 1) * types["armed"][:, None]
        shots = np.ceil(np.maximum(self.hp, 1) / np.maximum(self.hit, 1))
        per_shot = np.maximum(self.hp, 1) / shots * types["armed"][:, None]  # overkill is wasted
        reach = 1 + range_worth * types["range"] ** 2
        self._power = per_shot * (reach**2 / np.maximum(types["cooldown"], 1))[:, None]

    def against(self, mix: np.ndarray) -> np.ndarray:
        """By type, the strength of a unit with one hit point when it faces `mix`."""
        return np.sqrt(self._power @ mix / max(mix.sum(), 1e-9))

    def duel_worth(self, mix: np.ndarray) -> np.ndarray:
        """By type, how many average units of `mix` one healthy unit is a match for."""
        theirs = mix @ np.sqrt(self.hp[:, None] * self._power) / max(mix.sum(), 1e-9)
        return self.against(mix) * np.sqrt(self.hp) / np.maximum(theirs, 1e-9)


def strengths(rows: np.ndarray, by_type: np.ndarray) -> np.ndarray:
    """The strength of each UNIT row, given a table from `Strength.against`."""
    return by_type.take(rows["type"]) * np.sqrt(rows["hp"])
