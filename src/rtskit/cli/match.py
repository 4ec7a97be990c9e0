"""rtskit match"""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from rtskit.cli import options
from rtskit.cli.output import complain, print_json, print_table, reserving_stdout

if TYPE_CHECKING:
    from rtskit.lab.results import MatchResult, Tally


def match(
    rules: options.Rules,
    a: Annotated[str, Argument(metavar="A", help=f"{options.BOT_HELP}. The score is this bot's.")],
    b: Annotated[str, Argument(metavar="B", help="Its opponent.")],
    games: Annotated[int, Option(metavar="N", help="Played in pairs, with seats swapped.")] = 100,
    seed: options.Seed = 0,
    map: options.Map = None,
    walls: options.Walls = None,
    scale: options.Scale = None,
    ticks: options.Ticks = None,
    jobs: Annotated[
        int | None, Option(metavar="N", help="Processes to use. By default, one for each core.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Compare two bots over many games.

    For example: rtskit match skirmish my_bot.py rush --games 200
    """
    from rtskit import lab

    try:
        with reserving_stdout(json):
            result = lab.match(
                rules,
                a,
                b,
                games=games,
                seed=seed,
                map=options.map_source(map, walls),
                scale=scale,
                ticks=ticks,
                jobs=jobs,
            )
    except lab.WorkerDied as error:
        complain(str(error))
        raise Exit(1) from None
    if json:
        print_json(result)
    else:
        _print_match(result)


def _print_match(result: "MatchResult") -> None:
    print(f"{result.a} v {result.b}: {result.rules}, seed {result.seed}\n")
    rows = [_row("games", result), *([_row("pairs", result.pairs)] if result.pairs else [])]
    print_table([result.a, "won", "drawn", "lost", "score", "95% interval"], rows)
    print()
    if result.wins_by_razing:
        print(f"Wins by razing: {result.wins_by_razing:,} of {result.wins:,}.")
    for bot, count in zip((result.a, result.b), result.forfeits, strict=True):
        if count:
            print(f"{bot} forfeited {count:,} of {result.games:,}.")
    low, high = result.ci
    if low <= 0.5 <= high:
        print("These games do not show which bot is stronger.")
    else:
        print(f"{result.a if low > 0.5 else result.b} is stronger.")


def _row(label: str, tally: "Tally") -> list[object]:
    interval = "{:.1%} to {:.1%}".format(*tally.ci)
    return [label, tally.wins, tally.draws, tally.losses, f"{tally.score:.1%}", interval]
