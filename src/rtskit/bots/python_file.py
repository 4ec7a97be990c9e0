"""Running an author's `.py` file to get at the bot in it."""

import functools
import hashlib
import inspect
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import CodeType, ModuleType

from rtskit.model import Bot, InputError
from rtskit.model.files import read_bytes

MAX_BYTES = 2**26

# The modules that bot files have imported from their own folders, each with that folder.
_siblings: dict[str, Path] = {}


def load_bot_class(path: Path) -> type[Bot]:
    """The one Bot subclass that a file defines, leaving aside those that others in it extend."""
    try:
        module = _run(path.resolve(), read_bytes(path, MAX_BYTES))
    except SyntaxError as error:
        place = f"line {error.lineno}: " if error.lineno else ""
        raise InputError(f"{path}: {place}{error.msg}") from None
    defined = {
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Bot)
        if value.__module__ == module.__name__
    }
    leaves = defined - {base for value in defined for base in value.__mro__[1:]}
    found = {value for value in leaves if not inspect.isabstract(value)} or leaves
    if not found:
        raise InputError(f"{path}: defines no subclass of rtskit.Bot")
    if len(found) > 1:
        names = ", ".join(sorted(value.__name__ for value in found))
        raise InputError(f"{path}: defines several bots ({names}); keep one to a file")
    return found.pop()


@contextmanager
def showing_traceback(source: object) -> Iterator[None]:
    """Print the traceback of an author's code that fails to load, then raise `InputError`."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = error.__traceback__
        while frames and Path(frames.tb_frame.f_code.co_filename).parent == Path(__file__).parent:
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        cause = f"{type(error).__name__}: {error}".splitlines()[0]
        raise InputError(f"{source}: failed to load: {cause}") from error


@functools.cache
def _run(path: Path, source: bytes) -> ModuleType:
    """Run a file as a module, once for each version of its text."""
    code: CodeType = compile(source, path, "exec", dont_inherit=True)
    # Named by its path, so that a file called random.py hides nothing.
    name = f"rtskit_bot_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    spec = spec_from_loader(name, loader=None, origin=str(path))
    assert spec
    module = sys.modules[name] = module_from_spec(spec)  # dataclasses look the module up there
    module.__file__ = str(path)
    with _importing_from(path.parent), showing_traceback(path):
        exec(code, vars(module))
    return module


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let a file import its siblings, even if another bot has siblings of the same names."""
    for name in [name for name, home in _siblings.items() if home != folder]:
        del _siblings[name]
        sys.modules.pop(name, None)
    before = set(sys.modules)
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:
            sys.path.append(str(folder))  # for imports inside methods
        for name in sys.modules.keys() - before:
            top = folder / name.partition(".")[0]
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            if file == top.with_suffix(".py") or file.is_relative_to(top):
                _siblings[name] = folder
