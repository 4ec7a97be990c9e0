import numpy as np
import pytest

import rtskit
from rtskit import InputError, play, replay
from rtskit.lab import ReplayMismatch, Watcher
from rtskit.model.archive import read_archive, write_archive

EXACT = ("id", "type", "owner", "hp", "amount", "inside", "order", "victim", "cooldown")
NEAR = {"x": 0.08, "y": 0.08, "goal_x": 0.02, "goal_y": 0.02, "built": 0.0101}


class Camera(Watcher):
    def __init__(self):
        self.shots = []

    def see(self, world):
        stock = [world.observe(seat).stock.tolist() for seat in range(world.players)]
        self.shots.append((world.units.copy(), stock))


class Marches(rtskit.Bot):
    def act(self, obs):
        return rtskit.Orders().move(obs.units, (30, 20)) if obs.tick == 24 else None


class Quits(rtskit.Bot):
    def act(self, obs):
        assert obs.tick < 16


@pytest.fixture
def recorded(tmp_path):
    play("marines", [Marches, "idle"], ticks=100, replay=tmp_path / "game.rtsr")
    return tmp_path / "game.rtsr"


def edit(path, change):
    header, arrays = read_archive(path, "replay", 1, dict)
    arrays = {name: array.copy() for name, array in arrays.items()}
    change(header, arrays)
    write_archive(path, "replay", 1, header, arrays)


@pytest.mark.parametrize(("rules", "ticks"), [("skirmish", 1300), ("marines", 600)])
def test_frames_show_every_tick_as_it_was(rules, ticks, tmp_path):
    camera = Camera()
    play(rules, ticks=ticks, replay=tmp_path / "game.rtsr", watchers=[camera])
    opened = replay(tmp_path / "game.rtsr")
    assert len({len(units) for units, _ in camera.shots}) > 5, "nothing was born or killed"
    for tick in [*range(opened.ticks + 1), 3, opened.ticks, 0]:
        frame, (units, stock) = opened.frame(tick), camera.shots[tick]
        assert frame.stock.tolist() == stock
        for name in EXACT:
            assert np.array_equal(frame.units[name], units[name]), (tick, name)
        for name, tolerance in NEAR.items():
            assert np.abs(frame.units[name] - units[name]).max(initial=0) <= tolerance, (tick, name)
    with pytest.raises(InputError, match="tick"):
        opened.frame(opened.ticks + 1)


def test_a_replay_needs_no_other_file(tmp_path):
    (rules := tmp_path / "mine.toml").write_text('extends = "skirmish"\nunits.worker.speed = 3')
    path = tmp_path / "game.rtsr"
    result = play(rules, ticks=200, replay=path, omniscient=[1], income={0: 1.5})
    rules.unlink()
    opened = replay(path, verify=True)
    assert (opened.hash, opened["income"], opened.rules.name) == (result.hash, {0: 1.5}, "mine")


@pytest.mark.parametrize("bots", [[Quits, "idle"], [Quits, Quits], ["idle", Quits, "idle"]])
def test_forfeits_are_replayed(bots, tmp_path):
    result = play("skirmish", bots, ticks=40, replay=tmp_path / "game.rtsr")
    assert replay(tmp_path / "game.rtsr", verify=True).forfeits == result.forfeits != []


def test_a_changed_order_is_found_at_its_tick(recorded):
    edit(recorded, lambda _, arrays: arrays["orders/x"].fill(5))
    with pytest.raises(ReplayMismatch, match="tick 25") as caught:
        replay(recorded, verify=True)
    assert "units.goal_x" in caught.value.fields and "units.hp" not in caught.value.fields


@pytest.mark.parametrize(
    ("change", "field"),
    [
        (lambda header, _: header["result"].update(hash="00"), "hash"),
        (lambda header, _: header["result"].update(scores=[9, 9]), "scores"),
        (lambda header, _: header["rules"]["units"]["marine"].update(hp=41), "units.hp"),
        (lambda _, arrays: arrays["stock/values"].fill(7), "stock/values"),
        (
            lambda _, arrays: arrays.update(
                {f"frames/x{part}": arrays[f"frames/y{part}"] for part in ("", ".offsets")}
            ),
            "frames/x",
        ),
    ],
)
def test_other_changes_are_named(recorded, change, field):
    edit(recorded, change)
    with pytest.raises(ReplayMismatch) as caught:
        replay(recorded, verify=True)
    assert field in caught.value.fields


def test_another_engines_replay_opens_but_cannot_be_verified(recorded):
    edit(recorded, lambda header, _: header.update(engine_version=-5))
    assert len(replay(recorded).frame(50).units) >= 100
    with pytest.raises(InputError, match="cannot be verified"):
        replay(recorded, verify=True)


def test_damage_to_any_array_gets_one_line(recorded):
    original = recorded.read_bytes()
    names = read_archive(recorded, "replay", 1, dict)[1]
    damages = [
        lambda arrays, name: arrays.pop(name),
        lambda arrays, name: arrays.update({name: np.zeros(0)}),
        lambda arrays, name: arrays.update({name: np.array("text")}),
        lambda arrays, name: arrays.update({name: np.full((2, 2), np.inf)}),
    ]
    kinds = ("map/", "turns", "checksums", "stock/", "orders/x", "frames/s", "frames/u", "frames/x")
    chosen = [name for name in names if name.startswith(kinds)]
    for name in [*chosen, next(name for name in names if name.startswith("hashes/"))]:
        for damage in damages:
            recorded.write_bytes(original)
            edit(recorded, lambda _, arrays, name=name, damage=damage: damage(arrays, name))
            with pytest.raises((InputError, ReplayMismatch), match=r"^[^\n]*game\.rtsr: [^\n]*$"):
                opened = replay(recorded)
                opened.frame(50)
                opened.verify()
