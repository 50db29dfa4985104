"""Keeping compiled kernels on disk.

numba's own cache goes stale when a kernel uses anything from another file, and fails on a
damaged file. Here each compiled kernel is one file, which is named by the kernel's fingerprint
and begins with a checksum. A missing or damaged file is compiled again, under a file lock, so
that processes which start together share the work.
"""

import hashlib
import logging
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import llvmlite.binding
import numba
import numpy as np
from numba.core import caching, compiler, compiler_lock, serialize, sigutils
from numba.core.runtime import rtsys

from trajopt.core.fingerprint import describe_type, fingerprint

_CHECKSUM_BYTES = hashlib.sha256().digest_size
# A correction to the way of compiling must not leave the old machine code in use.
_COMPILER = [
    Path(__file__).with_stem(name).read_bytes() for name in ("jit", "compiler", "kernel_cache")
]
_log = logging.getLogger("trajopt.compiling")


def cached(kernel: Any, folder: Path) -> Any:
    """Make a kernel keep its machine code in `folder`."""
    kernel._cache = _KernelCache(kernel, folder)
    kernel.compile = partial(kernel._cache.compile_once, kernel.compile)
    return kernel


class _KernelCache(caching.NullCache):  # type: ignore[misc]
    """The files of one kernel, one for each signature. numba calls the two `overload` methods."""

    def __init__(self, kernel: Any, folder: Path) -> None:
        self._function, self._context, self._folder = kernel.py_func, kernel.targetctx, folder

    def compile_once(self, load_or_compile: Callable[[Any], object], signature: Any) -> object:
        """Run numba's own step; if that has to compile, only in one process at a time."""
        file = self._file(signature)
        if _read(file) is not None:
            return load_or_compile(signature)
        from filelock import FileLock  # slow to import, and seldom needed

        _log.info("compiling %s", self._function.__name__)
        # Locks are taken from caller to callee, and numba's own first, so none waits in a circle.
        with compiler_lock.global_compiler_lock, FileLock(f"{file}.lock", is_singleton=True):
            return load_or_compile(signature)

    def load_overload(self, signature: Any, context: Any) -> Any:
        if (content := _read(self._file(signature))) is None:
            return None
        rtsys.initialize(context)  # all that loading needs; numba's `refresh` imports much more
        return compiler.CompileResult._rebuild(context, *pickle.loads(content))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # it holds addresses of this process
            return
        # numba would also store the code for linking, which is slow to read. It needs just a name.
        entry = f'define void @"{compiled.fndesc.llvm_cpython_wrapper_name}"() {{ ret void }}'
        compiled.library._shared_module = llvmlite.binding.parse_assembly(entry)
        content = serialize.dumps(compiled._reduce())
        with suppress(OSError):  # a full disk only costs the next run its time
            self._file(signature).write_bytes(hashlib.sha256(content).digest() + content)

    def _file(self, signature: Any) -> Path:
        arguments, _ = sigutils.normalize_signature(signature)
        key = (
            fingerprint(self._function),
            [describe_type(argument) for argument in arguments],
            (_COMPILER, numba.config.BOUNDSCHECK, self._context.codegen().magic_tuple()),
            (sys.version, numba.__version__, np.__version__),
        )
        digest = hashlib.sha256(repr(key).encode()).hexdigest()[:24]
        return self._folder / f"{self._function.__name__}-{digest}"


def _read(file: Path) -> bytes | None:
    """What follows the checksum; `None` if the file is missing, damaged or still being written."""
    try:
        stored = file.read_bytes()
    except OSError:
        return None
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return content if hashlib.sha256(content).digest() == checksum else None
