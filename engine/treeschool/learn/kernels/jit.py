"""How kernels are compiled and cached. The flags are set here and nowhere else."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])

# An unsigned index spares the hot loops numba's test for Python's negative indices.
at = cast(Callable[[Any], int], np.uintp)

_FLAGS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
# Helpers allocate nothing, so they can do without numba's reference counting (`_nrt`).
_HELPER_FLAGS = {**_FLAGS, "_nrt": False, "no_cpython_wrapper": True, "forceinline": True}


def _cache_folder() -> str:
    """A folder named after every kernel's source: numba notices a change to the caller's file only."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    version = hashlib.sha256(sources + str(numba.config.BOUNDSCHECK).encode()).hexdigest()[:16]
    return str(Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("treeschool"), version))


_CACHE_FOLDER = _cache_folder()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk."""
    compiled = numba.njit(**_FLAGS)(function)
    if not numba.config.DISABLE_JIT:
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _CACHE_FOLDER
        with suppress(RuntimeError):  # no folder is writable, so each start compiles anew
            compiled.enable_caching()
        numba.config.CACHE_DIR = usual
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. It is inlined: passing the scratch arrays would be slow."""
    compiled = numba.njit(**_HELPER_FLAGS)(function)
    if not numba.config.DISABLE_JIT:
        # numba would compile it anew for each constant that it is given, though LLVM folds those anyway.
        look_up = compiled.get_call_template
        compiled.get_call_template = lambda args, named: look_up([*map(numba.types.unliteral, args)], named)
    return cast(Function, compiled)
