"""Map files, in the format that their extension names."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from rtskit.maps.movingai import read_movingai
from rtskit.maps.rasters import read_npy, read_png, write_npy, write_png
from rtskit.maps.tiled import read_tiled, write_tiled
from rtskit.model import InputError, Map
from rtskit.model.files import PathLike, check_writable

TILED = (".tmj", ".tmx", ".json")
_READERS = {".map": read_movingai, ".png": read_png, ".npy": read_npy}
_WRITERS = {".tmj": write_tiled, ".json": write_tiled, ".png": write_png, ".npy": write_npy}


def load_map(source: PathLike | np.ndarray, walls: str | Sequence[str] = ()) -> Map:
    """A map as it is in a file, or from an array whose nonzero cells are walkable.

    `walls` names the layer or layers of a Tiled map that block, where the file does not say.

    >>> load_map(np.array([[1, 0, 1]])).walkable
    array([[ True, False,  True]])
    """
    if not isinstance(source, str | os.PathLike):
        return Map(source)
    path = Path(source)
    if is_tiled(path):
        return read_tiled(path, [walls] if isinstance(walls, str) else walls)
    if path.suffix.lower() not in _READERS:
        raise InputError(f"{path}: a map's name ends in {_listed([*TILED, *_READERS])}")
    if walls:
        raise InputError(f"{path}: only a Tiled map has layers to choose walls from")
    return _READERS[path.suffix.lower()](path)


def save_map(map: Map, path: PathLike) -> None:
    """Write a whole map as `.tmj` or `.json`, or only its `walkable` as `.png` or `.npy`."""
    check_savable(path)
    _WRITERS[Path(path).suffix.lower()](map, Path(path))


def check_savable(path: PathLike) -> None:
    if Path(path).suffix.lower() not in _WRITERS:
        raise InputError(f"{path}: a map is written as {_listed(list(_WRITERS))}")
    check_writable(path)


def is_tiled(path: PathLike) -> bool:
    return Path(path).suffix.lower() in TILED


def _listed(suffixes: list[str]) -> str:
    return f"{', '.join(suffixes[:-1])} or {suffixes[-1]}"
