import base64
import json
import zlib

import numpy as np
import pytest
import pytiled_parser

import rtskit
from rtskit import InputError, Map, load_map
from rtskit.maps import map_for_play, save_map
from rtskit.model import Deposit

WALLS = '<layer name="Walls" width="3" height="2"><data encoding="csv">0,1,0,\n0,0,2147483649</data></layer>'
OPEN = [[True, False, True], [True, True, False]]


@pytest.fixture
def tmx(tmp_path):
    def load(body, walls=(), size=(3, 2), extra="", encoding="utf-8", newline=None):
        head = f'<map width="{size[0]}" height="{size[1]}" tilewidth="10" tileheight="20" {extra}>'
        text = f'<?xml version="1.0" encoding="UTF-8"?>\n{head}\n{body}\n</map>'
        (tmp_path / "a.TMX").write_text(text, encoding=encoding, newline=newline)
        return load_map(tmp_path / "a.TMX", walls)

    return load


def objects(*items, name="things", extra=""):
    return f'<objectgroup name="{name}" {extra}>{"".join(items)}</objectgroup>'


def marked(**values):
    items = (f'<property name="{name}" value="{value}"/>' for name, value in values.items())
    return f"<properties>{''.join(items)}</properties>"


def everything(map):
    cells = [layer.tolist() for layer in (map.walkable, map.heights, map.water)]
    return cells, map.starts, map.outposts, map.deposits


@pytest.fixture
def full_map():
    random = np.random.default_rng(0)
    walkable, water = random.random((2, 7, 12)) > 0.4
    deposits = (Deposit(1.5, 2.5), Deposit(11, 6.25, "geyser", 70))
    bases = ((2.0, 3.0), (10.1, 5.0)), ((), ((4.0, 4.0),))
    return Map(walkable, *bases, deposits, "a", random.integers(0, 4, (7, 12)), water)


@pytest.mark.parametrize("name", ["a.tmj", "a.json"])
def test_a_map_is_saved_whole(full_map, tmp_path, name):
    save_map(full_map, tmp_path / name)
    assert everything(load_map(tmp_path / name)) == everything(full_map)


def test_another_reader_opens_what_is_written(full_map, tmp_path):
    save_map(full_map, tmp_path / "a.tmj")
    parsed = pytiled_parser.parse_map(tmp_path / "a.tmj")
    layers = {layer.name: layer for layer in parsed.layers}
    assert (
        np.add(layers["walls"].data, layers["water"].data) == 0
    ).tolist() == full_map.walkable.tolist()
    assert layers["objects"].tiled_objects[0].class_ == "start"
    assert (tmp_path / parsed.tilesets[1].image).exists()


def test_real_files_are_read_as_another_reader_does(real_maps):
    files = [f for f in (real_maps / "tiled").rglob("*") if f.suffix in (".tmx", ".json")]
    files = [file for file in files if file.stem != "tileset"]
    assert len(files) == 10
    for file in files:
        for layer in pytiled_parser.parse_map(file).layers:
            if isinstance(layer, pytiled_parser.TileLayer):
                tiles = layer.data or np.hstack([chunk.data for chunk in layer.chunks])[:6, :8]
                assert (load_map(file, layer.name).walkable == np.equal(tiles, 0)).all()
                with pytest.raises(InputError, match=f"{layer.name}.*--walls"):
                    load_map(file)


def test_a_file_as_windows_saves_it_reads_the_same(tmx):
    assert tmx(WALLS, encoding="utf-8-sig", newline="\r\n").walkable.tolist() == OPEN


def test_tiles_as_elements_and_layers_in_groups(tmx):
    tiles = "".join(f'<tile gid="{n}"/>' if n else "<tile/>" for n in (0, 1, 0, 0, 0, 5))
    layer = f'<layer name=" collision" width="3" height="2"><data>{tiles}</data></layer>'
    assert tmx(f"<group><group>{layer}</group></group>").walkable.tolist() == OPEN


def test_walls_may_be_marked_in_a_tileset(tmx, tmp_path):
    (tmp_path / "set.tsx").write_text(
        f'<tileset><tile id="0">{marked(Solid="true")}</tile></tileset>'
    )
    body = '<tileset firstgid="1" source="set.tsx"/>' + WALLS.replace("Walls", "Ground").replace(
        "0,", "2,"
    )
    assert tmx(body).walkable.tolist() == OPEN


def test_walls_may_be_drawn_as_shapes(tmx):
    shapes = objects(
        '<object x="0" y="0" width="20" height="20"/>',
        '<object x="49" y="0" width="60" height="10" rotation="90"/>',
        '<object x="0" y="40"><polygon points="0,0 22,40 0,40"/></object>',
        name="walls",
    )
    rows = ["##..#", "....#", "#...#", "##..."]
    assert tmx(shapes, size=(5, 4)).walkable.tolist() == [[c == "." for c in row] for row in rows]


def test_objects_stand_at_their_middles(tmx, tmp_path):
    (tmp_path / "ore.tx").write_text(
        f'<template><object type="resource" width="10" height="20">{marked(amount=5, unit="ore")}</object></template>'
    )
    things = objects(
        '<object id="1" name="Start" x="5" y="10"><point/></object>',
        f'<object id="2" class="START" x="10" y="20" width="10" height="20">{marked(seat=0)}</object>',
        '<object id="3" gid="1" x="20" y="20" width="10" height="20"/>',
        f'<object id="4" template="ore.tx" x="0" y="20">{marked(amount=9)}</object>',
    )
    found = tmx('<tileset firstgid="1"><tile id="0" type="resource"/></tileset>' + WALLS + things)
    assert found.starts == ((1.5, 1.5), (0.5, 0.5))
    assert found.deposits == (Deposit(2.5, 0.5), Deposit(0.5, 1.5, "ore", 9))


