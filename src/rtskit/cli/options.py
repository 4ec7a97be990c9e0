"""Arguments that several commands share."""

from typing import Annotated, Any

from typer import Argument, BadParameter, Option

BOT_HELP = "A name, name:key=value,... or a .py file"

Rules = Annotated[str, Argument(metavar="RULES", help="A ruleset's name, or a TOML file.")]
Map = Annotated[
    str | None,
    Option("--map", metavar="FILE", help="A map. By default, one is made from the seed."),
]
Walls = Annotated[
    list[str] | None,
    Option(metavar="LAYER", help="The layer of a Tiled map that blocks. Repeatable."),
]
Scale = Annotated[
    int | None,
    Option(
        metavar="N",
        help="Divide the map's sides by N; 1 keeps it whole. By default, bare terrain is reduced "
        "to about 128 tiles.",
    ),
]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same result.")]
Ticks = Annotated[
    int | None, Option(metavar="N", help="The time limit, in place of the ruleset's.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]


def map_source(map: str | None, walls: list[str] | None) -> Any:
    """What to pass on as `map=`."""
    if not walls:
        return map
    if map is None:
        raise BadParameter("--walls needs a Tiled map")
    from rtskit.maps import load_map

    return load_map(map, walls)
