import sys

import pytest

import rtskit
from rtskit import InputError, Orders, play
from rtskit.lab import Watcher


class Waiter(rtskit.Bot):
    def __init__(self, wait=None):
        self.wait, self.ticks = wait, []

    def act(self, obs):
        self.ticks.append(obs.tick)
        return Orders(wait=self.wait)


class Silent(rtskit.Bot):
    def act(self, obs):
        return None


class FailsLater(rtskit.Bot):
    def act(self, obs):
        return 1 / 0 if obs.tick >= 16 else None


class FailsToBeMade(Silent):
    def __init__(self):
        raise RuntimeError("no parts")


class FailsToStart(Silent):
    def start(self, game):
        raise KeyError("no plan")


class Exits(rtskit.Bot):
    def act(self, obs):
        sys.exit(3)


class Babbles(rtskit.Bot):
    def act(self, obs):
        return ["attack!"]


def test_each_bot_acts_when_it_asked_to():
    bots = [Waiter(), Waiter(5), Waiter(10**30)]
    result = play("skirmish", bots, ticks=17)
    assert [bot.ticks for bot in bots] == [[0, 8, 16], [0, 5, 10, 15], [0]]
    assert (result.ticks, result["game_seconds"], result.ending) == (17, 17 / 8, "time limit")


def test_none_means_no_orders():
    assert (
        play("marines", [Silent, Silent], ticks=20).hash
        == play("marines", ["idle", "idle"], ticks=20).hash
    )


def test_all_bots_observe_before_any_order_is_given(monkeypatch):
    calls = []
    for name in ("observe", "give"):
        real = getattr(rtskit.World, name)
        spy = lambda *args, name=name, real=real: calls.append(name) or real(*args)  # noqa: E731
        monkeypatch.setattr(rtskit.World, name, spy)
    play("marines", [Silent, Silent], ticks=1)
    assert calls == ["observe", "observe", "give", "give"]


@pytest.mark.parametrize(
    ("bot", "tick", "cause"),
    [
        (FailsLater, 16, "ZeroDivisionError"),
        (FailsToBeMade, 0, "no parts"),
        (FailsToStart, 0, "no plan"),
        (Exits, 0, "SystemExit"),
        (Babbles, 0, "not list"),
        *((Waiter(wait), 0, "Orders.wait") for wait in (0, -1, 1.5, "8", float("nan"))),
    ],
)
def test_a_failing_bot_forfeits_and_its_author_is_told(bot, tick, cause, capsys):
    result = play("marines", [bot, "idle"])
    assert (result.winners, result.ending, result.ticks) == ([1], "forfeit", tick)
    (forfeit,) = result.forfeits
    assert (forfeit.seat, forfeit.tick) == (0, tick) and cause in forfeit.error
    assert cause in capsys.readouterr().err


def test_the_traceback_shows_the_bots_line(capsys):
    play("marines", ["idle", FailsLater])
    assert "return 1 / 0" in capsys.readouterr().err


@pytest.mark.parametrize("bots", [[FailsLater, FailsLater], [FailsToBeMade, Exits]])
def test_bots_that_fail_in_one_tick_lose_together(bots):
    result = play("marines", bots)
    assert (result.winners, result.ending, len(result.forfeits)) == ([], "forfeit", 2)


def test_the_others_play_on_after_a_forfeit():
    result = play("skirmish", [FailsLater, "idle", "idle"], ticks=40)
    assert (result.ticks, result.ending, len(result.forfeits)) == (40, "time limit", 1)
    assert 0 not in result.winners


def test_ctrl_c_is_no_forfeit():
    class Interrupted(rtskit.Bot):
        def act(self, obs):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play("marines", [Interrupted, "idle"])


def test_one_bot_alone_plays_to_the_limit():
    result = play("skirmish", ["idle"], ticks=30)
    assert (result.ticks, result.winners, len(result.scores)) == (30, [], 1)


def test_a_scenario_needs_a_bot_for_each_seat_that_it_fills(tmp_path):
    path = tmp_path / "duel.toml"
    path.write_text('extends = "marines"\nscenario.units = [{type="marine", seat=1, at=[4, 4]}]')
    with pytest.raises(InputError, match="name 2 bots"):
        play(path, ["idle"])


def test_commander_takes_the_default_seats():
    assert play(ticks=1).bots == ["commander", "commander"]
    assert play("gathering", ticks=1).bots == ["commander"]


def test_handicaps_take_effect_and_are_reported():
    plain = play(ticks=400)
    helped = play(ticks=400, omniscient=[0], income={1: 3})
    assert (helped.omniscient, helped.income) == ([0], {1: 3.0})
    assert helped.stats[1]["gathered"] > 2 * plain.stats[1]["gathered"] > 0


def test_a_watcher_sees_every_tick_and_changes_nothing():
    class Clock(Watcher):
        def see(self, world):
            ticks.append(world.tick)

    ticks = []
    assert play(ticks=50, watchers=[Clock()]).hash == play(ticks=50).hash
    assert ticks == list(range(51))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"seed": -1}, "seed"),
        ({"seed": 2**63}, "seed"),
        ({"ticks": 0}, "ticks"),
        ({"ticks": 1.5}, "ticks"),
        ({"omniscient": [2]}, "omniscient"),
        ({"income": {0: float("nan")}}, "income"),
        ({"income": {5: 1}}, "income"),
        ({"bots": "rush"}, "a list"),
        ({"bots": ["idle"] * 9}, "1 to 8"),
        ({"bots": [Silent()] * 2}, "two seats"),
        ({"replay": "no/such/folder/game.rtsr"}, "cannot write"),
    ],
)
def test_bad_arguments_are_refused_before_a_map_is_made(arguments, cause, monkeypatch):
    monkeypatch.setattr("rtskit.lab.games.map_for_play", None)
    with pytest.raises(InputError, match=cause):
        play(**arguments)


def test_a_replay_never_replaces_a_file_of_another_kind(tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "marines"')
    with pytest.raises(rtskit.InputError, match="another kind"):
        rtskit.play("marines", ticks=1, replay=tmp_path / "mine.toml")
    assert (tmp_path / "mine.toml").read_text() == 'extends = "marines"'
