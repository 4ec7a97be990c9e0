"""The bot that does nothing."""

from rtskit.model import Bot, Observation, Orders


class Idle(Bot):
    """Gives no orders. Its units still fire at what comes in range."""

    def act(self, obs: Observation) -> Orders:
        return Orders(wait=obs.game.tick_limit)
