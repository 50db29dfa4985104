"""Noting which files a problem needs, even those that are missing or broken."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_NEEDED: ContextVar[list[Path] | None] = ContextVar("needed", default=None)


def needed(file: Path) -> Path:
    """Note that a reader is about to look for this file, and give it back."""
    if (files := _NEEDED.get()) is not None and file not in files:
        files.append(file)
    return file


@contextmanager
def noting_files(files: list[Path]) -> Iterator[None]:
    """Within the block, add each file that is `needed` to `files`."""
    token = _NEEDED.set(files)
    try:
        yield
    finally:
        _NEEDED.reset(token)
