"""rtskit bots"""

from typing import Annotated

from typer import Argument

from rtskit.cli import options
from rtskit.cli.output import print_json, print_table, reserving_stdout


def bots(
    bot: Annotated[str | None, Argument(metavar="BOT", help=f"{options.BOT_HELP}.")] = None,
    json: options.Json = False,
) -> None:
    """List the bots, or show one bot's settings."""
    if bot is None:
        _list(json)
    else:
        _show(bot, json)


def _list(json: bool) -> None:
    from rtskit.lab import list_bots

    with reserving_stdout(json):
        found = list_bots()
    if json:
        print_json({"bots": found})
        return
    print_table(["bot", "description"], ([info.name, info.description] for info in found))
    print("\n`rtskit bots NAME` shows a bot's settings. A .py file that defines a Bot plays too.")


def _show(bot: str, json: bool) -> None:
    from rtskit.lab import describe_bot

    with reserving_stdout(json):
        info = describe_bot(bot)
    if json:
        print_json(info)
        return
    print(f"{info.name}: {info.description}\n" if info.description else f"{info.name}\n")
    if not info.settings:
        print("It has no settings.")
        return
    rows = ([s.name, str(s.value), s.allowed, s.meaning] for s in info.settings)
    print_table(["setting", "value", "allowed", "meaning"], rows)
    print("\nSet them as BOT:key=value,key=value")
