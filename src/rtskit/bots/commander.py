"""The bot to beat."""

from rtskit.ai.strategy.adaptive import AdaptiveSettings, AdaptiveStrategy
from rtskit.bots.assembly import AssembledBot


class Commander(AssembledBot):
    """Scouts, grows as fast as is safe, and attacks when it is the stronger."""

    Settings = AdaptiveSettings

    def strategy(self) -> AdaptiveStrategy:
        return AdaptiveStrategy(self.settings)
