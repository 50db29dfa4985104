"""The one decorator for compiled kernels, and their cache.

numba's own cache goes stale when a kernel calls one in another file. Here the cache folder is
named by a hash of every file that holds a kernel, so any change starts a fresh one.
"""

import hashlib
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., object])


@cache
def cache_folder() -> Path:
    """Where compiled code is kept; a throw-away folder if the user's cache is read-only."""
    package = Path(__file__).parent
    digest = hashlib.sha256(f"{package} {numba.__version__}".encode())
    for file in sorted(package.rglob("*.py")):
        source = file.read_bytes()
        if b"@kernel" in source or b"NamedTuple" in source:
            digest.update(source)
    folder = platformdirs.user_cache_path("trajopt", appauthor=False) / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return Path(tempfile.mkdtemp(prefix="trajopt-"))
    return folder


def kernel(function: Function) -> Function:
    """Compile `function` on first use and keep the result on disk."""
    # numba reads the folder while decorating; other users of numba keep their own setting.
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    try:
        return cast(Function, numba.njit(cache=True, error_model="numpy")(function))
    finally:
        numba.config.CACHE_DIR = previous
