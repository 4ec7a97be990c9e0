"""From the text that names a bot to its class and settings."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from rtskit.bots.python_file import load_bot_class, showing_traceback
from rtskit.model import Bot, InputError
from rtskit.model.errors import blaming, unknown
from rtskit.model.schema import convert

GROUP = "rtskit.bots"  # the entry-point group in which other packages register bots

BUILT_IN = {
    "commander": "rtskit.bots.commander:Commander",
    "expand": "rtskit.bots.sparring:Expand",
    "idle": "rtskit.bots.idle:Idle",
    "rush": "rtskit.bots.sparring:Rush",
    "turtle": "rtskit.bots.sparring:Turtle",
}

# A path may hold colons of its own, so settings start at the colon that follows ".py".
_FILE = re.compile(r"(.*?\.py)(?::(.*))?", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class BotRecipe:
    """A checked bot and its settings. It can be pickled for another process."""

    name: str  # the text that it was loaded from, or the name of the class
    bot_class: type[Bot]
    settings: Any
    folder: Path | None = None  # what `name` is relative to, if it names a file

    @property
    def description(self) -> str:
        """The first line of the class's own docstring."""
        return (self.bot_class.__doc__ or "").strip().partition("\n")[0]

    def make(self) -> Bot:
        """A fresh bot, for one game."""
        # An author's own __init__ need not take settings.
        if "settings" in inspect.signature(self.bot_class).parameters:
            return self.bot_class(settings=self.settings)
        bot = self.bot_class()
        bot.settings = self.settings
        return bot

    def __reduce__(self) -> tuple[Callable[..., "BotRecipe"], tuple[Any, ...]]:
        if self.folder:  # another process cannot import a file's classes by name
            return _from_text, (self.name, self.folder)
        return BotRecipe, (self.name, self.bot_class, self.settings)


def bot_names() -> list[str]:
    """The built-in bots, and those that installed packages register."""
    return sorted(_registered())


def load_bot(spec: str | Path | type[Bot] | BotRecipe) -> BotRecipe:
    """Find a bot by `name`, `name:key=value,…`, `file.py`, `file.py:key=value,…` or class.

    >>> load_bot("idle").description
    'Gives no orders. Its units still fire at what comes in range.'
    """
    if isinstance(spec, BotRecipe):
        return spec
    if isinstance(spec, str | Path):
        return _from_text(str(spec), Path.cwd())
    return _recipe(getattr(spec, "__name__", type(spec).__name__), spec, "")


def _registered() -> dict[str, EntryPoint]:
    installed = {point.name.lower(): point for point in entry_points(group=GROUP)}
    return installed | {name: EntryPoint(name, home, GROUP) for name, home in BUILT_IN.items()}


def _from_text(text: str, folder: Path) -> BotRecipe:
    if file := _FILE.fullmatch(text):
        path = Path(file[1]) if folder == Path.cwd() else folder / file[1]
        return _recipe(text, load_bot_class(path), file[2] or "", folder)
    name, _, settings = text.partition(":")
    registered = _registered()
    point = registered.get(name.strip().lower())
    if point is None:
        raise InputError(unknown("bot", name, registered))
    with showing_traceback(f"{name} ({point.value})"):
        bot_class = point.load()
    return _recipe(text, bot_class, settings)


def _recipe(name: str, bot_class: Any, settings: str, folder: Path | None = None) -> BotRecipe:
    with blaming(name):
        if not (isinstance(bot_class, type) and issubclass(bot_class, Bot)):
            raise InputError("a bot is a name, a .py file or a subclass of rtskit.Bot")
        if inspect.isabstract(bot_class):
            missing = min(bot_class.__abstractmethods__)
            raise InputError(f"class {bot_class.__name__} has no `{missing}` method")
        if not hasattr(bot_class.Settings, "__struct_fields__"):
            raise InputError(f"{bot_class.__name__}.Settings must extend rtskit.model.Settings")
        values = convert(_parse_settings(settings), bot_class.Settings, strict=False)
    return BotRecipe(name, bot_class, values, folder)


def _parse_settings(text: str) -> dict[str, str]:
    values: dict[str, str] = {}
    for item in filter(str.strip, text.split(",")):
        key, equals, value = (part.strip() for part in item.partition("="))
        if not (key and equals):
            raise InputError(f"a setting is written key=value, not {item.strip()!r}")
        if key in values:
            raise InputError(f"{key} is set twice")
        values[key] = value
    return values
