"""The container of saves and replays: a zip of one JSON header and NumPy arrays. No pickle."""

import io
import math
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
import numpy as np

from rtskit.model.errors import InputError
from rtskit.model.files import PathLike, read_bytes, write_atomically

MAX_UNPACKED_BYTES = 2**30
SIGNATURE = b"PK"

Header = TypeVar("Header")

# What zipfile, zlib, NumPy and msgspec raise between them on damaged bytes.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    RuntimeError,
    OSError,
    OverflowError,
)


class _Envelope(msgspec.Struct):
    kind: str
    format: int
    header: msgspec.Raw
    arrays: list[str]  # a zip's own directory has no checksum, so damage there can hide members


def write_archive(
    path: PathLike, kind: str, version: int, header: Any, arrays: Mapping[str, np.ndarray]
) -> None:
    """Write a `kind` of file ("save", "replay"). `header` is anything that msgspec encodes."""
    envelope = _Envelope(kind, version, msgspec.Raw(msgspec.json.encode(header)), list(arrays))
    with write_atomically(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as zipped:
        with zipped.open("rtskit.json", "w") as member:
            member.write(msgspec.json.encode(envelope))
        for name, array in arrays.items():
            with zipped.open(f"{name}.npy", "w") as member:
                np.lib.format.write_array(member, array, version=(1, 0), allow_pickle=False)


def read_archive(
    path: PathLike, kind: str, version: int, header_type: type[Header]
) -> tuple[Header, dict[str, np.ndarray]]:
    """Read what `write_archive` wrote at `version` or earlier. The arrays are read-only."""
    data = read_bytes(path, MAX_UNPACKED_BYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as zipped:
            if sum(member.file_size for member in zipped.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{path}: unpacks to more than the limit of 1 GB")
            envelope = msgspec.json.decode(zipped.read("rtskit.json"), type=_Envelope)
            if envelope.kind != kind:
                raise InputError(f"{path}: this is an rtskit {envelope.kind}, not a {kind}")
            if envelope.format > version:
                raise InputError(f"{path}: {kind} format {envelope.format} needs a newer rtskit")
            arrays = {name: array_in(zipped.read(f"{name}.npy")) for name in set(envelope.arrays)}
            return msgspec.json.decode(envelope.header, type=header_type), arrays
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{path}: not an rtskit {kind}, or a damaged one ({error})") from None


def array_in(data: bytes) -> np.ndarray:
    """Unlike `np.load`, this never allocates the size that a damaged header claims."""
    stream = io.BytesIO(data)
    np.lib.format.read_magic(stream)
    shape, column_major, dtype = np.lib.format.read_array_header_1_0(stream)
    flat = np.frombuffer(data, dtype, math.prod(shape), stream.tell())
    return flat.reshape(shape, order="F" if column_major else "C")
