"""The bots that come with rtskit, and how any bot is found. Importing this loads no Numba."""

from rtskit.bots.registry import BotRecipe, bot_names, load_bot

__all__ = ["BotRecipe", "bot_names", "load_bot"]
