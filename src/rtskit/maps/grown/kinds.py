"""What sets each kind of map apart. Lengths are in tiles."""

from typing import NamedTuple

LAKE = -1  # in place of a zone's level


class Kind(NamedTuple):
    land: float  # the share of the map that the clumps grow to cover
    zones: tuple[int, ...]  # the levels of a player's zones after the main and the natural, in turn
    centres: tuple[int, ...]  # the levels that the middle of the map may have
    main_level: int = 1  # the natural expansion is one lower
    spacing: float = 4  # the area for each zone, in squares of its radius
    road: float = 6  # the width of the level ways between zones
    ramp: float = 5
    shortcuts: bool = True  # more roads than a few loops need
    boulders: float = 0.03  # the share of the land under them
    coast: float = 0.5  # the chance that the land ends in sea, not rock
    strait: float = 0  # the least width of the sea between two players
    extra_clusters: int = 0  # for each player, beyond the ruleset's far clusters
    wealth: float = 1  # multiplies what each patch holds
    room: float = 1  # multiplies the area of the map


STYLES = {
    "open": Kind(
        land=0.88, boulders=0.02, zones=(0, LAKE, 1, 0, 0, 0, 0), centres=(0, 0, 1), ramp=7
    ),
    "rich": Kind(
        land=0.8,
        zones=(0, LAKE, 1, 0, 0, 0),
        centres=(0, 1, LAKE),
        coast=1,
        extra_clusters=2,
        wealth=1.5,
        room=1.1,
    ),
    "poor": Kind(
        land=0.82,
        zones=(0, 1, 0, 0),
        centres=(0, 1),
        boulders=0.16,
        coast=0,
        extra_clusters=-1,
        wealth=0.5,
    ),
    "narrow": Kind(
        land=0.53,
        zones=(0, 0, 0, LAKE, 0, 0),
        centres=(0,),
        spacing=5,
        road=4.2,
        ramp=4.5,
        shortcuts=False,
        boulders=0,
        coast=0,
        room=1.25,
    ),
    "cliffs": Kind(
        land=0.86,
        zones=(2, 0, 1, 3, 0, 2, LAKE, 1),
        centres=(0, 2, 3),
        main_level=2,
        shortcuts=False,
        boulders=0.005,
        coast=0.25,
        room=1.1,
    ),
    "islands": Kind(
        land=0.47, zones=(0, 0, 1, 0), centres=(LAKE,), boulders=0.01, coast=1, strait=7, room=1.5
    ),
}
KINDS = tuple(STYLES)
