"""The words that every layer shares. Nothing here imports Numba."""

from rtskit.model.bot import Bot, Settings
from rtskit.model.errors import InputError
from rtskit.model.map import Deposit, Map
from rtskit.model.observation import NEUTRAL, UNIT, Game, Observation, Refusal
from rtskit.model.orders import Order, Orders, Reason
from rtskit.model.rules import Rules

__all__ = [
    "NEUTRAL",
    "UNIT",
    "Bot",
    "Deposit",
    "Game",
    "InputError",
    "Map",
    "Observation",
    "Order",
    "Orders",
    "Reason",
    "Refusal",
    "Rules",
    "Settings",
]
