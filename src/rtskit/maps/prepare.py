"""From a file, a `Map` or nothing to a map that a game can start on."""

import numpy as np

from rtskit.maps.draws import Draws
from rtskit.maps.files import is_tiled, load_map
from rtskit.maps.furnish import furnish
from rtskit.maps.generate import random_map, random_terrain
from rtskit.maps.ground import NoRoom
from rtskit.maps.reduction import reduce_terrain
from rtskit.model import InputError, Map, Rules
from rtskit.model.errors import whole_number
from rtskit.model.files import PathLike
from rtskit.model.ruleset import MAX_SIDE

PLAY_SIDE = 128


def map_for_play(
    rules: Rules,
    source: Map | PathLike | np.ndarray | None = None,
    players: int | None = None,
    seed: int = 0,
    scale: int | None = None,
) -> Map:
    """A map with the starts and resources that `rules` ask for. Those that it has are kept.

    With no `source` it is the scenario's map, or else a random one. `scale` divides the sides, and
    drops any starts and resources. By default only a file of bare terrain (not from Tiled) is
    reduced: to about 128 tiles a side, or less far if the players would then have no room.

    >>> from rtskit import load_rules
    >>> made = map_for_play(load_rules("skirmish"), seed=1)
    >>> made.width, len(made.starts), len(made.deposits)
    (64, 2, 48)
    """
    game, scenario = rules.spec.game, rules.spec.scenario
    players = game.players if players is None else players
    players = whole_number(f"{rules.name}: the number of players", players, 1, game.max_players)
    seed = whole_number("the seed", seed, 0, 2**63 - 1)
    scale = None if scale is None else whole_number("the scale", scale, 1, MAX_SIDE)
    furnished = scenario is None or scenario.keep_start
    if isinstance(source, np.ndarray):
        source = load_map(source)
    if source is None and scenario and scenario.map is not None:
        source = load_map(scenario.map)
    if source is None:
        if scale not in (None, 1):
            raise InputError("a scale needs a map file: a random map has the ruleset's size")
        return (random_map if furnished else random_terrain)(rules, players, Draws(seed))
    whole = source if isinstance(source, Map) else load_map(source)
    label = (whole.name or "map") if isinstance(source, Map) else source
    factors = (
        [scale or 1] if scale or isinstance(source, Map) or is_tiled(source) else _factors(whole)
    )
    for factor in factors:
        map = whole if factor == 1 else _reduced(whole, factor)
        if not furnished:
            return map
        if 0 < len(map.starts) < players:
            raise InputError(
                f"{label}: {players} players need more starts than its {len(map.starts)}"
            )
        try:
            return furnish(rules, map, players, Draws(seed))
        except NoRoom as error:
            missing = str(error)
    who = "1 player" if players == 1 else f"{players} players"
    advice = "" if factor == 1 else f" at scale {factor}; try a smaller scale"
    raise InputError(f"{label}: no room for the {missing} of {who} in {rules.name}{advice}")


def _reduced(whole: Map, factor: int) -> Map:
    walkable = reduce_terrain(whole.walkable, factor)
    middles = np.ix_(
        *(
            np.minimum(np.arange(small) * factor + factor // 2, large - 1)
            for small, large in zip(walkable.shape, whole.walkable.shape, strict=True)
        )
    )
    return Map(
        walkable, name=whole.name, heights=whole.heights[middles], water=whole.water[middles]
    )


def _factors(map: Map) -> list[int]:
    """The factor that gives about `PLAY_SIDE` tiles a side, then smaller ones to fall back on."""
    factors = [max(1, (max(map.width, map.height) + PLAY_SIDE // 2) // PLAY_SIDE)]
    while factors[-1] > 1:
        factors.append(factors[-1] * 3 // 4)
    return factors
