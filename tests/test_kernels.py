"""The kernel cache, seen from fresh processes that run a small package of their own."""

import os
import subprocess
import sys

import pytest

PARTS = """
from rtskit.kernels import inner
STEP = 1
@inner
def bump(value):
    return value + STEP
"""
MAIN = """
from parts import bump
from rtskit.kernels import kernel
@kernel
def twice(value):
    return 2 * bump(value)
print(twice(10), "compiled" if twice.stats.cache_misses else "cached")
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "parts.py").write_text(PARTS)
    (tmp_path / "main.py").write_text(MAIN)
    return tmp_path


def start(folder, checked="0"):
    env = {key: value for key, value in os.environ.items() if not key.startswith("NUMBA_")}
    env |= {"NUMBA_BOUNDSCHECK": checked, "HOME": str(folder / "home")}
    env |= {"XDG_CACHE_HOME": str(folder / "home")}
    command = [sys.executable, "-B", "-c", "import main"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=folder, env=env, text=True, **pipes)


def finish(process):
    output, errors = process.communicate(timeout=120)
    assert process.returncode == 0, errors
    assert errors.count("compiling") == ("compiled" in output)
    return output.strip()


def test_edits_in_another_file_are_noticed(folder):
    assert finish(start(folder)) == "22 compiled"
    (folder / "parts.py").write_text(PARTS + "# Only a comment.\n")
    assert finish(start(folder)) == "22 cached"
    (folder / "parts.py").write_text(PARTS.replace("STEP = 1", "STEP = 2"))
    assert finish(start(folder)) == "24 compiled"
    (folder / "parts.py").write_text(PARTS.replace("STEP = 1", "STEP = 2").replace("+", "-"))
    assert finish(start(folder)) == "16 compiled"


def test_checked_kernels_have_a_cache_of_their_own(folder):
    runs = [finish(start(folder, checked)) for checked in "010"]
    assert runs == ["22 compiled", "22 compiled", "22 cached"]


def test_of_two_cold_processes_one_compiles(folder):
    both = [start(folder), start(folder)]
    assert sorted(map(finish, both)) == ["22 cached", "22 compiled"]


def test_an_install_that_cannot_be_written_still_caches(folder):
    (folder / "__pycache__").touch()  # unlike permissions, this stops root too
    assert [finish(start(folder)) for _ in range(2)] == ["22 compiled", "22 cached"]


def test_with_nowhere_to_cache_it_still_runs(folder):
    (folder / "__pycache__").touch(), (folder / "home").touch()
    assert [finish(start(folder)) for _ in range(2)] == ["22 compiled"] * 2
