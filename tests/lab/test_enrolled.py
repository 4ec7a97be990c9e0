"""Every registered ruleset and bot takes these tests."""

import json
import os
import subprocess
import sys

import pytest

import rtskit
from rtskit.bots import bot_names
from rtskit.model.rules_file import ruleset_names

TICKS = 300
ENTRIES = [(rules, bot) for rules in ruleset_names() for bot in bot_names()]

ELSEWHERE = """
import json, sys, rtskit
print(json.dumps([rtskit.play(**game).hash for game in json.loads(sys.argv[1])]))
"""


def game_of(rules, bot):
    seats = rtskit.load_rules(rules).spec.game.players
    return {"rules": rules, "bots": [bot] * seats, "seed": 11, "ticks": TICKS}


def test_another_process_gives_the_same_hashes():
    games = [game_of(*entry) for entry in ENTRIES]
    command = [sys.executable, "-c", ELSEWHERE, json.dumps(games)]
    elsewhere = subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": "random"})
    here = {entry: rtskit.play(**game_of(*entry)).hash for entry in ENTRIES}
    assert here == dict(zip(ENTRIES, json.loads(elsewhere), strict=True))


@pytest.mark.parametrize(("rules", "bot"), ENTRIES)
def test_jobs_change_nothing(rules, bot):
    one, two = (rtskit.match(rules, bot, "idle", games=3, ticks=80, jobs=jobs) for jobs in (1, 2))
    assert one == two
    assert one.forfeits == (0, 0)


@pytest.mark.parametrize(("rules", "bot"), ENTRIES)
def test_a_replay_verifies(rules, bot, tmp_path):
    result = rtskit.play(**game_of(rules, bot), replay=tmp_path / "game.rtsr")
    assert not result.forfeits
    assert rtskit.replay(tmp_path / "game.rtsr", verify=True).result == result
