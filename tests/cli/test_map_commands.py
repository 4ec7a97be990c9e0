import json

import numpy as np
import pytest
from PIL import Image

from rtskit import Map, load_map
from rtskit.cli import main
from rtskit.maps import new_map, save_map
from rtskit.viewer import OVERLAYS, map_picture
from rtskit.viewer.picture import SEAT_COLOURS


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    return lambda command: (main(command.split()), *capfd.readouterr())


def test_a_new_map_is_fair_and_can_be_drawn_and_played(run):
    assert run("map new a.tmj --kind cliffs --players 3 --seed 5 --no-mirror")[0] == 0
    made = new_map("skirmish", 3, "cliffs", 5, symmetric=False)
    assert (load_map("a.tmj").heights == made.heights).all()
    report = json.loads(run("map check a.tmj --json")[1])
    assert report["fair"] and len(report["seats"]) == 3 and not report["furnished"]
    assert run("map show a.tmj --mesh --regions --chokes --sites --influence")[0] == 0
    assert min(Image.open("a.picture.png").size) > 800
    assert (
        json.loads(run("play skirmish rush rush idle --map a.tmj --ticks 9 --json")[1])["ticks"]
        == 9
    )


def test_an_unfair_map_is_explained(run):
    save_map(Map(np.ones((4, 20)), ((2, 2), (10, 2))), "a.tmj")
    code, out, _ = run("map check a.tmj --rules marines")
    assert code == 0 and "not fair" in out and "Seat 1 has 56 tiles of land" in out


def test_bare_terrain_is_checked_as_it_would_be_played(run):
    np.save("a.npy", np.ones((60, 70)))
    report = json.loads(run("map check a.npy --players 4 --json")[1])
    assert report["furnished"] and len(report["seats"]) == 4


def test_a_layer_can_be_chosen_as_the_walls(run, tmp_path):
    save_map(Map(np.arange(60 * 60).reshape(60, 60) % 997), "a.tmj")
    text = (
        (tmp_path / "a.tmj").read_text().replace('"walls"', '"Rocks"').replace('"water"', '"Sea"')
    )
    (tmp_path / "a.tmj").write_text(text)
    for command in ("map show a.tmj", "play --ticks 1 --map a.tmj"):
        code, _, errors = run(command)
        assert code == 2 and "'Rocks'" in errors and "--walls" in errors
        assert run(f"{command} --walls rocks")[0] == 0


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("map new b.tmx", "written as .tmj"),
        ("map new a.png", "--force"),
        ("map new b.tmj --kind clifs", "did you mean 'cliffs'"),
        ("map new b.tmj --players 9", "1 to 8"),
        ("map new nowhere/b.tmj", "cannot write"),
        ("map show a.png -o a.png", "the map itself"),
        ("map check a.png --players 8", "no room"),
        ("map show a.png -o b.tmj", "ends in .png"),
        ("map show a.png --walls x", "only a Tiled map"),
        ("map check b.tmj", "cannot read"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(run, tmp_path, command, message):
    save_map(Map(np.ones((9, 9))), "a.png")
    before = (tmp_path / "a.png").read_bytes()
    code, _, errors = run(command)
    assert code == 2 and message in errors and errors.count("\n") == 1
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


def test_a_picture_replaces_only_a_picture(run):
    save_map(Map(np.ones((9, 9))), "a.png"), save_map(Map(np.eye(9)), "b.png")
    assert [run("map show a.png")[0] for _ in range(2)] == [0, 0]
    assert run("map show a.png -o b.png")[0] == 2 and load_map("b.png").walkable.sum() == 9


def test_a_map_with_only_starts_is_checked_with_the_resources_of_play(run):
    save_map(Map(np.ones((64, 64)), ((16, 32), (48, 32))), "a.tmj")
    report = json.loads(run("map check a.tmj --json")[1])
    assert report["furnished"] and report["seats"][0]["resources"] > 0
    assert run("map check a.tmj --players 4")[0] == 2


def test_a_picture_keeps_the_axes():
    cells = np.ones((10, 30), bool)
    cells[:4, 20:] = False
    picture = np.asarray(map_picture(Map(cells, ((5, 7),)), side=600).image()).astype(int)
    assert picture.shape == (200, 600, 3)
    (red, green, _), (rock_red, rock_green, _) = picture[160, 500], picture[30, 500]
    assert green > red + 20 and abs(rock_green - rock_red) < 10
    assert tuple(picture[140, 92]) == SEAT_COLOURS[0]


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_each_overlay_draws_something(overlay):
    made = new_map(kind="narrow")
    assert map_picture(made, [overlay], 200).image() != map_picture(made, [], 200).image()


@pytest.mark.parametrize("cells", [np.ones((1, 1)), np.zeros((3, 5)), np.ones((1, 3000))])
def test_odd_maps_can_be_drawn(cells):
    image = map_picture(Map(cells), ["mesh", "regions", "chokes", "sites"], 60).image()
    assert image.width * cells.shape[0] == image.height * cells.shape[1]
