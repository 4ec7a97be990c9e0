"""rtskit map"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Context, Option, Typer

from rtskit.cli import options
from rtskit.cli.output import print_json, print_table

if TYPE_CHECKING:
    from rtskit.model import Map, Rules

app = Typer()

File = Annotated[str, Argument(metavar="MAP", help="A Tiled, Moving AI, PNG or NumPy file.")]
RulesOption = Annotated[
    str, Option("--rules", metavar="RULES", help="The game that the map is for.")
]
Players = Annotated[int | None, Option(metavar="N", help="By default, the ruleset's number.")]
Force = Annotated[bool, Option("--force", help="Replace the output file if it exists.")]


@app.callback(invoke_without_command=True)
def map(context: Context) -> None:
    """Make, check and draw maps."""
    if context.invoked_subcommand is None:
        print(context.get_help())


@app.command()
def new(
    out: Annotated[
        str, Argument(metavar="OUT", help="A .tmj file; .png and .npy keep only the walls.")
    ],
    rules: RulesOption = "skirmish",
    players: Players = None,
    kind: Annotated[
        str, Option("--kind", metavar="KIND", help="open, rich, poor, narrow, cliffs or islands.")
    ] = "open",
    seed: options.Seed = 0,
    size: Annotated[
        int | None, Option(metavar="N", help="Tiles a side. By default, to suit the players.")
    ] = None,
    mirror: Annotated[bool, Option(help="Whether every player's ground is the same.")] = True,
    force: Force = False,
    json: options.Json = False,
) -> None:
    """Generate a fair map."""
    from rtskit.maps import new_map, save_map
    from rtskit.maps.files import check_savable, is_tiled
    from rtskit.model.rules_file import load_rules

    check_savable(out)
    if Path(out).exists() and Path(out).stat().st_size and not force:
        raise BadParameter(f"{out} exists, and may hold your edits; --force replaces it")
    loaded = load_rules(rules)
    count = loaded.spec.game.players if players is None else players
    made = new_map(loaded, count, kind.lower(), seed, symmetric=mirror, size=size)
    save_map(made, out)
    if json:
        print_json({"file": out, "kind": made.name} | _outline(made))
        return
    print(f"Wrote {out}: {made.name}, {made.width} × {made.height}, for {len(made.starts)}")
    if not is_tiled(out):
        print("It holds only the walls. A .tmj file keeps the starts, resources and heights too.")


@app.command()
def check(
    file: File,
    rules: RulesOption = "skirmish",
    players: Players = None,
    seed: options.Seed = 0,
    walls: options.Walls = None,
    scale: options.Scale = None,
    json: options.Json = False,
) -> None:
    """Measure how fair a map is. One that lacks starts or resources gets them as in `play`."""
    from rtskit.maps import check_map, load_map
    from rtskit.model.errors import blaming
    from rtskit.model.rules_file import load_rules

    loaded, found = load_rules(rules), load_map(file, walls or ())
    count = players or min(len(found.starts), loaded.spec.game.max_players) or None
    played = _as_played(loaded, file, walls, count, seed, scale)
    furnished = (played.starts, played.deposits) != (found.starts, found.deposits)
    found = played
    if players and players < len(found.starts):
        found = replace(found, starts=found.starts[:players], outposts=found.outposts[:players])
    with blaming(file):
        report = check_map(found, loaded)
    if json:
        verdict = {"fair": report.fair, "faults": report.faults, "seats": report.seats}
        print_json(verdict | {"furnished": furnished} | _outline(found))
        return
    print(f"{file}: {'fair' if report.fair else 'not fair'}")
    if furnished:
        print(f"It was set up as for play, at {found.width} × {found.height}, seed {seed}.")
    print()
    print_table(
        ["seat", "land", "resources", "walk to resources", "walk to rival", "reaches all"],
        (
            [
                *(index, round(seat.land), round(seat.resources)),
                *(_tiles(seat.resource_distance), _tiles(seat.rival_distance)),
                "yes" if seat.reaches_all else "no",
            ]
            for index, seat in enumerate(report.seats)
        ),
    )
    if report.faults:
        print("", *report.faults, sep="\n")


@app.command()
def show(
    file: File,
    out: Annotated[
        str | None, Option("--out", "-o", metavar="FILE", help="By default, NAME.picture.png.")
    ] = None,
    mesh: Annotated[bool, Option("--mesh", help="Draw the navmesh.")] = False,
    regions: Annotated[bool, Option("--regions", help="Colour the regions.")] = False,
    chokes: Annotated[bool, Option("--chokes", help="Mark the choke points.")] = False,
    sites: Annotated[bool, Option("--sites", help="Mark the base sites.")] = False,
    influence: Annotated[bool, Option("--influence", help="Colour each start's reach.")] = False,
    force: Force = False,
    rules: RulesOption = "skirmish",
    players: Players = None,
    seed: options.Seed = 0,
    walls: options.Walls = None,
    scale: options.Scale = None,
    json: options.Json = False,
) -> None:
    """Draw a map as a PNG.

    For --sites or --influence, one with no starts is drawn as `play` would set it up.
    """
    from rtskit.maps import load_map
    from rtskit.model.files import check_writable
    from rtskit.model.rules_file import load_rules

    found = load_map(file, walls or ())
    out = out or f"{Path(file).stem}.picture.png"
    if Path(out).suffix.lower() != ".png":
        raise BadParameter(f"{out}: the picture is a PNG, so its name ends in .png")
    check_writable(out)
    if Path(out).exists() and Path(out).samefile(file):
        raise BadParameter(f"{out} is the map itself")
    from rtskit.viewer import map_picture
    from rtskit.viewer.picture import is_picture

    if Path(out).exists() and Path(out).stat().st_size and not (force or is_picture(out)):
        raise BadParameter(f"{out} exists, and is not a picture from rtskit; --force replaces it")
    if scale not in (None, 1) or (not found.starts and (sites or influence or players)):
        found = _as_played(load_rules(rules), file, walls, players, seed, scale)
    wanted = {"mesh": mesh, "regions": regions, "chokes": chokes, "sites": sites}
    overlays = [name for name, on in (wanted | {"influence": influence}).items() if on]
    map_picture(found, overlays).save(out)
    if json:
        print_json({"file": out} | _outline(found))
    else:
        print(f"Wrote {out}")


def _as_played(
    rules: "Rules",
    file: str,
    walls: list[str] | None,
    players: int | None,
    seed: int,
    scale: int | None,
) -> "Map":
    from rtskit.maps import map_for_play

    return map_for_play(rules, options.map_source(file, walls), players, seed, scale)


def _outline(found: "Map") -> dict[str, Any]:
    return {"width": found.width, "height": found.height, "players": len(found.starts)}


def _tiles(walk: float | None) -> str:
    return "none" if walk is None else f"{walk:,.1f}"
