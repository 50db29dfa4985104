"""The one decorator for compiled kernels.

With a tested version of numba, `compiler.py` and `kernel_cache.py` do the work, through parts of
numba that it does not promise to keep. With any other version, plain `njit` does, more slowly.
"""

import logging
import os
import tempfile
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
import platformdirs
from numba.core import event
from numba.extending import register_jitable

from trajopt.core.jitable import Function, unregistered
from trajopt.core.provenance import code_digest, digest_of

TESTED_NUMBA = ("0.62.", "0.68.")
OPTIONS = {"error_model": "numpy"}
KERNEL_OPTIONS = {**OPTIONS, "nogil": True}  # so that threads can run kernels side by side


def kernel(function: Function) -> Function:
    """Compile `function` on first use and keep the result on disk.

    Each compilation is announced to the logger `trajopt.compiling`, at the level INFO.
    """
    if numba.config.DISABLE_JIT:
        return function
    while unregistered:
        register_jitable(**OPTIONS)(unregistered.pop())
    if numba.__version__.startswith(TESTED_NUMBA):
        from trajopt.core.compiler import Kernel
        from trajopt.core.kernel_cache import cached

        return cast(Function, cached(Kernel(function, KERNEL_OPTIONS), cache_folder()))
    # numba reads this setting now, and the user's own functions keep theirs.
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_begin_plain_compiling())
    try:
        return cast(Function, numba.njit(cache=True, **KERNEL_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = usual


@cache
def cache_folder() -> Path:
    """Where compiled code is kept; a throw-away folder if the user's cache is read-only."""
    folder = platformdirs.user_cache_path("trajopt", appauthor=False) / "kernels"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Not `tempfile`: on Windows it takes a refusal for a clash of names, and tries for hours.
        (probe := folder / f"probe-{os.getpid()}").write_bytes(b"")
        probe.unlink(missing_ok=True)
    except OSError:
        return Path(tempfile.mkdtemp(prefix="trajopt-"))
    return folder


@cache
def _begin_plain_compiling() -> Path:
    """Announce compilations from now on, and give a folder for numba's own cache.

    That cache misses an edit in another file, so the folder is named by all of our source.
    """
    event.register("numba:compile", _Announcer())
    return cache_folder() / digest_of([code_digest(), numba.__version__, np.__version__])


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, began: Any) -> None:
        name = began.data["dispatcher"].py_func.__name__
        logging.getLogger("trajopt.compiling").info("compiling %s", name)

    def on_end(self, ended: Any) -> None:
        pass
