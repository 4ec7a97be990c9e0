"""The `rtskit` command. Each command imports what it needs when it runs, to keep --help quick."""

import io
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from rtskit.cli import bots, map, match, play, replay, rules
from rtskit.cli.output import complain

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command()(play.play)
app.command()(match.match)
app.command()(replay.replay)
app.command()(bots.bots)
app.add_typer(map.app, name="map")
app.add_typer(rules.app, name="rules")


@app.callback(invoke_without_command=True)
def _top(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """A toolkit for real-time-strategy game AI. Start with: rtskit play"""
    if version:
        from importlib import metadata

        print("rtskit", metadata.version("rtskit"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code: 1 for a failure, 2 for bad input, 130 for Ctrl-C."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may hold what the terminal cannot show
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return app(arguments, prog_name="rtskit", standalone_mode=False) or 0
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        command = context.command_path if context else "rtskit"
        complain(f"{error.format_message()} (see `{command} --help`)")
        return 2
    except ValueError as error:
        from rtskit.model import InputError  # which loads NumPy

        if not isinstance(error, InputError):
            raise
        complain(str(error))
        return 2
