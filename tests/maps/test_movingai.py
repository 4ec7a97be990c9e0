import numpy as np
import pytest

from rtskit import InputError, load_map

CLEAN = "type octile\nheight 2\nwidth 4\nmap\n.G@O\nSTW.\n"
WALKABLE = [[True, True, False, False], [True, False, False, True]]


def load(tmp_path, content):
    path = tmp_path / "tiny.map"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_map(path)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.upper(),
        CLEAN.lower(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n" + CLEAN.replace("\n", " \n\n"),
        CLEAN.replace("height 2\nwidth 4", "width\t4\nheight  2"),
    ],
)
def test_a_file_as_users_save_it_reads_the_same(tmp_path, text):
    loaded = load(tmp_path, text)
    assert loaded.walkable.tolist() == WALKABLE
    assert (loaded.name, loaded.starts, loaded.deposits) == ("tiny", (), ())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        (" \n\n", "the file is empty"),
        (b"\x89PNG\r\n", "line 1: not UTF-8"),
        ('{"width": 4}', "line 1: not a Moving AI map"),
        (CLEAN.replace("width", "height"), "line 3: not a Moving AI map"),
        (CLEAN.replace("STW.", "STW"), "line 6: 3 tiles, but the width is 4"),
        (CLEAN.replace("STW.\n", ""), "line 5: the file ends after 1 of 2 rows"),
        (CLEAN + "....\n", "line 7: more rows"),
        (CLEAN.replace("W", "é"), "line 6, column 3: unknown tile 'é'"),
        (CLEAN.replace("height 2", "height 4097"), "line 2: the height must be 1 to 4,096"),
        (CLEAN.replace("width 4", "width 0"), "line 3: the width must be"),
        (CLEAN.replace("width 4", "width " + "9" * 5000), "line 3: the width must be"),
    ],
    ids=range(12),
)
def test_bad_files_name_the_line_and_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=f"tiny.map: {message}"):
        load(tmp_path, content)


def test_every_truncation_is_refused(tmp_path):
    for length in range(len(CLEAN) - 1):
        with pytest.raises(InputError):
            load(tmp_path, CLEAN[:length])


def test_real_maps_equal_a_plain_reading(real_maps):
    for path in real_maps.glob("movingai/*/*.map"):
        rows = path.read_text().splitlines()[4:]
        expected = [[tile in ".GS" for tile in row] for row in rows]
        assert np.array_equal(load_map(path).walkable, expected)
