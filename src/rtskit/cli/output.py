"""Printing. Users' text is never read as markup."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rtskit.lab import GameResult


def complain(message: str) -> None:
    print("rtskit:", " ".join(message.splitlines()), file=sys.stderr)


def print_json(report: Any) -> None:
    import msgspec

    sys.stdout.buffer.write(msgspec.json.encode(report) + b"\n")


@contextmanager
def reserving_stdout(wanted: bool) -> Iterator[None]:
    """Send to stderr whatever bots print, from other processes and native code too."""
    if not wanted:
        yield
        return
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, heading in enumerate(headings):
        numeric = all(type(row[column]) is int for row in rows)
        table.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(f"{cell:,}" if type(cell) is int else str(cell) for cell in row))
    width = None if sys.stdout.isatty() else 200
    Console(markup=False, emoji=False, highlight=False, width=width).print(table)


def clock(seconds: float) -> str:
    """
    >>> clock(754.9)
    '12:34'
    """
    return "{}:{:02}".format(*divmod(int(seconds), 60))


_COLUMNS = {
    "gathered": "gathered",
    "units_made": "trained",
    "units_killed": "killed",
    "units_lost": "lost",
    "buildings_made": "built",
    "buildings_razed": "razed",
}


def print_game(result: "GameResult") -> None:
    print(f"{result.rules} on {result.map or 'an unnamed map'}, seed {result.seed}")
    print(_verdict(result), end="\n\n")
    shown = [name for name in _COLUMNS if any(stats.get(name) for stats in result.stats)]
    print_table(
        ["seat", "bot", "score", *(_COLUMNS[name] for name in shown)],
        (
            [seat, bot, result.scores[seat], *(result.stats[seat].get(name, 0) for name in shown)]
            for seat, bot in enumerate(result.bots)
        ),
    )
    print()
    for seat in result.omniscient:
        print(f"Seat {seat} saw through fog.")
    for seat, factor in result.income.items():
        print(f"Seat {seat} had {factor:g} times the income.")
    for forfeit in result.forfeits:
        print(f"Seat {forfeit.seat} forfeited at tick {forfeit.tick:,}: {forfeit.error}")
    print(f"{result.ticks:,} ticks in {result.wall_seconds:.2f} s, hash {result.hash}")


def _verdict(result: "GameResult") -> str:
    time = clock(result.game_seconds)
    how = {
        "razed": f"by razing at {time}",
        "time limit": f"at the time limit, {time}",
        "forfeit": f"by forfeit at {time}",
    }[result.ending]
    if result.winners:
        names = " and ".join(f"{result.bots[seat]} (seat {seat})" for seat in result.winners)
        return f"{names} won {how}"
    return f"{'Ended' if len(result.bots) == 1 else 'A draw'} {how}"
