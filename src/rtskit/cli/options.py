"""Arguments that several commands share."""

from typing import Annotated

from typer import Argument, Option

BOT_HELP = "A name, name:key=value,... or a .py file"

Rules = Annotated[str, Argument(metavar="RULES", help="A ruleset's name, or a TOML file.")]
Map = Annotated[
    str | None,
    Option("--map", metavar="FILE", help="A map. By default, one is made from the seed."),
]
Scale = Annotated[
    int | None,
    Option(
        metavar="N",
        help="Divide the map's sides by N; 1 plays it whole. By default, to about 128 tiles.",
    ),
]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same result.")]
Ticks = Annotated[
    int | None, Option(metavar="N", help="The time limit, in place of the ruleset's.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
