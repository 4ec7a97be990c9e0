"""The keys of a ruleset file, with their types and limits. Units are tiles and seconds."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

FORMAT = 1
MAX_PLAYERS = 8
MAX_SIDE = 4096
MAX_UNITS = 65_000
MAX_TYPES = 250
MAX_RESOURCES = 64
MAX_RADIUS = 2

Name = Annotated[str, Meta(pattern=r"^[^\W\d][\w-]*\Z", max_length=64)]
Tiles = Annotated[float, Meta(ge=0, le=MAX_SIDE)]
Seconds = Annotated[float, Meta(ge=0, le=1_000_000)]
Amount = Annotated[int, Meta(ge=0, le=100_000_000)]
Positive = Annotated[int, Meta(ge=1, le=100_000_000)]
Count = Annotated[int, Meta(ge=0, le=MAX_UNITS)]
Players = Annotated[int, Meta(ge=1, le=MAX_PLAYERS)]
Side = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
Footprint = Annotated[int, Meta(ge=1, le=16)]

# What the engine counts for each player. A ruleset ranks players by weighted sums of these.
STATS = (
    "gathered",  # resources delivered
    "spent",
    "units_made",
    "units_lost",
    "units_killed",
    "buildings_made",
    "buildings_lost",
    "buildings_razed",
    "damage_dealt",  # hit points removed from enemies
    "value_destroyed",  # the cost of the enemy units and buildings destroyed
    "last_raze_tick",  # the time limit until something is razed
    "hp_left",
)


class Table(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    pass


class Weapon(Table, frozen=True):
    damage: tuple[Amount, Amount]  # the lowest and highest roll
    range: Tiles  # edge to edge
    cooldown: Seconds


class Gathers(Table, frozen=True):
    resources: tuple[str, ...]
    capacity: Positive
    time: Seconds  # for one piece


class Yields(Table, frozen=True):
    resource: str
    amount: Positive = 1000
    endless: bool = False
    gatherers: Annotated[int, Meta(ge=1, le=1000)] = 4  # how many can work at once


class UnitType(Table, frozen=True):
    """Anything that stands on the map: it has a `radius` and is round, or a `size` and is fixed."""

    radius: Annotated[float, Meta(ge=0.05, le=MAX_RADIUS)] | None = None
    size: tuple[Footprint, Footprint] | None = None
    speed: Tiles = 0
    hp: Amount = 0  # 0 cannot be hurt
    armour: Amount = 0
    sight: Tiles = 0
    cost: dict[str, Amount] = {}
    build_time: Seconds = 0
    requires: tuple[str, ...] = ()
    makes: tuple[str, ...] = ()
    accepts: tuple[str, ...] = ()  # the resources that gatherers can unload here
    weapon: Weapon | None = None
    gathers: Gathers | None = None
    yields: Yields | None = None
    wanders: tuple[Seconds, Seconds] | None = None  # a neutral keeps a heading for this long


class GameOptions(Table, frozen=True):
    ticks_per_second: Annotated[int, Meta(ge=1, le=1000)] = 8
    time_limit: Annotated[float, Meta(gt=0, le=1_000_000)] = 1200
    players: Players = 2  # when no bots are named
    max_players: Players = MAX_PLAYERS
    fog: bool = True
    unit_limit: Count = 200  # moving units a side, past which none is trained
    reach: Annotated[float, Meta(ge=0.05, le=4)] = 0.125  # the widest gap that work can cross
    resources: Annotated[tuple[Name, ...], Meta(max_length=MAX_RESOURCES)] = ()


class Victory(Table, frozen=True):
    defeat: Literal["no_buildings", "no_units", "never"] = "no_buildings"
    # Each entry is a weighted sum of STATS. The first is the score; the others break ties.
    ranking: Annotated[tuple[dict[str, int], ...], Meta(min_length=1)] = ({"value_destroyed": 1},)
    paired: bool = False  # a match also ranks each pair of games, seats swapped, as one


class MapOptions(Table, frozen=True):
    """How a map is made when none is given, and how a bare one is furnished."""

    size: tuple[Side, Side] = (64, 64)
    obstacles: Annotated[float, Meta(ge=0, le=0.4)] = 0.1  # the share of tiles
    bases: Annotated[int, Meta(ge=1, le=16)] = 1  # for each player
    patches: Annotated[int, Meta(ge=1, le=32)] = 8  # in each cluster of resources
    home_clusters: Annotated[int, Meta(ge=0, le=8)] = 0  # near each start
    home_distance: tuple[Tiles, Tiles] = (5, 7)  # from the start to those clusters
    far_clusters: Annotated[int, Meta(ge=0, le=16)] = 0  # elsewhere, for each player
    neutrals: dict[str, Count] = {}


class Start(Table, frozen=True):
    stock: dict[str, Amount] = {}
    units: dict[str, Count] = {}  # at each base: the first building on it, the rest around
    scatter: tuple[Side, Side] | None = None  # instead, at random in a box of this size around it


class Placement(Table, frozen=True):
    type: str
    at: tuple[Tiles, Tiles]
    seat: Annotated[int, Meta(ge=0, lt=MAX_PLAYERS)] | None = None  # None is neutral
    count: Annotated[int, Meta(ge=1, le=MAX_UNITS)] = 1  # packed around `at`
    hp: Positive | None = None
    amount: Positive | None = None


class Scenario(Table, frozen=True):
    map: str | None = None  # relative to the file that names it; None generates one
    keep_start: bool = False  # add to the usual bases, resources and neutrals
    units: tuple[Placement, ...] = ()


class Ruleset(Table, frozen=True):
    """A whole ruleset, with `extends` and `remove` already applied."""

    format: int = FORMAT
    name: str = ""
    description: str = ""
    game: GameOptions = GameOptions()
    victory: Victory = Victory()
    map: MapOptions = MapOptions()
    start: Start = Start()
    units: Annotated[dict[Name, UnitType], Meta(max_length=MAX_TYPES)] = {}
    scenario: Scenario | None = None
