import json
import os
import signal
import subprocess
import sys
import time

import pytest

import rtskit
from rtskit.bots import bot_names
from rtskit.cli import main
from rtskit.model.archive import read_archive, write_archive
from rtskit.model.rules_file import ruleset_names

RTSKIT = [sys.executable, "-m", "rtskit"]


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: (main(line.split()), *capfd.readouterr())


def write_bot(folder, body, name="bot.py"):
    head = "import os, time, rtskit\nclass Mine(rtskit.Bot):\n    def act(self, obs):\n"
    (folder / name).write_text(f"{head}        {body}\n")
    return str(folder / name)


def test_play_reports_what_python_does(run):
    code, out, _ = run("play skirmish rush idle --seed 4 --ticks 60 --income 1=2 --json")
    report = json.loads(out)
    result = rtskit.play("skirmish", ["rush", "idle"], seed=4, ticks=60, income={1: 2})
    assert code == 0 and report.keys() == set(result.keys()) and report["wall_seconds"] > 0
    for key in ("winners", "ticks", "game_seconds", "hash", "scores", "stats"):
        assert report[key] == result[key]


def test_the_rules_may_be_left_out_and_names_stay_text(run, tmp_path):
    write_bot(tmp_path, "pass", "[bold]:smile:.py")
    code, out, _ = run("play [bold]:smile:.py rush --ticks 8")
    assert code == 0 and out.startswith("skirmish")
    assert any(line.split()[:2] == ["0", "[bold]:smile:.py"] for line in out.splitlines())


def test_replay_verifies_or_exits_with_1(run):
    played = json.loads(run("play marines --ticks 40 --replay game.rtsr --json")[1])
    code, out, _ = run("replay game.rtsr --verify --json")
    assert code == 0 and json.loads(out).items() >= (played | {"verified": True}).items()
    header, arrays = read_archive("game.rtsr", "replay", 1, dict)
    header["options"]["seed"] += 1
    write_archive("game.rtsr", "replay", 1, header, arrays)
    code, _, err = run("replay game.rtsr --verify")
    assert code == 1 and "first differs at tick 0" in err
    write_archive("game.rtsr", "replay", 1, header | {"engine_version": -1}, arrays)
    code, out, _ = run("replay game.rtsr")
    assert code == 0 and "cannot be verified" in out


def test_match_prints_the_record(run):
    line = "match tanks idle idle --games 2 --ticks 8 --jobs 1"
    report = json.loads(run(f"{line} --json")[1])
    assert (report["wins"], report["draws"], report["losses"], report["score"]) == (0, 2, 0, 0.5)
    assert "50.0%" in run(line)[1]


def test_bots_and_their_settings_are_listed(run, tmp_path):
    assert [bot["name"] for bot in json.loads(run("bots --json")[1])["bots"]] == bot_names()
    (tmp_path / "tuned.py").write_text(
        "from typing import Annotated\nimport msgspec, rtskit, rtskit.model\n"
        "class Tuned(rtskit.Bot):\n"
        "    class Settings(rtskit.model.Settings):\n"
        "        squad: Annotated[int, msgspec.Meta(ge=1, le=50, description='Per attack')] = 12\n"
        "    def act(self, obs): pass\n"
    )
    assert "squad 7 1 to 50 Per attack" in " ".join(run("bots tuned.py:squad=7")[1].split())


@pytest.mark.parametrize("name", ruleset_names())
def test_rules_are_listed_shown_and_checked(run, name):
    assert name in run("rules")[1] and run("rules") == run("rules list")
    shown = run(f"rules show {name}")[1]
    assert all(unit in shown for unit in json.loads(run(f"rules show {name} --json")[1])["units"])
    assert json.loads(run(f"rules check {name} --json")[1])["valid"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("plya", "'play'"),
        ("play --sed 1", "--seed"),
        ("play --seed x", "--seed"),
        ("play --seed -1", "seed"),
        ("play skirmsh", "'skirmish'"),
        ("play skirmish comander", "'commander'"),
        ("play skirmish missing.py", "missing.py"),
        ("play gathering idle idle", "1 bot"),
        ("play --map junk.map", "junk.map"),
        ("play --scale 0", "scale"),
        ("play --income 2", "SEAT=FACTOR"),
        ("play --omniscient 7", "omniscient"),
        ("play --replay no/folder.rtsr", "cannot write"),
        ("match skirmish idle", "'B'"),
        ("match skirmish idle idle --games 0", "games"),
        ("replay junk.map", "junk.map"),
        ("bots nobody", "unknown bot"),
        ("rules check junk.map", "junk.map"),
    ],
)
def test_bad_input_gets_one_line(run, tmp_path, line, cause):
    (tmp_path / "junk.map").write_text("not what it seems")
    code, out, err = run(line)
    assert (code, out, err.count("\n")) == (2, "", 1) and cause in err


def test_help_loads_nothing_heavy():
    script = (
        "import sys; from rtskit.cli import main; main(['--help']); main(['play', '--help']);"
        "sys.exit(bool({'numpy', 'numba', 'rich'} & sys.modules.keys()))"
    )
    assert b"--replay" in subprocess.check_output([sys.executable, "-c", script])


@pytest.mark.parametrize("command", [["play"], ["match", "--games", "4", "--jobs", "2"]])
def test_what_a_bot_prints_stays_out_of_the_json(command, tmp_path):
    bot = write_bot(tmp_path, "print('chat'); os.write(1, b'raw')\nprint('loading')")
    line = [*RTSKIT, *command, "marines", bot, "idle", "--ticks", "8", "--json"]
    done = subprocess.run(line, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["rules"] == "marines"
    assert all(word in done.stderr for word in ("chat", "raw", "loading"))


def test_a_dead_worker_is_reported(run, tmp_path):
    write_bot(tmp_path, "os._exit(9)")
    code, _, err = run("match marines bot.py idle --games 4 --jobs 2")
    assert code == 1 and "died (exit code 9) during the games of seed" in err


@pytest.mark.skipif(sys.platform == "win32", reason="uses process groups")
@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_a_stopped_match_leaves_no_worker(how, tmp_path):
    bot = write_bot(tmp_path, "open(f'{os.getpid()}.busy', 'w'); time.sleep(600)")
    line = [*RTSKIT, "match", "marines", bot, "idle", "--jobs", "2"]
    process = subprocess.Popen(line, cwd=tmp_path, stderr=subprocess.PIPE, start_new_session=True)
    while len(list(tmp_path.glob("*.busy"))) < 2:
        assert process.poll() is None
        time.sleep(0.05)
    if how == "kill":
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGINT)
    _, err = process.communicate(timeout=30)  # a surviving worker would hold stderr open
    assert b"Traceback" not in err
    assert process.returncode == (-9 if how == "kill" else 130)


def test_a_name_that_the_terminal_cannot_show_is_escaped(tmp_path):
    (tmp_path / "a.toml").write_text('extends = "marines"\nname = "Zoë"', encoding="utf-8")
    command = [sys.executable, "-m", "rtskit", "rules", "show", tmp_path / "a.toml"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert b"Zo\\xeb" in subprocess.check_output(command, env=environment)
