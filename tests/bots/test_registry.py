import pickle
import subprocess
import sys

import pytest

from rtskit import Bot, InputError, Orders
from rtskit.bots import bot_names, load_bot

BOT = """
from __future__ import annotations
from dataclasses import dataclass
from typing import Annotated
from msgspec import Meta
import rtskit
from rtskit.model import Settings

@dataclass
class Memory:
    seen: int = 0

class Mine(rtskit.Bot):
    '''Waits.

    And no more.'''

    class Settings(Settings, frozen=True):
        squad: Annotated[int, Meta(ge=1, le=50)] = 12
        bold: bool = False

    def act(self, obs):
        return rtskit.Orders()
"""


class OwnInit(Bot):
    def __init__(self):
        self.count = 0

    def act(self, obs):
        return Orders()


def write(folder, text, name="bot.py"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_bytes(text.encode())
    return str(folder / name)


def run_python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, check=True, **options)


def test_names_are_listed_and_rejected_without_numba():
    run_python(
        "import sys, contextlib, rtskit.bots as b\n"
        "assert 'commander' in b.bot_names()\n"
        "with contextlib.suppress(ValueError): b.load_bot('nobody')\n"
        "assert 'numba' not in sys.modules"
    )


@pytest.mark.parametrize("name", bot_names())
def test_every_bot_is_described_and_its_settings_have_meanings(name):
    import msgspec

    recipe = pickle.loads(pickle.dumps(load_bot(name.upper())))
    assert recipe.description
    assert recipe.make() is not recipe.make()
    for field in msgspec.inspect.type_info(type(recipe.settings)).fields:
        assert field.type.extra_json_schema["description"]


def test_settings_override_the_bots_own_defaults():
    settings = load_bot("rush: attack_size=9 , army_first=false").make().settings
    assert (settings.attack_size, settings.army_first) == (9, False)
    assert settings.workers == load_bot("rush").settings.workers


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("comander", "did you mean 'commander'"),
        ("", "unknown bot ''"),
        ("rush:atack_size=3", "did you mean 'attack_size'"),
        ("rush:attack_size=0", "attack_size: Expected `int` >= 1"),
        ("rush:attack_size=many", "attack_size: Expected `int`"),
        ("rush:crowding=nan", "crowding"),
        ("rush:attack_size", "key=value"),
        ("rush:bases=1,bases=2", "bases is set twice"),
        ("missing.py", "missing.py: cannot read"),
        (int, "subclass of rtskit.Bot"),
    ],
)
def test_a_bad_spec_gets_one_line(spec, message):
    with pytest.raises(InputError, match=message) as error:
        load_bot(spec)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("text", [BOT, "\ufeff" + BOT.replace("\n", "\r\n")])
def test_a_file_gives_its_bot_here_and_in_another_process(tmp_path, text, monkeypatch):
    write(tmp_path / "a:b", text)
    monkeypatch.chdir(tmp_path)
    recipe = load_bot("a:b/bot.py:squad=3,bold=true")
    assert (recipe.description, recipe.make().settings.squad) == ("Waits.", 3)
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).make().settings)"
    done = run_python(code, input=pickle.dumps(recipe), cwd=tmp_path.parent)
    assert b"squad=3, bold=True" in done.stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from rtskit.bots.idle import Idle", "defines no subclass"),
        (BOT + "class A(Mine): pass\nclass B(Mine): pass", r"several bots \(A, B\)"),
        ("import rtskit\nclass A(rtskit.Bot): pass", "no `act` method"),
        ("x = 1\ndef (", "bot.py: line 2: "),
        ("", "empty"),
    ],
)
def test_a_bad_file_gets_one_line(tmp_path, capsys, text, message):
    with pytest.raises(InputError, match=message):
        load_bot(write(tmp_path, text))
    assert not capsys.readouterr().err


def test_a_base_class_in_the_file_is_not_a_second_bot(tmp_path):
    assert load_bot(write(tmp_path, BOT + "class Last(Mine): pass")).bot_class.__name__ == "Last"


def test_the_author_sees_where_loading_failed(tmp_path, capsys):
    with pytest.raises(InputError, match="ZeroDivisionError"):
        load_bot(write(tmp_path, "\nratio = 1 / 0"))
    shown = capsys.readouterr().err
    assert 'bot.py", line 2' in shown
    assert "python_file" not in shown


def test_two_versions_of_a_bot_each_get_their_own_siblings(tmp_path):
    for version in ("old", "new"):
        write(tmp_path / version, f"NAME = {version!r}", "tuning.py")
        file = write(tmp_path / version, BOT + "    from tuning import NAME")
        assert version == load_bot(file).bot_class.NAME


def test_a_class_with_its_own_init_still_gets_settings():
    bot = pickle.loads(pickle.dumps(load_bot(OwnInit).settings)), load_bot(OwnInit).make()
    assert (bot[1].count, bot[1].settings) == (0, bot[0])


def test_an_installed_package_can_register_a_bot(tmp_path, monkeypatch):
    write(tmp_path, BOT, "their_bots.py")
    info = tmp_path / "theirs-1.0.dist-info"
    write(info, "Name: theirs\nVersion: 1.0", "METADATA")
    write(info, "[rtskit.bots]\ntheirs = their_bots:Mine", "entry_points.txt")
    monkeypatch.syspath_prepend(tmp_path)
    assert "theirs" in bot_names()
    assert load_bot("theirs:squad=2").settings.squad == 2
