"""rtskit: a toolkit for real-time-strategy game AI."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rtskit.lab import match, play, replay
    from rtskit.maps import load_map
    from rtskit.model import Bot, Game, InputError, Map, Observation, Order, Orders, Rules
    from rtskit.model.rules_file import load_rules
    from rtskit.sim import World

__all__ = [
    "Bot",
    "Game",
    "InputError",
    "Map",
    "Observation",
    "Order",
    "Orders",
    "Rules",
    "World",
    "load_map",
    "load_rules",
    "match",
    "play",
    "replay",
]

# Names load on first use, because importing NumPy and Numba takes a second that `--help` can't pay.
_HOMES = {
    "World": "sim",
    "load_map": "maps",
    "load_rules": "model.rules_file",
    "match": "lab",
    "play": "lab",
    "replay": "lab",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'rtskit' has no attribute {name!r}")
    return getattr(import_module(f"rtskit.{_HOMES.get(name, 'model')}"), name)


def __dir__() -> list[str]:
    return __all__
