"""The bots that can be entered in a game, and what they say of themselves."""

import copy
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import msgspec

from rtskit.bots import BotRecipe, bot_names, load_bot
from rtskit.lab.results import Report
from rtskit.model import Bot

# A name, `name:key=value,…`, a file, a class, an instance or a recipe.
BotLike = Any


class Entrant(NamedTuple):
    name: str
    make: Callable[[], Bot]


def enter(bot: BotLike, *, copies: bool = False) -> Entrant:
    """With `copies`, an instance is copied for each game, so that no game affects another."""
    if isinstance(bot, Bot):
        return Entrant(type(bot).__name__, partial(copy.deepcopy, bot) if copies else lambda: bot)
    recipe: BotRecipe = load_bot(bot)
    return Entrant(recipe.name, recipe.make)


class SettingInfo(Report, frozen=True):
    name: str
    value: Any
    allowed: str  # such as "1 to 50" or "easy, medium, hard"
    meaning: str


class BotInfo(Report, frozen=True):
    name: str
    description: str
    settings: list[SettingInfo]


def list_bots() -> list[BotInfo]:
    """Every registered bot.

    >>> "commander" in [bot.name for bot in list_bots()]
    True
    """
    return [describe_bot(name) for name in bot_names()]


def describe_bot(bot: BotLike) -> BotInfo:
    """A bot's settings, with the values that this spec gives them."""
    recipe = load_bot(bot)
    settings = [
        _describe_setting(field, getattr(recipe.settings, field.name))
        for field in msgspec.structs.fields(recipe.settings)
    ]
    return BotInfo(recipe.name, recipe.description, settings)


def _describe_setting(field: msgspec.structs.FieldInfo, value: Any) -> SettingInfo:
    kind = msgspec.inspect.type_info(field.type)
    return SettingInfo(field.name, value, _allowed(kind), _meaning(kind))


def _meaning(kind: msgspec.inspect.Type) -> str:
    if isinstance(kind, msgspec.inspect.UnionType):
        return "".join(map(_meaning, kind.types))
    return str((getattr(kind, "extra_json_schema", None) or {}).get("description", ""))


def _allowed(kind: msgspec.inspect.Type) -> str:
    types = msgspec.inspect
    match kind:
        case types.Metadata():
            return _allowed(kind.type)
        case types.UnionType():
            return " or ".join(map(_allowed, kind.types))
        case types.LiteralType():
            return ", ".join(map(str, kind.values))
        case types.EnumType():
            return ", ".join(str(member.value) for member in kind.cls)
        case types.BoolType():
            return "true, false"
        case types.IntType() | types.FloatType():
            if kind.ge is not None and kind.le is not None:
                return f"{kind.ge:g} to {kind.le:g}"
            bounds = {">": kind.gt, ">=": kind.ge, "<": kind.lt, "<=": kind.le}
            stated = [f"{sign} {bound:g}" for sign, bound in bounds.items() if bound is not None]
            return ", ".join(stated) or "any number"
    return type(kind).__name__.removesuffix("Type").lower()
