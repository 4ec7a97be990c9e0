"""How far a score can be trusted."""

import math
from collections.abc import Sequence

Z_95 = 1.959964

# Imagined groups of the greatest possible spread, so that a few alike ones prove no certainty.
_CAUTIOUS_GROUPS = 2


def score_interval(groups: Sequence[Sequence[float]]) -> tuple[float, float]:
    """A 95% interval on the mean of scores from 0 to 1, which come in independent groups.

    The two games of a pair share a map, so they are one group. This is Wilson's (1927) interval
    at the effective sample size: the number of groups, raised as far as their means spread less
    than coin flips would. At a score of 0 or 1 nothing shows the spread, and each group counts
    as one game.

    >>> [round(end, 2) for end in score_interval([(1, 1)] * 10)]
    [0.72, 1.0]
    >>> [round(end, 2) for end in score_interval([(1, 0), (1, 1)] * 25)]
    [0.67, 0.82]
    """
    games = sum(len(group) for group in groups)
    score = sum(sum(group) for group in groups) / games
    mean_size = games / len(groups)
    spread = sum(((sum(group) - score * len(group)) / mean_size) ** 2 for group in groups)
    coin_spread = len(groups) * score * (1 - score)
    caution = _CAUTIOUS_GROUPS / 4
    size = len(groups) * (coin_spread + caution) / (spread + caution)
    pull = Z_95**2 / size
    centre = (score + pull / 2) / (1 + pull)
    radius = math.sqrt(pull * score * (1 - score) + pull**2 / 4) / (1 + pull)
    # Rounding must not push an end past the score, or out of 0 to 1.
    return min(score, max(0.0, centre - radius)), max(score, min(1.0, centre + radius))
