"""Reading a rival's opening from what the scout sees."""

from typing import Literal

from rtskit.ai.knowledge import Knowledge
from rtskit.ai.situation import Situation, of_role
from rtskit.ai.tactics.scouting import lookout

Opening = Literal["army first", "no army", "unclear"]

FRESH_SECONDS = 14  # for which a look at a rival with no soldiers can be trusted
WATCH_SHARE = 0.75  # of the opening, after which the scout goes to see its outcome


def should_watch(now: Situation, known: Knowledge, opening_workers: int) -> bool:
    """Until a producer has been seen, the scout does better to look for a second base."""
    late = len(now.workers) >= WATCH_SHARE * opening_workers
    return late and bool(len(of_role(now.enemy_buildings, known.roles.producer)))


def judge_opening(now: Situation, known: Knowledge, opening_workers: int) -> Opening | None:
    """None while it is too soon to tell. Time is counted in the player's own workers."""
    if len(now.workers) >= opening_workers + 2 or not len(now.workers):  # it began in mid-game
        return "unclear"
    if known.enemies.sightings @ known.roles.soldier:
        return "army first"
    if len(now.workers) < opening_workers:
        return None
    unwatched = now.tick - known.explored.last_seen(lookout(now, known))
    fresh = unwatched <= known.rules.ticks(FRESH_SECONDS)
    return "no army" if fresh and should_watch(now, known, opening_workers) else "unclear"
