"""rtskit replay"""

from typing import Annotated

from typer import Argument, Exit, Option

from rtskit.cli import options
from rtskit.cli.output import complain, print_game, print_json


def replay(
    file: Annotated[str, Argument(metavar="FILE", help="A .rtsr file from `play --replay`.")],
    verify: Annotated[
        bool, Option("--verify", help="Play its orders again; exit with 1 if the game differs.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Show or verify a recorded game."""
    from rtskit import lab

    opened = lab.replay(file)
    mismatch = None
    if verify:
        try:
            opened.verify()
        except lab.ReplayMismatch as error:
            complain(str(error))
            mismatch = {"tick": error.tick, "fields": error.fields}
    if json:
        report = {
            "engine_version": opened.engine_version,
            "verifiable": opened.verifiable,
            "verified": verify and not mismatch,
            "mismatch": mismatch,
        }
        print_json(dict(opened.result) | report)
    elif not mismatch:
        print_game(opened.result)
        if verify:
            print("Verified: the same orders give the same game.")
        elif not opened.verifiable:
            print(f"Recorded by engine version {opened.engine_version}, so it cannot be verified.")
    if mismatch:
        raise Exit(1)
