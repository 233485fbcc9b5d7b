"""The two decorators through which every kernel is compiled.

numba keys a cached function on its own file alone, so a caller would keep running the old code of
a callee from another file. Here the key also covers the files that a kernel can reach.
"""

import inspect
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from sys import modules
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numpy.typing import NDArray

from rslogic.compiled import compiling
from rslogic.errors import OptionError

if numba.config.DISABLE_JIT:
    raise OptionError("rslogic's kernels run only when compiled; unset NUMBA_DISABLE_JIT")

Function = TypeVar("Function", bound=Callable[..., Any])
Parts = TypeVar("Parts")
Scalar = TypeVar("Scalar", bound=np.generic)

_compiled_modules = {"rslogic.compiled.words", "rslogic.compiled.lanes"}


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A cache that is cut off, or cannot be written, costs a compilation and nothing else."""

    def load_overload(self, *key: Any) -> Any:
        try:
            return super().load_overload(*key)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()  # or saving would stumble on the same index
            return None

    def save_overload(self, *entry: Any) -> None:
        try:
            super().save_overload(*entry)
        except Exception:
            compiling.is_saved = False


def kernel(function: Function) -> Function:
    """Compile a function that Python calls: cached on disk, and free of the GIL.

    A kernel cannot allocate. Its caller hands it every array, which spares the reference counts
    that would otherwise sit in the inner loops.
    """
    _compiled_modules.add(function.__module__)
    function.__qualname__ += f"_{_fingerprint(function.__module__):08x}"
    dispatcher = numba.njit(nogil=True, error_model="numpy", _nrt=False, no_cfunc_wrapper=True)(
        function
    )
    try:
        dispatcher._cache = _ForgivingCache(function)
    except RuntimeError:  # no folder is writable: compile in every process
        compiling.is_saved = False
    return cast(Function, dispatcher)


def inline(function: Function) -> Function:
    """Compile a helper that only kernels call, into its callers."""
    _compiled_modules.add(function.__module__)
    compiler = numba.njit(
        forceinline=True,
        error_model="numpy",
        _nrt=False,
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
    )
    return cast(Function, compiler(function))


def plain(array: NDArray[Scalar]) -> NDArray[Scalar]:
    """The array contiguous and writable: any other form would compile its kernel once more."""
    return array if array.flags.carray else array.copy()


def plain_parts(parts: Parts) -> Parts:
    """A named tuple with all its arrays `plain`: a cluster may hand them over read-only."""
    if isinstance(parts, tuple):
        return cast(Parts, type(parts)(*map(plain_parts, parts)))
    return cast(Parts, plain(parts) if isinstance(parts, np.ndarray) else parts)


@cache
def _fingerprint(module: str) -> int:
    """A checksum of a module's source and of the compiled modules that it imports from."""
    imported = {
        value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", None)
        for value in vars(modules[module]).values()
    }
    checksum = zlib.crc32(Path(inspect.getfile(modules[module])).read_bytes())
    for name in sorted(_compiled_modules.intersection(imported) - {module}):
        checksum = zlib.crc32(_fingerprint(name).to_bytes(4), checksum)
    return checksum
