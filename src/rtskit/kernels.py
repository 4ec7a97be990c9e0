"""The decorators for compiled code: `kernel`, and `inner` and `inline` for its parts.

Kernels are compiled without Numba's runtime, so they cannot allocate or raise: the caller passes
in every array. That removes reference counting, which otherwise costs more than a small function's
own work, and much of the compile time.

With NUMBA_BOUNDSCHECK=1 they check their indices, and use a cache of their own.
"""

import functools
import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TypeVar, cast

import numpy as np
from filelock import FileLock
from numba.core import config, types
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.registry import CPUDispatcher
from numba.core.types.misc import unliteral

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function that Python, or another kernel, calls."""
    return cast(Function, _Kernel(function))


def inner(function: Function) -> Function:
    """Compile a function that only kernels call. It compiles faster than a `kernel`."""
    return cast(Function, _Inner(function, no_cpython_wrapper=True))


def inline(function: Function) -> Function:
    """As `inner`, and copied into each caller. For small or hot functions of many arrays."""
    return cast(Function, _Inner(function, no_cpython_wrapper=True, forceinline=True))


class _Kernel(CPUDispatcher):
    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        common = {"nopython": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
        super().__init__(function, targetoptions=common | options)

    @functools.cached_property
    def fingerprint(self) -> str:
        """A digest of this function's code and of every constant and kernel that it uses."""
        code = self.py_func.__code__
        used = [self.py_func.__globals__.get(name) for name in code.co_names]
        parts = (code, self.py_func.__defaults__, repr(self.targetoptions), *used)
        return hashlib.sha256(_describe(parts, code.co_names).encode()).hexdigest()

    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Numba would compile a copy for each integer width and each literal that a caller passes.
        return super().get_call_template(tuple(_widen(arg) for arg in args), kws)

    def compile(self, signature: Any) -> Any:
        if not isinstance(self._cache, _Cache):
            try:  # made on first use, when every global that the fingerprint reads is defined
                self._cache: Any = _Cache(self.py_func, self.fingerprint)
            except RuntimeError:  # Numba found no folder that it can write to
                _announce("compiling at every run: set NUMBA_CACHE_DIR to a writable folder")
                return super().compile(signature)
        # Of several processes that start cold, one compiles and the others load its work.
        with self._cache.lock:
            return super().compile(signature)


class _Inner(_Kernel):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise TypeError(f"{self.__name__} can be called only from a kernel")


class _Cache(FunctionCache):
    """Numba's own cache misses edits to kernels and constants that live in other files."""

    def __init__(self, function: Callable[..., Any], fingerprint: str) -> None:
        super().__init__(function)
        name = f"{function.__module__}.{function.__name__}.{sys.implementation.cache_tag}"
        if config.BOUNDSCHECK:
            name += ".checked"
        self._cache_file = IndexDataCacheFile(self.cache_path, name, fingerprint)
        self.lock = FileLock(Path(self.cache_path) / f"{name}.lock")

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        loaded = super().load_overload(signature, target_context)
        if loaded is None:
            _announce("compiling for this machine, which takes up to a minute and is kept...")
        return loaded


@functools.cache
def _announce(news: str) -> None:
    print(f"rtskit: {news}", file=sys.stderr)


def _widen(numba_type: Any) -> Any:
    plain = unliteral(numba_type)
    return types.int64 if plain in types.integer_domain - {types.uint64} else plain


def _describe(value: Any, attributes: tuple[str, ...]) -> str:
    """Text that changes whenever `value` would compile differently, and not between processes."""
    if isinstance(value, _Kernel):
        return value.fingerprint
    if isinstance(value, CodeType):
        return _describe((value.co_code, value.co_consts, value.co_names), attributes)
    if isinstance(value, np.ndarray):
        return repr((value.dtype, value.shape, value.tobytes()))
    if isinstance(value, tuple):
        return repr([_describe(item, attributes) for item in value])
    if isinstance(value, ModuleType | type):
        members = tuple(vars(value).get(name) for name in (*attributes, "_fields"))
        return _describe(members, ()) if attributes else value.__name__
    return repr(value) if isinstance(value, int | float | str | bytes | np.generic) else ""
