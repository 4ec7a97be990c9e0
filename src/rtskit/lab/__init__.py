"""Playing games, comparing bots, and replays."""

from rtskit.lab.entrants import BotInfo, SettingInfo, describe_bot, list_bots
from rtskit.lab.games import play
from rtskit.lab.interval import score_interval
from rtskit.lab.loop import GameLoop, Watcher
from rtskit.lab.matches import match
from rtskit.lab.replays import Replay, ReplayMismatch, replay
from rtskit.lab.results import Forfeit, GameResult, MatchGame, MatchResult
from rtskit.lab.workers import WorkerDied

__all__ = [
    "BotInfo",
    "Forfeit",
    "GameLoop",
    "GameResult",
    "MatchGame",
    "MatchResult",
    "Replay",
    "ReplayMismatch",
    "SettingInfo",
    "Watcher",
    "WorkerDied",
    "describe_bot",
    "list_bots",
    "match",
    "play",
    "replay",
    "score_interval",
]
