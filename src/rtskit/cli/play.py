"""rtskit play"""

from typing import Annotated

from typer import Argument, BadParameter, Option

from rtskit.cli import options
from rtskit.cli.output import print_game, print_json, reserving_stdout

DEFAULT_RULES = "skirmish"


def play(
    rules: options.Rules = DEFAULT_RULES,
    bots: Annotated[
        list[str] | None,
        Argument(metavar="BOT", help=f"{options.BOT_HELP}, for each seat. Default: commander."),
    ] = None,
    map: options.Map = None,
    walls: options.Walls = None,
    scale: options.Scale = None,
    seed: options.Seed = 0,
    ticks: options.Ticks = None,
    replay: Annotated[
        str | None, Option(metavar="FILE", help="Record the game to this .rtsr file.")
    ] = None,
    omniscient: Annotated[
        list[int] | None, Option(metavar="SEAT", help="Let a seat see through fog. Repeatable.")
    ] = None,
    income: Annotated[
        list[str] | None,
        Option(metavar="SEAT=FACTOR", help="Multiply what a seat gathers. Repeatable."),
    ] = None,
    json: options.Json = False,
) -> None:
    """Play one game.

    For example: rtskit play skirmish commander rush --replay game.rtsr
    """
    factors = _parse_income(income or [])
    if _names_a_bot(rules):
        rules, bots = DEFAULT_RULES, [rules, *(bots or [])]
    from rtskit import lab

    with reserving_stdout(json):
        result = lab.play(
            rules,
            bots,
            map=options.map_source(map, walls),
            scale=scale,
            seed=seed,
            ticks=ticks,
            replay=replay,
            omniscient=omniscient or (),
            income=factors,
        )
    if json:
        print_json(result)
        return
    print_game(result)
    if replay:
        print(f"Replay saved to {replay}")


def _names_a_bot(word: str) -> bool:
    """RULES may be left out, so the first word can be either."""
    from rtskit.bots import bot_names
    from rtskit.model.rules_file import ruleset_names

    word = word.lower()
    if word in ruleset_names():
        return False
    return word.endswith(".py") or ".py:" in word or word.partition(":")[0] in bot_names()


def _parse_income(items: list[str]) -> dict[int, float]:
    factors = {}
    for item in items:
        seat, _, factor = item.partition("=")
        try:
            factors[int(seat)] = float(factor)
        except ValueError:
            raise BadParameter(f"--income is SEAT=FACTOR, such as 1=1.5, not {item!r}") from None
    if len(factors) < len(items):
        raise BadParameter("--income names a seat twice")
    return factors
