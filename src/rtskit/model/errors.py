"""The one error for bad input."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from numbers import Integral
from typing import Any


class InputError(ValueError):
    """A file, name or argument is wrong. The message is one line: the file, place and cause."""

    def __str__(self) -> str:
        # A name in the message may hold a line break, or a terminal's escape code.
        return "".join(c if c.isprintable() else repr(c)[1:-1] for c in super().__str__())


@contextmanager
def blaming(source: object) -> Iterator[None]:
    """Put the name of a file, or other source, before any `InputError` from the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is unknown, and offer the nearest known one, or else all of them.

    >>> unknown("unit", "Marin", ["marine", "tank"])
    "unknown unit 'Marin'; did you mean 'marine'?"
    """
    names = sorted(known)
    if near := get_close_matches(name.lower(), names, n=1):
        return f"unknown {what} {name!r}; did you mean {near[0]!r}?"
    return f"unknown {what} {name!r}; choose from: {', '.join(names) or '(none)'}"


def whole_number(what: str, value: Any, low: int, high: int) -> int:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{what} is a whole number from {low:,} to {high:,}, not {value!r}")
    return int(value)
