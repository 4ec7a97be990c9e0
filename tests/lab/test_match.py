import subprocess
import sys

import pytest

import rtskit
from rtskit import InputError, match, play


class Broken(rtskit.Bot):
    def act(self, obs):
        raise RuntimeError("always")


class OneGameOnly(rtskit.Bot):
    started = False

    def start(self, game):
        assert not self.started
        self.started = True

    def act(self, obs):
        return None


def test_pairs_share_a_seed_swap_seats_and_can_be_played_again():
    result = match("marines", "commander", "idle", games=5, seed=3, jobs=1)
    assert [game.seat for game in result.results] == [0, 1, 0, 1, 0]
    seeds = [game.seed for game in result.results]
    assert seeds[0] == seeds[1] != seeds[2] == seeds[3] != seeds[4]
    points = []
    for game in result.results:
        again = play("marines", ["commander", "idle"][:: 1 - 2 * game.seat], seed=game.seed)
        assert (again.hash, again.ending) == (game.hash, game.ending)
        points.append(again.winners == [game.seat] if again.winners else 0.5)
    assert (result.wins, result.losses) == (points.count(1), points.count(0))
    assert result.ci[0] <= result["score"] == sum(points) / 5 <= result.ci[1]
    razings = [game.ending == "razed" and game.outcome == "win" for game in result.results]
    assert result.wins_by_razing == sum(razings)
    assert result.pairs is None


def test_a_map_file_is_reduced_as_it_is_for_play(tmp_path):
    path = tmp_path / "open.map"
    path.write_text("type octile\nheight 256\nwidth 256\nmap\n" + ("." * 256 + "\n") * 256)
    (game,) = match("marines", "idle", "idle", games=1, map=path, ticks=2, jobs=1).results
    assert game.hash == play("marines", ["idle", "idle"], map=path, seed=game.seed, ticks=2).hash


def test_neighbouring_seeds_share_no_games():
    one, other = (
        match("marines", "idle", "idle", games=6, seed=s, ticks=1, jobs=1) for s in (0, 1)
    )
    assert not {game.seed for game in one.results} & {game.seed for game in other.results}


def test_a_broken_bot_loses_every_game_and_is_reported_once(capsys):
    result = match("tanks", "idle", Broken, games=6, jobs=2)
    assert (result.wins, result.wins_by_razing, result.forfeits) == (6, 0, (0, 6))
    assert result.pairs.wins == 3
    assert capsys.readouterr().err.count("RuntimeError: always") == 1


def test_pairs_are_ranked_by_their_summed_rankings():
    result = match("tanks", "commander", "idle", games=2, ticks=800, jobs=1)
    seed = result.results[0].seed
    first = play("tanks", ["commander", "idle"], seed=seed, ticks=800).rankings
    second = play("tanks", ["idle", "commander"], seed=seed, ticks=800).rankings
    a = [x + y for x, y in zip(first[0], second[1], strict=True)]
    b = [x + y for x, y in zip(first[1], second[0], strict=True)]
    assert a != b
    assert (result.pairs.wins, result.pairs.losses) == (a > b, a < b)


def test_one_player_games_are_compared_by_ranking():
    result = match("gathering", "idle", "commander", games=3, ticks=300, jobs=1)
    assert (result.losses, len({game.seed for game in result.results})) == (3, 3)
    game = result.results[0]
    alone = play("gathering", ["commander"], seed=game.seed, ticks=300)
    assert (game.hash_b, game.scores) == (alone.hash, (0, alone.scores[0]))


def test_an_instance_is_copied_for_each_game():
    assert match("marines", OneGameOnly(), "idle", games=4, ticks=1, jobs=1).forfeits == (0, 0)


@pytest.mark.parametrize("arguments", [{"games": 0}, {"jobs": 0}, {"seed": -1}, {"map": "no.map"}])
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(InputError):
        match("marines", "idle", "idle", **arguments)


SCRIPT = """
import multiprocessing, rtskit

class Mine(rtskit.Bot):
    def act(self, obs):
        return rtskit.Orders().attack_move(obs.units, (30, 20))

if {condition}:
    {prepare}
    result = rtskit.match("marines", Mine, "idle", games=4, ticks=40, jobs=2)
    print([game.hash for game in result.results])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, a script needs the guard")
def test_spawned_workers_and_an_unguarded_script_agree(tmp_path):
    def run(**parts):
        (script := tmp_path / "script.py").write_text(SCRIPT.format(**parts))
        return subprocess.check_output([sys.executable, script], text=True, timeout=600)

    spawn = "multiprocessing.set_start_method('spawn')"
    unguarded = run(condition="True", prepare="")
    assert unguarded.count(",") == 3
    assert unguarded == run(condition="__name__ == '__main__'", prepare=spawn)
