import numpy as np
import pytest
from PIL import Image

import rtskit
from rtskit import InputError, Map, load_map
from rtskit.maps import save_map

CELLS = np.random.default_rng(0).random((5, 9)) > 0.5


@pytest.mark.parametrize("name", ["a.png", "a.NPY"])
def test_terrain_survives_a_round_trip(tmp_path, name):
    save_map(Map(CELLS), tmp_path / name)
    assert (load_map(tmp_path / name).walkable == CELLS).all()


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA", "I;16"])
def test_every_kind_of_png_reads_the_same(tmp_path, mode):
    Image.fromarray(CELLS * np.uint8(255)).convert(mode).save(tmp_path / "a.png")
    assert (load_map(tmp_path / "a.png").walkable == CELLS).all()


def test_walls_drawn_on_a_transparent_sheet(tmp_path):
    pixels = np.zeros((*CELLS.shape, 4), np.uint8)
    pixels[~CELLS, 3] = 255
    Image.fromarray(pixels).save(tmp_path / "a.png")
    assert (load_map(tmp_path / "a.png").walkable == CELLS).all()


def test_an_array_of_any_type_or_layout_is_a_map(tmp_path):
    np.save(tmp_path / "a.npy", np.asfortranarray(CELLS * -0.5, ">f4"))
    assert (load_map(tmp_path / "a.npy").walkable == CELLS).all()
    assert rtskit.play("skirmish", map=np.ones((40, 70), np.int8), ticks=1).ticks == 1


@pytest.mark.parametrize(
    ("name", "write", "message"),
    [
        ("a.png", lambda path: Image.new("RGB", (9, 9), "green").save(path), "black and white"),
        ("a.png", lambda path: Image.new("1", (5000, 1)).save(path), "4,096"),
        ("a.png", lambda path: path.write_text("text"), "not a PNG"),
        ("a.npy", lambda path: np.save(path, np.array([[None]])), "not a NumPy array of numbers"),
        ("a.npy", lambda path: np.save(path, np.array([["a"]])), "must be numbers"),
        ("a.npy", lambda path: np.save(path, np.array([[np.nan]])), "NaN"),
        ("a.npy", lambda path: np.save(path, np.ones(3)), "tiles a side"),
        ("a.txt", lambda path: path.write_text("text"), r"ends in \.tmj"),
    ],
)
def test_a_bad_file_is_named(tmp_path, name, write, message):
    write(tmp_path / name)
    with pytest.raises(InputError, match=rf"{name}.*{message}"):
        load_map(tmp_path / name)


@pytest.mark.parametrize(("dark", "light", "dtype"), [(0, 1, "u1"), (500, 60_500, "u2")])
def test_masks_and_sixteen_bit_pictures(tmp_path, dark, light, dtype):
    Image.fromarray(np.where(CELLS, light, dark).astype(dtype)).save(tmp_path / "a.png")
    assert (load_map(tmp_path / "a.png").walkable == CELLS).all()
