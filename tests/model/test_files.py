import io
import zipfile

import numpy as np
import pytest

from rtskit import InputError, Map
from rtskit.model import Deposit, archive
from rtskit.model.archive import read_archive, write_archive
from rtskit.model.files import check_writable, read_bytes, read_text, write_atomically
from rtskit.model.map import MapHeader

CELLS = np.arange(12).reshape(3, 4)


@pytest.fixture
def save(tmp_path):
    write_archive(tmp_path / "a.save", "save", 2, {"tick": 7}, {"cells": CELLS, "turned": CELLS.T})
    return tmp_path / "a.save"


def read(path, kind="save", version=2):
    return read_archive(path, kind, version, dict[str, int])


def test_unreadable_files_name_the_cause(tmp_path):
    path = tmp_path / "a"
    for unreadable in (path, tmp_path, "a\0"):
        with pytest.raises(InputError, match="cannot read"):
            read_bytes(unreadable, 9)
    for content, cause in [(b"", "empty"), (b"x" * 10, "limit"), (b"a\n\xff", "line 2: not UTF")]:
        path.write_bytes(content)
        with pytest.raises(InputError, match=cause):
            read_text(path, 9)


def test_a_failed_write_loses_nothing_and_leaves_nothing(tmp_path):
    path = tmp_path / "a"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), write_atomically(path) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    check_writable(tmp_path / "b")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_writing_follows_a_link(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    with write_atomically(tmp_path / "link") as file:
        file.write(b"new")
    assert (tmp_path / "real").read_text() == "new"


@pytest.mark.parametrize("name", [".", "no/folder", "x" * 300], ids=["folder", "missing", "long"])
def test_unwritable_paths_are_found_early(tmp_path, name):
    with pytest.raises(InputError, match="cannot write"):
        check_writable(tmp_path / name)


def test_an_archive_reads_back_in_later_versions_too(save):
    header, arrays = read(save, version=3)
    assert header == {"tick": 7}
    assert np.array_equal(arrays["cells"], CELLS) and np.array_equal(arrays["turned"], CELLS.T)


def test_a_map_that_is_not_square_survives_an_archive(save):
    starts = ((np.float64(3), np.int64(1)),)
    write_archive(save, "save", 1, *Map(CELLS, starts, (), (Deposit(0.5, 2.5),), "m").pack())
    back = Map.unpack(*read_archive(save, "save", 1, MapHeader))
    assert np.array_equal(back.walkable, CELLS > 0)
    assert (back.starts, back.deposits, back.name) == (starts, (Deposit(0.5, 2.5),), "m")


def test_the_wrong_kind_or_a_newer_format_says_so(save):
    with pytest.raises(InputError, match="an rtskit save, not a replay"):
        read(save, kind="replay")
    with pytest.raises(InputError, match="needs a newer rtskit"):
        read(save, version=1)


def test_every_truncation_is_refused(save):
    whole = save.read_bytes()
    for length in range(len(whole)):
        save.write_bytes(whole[:length])
        with pytest.raises(InputError):
            read(save)


def test_a_damaged_byte_is_refused_or_harmless(save):
    whole = save.read_bytes()
    for place in range(len(whole)):
        for flip in (0x01, 0x06, 0xFF):
            save.write_bytes(whole[:place] + bytes([whole[place] ^ flip]) + whole[place + 1 :])
            try:
                header, arrays = read(save)
            except InputError:
                continue
            assert header == {"tick": 7} and arrays.keys() == {"cells", "turned"}
            assert np.array_equal(arrays["cells"], CELLS)


def test_a_small_file_that_unpacks_past_the_limit_is_refused(save, monkeypatch):
    write_archive(save, "save", 2, {}, {"zeros": np.zeros(2**18)})
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(InputError, match="unpacks to more"):
        read(save)


@pytest.mark.parametrize(("dtype", "length"), [("<i8", 2**40), ("<i8", 2**70), ("|O", 1)])
def test_an_array_that_claims_too_much_or_holds_objects_is_refused(save, dtype, length):
    member = io.BytesIO()
    header = {"descr": dtype, "fortran_order": False, "shape": (length,)}
    np.lib.format.write_array_header_1_0(member, header)
    with zipfile.ZipFile(save) as zipped:
        members = {name: zipped.read(name) for name in zipped.namelist()}
    with zipfile.ZipFile(save, "w") as zipped:
        for name, content in (members | {"cells.npy": member.getvalue() + bytes(8)}).items():
            zipped.writestr(name, content)
    with pytest.raises(InputError, match="damaged"):
        read(save)
