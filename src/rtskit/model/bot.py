"""The interface that every bot implements."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import msgspec

from rtskit.model.observation import Game, Observation
from rtskit.model.orders import Orders


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A bot's tunable numbers. Declare each with its range and meaning:

    `squad: Annotated[int, Meta(ge=1, le=50, description="Soldiers per attack")] = 12`
    """


class Bot(ABC):
    """A player. One instance plays one game, and may be started at any point of it."""

    Settings: ClassVar[type[Any]] = Settings  # a bot with settings nests its own subclass here
    settings: Any

    def __init__(self, settings: Any = None) -> None:
        self.settings = self.Settings() if settings is None else settings

    def start(self, game: Game) -> None:  # noqa: B027 (optional on purpose)
        """Prepare, once, before the first `act`."""

    @abstractmethod
    def act(self, obs: Observation) -> Orders:
        """Answer what the player sees."""
