"""What each unit type is good for, worked out from the rules."""

import numpy as np

from rtskit.model import Rules


class Roles:
    """Masks and figures by unit type.

    >>> from rtskit import load_rules
    >>> rules = load_rules("skirmish")
    >>> [rules.names[type] for type in np.flatnonzero(Roles(rules).producer)]
    ['barracks', 'factory']
    """

    def __init__(self, rules: Rules) -> None:
        types = rules.types
        self.rules = rules
        self.speed, self.sight = types["speed"].copy(), types["sight"].copy()
        self.range, self.value = types["range"].copy(), types["value"].copy()
        self.fixed, self.armed = types["fixed"].copy(), types["armed"].copy()
        self.mortal = types["hp"] > 0
        self.mobile = self.speed > 0
        self.patch = types["yields"] >= 0
        self.worker: np.ndarray = rules.gathers.any(axis=1) & self.mobile
        self.soldier = self.armed & self.mobile & ~self.worker
        self.depot = rules.accepts.sum(axis=1) > 0
        # [maker, made]. Only buildings train, because any other order would interrupt it.
        self.makes = rules.makes & (self.fixed[:, None] != self.fixed[None, :])
        self.producer = self.makes @ self.soldier
        # From centre to edge; a building counts as the largest circle inside it.
        self.extent = types["radius"] + np.minimum(types["width"], types["height"]) / 2
        self.lane = max(1, int(np.ceil(2 * types["radius"].max())))  # tiles that any unit fits in
        self._attainable: dict[bytes, np.ndarray] = {}

    def attainable(self, owned: np.ndarray) -> np.ndarray:
        """The types that can be made, now or after others, by a player who has `owned` (a mask)."""
        key = owned.tobytes()
        if key not in self._attainable:
            self._attainable[key] = self._close(owned)
        return self._attainable[key]

    def _close(self, owned: np.ndarray) -> np.ndarray:
        made = np.zeros_like(owned)
        while True:
            have = owned | made
            more = self.makes[have].any(axis=0) & ~self.rules.requires[:, ~have].any(axis=1)
            if (more == made).all():
                return made
            made = more

    def first_step(self, type: int, owned: np.ndarray) -> int | None:
        """What to make next on the way to `type`: itself, or a maker or prerequisite of it."""
        attainable = self.attainable(owned)
        wanted = [type] if attainable[type] else []
        for step in wanted:
            missing = np.flatnonzero(self.rules.requires[step] & ~owned).tolist()
            if not (self.makes[:, step] & owned).any():
                makers = np.flatnonzero(self.makes[:, step] & attainable).tolist()
                missing += sorted(makers, key=lambda maker: self.value[maker])
            if not missing:
                return step
            wanted += [other for other in missing if other not in wanted]
        return None
