import numpy as np
import pytest
from scipy.stats import binomtest

from rtskit.lab import score_interval


def pairs(kind, score, count, random):
    """Pairs of games with the given true score."""
    rolls = random.random((count, 2))
    if kind == "the map decides":
        return rolls[:, [0, 0]] < score
    if kind == "the seat matters":
        edge = 0.7 * min(score, 1 - score)
        return rolls < [score + edge, score - edge]
    if kind == "draws":
        return ((rolls < score) * 1.0 + (random.random((count, 2)) < score)) / 2
    return rolls < score


def coverage(kind, scores, count, trials=300):
    random = np.random.default_rng(1)
    covered = []
    for score in np.repeat(scores, trials):
        low, high = score_interval(pairs(kind, score, count, random).tolist())
        covered.append(low <= score <= high)
    return np.mean(covered)


@pytest.mark.parametrize("kind", ["independent", "the map decides", "the seat matters", "draws"])
def test_covers_the_truth_95_times_in_100(kind):
    assert 0.93 <= coverage(kind, np.linspace(0.1, 0.9, 9), 50) <= 0.975


@pytest.mark.parametrize("kind", ["independent", "the map decides"])
@pytest.mark.parametrize("count", [2, 5, 50])
def test_few_games_and_lopsided_scores_are_not_overtrusted(kind, count):
    assert coverage(kind, [0.01, 0.03, 0.05, 0.3, 0.5, 0.9, 0.98], count) >= 0.93


@pytest.mark.parametrize("wins", [0, 7, 20])
def test_identical_twins_count_as_one_game(wins):
    expected = binomtest(wins, 20).proportion_ci(method="wilson")
    groups = [(1, 1)] * wins + [(0, 0)] * (20 - wins)
    assert score_interval(groups) == pytest.approx(tuple(expected), abs=1e-6)


def test_pairs_that_all_split_leave_some_doubt():
    low, high = score_interval([(1, 0)] * 50)
    assert 0.45 < low < 0.48 and 0.52 < high < 0.55
