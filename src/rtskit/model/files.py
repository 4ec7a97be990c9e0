"""Reading and writing users' files, with every failure as an `InputError`."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from rtskit.model.errors import InputError

PathLike = str | os.PathLike[str]


def read_bytes(path: PathLike, limit: int) -> bytes:
    """Read a file of at most `limit` bytes that is not empty."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot read: {error.strerror}") from None
    except ValueError as error:  # a name that no file can have
        raise InputError(f"{path}: cannot read: {error}") from None
    if not data:
        raise InputError(f"{path}: the file is empty")
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit / 2**20:g} MB")
    return data


def read_text(path: PathLike, limit: int) -> str:
    """Read UTF-8 text, with or without a byte order mark."""
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}: line {line}: not UTF-8 text") from None


@contextmanager
def write_atomically(path: PathLike) -> Iterator[BinaryIO]:
    """Give a file that replaces `path` only if the block ends well."""
    with _draft_of(path) as draft:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(Path(path).resolve())


def check_writable(path: PathLike, starts_with: bytes = b"") -> None:
    """Fail now, before long work, if `path` could not be written afterwards.

    A file there that does not start with these bytes is of another kind, and was named by mistake.
    """
    with _draft_of(path) as draft:
        draft.touch()
        if starts_with and Path(path).exists():
            with Path(path).open("rb") as file:
                if file.read(len(starts_with)) not in (b"", starts_with):
                    raise InputError(f"{path}: will not replace a file of another kind")


@contextmanager
def _draft_of(path: PathLike) -> Iterator[Path]:
    try:
        target = Path(path).resolve()
        if target.exists() and not target.is_file():
            raise InputError(f"{path}: cannot write: it exists and is not a regular file")
        draft = target.with_name(f".rtskit-{secrets.token_hex(4)}.part")
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write: {error.strerror}") from None