def test_isometric_objects_are_measured_in_tile_heights(tmx):
    body = WALLS + objects('<object type="start" x="50" y="10"/>')
    assert tmx(body, extra='orientation="isometric"').starts == ((2.5, 0.5),)


def test_an_infinite_map_is_cut_to_its_tiles(tmx):
    chunks = '<chunk x="-2" y="-2" width="2" height="2">0,0,0,1</chunk><chunk x="0" y="0" width="2" height="2">0,1,0,0</chunk>'
    body = f'<layer name="walls"><data encoding="csv">{chunks}</data></layer>'
    found = tmx(body + objects('<object type="start" x="5" y="-10"/>'), extra='infinite="1"')
    assert found.walkable.tolist() == [[False, True, True], [True, True, False]]
    assert found.starts == ((1.5, 0.5),)


BOMB = base64.b64encode(zlib.compress(bytes(10**7))).decode()
PACKED = '<layer name="walls" width="3" height="2"><data encoding="base64" compression="{}">{}</data></layer>'


@pytest.mark.parametrize(
    ("body", "options", "message"),
    [
        (WALLS, {"walls": "Wals"}, "unknown layer 'Wals'.*Walls"),
        (WALLS, {"size": (5000, 2)}, "1 to 4,096"),
        (WALLS, {"extra": 'orientation="hexagonal"'}, "hexagonal"),
        (WALLS.replace("0,1,0,", "0,1,"), {}, "layer 'Walls': its tiles do not fill 3 × 2"),
        (WALLS.replace("0,1,0,", "0,x,0,"), {}, "layer 'Walls': damaged"),
        (PACKED.format("zlib", BOMB), {}, "do not fill"),
        (PACKED.format("zlib", "AAAA"), {}, "damaged"),
        (PACKED.format("zstd", "AAAA"), {}, "Tile Layer Format"),
        (WALLS + "<layer", {}, "line 5"),
        ("<group>" * 5000 + "</group>" * 5000, {}, "damaged"),
        (WALLS + marked(rtskit_format=2), {}, "format 1, not 2"),
        (WALLS + WALLS.replace("Walls", "Height 99"), {}, "highest level"),
        (
            WALLS + objects('<object id="7" type="start" x="-9" y="0"/>'),
            {},
            "object 7.*off the map",
        ),
        (WALLS + objects('<object type="start" x="nan" y="0"/>'), {}, "damaged"),
        (WALLS + objects(f'<object type="start">{marked(seat=1)}</object>'), {}, "`seat`.*0 to 0"),
        (WALLS + objects('<object type="outpost"/>'), {}, "needs the `seat`"),
        (WALLS + objects('<object template="gone.tx"/>'), {}, "gone.tx: cannot read"),
    ],
    ids=range(17),
)
def test_a_mistake_is_named(tmx, body, options, message):
    with pytest.raises(InputError, match=rf"a\.TMX: .*{message}"):
        tmx(body, **options)


def test_other_json_is_refused(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({"name": "package"}))
    with pytest.raises(InputError, match="not a Tiled file"):
        load_map(tmp_path / "a.json")


def test_a_large_tiled_map_is_played_whole_with_its_own_starts(tmp_path):
    made = Map(np.ones((60, 300)), ((10.0, 30.0), (290.0, 30.0)))
    save_map(made, tmp_path / "a.tmj")
    assert map_for_play(rtskit.load_rules("skirmish"), tmp_path / "a.tmj").starts == made.starts


def test_a_group_gives_its_name_to_its_layers(tmx):
    rocks = WALLS.replace("Walls", "Rocks")
    found = tmx(f'<group name="Walls"><group name="Height 2">{rocks}</group></group>')
    assert found.walkable.tolist() == OPEN and found.heights.tolist() == [[0, 2, 0], [0, 0, 2]]


def test_a_line_is_a_wall(tmx):
    line = objects(
        '<object x="15" y="-50"><polyline points="0,0 0,80 10,80"/></object>', name="walls"
    )
    assert tmx(line).walkable.tolist() == [[True, False, True], [True, False, False]]


def test_tile_objects_follow_their_tileset(tmx, tmp_path):
    tiles = '<tile id="0" class="wall"/><tile id="1" class="resource"/>'
    (tmp_path / "set.tsx").write_text(f'<tileset objectalignment="topleft">{tiles}</tileset>')
    ore = '<tileset firstgid="1" source="set.tsx"/><object gid="2" width="10" height="20"/>'
    (tmp_path / "ore.tx").write_text(f"<template>{ore}</template>")
    sets = '<tileset firstgid="1" source=":/automap-tiles.tsx"/><tileset firstgid="9" source="set.tsx"/>'
    rock = '<object gid="9" x="10" y="0" width="10" height="20"/>'
    found = tmx(sets + objects(rock, '<object template="ore.tx" x="20" y="20"/>'))
    assert np.argwhere(~found.walkable).tolist() == [[0, 1]]
    assert found.deposits == (Deposit(2.5, 1.5),)
