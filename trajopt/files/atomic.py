"""Changing one file in one step, and explaining why that failed."""

import errno
import os
import signal
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from trajopt.errors import WriteError
from trajopt.wording import Message, strerror

RETRY_PAUSES = (0.01, 0.02, 0.04, 0.08, 0.15, 0.2, 0.25, 0.25)  # s; together one second
Value = TypeVar("Value")

WRITING = threading.RLock()
"""Held while files change. Whoever ends the process abruptly takes it first."""


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C back until the block ends. For short blocks that change files."""
    with WRITING:
        previous = signal.getsignal(signal.SIGINT)
        if threading.current_thread() is not threading.main_thread() or previous is None:
            yield
            return
        held: list[int] = []
        signal.signal(signal.SIGINT, lambda number, frame: held.append(number))
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, previous)
            if held:
                signal.raise_signal(signal.SIGINT)


def write_bytes(file: Path, data: bytes) -> None:
    """Replace `file` in one step, creating its folders. Raises `WriteError`.

    This is for a file that the user named. A folder of results is saved by `files.outputs`.
    """
    staged = file.with_name(f".{uuid.uuid4().hex[:12]}.tmp")
    with uninterrupted(), explained(file):
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            staged.write_bytes(data)
            move(staged, file)
        finally:
            with suppress(OSError):
                retried(staged.unlink)


def move(file: Path, target: Path) -> None:
    """Rename `file` to `target`, creating the target's folders."""
    target.parent.mkdir(parents=True, exist_ok=True)
    retried(lambda: file.replace(target))


def retried(action: Callable[[], Value]) -> Value:
    """Call `action`, and again for about a second while it is denied access.

    On Windows, virus scanners and indexers hold each new file for a moment.
    """
    for pause in RETRY_PAUSES:
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


@contextmanager
def explained(file: Path) -> Iterator[None]:
    """Turn an `OSError` into a `WriteError` that names `file` and a remedy."""
    try:
        yield
    except OSError as error:
        remedy = Message("files.other_folder")
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            remedy = Message("files.disk_full")
        elif isinstance(error, PermissionError) and os.path.isfile(file):  # noqa: PTH113 (never raises)
            remedy = Message("files.file_is_open")
        raise WriteError(
            Message("files.cannot_write", reason=strerror(error), remedy=remedy), file=file
        ) from error
