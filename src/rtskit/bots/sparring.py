"""Sparring partners: the commander's economy and tactics, each under one fixed strategy."""

from rtskit.ai.strategy.fixed import (
    ArmyFirst,
    AttackSize,
    Bases,
    EarlyBases,
    FixedSettings,
    FixedStrategy,
    Workers,
)
from rtskit.bots.assembly import AssembledBot


class SparringBot(AssembledBot):
    Settings = FixedSettings

    def strategy(self) -> FixedStrategy:
        return FixedStrategy(self.settings)


class Rush(SparringBot):
    """Makes soldiers before anything else, and attacks with the first handful."""

    class Settings(FixedSettings, frozen=True):
        workers: Workers = 20
        army_first: ArmyFirst = True
        attack_size: AttackSize = 6


class Turtle(SparringBot):
    """Mines one base at a time, and stays at home until its army is large."""

    class Settings(FixedSettings, frozen=True):
        attack_size: AttackSize = 60


class Expand(SparringBot):
    """Takes more bases first, and attacks with what they pay for."""

    class Settings(FixedSettings, frozen=True):
        workers: Workers = 70
        bases: Bases = 3
        early_bases: EarlyBases = 2
        attack_size: AttackSize = 40
